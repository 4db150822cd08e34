"""Books: the exact values of a game's positions, kept in a file."""

import logging
import math
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from outplay.compiler.source.world import World
from outplay.engine.books import keys, stamp
from outplay.engine.books.file import FORMAT, BookFile
from outplay.engine.model import searched, start_of
from outplay.errors import GameError, InvalidInput, printable
from outplay.files.reading import short_name
from outplay.game import Position, rules
from outplay.game.origins import last_loaded
from outplay.results import Solution
from outplay.search import endings, expectations
from outplay.search.bindings import end_of
from outplay.search.endings import Ending
from outplay.search.kernels import Backend

_log = logging.getLogger("outplay")


class _Verdict(NamedTuple):
    misfit: str | None
    parameters: str | None
    constants: World


class Book:
    """A `Lookup`, for a game that it fits. Once it is found damaged or wrong, it knows nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.file = path, short_name(path), BookFile(path)
        header, self.margins = self.file.header, self.file.margins
        with FORMAT.checking(path):
            self._keyer = keys.keyer_of(header["keys"])
            self.game, self.parameters = str(header["game"]), str(header["parameters"])
            self.positions = int(header["positions"])
            self.plies = None if header["plies"] is None else int(header["plies"])
            """None if it has the whole game."""
            self.follow = None if header["follow"] is None else int(header["follow"])
            self.merges = bool(header["merges"])
            """Whether play was followed from only one of the positions that share a key."""
            self.backend: Backend = "python" if header["backend"] == "python" else "native"
            self._rules, self._constants = header["rules"], dict(header["constants"])
        self.fault: str | None = None
        self._verdicts = weakref.WeakKeyDictionary[type, _Verdict]()

    @property
    def depth(self) -> float:
        return math.inf if self.plies is None else self.plies

    def key_of(self, position: Position) -> int | None:
        return self._keyer(searched(position))

    def __call__(self, position: Position) -> Ending | None:
        if self.fault or (key := self.key_of(position)) is None:
            return None
        try:
            return self.file.get(key)
        except InvalidInput as error:
            self._retire(str(error))
            return None

    def solution_of(self, position: Position) -> Solution | None:
        """None unless it has both the value and a best move."""
        if self.margins.form.has_chance:
            return expectations.solution_of(position, self, self.margins)
        return endings.solution_of(position, self)

    def check_at(self, position: Position) -> None:
        """An entry is the best of those after its moves. If not, something has changed unseen."""
        if not (best := self(position)):
            return
        if self.margins.form.has_chance:
            is_wrong = expectations.contradicts(position, self, self.margins)
        else:
            moves = rules.legal_moves(position)
            found = [endings.ending_of_move(position, move, self) for move in moves]
            is_beaten = any(one and one.beats(best) for one in found)
            is_wrong = is_beaten or all(one and best.beats(one) for one in found)
        if is_wrong:
            self._retire(self._retired("it contradicts the rules"))

    def _retire(self, fault: str) -> None:
        if not self.fault:
            self.fault = fault
            _log.warning("%s", fault)

    def _retired(self, reason: str) -> str:
        return f"The book {self.name} is not used, as {reason}. Run `outplay book` again."

    def misfit(self, position: Position) -> str | None:
        """Why its proofs may not hold in this game, if they may not."""
        if rules.form_of(position) != self.margins.form:
            return self._retired(f"it was made for a game with {self.margins.form}")
        game, loaded = type(position), last_loaded(type(position))
        parameters, known = loaded and loaded.parameters, self._verdicts.get(game)
        if not (known and known.parameters == parameters and known.constants.unchanged()):
            reason = self._misfit_of_rules(position, parameters)
            # After the rules have run, as some fill their tables only then.
            digests, world = stamp.constants_of(type(searched(position)))
            changed = (name for name, was in self._constants.items() if digests.get(name) != was)
            reason = reason or next((f"{printable(name)} has changed" for name in changed), None)
            known = self._verdicts[game] = _Verdict(reason, parameters, world)
        return known.misfit and self._retired(known.misfit)

    def _misfit_of_rules(self, position: Position, parameters: str | None) -> str | None:
        start: Any = start_of(position)
        if self.game != type(position).__name__:
            return f"it was made for {printable(self.game)}"
        if parameters not in (None, self.parameters):
            return f"it was made for {printable(self.parameters or 'the default parameters', 200)}"
        if start is None:
            return "it cannot be checked unless the game comes from outplay.load"
        try:
            same = end_of(start) is None and stamp.rules_digest(start, self.key_of) == self._rules
        except GameError:
            same = False
        return None if same else "the rules have changed since it was made"
