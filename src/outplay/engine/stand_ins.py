"""Lets a position that cannot be compiled offer another, which can, to be searched in its place."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from outplay.game import Move, Position
from outplay.game.values import copy_of
from outplay.results import Row, Solution

_Answer = TypeVar("_Answer")


class StandIn(NamedTuple):
    """A position with the same tree, results and policies as the original, but its own moves."""

    position: Position
    line_of: Callable[[Sequence[Move]], tuple[Move, ...]]
    """Gives a line of play in the original's moves."""

    def translated(self, answer: _Answer) -> _Answer:
        """A search's answer, in the original's moves."""
        found: Any = answer
        if isinstance(answer, list):
            found = list(map(self.translated, answer))
        elif isinstance(answer, Row):
            line = self.line_of(answer.line)
            found = dataclasses.replace(answer, move=line[0], line=line)
        elif isinstance(answer, Solution):
            found = dataclasses.replace(answer, move=self.line_of([answer.move])[0])
        return found  # type: ignore[no-any-return]


def is_interpreted(position: Position) -> bool:
    """Whether it holds another library's state, which cannot be compiled."""
    return getattr(position, "_outplay_interpreted", False)


def has_stand_in(position: Position) -> bool:
    return hasattr(type(position), "_outplay_stand_in")


def stand_in_for(position: Any) -> StandIn | None:
    if not has_stand_in(position):
        return None
    inner, line_of = type(position)._outplay_stand_in(position)
    return StandIn(copy_of(inner), line_of)
