"""Whether a game's positions are still such as some inputs were made for."""

from collections import Counter
from collections.abc import Iterable, Sized
from numbers import Real
from typing import Any

from outplay.errors import printable
from outplay.game.classes import is_numpy
from outplay.search.network.inputs import (
    Bag,
    Bits,
    Cases,
    Choice,
    Inputs,
    Joint,
    Parts,
    Row,
    Scale,
    Step,
    Table,
    is_a,
)

_STRANGE_SHARE, _FEWEST_STRANGE = 0.2, 3
"""A value that the samples never showed is only rare, unless there are many such."""


class _Misfit(Exception):
    pass


def misfit_of(inputs: Inputs, values: Iterable[Any], name: str) -> str | None:
    """What keeps the inputs from being read from these values, as a clause."""
    walk = _Walk()
    try:
        for value in values:
            walk.check(inputs, value, name)
    except _Misfit as misfit:
        return str(misfit)
    for place, count in walk.strange.items():
        if count >= max(_FEWEST_STRANGE, _STRANGE_SHARE * walk.met[place]):
            return f"{place} holds values that it has never seen"
    return None


class _Walk:
    def __init__(self) -> None:
        self.met, self.strange = Counter[str](), Counter[str]()

    def check(self, inputs: Inputs, value: Any, place: str) -> None:
        if value is None:
            return
        match inputs:
            case Choice():
                _expect(isinstance(value, str) or _is_number(value), place, "a number or a str")
                if value not in inputs.blanks:
                    self._count(place, value in inputs.values)
            case Scale():
                _expect(_is_number(value), place, "a number")
            case Bits():
                _expect(hasattr(value, "__index__"), place, "an int")
                self._count(place, int(value).bit_length() <= inputs.size)
            case Cases():
                cases = [case for name, case in inputs.cases if is_a(value, name)]
                self._count(place, bool(cases))
                for case in cases:
                    self.check(case, value, place)
            case Joint() | Parts():
                for step, part in inputs.parts:
                    self.check(part, _follow(step, value, place), _below(place, step))
            case Table():
                _expect(isinstance(value, dict), place, "a dict")
                for key, entry in value.items():
                    self.check(inputs.key, key, f"a key of {place}")
                    self.check(inputs.entry, entry, f"{place}[…]")
            case Row() | Bag():
                _expect(isinstance(value, Sized) and isinstance(value, Iterable), place, "a list")
                if isinstance(inputs, Row) and inputs.exact and len(value) != inputs.length:
                    raise _Misfit(f"{place} has {len(value)} items, and not {inputs.length}")
                for item in value:
                    self.check(
                        inputs.item if isinstance(inputs, Row) else inputs.member, item, place
                    )

    def _count(self, place: str, known: bool) -> None:
        self.met[place] += 1
        self.strange[place] += not known


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) or is_numpy(type(value), "bool_")


def _expect(holds: bool, place: str, wanted: str) -> None:
    if not holds:
        raise _Misfit(f"{place} is not {wanted}")


def _below(place: str, step: Step) -> str:
    return f"{place}.{printable(step.name)}" if step.kind == "attribute" else place


def _follow(step: Step, value: Any, place: str) -> Any:
    if step.kind == "attribute" and not hasattr(value, step.name):
        raise _Misfit(f"there is no {_below(place, step)}")
    try:
        return step.function()(value)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _Misfit(f"{place} has another shape") from None
