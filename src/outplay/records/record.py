"""A game as plain data, made from a `Match` and turned back into one."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat
from pathlib import Path

from outplay import loading, notation
from outplay.engine import Engine
from outplay.errors import InvalidInput, UnknownGame, printable
from outplay.game import Move, Position, rules
from outplay.game.moves import Stored, numbers_of
from outplay.game.values import same
from outplay.games import BUILT_IN
from outplay.loading import GameSpec, names_code
from outplay.match import Match, Result, sheet_of
from outplay.match.players import HUMAN, Player, read_level
from outplay.match.scoresheet import Forfeit, Scoresheet, SeatsResult

BY_THE_RULES = ("rules", "repetition", "length")
"""The reasons for an end that the moves themselves show."""


@dataclass(frozen=True)
class Record:
    """What is needed to replay a game and to go on with it."""

    game: GameSpec
    moves: tuple[Stored, ...] = ()
    """Throws too, in the game's notation; where another move shares that, as ints or parts."""
    start: str | None = None
    """The first position's text, unless it is the game's own start."""
    players: tuple[str, ...] = (HUMAN, HUMAN)
    """Each seat as `human`, a level or an aim; never a function or a command."""
    names: tuple[str, ...] = ("", "")
    seed: int | None = None
    seconds: float | None = None
    result: Result | None = None
    notes: tuple[str, ...] = field(default=(), compare=False)
    """For the user: what the file said that is not kept here, and what had to be inferred."""


def noted(record: Record, note: str) -> Record:
    return replace(record, notes=(*record.notes, note))


def record_of(match: Match, names: Sequence[str] | None = None) -> Record:
    """The record of a match. A function's or an outside engine's seat is stored as a human's."""
    game = spec_of(match)
    given = zip(names or repeat(""), match.players, strict=False)
    shown = [name or str(getattr(seat, "name", "")) for name, seat in given]
    return Record(
        game,
        _moves_of(sheet_of(match)),
        None if _starts_as_usual(match, game) else notation.position_text(match.start),
        tuple(seat if isinstance(seat, str) else HUMAN for seat in match.players),
        tuple(shown),
        match.seed,
        match.seconds,
        match.result,
    )


def record_from(game: GameSpec, start: Position, first: Position, moves: str) -> Record:
    """The record of a line of moves from `first`, in a game that usually begins at `start`."""
    sheet = Scoresheet.of(first, moves)
    text = None if same(first, start) else notation.position_text(first)
    seats = (HUMAN,) * sheet.seats, ("",) * sheet.seats
    return Record(game, _moves_of(sheet), text, *seats, result=sheet.result)


def _moves_of(sheet: Scoresheet) -> tuple[Stored, ...]:
    keys = zip(map(type, sheet.positions), sheet.keys, sheet.line, strict=False)
    return tuple(map(_written, map(_Step, keys, sheet.positions, sheet.history)))


@dataclass(frozen=True)
class _Step:
    key: Hashable
    position: Position = field(compare=False)
    move: Move = field(compare=False)


# A game that is saved after each move would otherwise draw all of its positions each time.
@lru_cache(maxsize=1024)
def _written(step: _Step) -> Stored:
    if (numbers := numbers_of(step.move)) is None:
        return str(notation.stored_move(step.position, step.move))
    texts = notation.move_texts(step.position)
    text = texts[step.move]
    return text if text == text.strip() and texts.values().count(text) == 1 else numbers


def spec_of(match: Match) -> GameSpec:
    """The name and parameters of a match's game."""
    if match.game is None:
        game = type(match.start)
        name = game.__module__.removeprefix("outplay.games.")
        if name in BUILT_IN and type(loading.load(name)) is game:
            return GameSpec(name)
        return GameSpec(f"{game.__module__}:{game.__name__}")
    return GameSpec(
        loading.built_in_name(match.game.name) or match.game.name, match.game.parameters
    )


def _starts_as_usual(match: Match, game: GameSpec) -> bool:
    if not names_code(game.name):
        return same(match.start, registered_start(game))
    # Asking the spec would run the user's file again, and it may have been edited since.
    with suppress(Exception):
        return not game.parameters and same(match.start, type(match.start)())
    return False


def registered_start(game: GameSpec) -> Position:
    """The start of a game that a record names. It never opens a file or imports a module."""
    if names_code(game.name):
        raise UnknownGame(
            f'This is a record of "{printable(game.name, 200)}", and a record may not load code. '
            "Name the game yourself as well as the record; outplay review takes it as --game."
        )
    return game.start()


def resume(
    record: Record,
    *,
    game: str | Path | GameSpec | Position | None = None,
    players: Sequence[Player] | None = None,
    auto: bool = False,
    engine: Engine | None = None,
) -> Match:
    """The match as the record left it, with every move checked.

    A record can name only a registered game. For any other, the caller names it in `game`.
    """
    spec, start = _game_for(record, game)
    rules.check_position(start)
    first = start if record.start is None else notation.from_text(start, record.start)
    sheet = Scoresheet.of(first, map(notation.as_notation, record.moves), forfeit_of(record))
    seats = players or [str(read_level(player)) for player in seats_in(record, sheet.seats)[0]]
    return Match(sheet, spec, seats, record.seed, record.seconds, engine, auto=auto)


def seats_in(record: Record, seats: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its players and their names, for a game of so many seats. It need state neither."""
    if len(record.players) != seats and set(record.players) != {HUMAN}:
        raise InvalidInput(f"The record has {len(record.players)} players, and its game {seats}.")
    return (*record.players, *[HUMAN] * seats)[:seats], (*record.names, *[""] * seats)[:seats]


def forfeit_of(record: Record) -> Forfeit | None:
    """An end that the moves themselves do not show."""
    end = record.result
    if end is None or end.reason in BY_THE_RULES:
        return None
    if isinstance(end, SeatsResult):
        return end.payoffs.index(min(end.payoffs)), end.reason
    return None if end.winner is None else (1 - end.winner, end.reason)


def _game_for(
    record: Record, game: str | Path | GameSpec | Position | None
) -> tuple[GameSpec | None, Position]:
    if game is None:
        return record.game, registered_start(record.game)
    if isinstance(game, str | Path):
        game = GameSpec.parse(str(game))
    if not isinstance(game, GameSpec):
        return None, game
    spec = spec_as(game, record)
    return spec, spec.start()


def spec_as(game: GameSpec, record: Record) -> GameSpec:
    """The game that the caller names, with the record's parameters where it sets none."""
    if not (names_code(game.name) or names_code(record.game.name)) and (
        loading.registered_maker(game.name) is not loading.registered_maker(record.game.name)
    ):
        raise InvalidInput(f"This is a record of {record.game.name}, not of {game.name}.")
    return GameSpec(game.name, {**_settings_for(game, record), **game.parameters})


def _settings_for(game: GameSpec, record: Record) -> dict[str, object]:
    """The record's parameters. A user's own code is given numbers from a record, but no text."""
    settings = dict(record.game.parameters)
    for key, value in settings.items():
        if isinstance(value, str) and names_code(game.name) and key not in game.parameters:
            raise InvalidInput(
                f"The record sets {printable(key)} to a text. If you trust it, "
                f"give it yourself: {game.name}:{printable(key)}={printable(value)}"
            )
    return settings
