"""Moves as text, and back."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from outplay.errors import GameOver, IllegalMove, printable
from outplay.game import Move, Position, rules
from outplay.game.moves import ByMove, Stored, names_of, numbers_of, told_apart
from outplay.game.values import copy_of, key_of, text_of
from outplay.notation.drawing import (
    as_tuples,
    cell_names,
    cells_named,
    remembering,
    stated_view,
    view_of,
)
from outplay.view import View

MAX_TEXT = 100_000
"""The longest text that is read as moves or as a position."""

_BY_PARTS = "="
"""Begins a move that is given by its parts, as its notation is another move's too."""


class _Notation(str):
    __slots__ = ()


def as_notation(move: Stored) -> Stored:
    """Marks text that was typed or stored, for `read_move`.

    In a game whose moves are strs, one move may be spelt like another's notation.
    """
    return _Notation(move) if isinstance(move, str) else move


@remembering
def move_texts(position: Position) -> ByMove[str]:
    """Every legal move with its notation."""
    if write := rules.hook(position, "move_text"):
        moves = rules.legal_moves(position)
        return ByMove((move, str(rules.ask(write, position, move))) for move in moves)
    view = stated_view(position)
    moves, paths = list(view.paths or ()), (view.paths or {}).values()
    with rules.blaming_the_game():
        names = names_of(moves).values()
        texts = [
            "" if isinstance(move, str) else "-".join(view.cells[cell].name for cell in path)
            for move, path in zip(moves, paths, strict=True)
        ]
        shared = len(set(filter(None, texts))) < sum(map(bool, texts))
        texts = [
            f"{text}:{name}" if text and shared else text or name
            for text, name in zip(texts, names, strict=True)
        ]
        return told_apart(ByMove(zip(moves, texts, strict=True)))


def move_text(position: Position, move: Move) -> str:
    """A legal move's notation."""
    return move_texts(position)[read_move(position, move)]


def line_texts(position: Position, moves: Iterable[Move]) -> list[str]:
    """The notation of each move in a line of play."""
    texts = []
    for move in moves:
        move = read_move(position, move)
        texts.append(move_texts(position)[move])
        position = rules.after(position, move)
    return texts


@remembering
def stored_moves(position: Position) -> ByMove[Stored]:
    """Every legal move as it is saved or sent. `read_move` takes that, marked `as_notation`."""
    moves = rules.legal_moves(position)
    if all(numbers_of(move) is not None for move in moves):
        return ByMove((move, _stored(move, "")) for move in moves)
    texts = move_texts(position)
    counts = Counter(texts.values())
    unfit = {text for text, n in counts.items() if n > 1 or not _is_fit_to_send(text)}
    names = names_of(moves) if unfit else texts
    return ByMove(
        (move, _stored(move, _BY_PARTS + names[move] if text in unfit else text))
        for move, text in texts.items()
    )


def _is_fit_to_send(text: str) -> bool:
    return 0 < len(text) < 200 and text == text.strip() and text.isprintable()


def _stored(move: Move, text: str) -> Stored:
    numbers = numbers_of(move)
    return _Notation(text) if numbers is None else numbers


def stored_move(position: Position, move: Move) -> Stored:
    """A legal move as it is saved or sent."""
    numbers = numbers_of(move)
    return stored_moves(position)[move] if numbers is None else numbers


def stored_line(position: Position, moves: Iterable[Move]) -> tuple[Stored, ...]:
    """A line of legal moves as it is saved or sent."""
    line = []
    for move in moves:
        line.append(stored_move(position, move))
        position = rules.after(position, move)
    return tuple(line)


def plain_text(text: str) -> str:
    """Text as it is compared: any case, and any one separator between the parts of a move."""
    text = re.sub(r"\s*,\s*|\s+", "-", text.strip("\ufeff \t\r\n()[]").casefold())
    return re.sub(r"(?<=\d)-+(?=[a-z])", "", text)


def _cell_spellings(view: View) -> dict[str, int]:
    """Each cell by its name and, on a grid, by its number from 1 and by its row and column."""
    spellings = {plain_text(cell.name): index for index, cell in enumerate(view.cells)}
    places = [re.fullmatch(r"([a-z])(\d+)", cell.name) for cell in view.cells]
    for index, place in enumerate(places if all(places) else ()):
        assert place
        spellings[str(index + 1)] = index
        spellings[f"{place[2]}-{ord(place[1]) - ord('a') + 1}"] = index
    return spellings


def spellings_of(position: Position, texts: Mapping[Move, str]) -> dict[str, Move]:
    spellings: dict[str, Move] = {}
    if not rules.hook(position, "move_text"):
        view = stated_view(position)
        clicks = {
            path[0]: move
            for move, path in (view.paths or {}).items()
            if len(path) == 1 and texts[move] == view.cells[path[0]].name
        }
        cells = _cell_spellings(view)
        spellings = {text: clicks[cell] for text, cell in cells.items() if cell in clicks}
    # A loose spelling that fits two notations, as BC3 fits Bc3 and bc3, stands for neither.
    counts = Counter(map(plain_text, set(texts.values())))
    spellings |= {plain_text(text): move for move, text in texts.items()}
    return {text: move for text, move in spellings.items() if counts[text] < 2}


def find_move(position: Position, texts: Mapping[Move, str], typed: str) -> list[Move]:
    """The move with this notation, in a list, as None may be a move."""
    pairs = texts.items()
    if found := [move for move, text in pairs if text == typed.strip()]:
        return found[:1]
    if typed.startswith(_BY_PARTS):
        return [move for move, name in names_of(texts).items() if _BY_PARTS + name == typed]
    own = {move: text for move, text in pairs if isinstance(move, str)}
    # Where the moves "0" to "6" are written "1" to "7", a "3" that is illegal is not the other.
    if typed.strip() in own and all(own.get(text, text) == text for text in texts.values()):
        return [move for move in own if move == typed.strip()]
    # Before case is ignored, or "bxc3" would be taken for Bxc3 where the pawn's move is bxc3+.
    unchecked = [(move, text.rstrip("+#")) for move, text in pairs]
    if len(found := [move for move, text in unchecked if text == typed.strip()]) == 1:
        return found
    spellings, plain = spellings_of(position, texts), plain_text(typed[:200])
    if plain in spellings:
        return [spellings[plain]]
    if len(found := [move for move, text in unchecked if plain_text(text) == plain]) == 1:
        return found
    return _by_cells(position, texts, typed[:200])


def _by_cells(position: Position, texts: Mapping[Move, str], typed: str) -> list[Move]:
    """The one move along these cells or between these ends: `g1f3`, `e7e8q`, `22x8`."""
    if not rules.hook(position, "view"):
        return []
    view, typed = view_of(position), typed.strip().lower()
    cells = cells_named(cell_names(view), typed)
    found = [
        move
        for move, path in (view.paths or {}).items()
        if len(path) > 1 and cells in (path, (path[0], path[-1]))
        if typed[-1].isdigit() or texts[move].rstrip("+#").lower().endswith(typed[-1])
    ]
    if len(cells) == 2 and not rules.hook(position, "move_text"):
        # Older records write a row and a column as if they were the indices of two cells.
        placed = (move for move, path in (view.paths or {}).items() if len(path) == 1)
        found = found or [move for move in placed if numbers_of(move) == cells]
    return found if len(found) == 1 else []


def read_move(position: Position, move: Move | str) -> Move:
    """The legal move that a move or its notation stands for. A legal str stands for itself."""
    legal = rules.legal_moves(position)
    if not legal:
        raise GameOver("The game is over, so no move can be played.")
    if isinstance(move, str):
        found = [one for one in legal if isinstance(one, str) and one == move]
        if isinstance(move, _Notation) or not found:
            found = find_move(position, texts := move_texts(position), move)
        if not found:
            raise IllegalMove(_refusal(position, texts, move))
    elif not (found := _alike(legal, move)):
        shown = _listed(printable(text_of(one), 100) for one in legal)
        raise IllegalMove(f"{printable(text_of(move))} is not a legal move. Legal moves: {shown}")
    return copy_of(found[0])


def _alike(legal: list[Move], move: Move) -> list[Move]:
    """The same move; else one that differs only as a list from a tuple, or says it is equal."""
    if isinstance(move, bool | float):
        legal = [one for one in legal if isinstance(one, bool if type(move) is bool else float)]
    # What was given may be anything, and then it is no move.
    with suppress(Exception):
        key = key_of(move)
        for one in legal:
            if key_of(one) == key:
                return [one]
        key = key_of(as_tuples(move))
        found = [one for one in legal if key_of(as_tuples(one)) == key]
        found = found or [one for one in legal if (one == move) is True]
        return found if len(found) == 1 else []
    return []


def _listed(texts: Iterable[str]) -> str:
    shown = list(texts)
    return " ".join(shown[:30]) + (f" and {len(shown) - 30} more" if len(shown) > 30 else "")


def _refusal(position: Position, texts: Mapping[Move, str], typed: str) -> str:
    view = stated_view(position)
    legal = _listed(texts.values())
    shown = printable(typed.strip())
    if set(texts.values()) <= {cell.name for cell in view.cells if cell.piece is None}:
        index = _cell_spellings(view).get(plain_text(typed[:200]))
        empty = sum(cell.piece is None for cell in view.cells)
        offer = f"{'Free squares' if empty == len(texts) else 'Legal moves'}: {legal}"
        if index is None and re.fullmatch(r"[a-z]?\d+(-\d+)?", plain_text(typed[:200])):
            return f"{shown} is off the board. {offer}"
        if index is not None and (piece := view.cells[index].piece):
            owner = piece.symbol if piece.player is None else view.players[piece.player]
            return f"{view.cells[index].name} is taken by {owner}. {offer}"
    return f'"{shown}" is not a legal move. Legal moves: {legal}'
