"""A learned evaluation as a user holds it: a policy that can be saved and loaded."""

import math
import random
import threading
import weakref
from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from outplay.compiler.primitives import Work, pack
from outplay.engine.stand_ins import has_stand_in, stand_in_for
from outplay.errors import GameError, InvalidInput, printable
from outplay.files.archive import Format, little_endian
from outplay.game import Policy, Position, rules
from outplay.game.origins import last_loaded
from outplay.game.playouts import playout
from outplay.search.evaluation import Term, Weights, share_of_network, storage_of
from outplay.search.network import stored
from outplay.search.network.fit import misfit_of
from outplay.search.network.inputs import has_bits
from outplay.search.network.kernel import HEAD, Design
from outplay.search.network.worth import Meaning

FORMAT = Format("model", 1, 2**24)

_TRIED_PLIES = 12


class Subject(NamedTuple):
    """The game that a model was made for."""

    name: str
    """That of its class."""
    parameters: str | None
    """Those that differ from their defaults. None if the game was not loaded by name."""
    choices: int | None
    """The number of moves at its start, if that is known."""


class Learned(NamedTuple):
    """What a run found out, beside the weights."""

    games: int
    seed: int
    sharpness: float
    """The expected result is the tanh of this times a value."""
    usual_margin: float
    """0 if all wins are alike."""


class Parts(NamedTuple):
    """All that a model is."""

    design: Design
    weights: bytes
    """In this machine's order of bytes."""
    subject: Subject
    learned: Learned


class Model:
    """A policy that `outplay.learn` has made: `model(position, player) -> number`.

    0 is an even game, and `chance` turns any value into a chance of winning.
    """

    def __init__(self, design: Design, weights: bytes, subject: Subject, learned: Learned) -> None:
        self.__name__ = "model"
        self._design, self._weights = _kept(design), weights
        self._subject, self._learned = subject, learned
        self._misfits = weakref.WeakKeyDictionary[type, str | None]()
        self._threads = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(parts_of(self))

    def __repr__(self) -> str:
        return f"<Model of {self._subject.name}, from {self.games:,} games>"

    @property
    def games(self) -> int:
        """How many games it has learned from."""
        return self._learned.games

    def __call__(self, position: Position, player: int) -> float:
        check_fit(self, position)
        position = searched(position)
        own = self._threads
        if getattr(own, "game", None) is not type(position):
            own.game, own.work = type(position), Work(storage_of([self._design]))
            own.share = share_of_network(0, self._design, [], type(position))
            Weights((1,), self._weights).load(partial(getattr, own.work))
        game, own.game = own.game, None  # If this is broken off, the kept sums are not to be used.
        with rules.blaming_the_game():
            value: float = own.share(own.work, pack(position), player)
        own.game = game
        return value

    def chance(self, value: float) -> float:
        """The chance of winning, from 0 to 1, that a value stands for. A draw counts a half."""
        return (1 + math.tanh(self._learned.sharpness * value)) / 2

    def save(self, path: str | Path) -> None:
        """Write it to a file, in one step."""
        weights = little_endian(self._weights, "h")
        FORMAT.write(path, header_of(self), [("weights", weights)], pack=True)

    @staticmethod
    def load(path: str | Path) -> "Model":
        """Read a file that `save` wrote. It is data, and none of it is run."""
        header, members = FORMAT.read(path)
        with FORMAT.checking(path):
            model = model_from(header, members["weights"])
        model.__name__ = printable(Path(path).name)
        return model


def header_of(model: Model) -> dict[str, Any]:
    design, _, subject, learned = parts_of(model)
    return {
        "subject": subject._asdict(),
        "learned": learned._asdict(),
        "design": stored.as_json(design),
    }


def model_from(header: Any, weights: bytes) -> Model:
    """From what a file holds. Call it within `Format.checking`."""
    design, weights = stored.design_from(header["design"]), little_endian(weights, "h")
    _check_weights(design, weights)
    return Model(design, weights, _subject(header), _learned(header))


@lru_cache(maxsize=64)
def _kept(design: Design) -> Design:
    """The same object for equal designs, so that they share their compiled code."""
    return design


def _check_weights(design: Design, weights: bytes) -> None:
    if len(weights) != 2 * design.length:
        raise ValueError
    for side in range(design.seats):
        first, end = side * design.bank + design.inputs, (side + 1) * design.bank
        if (
            max(map(abs, array("h", weights[2 * first * design.width : 2 * end * design.width])))
            > HEAD
        ):
            raise ValueError


def _subject(header: Any) -> Subject:
    match Subject(**header["subject"]):
        case Subject(str(), str() | None, int() | None) as subject:
            return subject
    raise ValueError


def _learned(header: Any) -> Learned:
    match Learned(**header["learned"]):
        case Learned(int(), int(), float(a), float(b)) as found if 0 < a < 1e3 and 0 <= b < 1e9:
            return found
    raise ValueError


def searched(position: Position) -> Position:
    """The position whose fields a model reads: an adapted game's own."""
    stand_in = stand_in_for(position)
    return stand_in.position if stand_in else position


def subject_of(position: Position) -> Subject:
    loaded, start = last_loaded(type(position)), start_of(position)
    parameters = loaded.parameters if loaded else None
    choices = None if start is None else len(rules.legal_moves(start))
    return Subject(type(position).__name__, parameters, choices)


def start_of(position: Position) -> Position | None:
    if loaded := last_loaded(type(position)):
        return loaded.start
    with suppress(Exception):
        return type(position)()
    return None


def is_made_for(model: Model, position: Position) -> bool:
    """Whether it was made for a class of this name, with whatever parameters."""
    return any(cls.__name__ == model._subject.name for cls in type(position).__mro__)


def misfit(model: Model, position: Position) -> str | None:
    """Why a model cannot serve in this position, if it cannot."""
    game, seats = type(position), model._design.seats
    if rules.seats_of(position) != seats:
        return f"it was made for {seats} player{'s' * (seats > 1)}"
    if game not in model._misfits:
        model._misfits[game] = _misfit_of_game(model, position)
    return model._misfits[game] or _misfit_of_positions(model._design, [position])


def _misfit_of_game(model: Model, position: Position) -> str | None:
    made_for, found = model._subject, subject_of(position)
    if not is_made_for(model, position):
        return f"it was made for {printable(made_for.name)}"
    if None not in (made_for.parameters, found.parameters) and made_for[1] != found[1]:
        return f"it was made for {printable(made_for.parameters or 'the default parameters', 200)}"
    # A bitboard does not show the size of its board, but the number of first moves does.
    known = None not in (made_for.choices, found.choices)
    if known and has_bits(model._design.fields) and made_for.choices != found.choices:
        return f"its game began with {made_for.choices} moves, and this one has {found.choices}"
    line = [position]
    with suppress(GameError):  # The search reports a fault of the rules, if it comes to one.
        line += (ply.position for ply in playout(position, random.Random(0), _TRIED_PLIES))
    return _misfit_of_positions(model._design, line)


def _misfit_of_positions(design: Design, positions: Sequence[Position]) -> str | None:
    positions = list(map(searched, positions))
    hook = rules.hook(positions[0], "features")
    if found := misfit_of(design.fields, positions, type(positions[0]).__name__):
        return found
    if design.features is None:
        return None
    if hook is None:
        return "it was made with a features hook, and there is none"
    return misfit_of(design.features, (rules.ask(hook, one) for one in positions), "a feature")


def check_fit(model: Model, position: Position) -> None:
    if reason := misfit(model, position):
        name = "This model" if model.__name__ == "model" else model.__name__
        raise InvalidInput(
            f"{name} does not fit {type(position).__name__}: {reason}. "
            "Run `outplay learn` for this game."
        )


def parts_of(model: Model) -> Parts:
    return Parts(model._design, model._weights, model._subject, model._learned)


def meaning_of(policies: Sequence[tuple[Policy, float]]) -> Meaning | None:
    """Only a sum that is one model and nothing else has a known meaning."""
    match policies:
        case [(Model() as model, weight)] if weight > 0:
            return Meaning(weight, model._learned.sharpness, model._learned.usual_margin)
    return None


def terms_of(policies: Sequence[tuple[Policy, float]], position: Position) -> tuple[Term, ...]:
    """What is compiled of some policies. A model that reads a stand-in is called like any other."""
    direct = not has_stand_in(position)
    return tuple(one._design if direct and isinstance(one, Model) else one for one, _ in policies)


def weights_of(policies: Sequence[tuple[Policy, float]], position: Position) -> Weights:
    models = [policy for policy, _ in policies if isinstance(policy, Model)]
    networks = b"" if has_stand_in(position) else b"".join(model._weights for model in models)
    return Weights(tuple(weight for _, weight in policies), networks)
