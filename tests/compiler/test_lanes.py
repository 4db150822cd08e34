"""Vectors give natively the very bits that their Python meaning gives."""

import random
from array import array

import pytest

import outplay
from outplay.compiler.compilation import BuildSpec, Compilation
from outplay.compiler.lanes import clamp, dot, load_lanes, roots, rounded, store_lanes, under
from outplay.compiler.primitives import Array, Packed, Work, kernel

STORAGE = {
    "shorts": Array(512, "short"),
    "singles": Array(512, "single"),
    "sums": Array(2, "float"),
}


def build(count):
    @kernel
    def mix(work: Work, position: Packed, factor: int) -> int:
        a, b = load_lanes(work.shorts, 1, count), load_lanes(work.shorts, 130, count)
        for n in range(3):
            a = a * factor + b - n
        store_lanes(work.shorts, 260, a * b)
        work.sums[0] = 1.0 * dot(clamp(a, 0, 181), clamp(b, -255, 255))
        x, y = load_lanes(work.singles, 3, count), load_lanes(work.singles, 131, count)
        z = (x * 0.1 + y) * x / roots(y * y + 0.3) - under(x, 0.25) * clamp(y, -0.5, 0.7)
        store_lanes(work.singles, 300, z)
        store_lanes(work.shorts, 0, rounded(clamp(z, -9.0, 9.0) * 1000))
        work.sums[1] = dot(z, x)
        return 0

    return mix


@pytest.mark.parametrize("count", [1, 16, 128])
def test_every_operation_agrees_with_python(count):
    entry, start, rng = build(count), outplay.load("tictactoe"), random.Random(count)
    request = BuildSpec({"entry": entry}, STORAGE, lambda *_: 0.0, lambda: None)
    code = Compilation().code_for(request, start)
    context, work = code.context(), Work(STORAGE)
    for factor in (1, -1, 77, 30_000):
        shorts = array("h", [rng.randint(-(2**15), 2**15 - 1) >> n % 9 for n in range(512)])
        singles = array("f", [rng.gauss(0, 1) for _ in range(512)])
        work.shorts[:] = context.array("shorts")[:] = shorts
        work.singles[:] = context.array("singles")[:] = singles
        entry(work, start, factor)
        context.call("entry", code.build.pack(start), factor)
        assert bytes(context.array("shorts")) == bytes(work.shorts) != bytes(shorts)
        assert bytes(context.array("singles")) == bytes(work.singles) != bytes(singles)
        assert list(context.array("sums")) == work.sums
