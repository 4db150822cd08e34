"""An easyAI game as a foreign state: what front ends see, and what Python searches."""

import contextlib
import copy
import io
import threading
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

from outplay.adapters import foreign
from outplay.adapters.easyai.holders import Holder
from outplay.engine.stand_ins import StandIn
from outplay.errors import GameError, printable
from outplay.game import Move, consistency
from outplay.game.values import key_of, text_of

_SHOWING = threading.Lock()


class EasyState:
    """Its moves are the game's own."""

    def __init__(self, holder: Holder) -> None:
        self.holder = holder

    def key(self) -> Hashable:
        # Not ttentry(): it often leaves out the side to move or a score, which is a silent error.
        return self.holder.left, key_of(self.holder.game)

    def turn(self) -> int:
        return self.holder.turn()

    def moves(self) -> Sequence[Move]:
        return self._options

    @cached_property
    def _options(self) -> list[Move]:
        return list(self.holder.moves())

    def original(self, move: Move) -> Any:
        return move

    def after(self, move: Move) -> Self:
        child = self.holder.copy()
        child.play(self.original(move))
        return type(self)(child)

    def result(self) -> float | None:
        return self._margin

    @cached_property
    def _margin(self) -> float | None:
        return self.holder.result()

    def score(self, player: int) -> float:
        return self.holder.score(player)

    def stand_in(self) -> StandIn:
        return StandIn(self.holder, tuple)

    def move_text(self, move: Move) -> str:
        return foreign.one_word(_parts(self.original(move)))

    def picture(self) -> str:
        with _SHOWING, contextlib.redirect_stdout(io.StringIO()) as shown:
            if hasattr(self.holder.game, "show"):
                self.holder.game.show()
        return shown.getvalue()


class NumberedState(EasyState):
    """A move is a place among the sorted moves that `possible_moves()` gives."""

    def moves(self) -> Sequence[int]:
        return range(len(self._options))

    @cached_property
    def _options(self) -> list[Move]:
        # Games shuffle their moves for variety, and a place must always mean the same move.
        return sorted(self.holder.moves(), key=lambda move: (len(t := repr(move)), t))

    def original(self, move: int) -> Any:
        return copy.deepcopy(self._options[move])

    def stand_in(self) -> StandIn:
        return StandIn(self.holder, self._numbered)

    def _numbered(self, originals: Sequence[Move]) -> tuple[int, ...]:
        state, line = self, list[int]()
        for original in originals:
            state = state.after(line[-1]) if line else state
            line.append(state._place_of(original))
        return tuple(line)

    def _place_of(self, original: Move) -> int:
        wanted = key_of(original)
        for place, move in enumerate(self._options):
            if key_of(move) == wanted:
                return place
        raise GameError(
            f"possible_moves() gave {printable(text_of(original))}, and later did not for the same "
            f"position. {consistency.ADVICE}"
        )


def _parts(move: Any) -> Iterator[str]:
    plain = move.tolist() if hasattr(move, "tolist") else move
    if isinstance(plain, list | tuple):
        for part in plain:
            yield from _parts(part)
    else:
        yield str(plain)
