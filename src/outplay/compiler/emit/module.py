"""An LLVM module's text, as definitions that name each other."""

import hashlib
import re
from collections.abc import Callable, Iterable

from outplay.compiler.types.kinds import Int

_NAME = re.compile(r"@([\w.]+)")

LIKELY = '!prof !{!"branch_weights", i32 100000, i32 1}'
SHORT_LOOP = "!llvm.loop !0"
"""A game's loops run a few times each, too few to repay unrolling for an unknown count."""

_METADATA = '!0 = distinct !{!0, !{!"llvm.loop.unroll.runtime.disable"}}'


def range_tag(kind: Int, bits: int) -> str:
    half = 2 ** (bits - 1)
    low, end = ((n + half) % 2**bits - half for n in (kind.low, kind.high + 1))
    return f", !range !{{i{bits} {low}, i{bits} {end}}}"


def alias_tag(array: str) -> str:
    """Tells LLVM that a write to one of a kernel's arrays changes no other."""
    kind = f'!{{!"{array}", !{{!"work"}}, i64 0}}'
    return f", !tbaa !{{{kind}, {kind}, i64 0}}"


class Module:
    """Passes and guesses leave definitions that nothing uses, and those never reach the text."""

    def __init__(self, prefix: str, given: dict[str, str]) -> None:
        self.definitions = dict(given)
        self.undecided: dict[str, Callable[[], bool]] = {}
        """Constants of one bit, by what will tell their values."""
        self._prefix, self._count = prefix, 0

    def new_name(self, hint: str) -> str:
        self._count += 1
        return f"{self._prefix}{self._count}.{re.sub('[^A-Za-z_]', '', hint)}"

    def table(self, data: bytes) -> str:
        name = f"table.{hashlib.sha256(data).hexdigest()[:32]}"
        if name not in self.definitions:
            escaped = ("\\" + data.hex("\\")) if data else ""
            text = f'@{name} = private constant [{len(data)} x i8] c"{escaped}", align 16'
            self.definitions[name] = text
        return f"@{name}"

    def decide(self) -> None:
        for name, test in self.undecided.items():
            self.definitions[name] = f"@{name} = private constant i1 {int(test())}"

    def needed_by(self, names: Iterable[str]) -> dict[str, str]:
        """These definitions and all that they use."""
        found: dict[str, str] = {}
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found[name] = self.definitions.get(name, "")
                pending += _NAME.findall(found[name])
        return found

    def publish(self, name: str) -> str:
        """Let other modules call a function, and give the declaration that they need."""
        text = self.definitions[name] = self.definitions[name].replace(" internal", "", 1)
        return text.partition(" {\n")[0].replace("define", "declare", 1)

    def text(self, names: Iterable[str]) -> str:
        return "\n".join([*self.needed_by(names).values(), _METADATA])


def size_of(definitions: Iterable[str]) -> int:
    """About how many instructions they are. A table counts one for each 32 bytes."""
    return sum(text.count("\n") or len(text) // 96 for text in definitions)
