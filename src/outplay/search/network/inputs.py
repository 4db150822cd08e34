"""How a position's fields become a network's inputs, each of which is on or off.

A tree of the classes below says which parts of a position are read, and how. It is plain data that
depends on the game alone, and never on how compiled code lays a position out. From it comes a
function, in the Python that compiles, which turns on the inputs' bits in `work.inputs`.

A *code* turns on at most one of its inputs. A value that no sample showed turns on none, so it is
no fault.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal, NamedTuple, TypeAlias

from outplay.compiler.primitives import Work, kernel

Atom: TypeAlias = bool | int | str | None

Coder: TypeAlias = Callable[[Any], int]
"""Gives the number of a value's input, counted from 1, or 0 for none."""

Reader: TypeAlias = Callable[[Work, Any, int], None]
"""Turns on a value's inputs. They are numbered from the given one."""

_WORD = 2**64 - 1


class Step(NamedTuple):
    """The way from a value to a part of it."""

    kind: Literal["whole", "attribute", "entry", "item", "bits", "flat"]
    """`bits` is a small number that is packed into an int, and `flat` is an array's items."""
    name: str = ""
    place: int = 0
    """That of the item, or of the lowest bit."""
    width: int = 0

    def function(self) -> Callable[[Any], Any]:
        kind, name, place, width = self

        def part_of(value: Any) -> Any:
            if kind == "attribute":
                return getattr(value, name, None)
            if kind == "item":
                return value[place]
            if kind == "entry":
                return value.get(name)
            if kind == "bits":
                return int(value) >> place & (1 << width) - 1
            return value.flat if kind == "flat" else value

        return part_of


WHOLE = Step("whole")


class _Code:
    def coder(self) -> Coder:
        raise NotImplementedError

    def reader(self) -> Reader:
        coder, size = self.coder(), self.size  # type: ignore[attr-defined]

        def read_code(work: Work, value: Any, at: int) -> None:
            _turn_on_one(work, at, coder(value), size)

        return read_code


@dataclass(frozen=True)
class Choice(_Code):
    """One of some values."""

    values: tuple[Atom, ...]
    blanks: tuple[Atom, ...]
    """Those that have no input, such as an empty cell."""

    @property
    def size(self) -> int:
        return len(self.values)

    def coder(self) -> Coder:
        numbers = {value: number for number, value in enumerate(self.values, 1)}

        def choose(value: Any) -> int:
            return numbers.get(value, 0)

        return choose


@dataclass(frozen=True)
class Scale(_Code):
    """A number, by the step that it falls in. One beyond an end counts as at that end."""

    low: float
    step: float
    size: int

    def coder(self) -> Coder:
        low, step, size = self.low, self.step, self.size
        high, counts = low + step * (size - 0.5), type(low) is int and step == 1

        def measure(value: Any) -> int:
            if value is None or value != value:
                return 0
            if counts:
                return int(max(low, min(int(value), low + size - 1)) - low) + 1
            return int((max(low, min(float(value), high)) - low) / step) + 1

        return measure


@dataclass(frozen=True)
class Joint(_Code):
    """An input for each combination of a few parts, such as a piece's colour and its kind."""

    parts: tuple[tuple[Step, "Code"], ...]
    has_blank: bool
    """Whether the combination of all the parts' blanks is blank too."""

    @property
    def size(self) -> int:
        size = 1
        for _, part in self.parts:
            size *= part.size + 1
        return size - self.has_blank

    def coder(self) -> Coder:
        parts = tuple((step.function(), part.coder(), part.size + 1) for step, part in self.parts)
        first = 0 if self.has_blank else 1

        def combine(value: Any) -> int:
            if value is None:
                return 0
            number = 0
            for part_of, coder, options in parts:
                number = number * options + coder(part_of(value))
            return number + first

        return combine


@dataclass(frozen=True)
class Cases:
    """A value of one of several classes, each by its name. The name "" stands for any atom."""

    cases: tuple[tuple[str, "Inputs"], ...]

    @property
    def size(self) -> int:
        return sum(case.size for _, case in self.cases)

    def _placed(self) -> list[tuple[str, Any, int]]:
        starts = accumulate((case.size for _, case in self.cases), initial=0)
        return [
            (name, case, start) for (name, case), start in zip(self.cases, starts, strict=False)
        ]

    def coder(self) -> Coder:
        """Only if each case is a code."""
        cases = tuple((name, case.coder(), start) for name, case, start in self._placed())

        def code_by_class(value: Any) -> int:
            for name, coder, start in cases:
                if is_a(value, name):
                    number: int = coder(value)
                    return number and start + number
            return 0

        return code_by_class

    def reader(self) -> Reader:
        cases = tuple((name, case.reader(), start) for name, case, start in self._placed())

        def read_by_class(work: Work, value: Any, at: int) -> None:
            for name, read, start in cases:
                if is_a(value, name):
                    read(work, value, at + start)

        return read_by_class


def is_a(value: Any, name: str) -> bool:
    if value is None or isinstance(value, (int, float, str)):
        return name == ""
    return name == type(value).__name__


@dataclass(frozen=True)
class Bits:
    """An input for each of an int's low bits, as for a bitboard."""

    size: int

    def reader(self) -> Reader:
        words = tuple((low, min(64, self.size - low)) for low in range(0, self.size, 64))

        def read_bits(work: Work, value: Any, at: int) -> None:
            if value is not None:
                for low, count in words:
                    _turn_on(work, at + low, int(value) >> low & (1 << count) - 1, count)

        return read_bits


@dataclass(frozen=True)
class Parts:
    """Each part has inputs of its own."""

    parts: tuple[tuple[Step, "Inputs"], ...]

    @property
    def size(self) -> int:
        return sum(part.size for _, part in self.parts)

    def reader(self) -> Reader:
        # A chain, as the compiler writes out a loop over unlike functions only if it is short.
        if not self.parts:
            return _read_nothing
        if len(self.parts) > 1:
            half = len(self.parts) // 2
            first, second = Parts(self.parts[:half]), Parts(self.parts[half:])
            read_first, read_second, skipped = first.reader(), second.reader(), first.size

            def read_halves(work: Work, value: Any, at: int) -> None:
                read_first(work, value, at)
                read_second(work, value, at + skipped)

            return read_halves
        ((step, part),) = self.parts
        part_of, read = step.function(), part.reader()

        def read_part(work: Work, value: Any, at: int) -> None:
            if value is not None:
                read(work, part_of(value), at)

        return read_part


def _read_nothing(work: Work, value: Any, at: int) -> None:
    pass


@dataclass(frozen=True)
class Row:
    """The first items of a sequence, each by its place. If `exact`, it has just so many."""

    item: "Inputs"
    length: int
    exact: bool

    @property
    def size(self) -> int:
        return self.length * self.item.size

    def reader(self) -> Reader:
        read, length, stride = self.item.reader(), self.length, self.item.size

        def read_row(work: Work, value: Any, at: int) -> None:
            if value is not None:
                for place, item in enumerate(value):
                    if place < length:
                        read(work, item, at + place * stride)

        return read_row


@dataclass(frozen=True)
class Bag:
    """An input for each member of a collection, wherever in it that stands."""

    member: "Code"

    @property
    def size(self) -> int:
        return self.member.size

    def reader(self) -> Reader:
        read = self.member.reader()

        def read_bag(work: Work, value: Any, at: int) -> None:
            if value is not None:
                for member in value:
                    read(work, member, at)

        return read_bag


@dataclass(frozen=True)
class Table:
    """A dict, with inputs for the entry under each key."""

    key: "Code"
    entry: "Inputs"

    @property
    def size(self) -> int:
        return self.key.size * self.entry.size

    def reader(self) -> Reader:
        coder, read, stride = self.key.coder(), self.entry.reader(), self.entry.size

        def read_table(work: Work, value: Any, at: int) -> None:
            if value is not None:
                for key, entry in value.items():
                    if number := coder(key):
                        read(work, entry, at + (number - 1) * stride)

        return read_table


Code: TypeAlias = Choice | Scale | Joint | Cases
Inputs: TypeAlias = Code | Bits | Parts | Row | Bag | Table


def is_code(inputs: Inputs) -> bool:
    if isinstance(inputs, Cases):
        return all(is_code(case) for _, case in inputs.cases)
    return isinstance(inputs, _Code)


def has_bits(inputs: Inputs) -> bool:
    """Whether a field, or a field of a field, is read as a bitboard."""
    parts = inputs.parts if isinstance(inputs, Parts) else ()
    return isinstance(inputs, Bits) or any(has_bits(part) for _, part in parts)


@kernel
def _turn_on(work: Work, at: int, bits: int, count: int) -> None:
    work.inputs[at >> 6] |= bits << (at & 63) & _WORD
    if (at & 63) + count > 64:
        work.inputs[(at >> 6) + 1] |= bits >> 1 >> 63 - (at & 63)


@kernel
def _turn_on_one(work: Work, at: int, number: int, size: int) -> None:
    """Without a branch, which a board's cells would make hard to predict."""
    if size < 64:
        _turn_on(work, at, 1 << (number & 63) >> 1, size)
    else:
        place = at + max(number - 1, 0)
        work.inputs[place >> 6] |= (number != 0) << (place & 63)
