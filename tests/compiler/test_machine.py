"""What LLVM needs beside the compiler's own text."""

import ctypes
import sys

import pytest

import outplay
from outplay.compiler.runtime import machine

TEXT = """define void @f(ptr %out, ptr %in) {{
    %a = load i128, ptr %in, align 1
    %at = getelementptr i8, ptr %in, i64 16
    %b = load i128, ptr %at, align 1
    {}
    ret void
}}"""
A, B = 2**100, 3**40


@pytest.mark.parametrize(
    ("code", "a", "expected"),
    [("udiv", A, A // B), ("urem", A, A % B), ("sdiv", -A, -(A // B)), ("srem", -A, -(A % B))],
)
def test_a_wide_division_is_linked(code, a, expected):
    """The optimiser brings these in, to work out how often a loop runs."""
    text = TEXT.format(f"%c = {code} i128 %a, %b\nstore i128 %c, ptr %out, align 1")
    out, library = ctypes.create_string_buffer(16), machine.Library([machine.assemble(text)])
    data = b"".join(n.to_bytes(16, sys.byteorder, signed=True) for n in (a, B))
    library.function("f")(ctypes.addressof(out), data, 0, 0, 0, 0)
    assert int.from_bytes(out.raw, sys.byteorder, signed=True) == expected


def test_a_routine_that_cannot_be_linked_is_refused():
    with pytest.raises(RuntimeError, match="__floattidf"):
        machine.assemble(TEXT.format("%c = sitofp i128 %a to double\nstore double %c, ptr %out"))


def test_a_prepared_search_asks_nothing_of_llvm_which_may_be_busy_compiling(monkeypatch):
    engine, start = outplay.Engine(backend="native", book=False), outplay.load("tictactoe")
    engine.prepare(start)
    monkeypatch.delattr("llvmlite.binding.ExecutionEngine.get_function_address")
    move = engine.best_move(outplay.replay(start, "a1 b1 a2 b2"), seconds=5)
    assert (outplay.move_text(start, move), engine.statistics.backend) == ("a3", "native")
