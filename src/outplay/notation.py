"""Moves and positions as text, and a position's view, from a game's hooks or the defaults."""

import dataclasses
import enum
import json
import random
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, cast

from outplay.errors import GameError, GameOver, IllegalMove, InvalidInput, printable
from outplay.game import Move, Position, rules
from outplay.game.playouts import playout
from outplay.view import View

MAX_TEXT = 100_000
"""The longest text that is read as moves or as a position."""

_last_drawn: tuple[Position, View] | None = None
"""Whoever draws a position usually names its moves next, which needs the view again."""


def view_of(position: Position) -> View:
    """The position's view, with a path for every legal move and for no other."""
    global _last_drawn
    if (last := _last_drawn) and last[0] is position:
        return last[1]
    draw = rules.hook(position, "view")
    with rules.blaming_the_game():
        view = draw(position) if draw else View(caption=str(position))
    if not isinstance(view, View):
        raise GameError(f"The view hook gave a {type(view).__name__}. Return an outplay.View.")
    paths = {move: _path(view, move) for move in rules.legal_moves(position)}
    view = dataclasses.replace(view, paths=paths)
    _last_drawn = position, view
    return view


def _path(view: View, move: Move) -> tuple[int, ...]:
    path = move if isinstance(move, tuple) else (move,)
    if view.paths is not None:
        path = tuple(view.paths.get(move, ()))
    return path if all(0 <= cell < len(view.cells) for cell in path) else ()


def move_texts(position: Position) -> dict[Move, str]:
    """Every legal move with its notation."""
    name = rules.hook(position, "move_text")
    if name:
        with rules.blaming_the_game():
            return {move: str(name(position, move)) for move in rules.legal_moves(position)}
    view = view_of(position)
    paths = view.paths or {}
    texts = {move: "-".join(view.cells[cell].name for cell in path) for move, path in paths.items()}
    if len(set(filter(None, texts.values()))) < sum(map(bool, texts.values())):
        return {move: f"{text}:{_number(move)}".lstrip(":") for move, text in texts.items()}
    return {move: text or _number(move) for move, text in texts.items()}


def _number(move: Move) -> str:
    return "-".join(map(_number, move)) if isinstance(move, tuple) else str(int(move))


def move_text(position: Position, move: Move) -> str:
    """A legal move's notation."""
    return move_texts(position)[read_move(position, move)]


def line_texts(position: Position, moves: Iterable[Move]) -> list[str]:
    """The notation of each move in a line of play."""
    texts = []
    for move in moves:
        texts.append(move_text(position, move))
        position = rules.after(position, move)
    return texts


def _plain(text: str) -> str:
    """Text as it is compared: any case, and any one separator between the parts of a move."""
    text = re.sub(r"\s*,\s*|\s+", "-", text.strip("\ufeff \t\r\n()[]").casefold())
    return re.sub(r"(?<=\d)-+(?=[a-z])", "", text)


def _cell_spellings(view: View) -> dict[str, int]:
    """Each cell by its name and, on a grid, by its number from 1 and by its row and column."""
    spellings = {_plain(cell.name): index for index, cell in enumerate(view.cells)}
    places = [re.fullmatch(r"([a-z])(\d+)", cell.name) for cell in view.cells]
    for index, place in enumerate(places if all(places) else ()):
        assert place
        spellings[str(index + 1)] = index
        spellings[f"{place[2]}-{ord(place[1]) - ord('a') + 1}"] = index
    return spellings


def _spellings(position: Position, texts: dict[Move, str]) -> dict[str, Move]:
    spellings: dict[str, Move] = {}
    if not rules.hook(position, "move_text"):
        view = view_of(position)
        clicks = {
            path[0]: move
            for move, path in (view.paths or {}).items()
            if len(path) == 1 and texts[move] == view.cells[path[0]].name
        }
        cells = _cell_spellings(view)
        spellings = {text: clicks[cell] for text, cell in cells.items() if cell in clicks}
    return spellings | {_plain(text): move for move, text in texts.items()}


def _find(position: Position, texts: dict[Move, str], typed: str) -> Move | None:
    for move, text in texts.items():
        if text == typed.strip():
            return move
    return _spellings(position, texts).get(_plain(typed[:200]))


def read_move(position: Position, move: Move | str) -> Move:
    """The legal move that a move or its notation stands for."""
    legal = rules.legal_moves(position)
    if not legal:
        raise GameOver("The game is over, so no move can be played.")
    if isinstance(move, str):
        texts = move_texts(position)
        found = _find(position, texts, move)
        if found is None:
            raise IllegalMove(_refusal(position, texts, move))
        return found
    given: Any = tuple(move) if isinstance(move, list) else move
    if not isinstance(given, bool | float) and given in legal:
        return legal[legal.index(given)]
    raise IllegalMove(
        f"{printable(repr(move))} is not a legal move. Legal moves: {_listed(map(repr, legal))}"
    )


def _listed(texts: Iterable[str]) -> str:
    shown = list(texts)
    return " ".join(shown[:30]) + (f" and {len(shown) - 30} more" if len(shown) > 30 else "")


def _refusal(position: Position, texts: dict[Move, str], typed: str) -> str:
    view = view_of(position)
    legal = _listed(texts.values())
    shown = printable(typed.strip())
    if set(texts.values()) <= {cell.name for cell in view.cells if cell.piece is None}:
        index = _cell_spellings(view).get(_plain(typed[:200]))
        empty = sum(cell.piece is None for cell in view.cells)
        offer = f"{'Free squares' if empty == len(texts) else 'Legal moves'}: {legal}"
        if index is None and re.fullmatch(r"[a-z]?\d+(-\d+)?", _plain(typed[:200])):
            return f"{shown} is off the board. {offer}"
        if index is not None and (piece := view.cells[index].piece):
            owner = piece.symbol if piece.player is None else view.players[piece.player]
            return f"{view.cells[index].name} is taken by {owner}. {offer}"
    return f'"{shown}" is not a legal move. Legal moves: {legal}'


def read_moves(start: Position, moves: str | Iterable[Move | str]) -> list[Move]:
    """The moves of a line, given as a sequence or as text. An error names the move's number.

    In text, spaces, commas or semicolons part the moves, or they run together: `4453`, `f5d6`.
    """
    rules.check_position(start)
    if isinstance(moves, str) and len(moves) > MAX_TEXT:
        raise InvalidInput(f"The moves are longer than {MAX_TEXT:,} characters, the limit.")
    words = words_of(start, moves) if isinstance(moves, str) else list(moves)
    position, line = start, []
    try:
        for word in words:
            pieces: Iterable[Move | str] = [word]
            if isinstance(moves, str) and isinstance(word, str):
                pieces = _split(position, word, alone=len(words) == 1)
            for piece in pieces:
                move = read_move(position, piece)
                position = rules.after(position, move)
                line.append(move)
    except IllegalMove as error:
        raise type(error)(f"Move {len(line) + 1}: {error}") from None
    return line


def words_of(start: Position, text: str) -> list[str]:
    """A line of moves, cut at its separators. `2,2 1,3` is two moves, by row and column."""
    words = re.findall(r"[^\s,;\ufeff]+", text)
    pairs = re.findall(r"[^\s;\ufeff]+", text)
    if not pairs or not all(re.fullmatch(r"\(?\d+,\d+\)?", pair) for pair in pairs):
        return words
    texts = move_texts(start)
    move = _find(start, texts, pairs[0])
    if move is None:
        return words
    if len(pairs) == 1 and (first := _find(start, texts, words[0])) is not None:
        child = rules.after(start, first)
        if _find(child, move_texts(child), words[1]) is not None:
            raise InvalidInput(
                f"{pairs[0]} could be one move or two. Write {texts[move]} or {' '.join(words)}."
            )
    return pairs


def _split(position: Position, word: str, alone: bool) -> Iterator[Move | str]:
    """The moves that run together in a word, and last whatever is left that is no move."""
    while word:
        texts = move_texts(position)
        widths = {len(text) for text in texts.values()}
        move, size = _find(position, texts, word) if len(word) < 200 else None, len(word)
        # Among separate words, an illegal "12" must not be read as 1 and then 2.
        if move is None and (alone or len(widths) == 1):
            spellings = _spellings(position, texts)
            for size in range(min(len(word), max(widths, default=0)), 0, -1):
                if (move := spellings.get(_plain(word[:size]))) is not None:
                    break
        if move is None:
            yield word[: min(widths)] if len(widths) == 1 else word
            return
        yield move
        position, word = rules.after(position, move), word[size:]


def replay(start: Position, moves: str | Iterable[Move | str]) -> Position:
    """The position after these moves, given in the game's notation or as a sequence."""
    return reduce(rules.after, read_moves(start, moves), start)


def position_text(position: Position) -> str:
    """The position as one line."""
    write = rules.hook(position, "position_text")
    with rules.blaming_the_game():
        return str(write(position)) if write else json.dumps(_to_json(position))


def from_text(start: Position, text: str) -> Position:
    """The position that `position_text` wrote, in the same game as `start`."""
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"The position is longer than {MAX_TEXT:,} characters, the limit.")
    read, model = rules.hook(start, "from_text"), cast(Hashable, start)
    text = text.strip("\ufeff \t\r\n")
    try:
        position: Position = read(text) if read else _from_json(json.loads(text), _samples(model))
        if type(position) is not type(start):
            raise ValueError("it does not give the game's fields")
        rules.check_position(position)
        rules.turn_of(position)
        rules.result_of(position)
    except (ValueError, TypeError, LookupError, RecursionError, GameError) as error:
        raise InvalidInput(
            f'"{printable(text)}" is not a position: {printable(str(error), 200).rstrip(".")}. '
            f"The start is written {printable(position_text(start), 300)}"
        ) from None
    return position


def _to_json(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, frozenset):
        return sorted(map(_to_json, value), key=repr)
    if hasattr(value, "_asdict"):
        return {name: _to_json(part) for name, part in value._asdict().items()}
    return [_to_json(part) for part in value] if isinstance(value, tuple) else value


@lru_cache(maxsize=8, typed=True)
def _samples(start: Position) -> list[Position]:
    """The positions of a few random games, which show what each field can hold."""
    rng, found = random.Random(0), [start]
    for _ in range(3):
        # A fault further on in the rules is no reason to refuse this position.
        with suppress(GameError):
            found.extend(ply.position for ply in playout(start, rng, 40))
    return found


def _from_json(data: Any, samples: list[Any]) -> Any:
    """JSON has no tuples, sets or enums, so samples of the same place say which is meant."""
    if isinstance(data, dict):
        alike = [one for one in samples if set(getattr(one, "_fields", ())) == set(data) and data]
        if not alike:
            raise ValueError("it does not give the game's fields")
        columns = {name: [getattr(one, name) for one in alike] for name in data}
        return type(alike[0])(**{name: _from_json(data[name], columns[name]) for name in data})
    members = [one for one in samples if isinstance(one, enum.Enum)]
    if (
        members
        and data is not None
        and data not in (one for one in samples if type(one) is type(data))
    ):
        return type(members[0])(tuple(data) if isinstance(data, list) else data)
    if not isinstance(data, list):
        return data
    groups = [one for one in samples if isinstance(one, tuple | frozenset)]
    every = list({(type(part), part): part for one in groups for part in one}.values())
    if any(isinstance(one, frozenset) for one in groups):
        return frozenset(_from_json(part, every) for part in data)
    # A short tuple may hold a different kind of thing in each place; a board holds one kind.
    placed = [tuple(one) for one in groups if len(one) == len(data) <= 4]
    columns_here = [[one[n] for one in placed] for n in range(len(data))]
    return tuple(
        _from_json(part, column if any(one is not None for one in column) else every)
        for part, column in zip(data, columns_here, strict=True)
    )
