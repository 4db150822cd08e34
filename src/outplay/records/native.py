"""Our own format: one JSON object that holds any game."""

import json
from typing import Any

from outplay.errors import InvalidInput, printable
from outplay.game import MAX_MARGIN
from outplay.game.moves import Stored
from outplay.game.payoffs import MAX_SEATS
from outplay.loading import GameSpec
from outplay.match.players import HUMAN, read_level
from outplay.match.scoresheet import MAX_GAME, Result, fields_of, result_from
from outplay.records.reading import pick, plain_name
from outplay.records.record import Record

VERSION = 2
"""It is for other than two players. A record of two is written as version 1, which it fits."""


def write(record: Record) -> str:
    fields = {
        "format": "outplay",
        "version": 1 if len(record.players) == 2 else VERSION,
        "game": record.game.name,
        "parameters": dict(record.game.parameters) or None,
        "start": record.start,
        "players": record.players,
        "names": record.names if any(record.names) else None,
        "seed": record.seed,
        "seconds": record.seconds,
        "moves": [move if isinstance(move, str) else {"move": move} for move in record.moves],
        "result": fields_of(record.result) if record.result else None,
    }
    try:
        lines = [
            f'  "{key}": {json.dumps(value, ensure_ascii=False)}'
            for key, value in fields.items()
            if value is not None
        ]
    except TypeError as error:
        raise InvalidInput(f"The game's parameters cannot be saved: {error}.") from None
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read(text: str, number: int | None) -> Record:
    fields = pick([_parse(text)], number)
    if not isinstance(fields, dict) or fields.get("format") != "outplay":
        raise InvalidInput('This JSON is not a saved game: it lacks "format": "outplay".')
    version = _field(fields, "version", int, "a whole number")
    if not 1 <= version <= VERSION:
        raise InvalidInput(
            f"The record has version {printable(str(version))}, and this outplay reads up to "
            f"version {VERSION}. A newer outplay may read it."
        )
    game = GameSpec.parse(_field(fields, "game", str, "a game's name")[:1000])
    settings = _field(fields, "parameters", dict, "an object", {})
    players = _by_seat(fields, "players", [HUMAN] * 2, version)
    names = _by_seat(fields, "names", [""] * len(players), version)
    return Record(
        GameSpec(
            game.name, {**game.parameters, **{k: _setting(k, v) for k, v in settings.items()}}
        ),
        _moves(_field(fields, "moves", list, "a list")),
        _field(fields, "start", str, "a position's text", None),
        tuple(str(read_level(player)) for player in players),
        tuple(map(plain_name, names)),
        _field(fields, "seed", int, "a whole number", None),
        _seconds(_field(fields, "seconds", int | float, "a number", None)),
        _result(_field(fields, "result", dict, "an object", None)),
    )


def _parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique, parse_float=_number)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}."
        ) from None
    except RecursionError:
        raise InvalidInput("The JSON is nested too deeply to be a saved game.") from None
    except InvalidInput:
        raise
    except ValueError:
        raise InvalidInput("The JSON holds a number with too many digits.") from None


def _number(text: str) -> float:
    """JSON does not tell 4 from 4.0, and some tools rewrite the one as the other."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) is not value and fields[key] != value:
            raise InvalidInput(f'The record gives "{printable(key)}" twice. Keep one.')
    return fields


def _field(fields: dict[str, Any], key: str, kind: Any, wanted: str, default: Any = ...) -> Any:
    value = fields.get(key)
    if value is None and default is not ...:
        return default
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InvalidInput(f'The record\'s "{key}" must be {wanted}.')
    return value


def _by_seat(fields: dict[str, Any], key: str, default: list[str], version: int) -> list[str]:
    wanted = "a list of two texts" if version == 1 else f"a list of 1 to {MAX_SEATS} texts"
    texts: list[str] = _field(fields, key, list, wanted, default)
    fits = len(texts) == 2 if version == 1 else 1 <= len(texts) <= MAX_SEATS
    if not (fits and all(isinstance(text, str) for text in texts)):
        raise InvalidInput(f'The record\'s "{key}" must be {wanted}.')
    return texts


def _numbers(value: Any) -> bool:
    return isinstance(value, list) and all(type(part) is int for part in value)


def _setting(key: str, value: Any) -> Any:
    if isinstance(value, list | dict) and not _numbers(value):
        raise InvalidInput(
            f'The parameter "{printable(key)}" must be a number, a text or a list of numbers.'
        )
    return tuple(value) if isinstance(value, list) else value


def _moves(moves: list[Any]) -> tuple[Stored, ...]:
    if len(moves) > MAX_GAME:
        raise InvalidInput(f"The record has more than {MAX_GAME:,} moves, the limit.")
    return tuple(_move(number, move) for number, move in enumerate(moves, 1))


def _move(number: int, move: Any) -> Stored:
    # A bare 4 is notation, as a person would mean it: Connect Four's fourth column, not its fifth.
    if type(move) in (str, int):
        return str(move)
    raw = move.get("move") if isinstance(move, dict) else None
    if type(raw) is int:
        return raw
    if isinstance(raw, list) and _numbers(raw):
        return tuple(raw)
    raise InvalidInput(f'Move {number} must be a text such as "b2".')


def _seconds(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 86_400:
        raise InvalidInput('The record\'s "seconds" must be more than 0 and at most 86400.')
    return seconds


def _result(fields: dict[str, Any] | None) -> Result | None:
    if fields is None:
        return None
    if (payoffs := _field(fields, "payoffs", list, "a list of numbers", None)) is not None:
        are_numbers = all(type(one) in (int, float) and abs(one) <= MAX_MARGIN for one in payoffs)
        if not (are_numbers and 1 <= len(payoffs) <= MAX_SEATS):
            raise InvalidInput('The record\'s "payoffs" must be a number for each player.')
        return result_from(tuple(payoffs), plain_name(_field(fields, "reason", str, "a text")))
    winner = _field(fields, "winner", int, "0, 1 or null", None)
    margin = _field(fields, "margin", int | float, "a number", 0)
    if winner not in (0, 1, None) or not abs(margin) <= MAX_MARGIN:
        raise InvalidInput('The record\'s "result" needs a winner of 0, 1 or null, and a margin.')
    return Result(winner, margin, plain_name(_field(fields, "reason", str, "a text")))
