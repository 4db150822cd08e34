"""A position's view, with the cells to click for each move."""

import dataclasses
import functools
import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from outplay.errors import GameError, printable
from outplay.game import Move, Position, rules
from outplay.game.classes import Sort, sort_of
from outplay.game.moves import ByMove, numbers_of
from outplay.game.values import copy_of, is_plain, key_of, text_of
from outplay.notation.caption import caption_of
from outplay.view import Piece, View, grid_name

_Answer = TypeVar("_Answer")

_TRIED = 3
_SEATS = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")


def remembering(function: Callable[[Position], _Answer]) -> Callable[[Position], _Answer]:
    """Keep the last answer: whoever draws a position usually names its moves next."""
    last: tuple[Hashable, Position, _Answer] | None = None

    @functools.wraps(function)
    def remembered(position: Position) -> _Answer:
        nonlocal last
        # An object that can change may be another position by now.
        with rules.blaming_the_game():
            key = id(position) if is_plain(position) else (type(position), key_of(position))
        if not ((known := last) and known[0] == key):
            known = last = key, position, function(position)
        return known[2]

    return remembered


@remembering
def view_of(position: Position) -> View:
    """The position's view, with a path for every legal move and for no other."""
    view = stated_view(position)
    paths = view.paths or {}
    # Where other moves have cells, one that has none is a pass or a swap, and stays a button.
    if not (view.cells and paths) or any(paths.values()) or own_view(position).paths is not None:
        return view
    if rules.is_throw(position):
        return view
    traced = ((move, _traced(position, view, move)) for move in paths)
    return dataclasses.replace(view, paths=ByMove(traced))


def _traced(position: Position, view: View, move: Move) -> tuple[int, ...]:
    """Where the move puts a piece, after where that came from, if the next picture shows it."""
    try:
        later = own_view(rules.after(position, move)).cells
    except GameError:
        return ()  # It is reported if the move is made.
    pairs = enumerate(zip(view.cells, later, strict=False))
    changes = {n: (old.piece, new.piece) for n, (old, new) in pairs if old.piece != new.piece}
    reached = {n: new for n, (_, new) in changes.items() if new}
    # A piece that is put down may turn others over.
    reached = {n: new for n, new in reached.items() if not changes[n][0]} or reached
    if len(reached) != 1:
        return ()
    ((target, piece),) = reached.items()
    left = {n: old for n, (old, new) in changes.items() if old and not new}
    sources = [n for n, old in left.items() if old == piece]
    sources = sources or [n for n, old in left.items() if _owner(old) == _owner(piece)]
    return (*sources, target) if len(sources) < 2 else ()


def _owner(piece: Piece) -> int | str:
    """With no player, a piece is taken to be promoted to its capital letter."""
    return piece.symbol.lower() if piece.player is None else piece.player


@remembering
def stated_view(position: Position) -> View:
    """The view before any path is traced. Notation rests on this one, and records on that."""
    view = own_view(position)
    moves = rules.legal_moves(position)
    if moves and rules.is_throw(position):
        view = dataclasses.replace(view, paths={})  # A 4 on a die is no cell's index.
    with rules.blaming_the_game():
        given = given_paths(view, moves)
        paths = _usual_paths(position, view, moves) if given is None else given
        kept = [p if all(0 <= cell < len(view.cells) for cell in p) else () for p in paths]
        by_move = ByMove(zip(moves, kept, strict=True))
        takes = view.takes and ByMove(
            (move, tuple(cell for cell in cells if 0 <= cell < len(view.cells)))
            for move, cells in view.takes.items()
        )
        return dataclasses.replace(
            view, cells=tuple(view.cells), paths=by_move, takes=takes or None
        )


def own_view(position: Position) -> View:
    """The view as the game gives it."""
    draw = rules.hook(position, "view")
    view = rules.ask(draw, position) if draw else View(caption=caption_of(position))
    if not isinstance(view, View):
        raise GameError(f"The view hook gave a {type(view).__name__}. Return an outplay.View.")
    if len(view.players) != (seats := rules.seats_of(position)):
        return dataclasses.replace(
            view, players=(*view.players, *_SEATS[len(view.players) :])[:seats]
        )
    return view


def given_paths(view: View, moves: list[Move]) -> list[tuple[int, ...]] | None:
    """Each move's cells, if the view says. A move that cannot be a key takes a function."""
    given: Any = view.paths
    if given is None:
        return None
    if callable(given):
        paths = [given(copy_of(move)) for move in moves]
    elif isinstance(given, Mapping):
        known = ByMove(given.items())
        paths = [known.get(move) or known.get(as_tuples(move)) for move in moves]
    else:
        raise GameError(
            f"The view's paths are {printable(text_of(given))}. "
            "Give a dict from moves to their cells, or a function of a move."
        )
    return [tuple(map(_index, filter(_is_given, path or ()))) for path in paths]


def _is_given(cell: Any) -> bool:
    return cell is not None


def _index(cell: Any) -> Any:
    return cell.__index__() if hasattr(cell, "__index__") else cell


def as_tuples(move: Move, depth: int = 4) -> Move:
    """With tuples for its lists and arrays."""
    if sort_of(move) is Sort.ARRAY:
        move = move.tolist()
    if depth and isinstance(move, list | tuple):
        return tuple(as_tuples(part, depth - 1) for part in move)
    return move


def _usual_paths(position: Position, view: View, moves: list[Move]) -> list[tuple[int, ...]]:
    """Ints are the indices of cells. Any other move has the cells that its text names."""
    if not view.cells:
        return [()] * len(moves)
    if placed := _by_row_and_column(position, view, moves):
        return placed
    write = rules.hook(position, "move_text")
    names = functools.cache(lambda: cell_names(view))

    def path(move: Move) -> tuple[int, ...]:
        numbers = numbers_of(move)
        if numbers is None:
            text = rules.ask(write, position, move) if write else move
            if isinstance(text, str) and (named := cells_named(names(), text)):
                return named
            numbers = numbers_of(as_tuples(move))
        return (numbers,) if isinstance(numbers, int) else numbers or ()

    return list(map(path, moves))


def _by_row_and_column(position: Position, view: View, moves: list[Move]) -> list[tuple[int, ...]]:
    """Each move's cell, if pairs are `(row, column)` or `(x, y)` and not a piece's two ends.

    A few moves are played to tell. Those off the diagonal come first, as they show the order.
    """
    numbers = [numbers_of(as_tuples(move)) for move in moves]
    pairs = {n: one for n, one in enumerate(numbers) if isinstance(one, tuple) and len(one) == 2}
    names = cell_names(view) if pairs else {}
    traced = functools.cache(lambda n: _traced(position, view, moves[n]))
    for order in (1, -1):
        named = {n: grid_name(*pair[::order]) for n, pair in pairs.items() if min(pair) >= 0}
        if not names.keys() >= set(named.values()):
            continue
        paths: dict[int, tuple[int, ...]] = {n: (names[name],) for n, name in named.items()}
        tried = sorted(paths, key=lambda n: pairs[n][0] == pairs[n][1])[:_TRIED]
        if tried and all(traced(n) == paths[n] for n in tried):
            return [paths.get(n, ()) for n in range(len(moves))]
    return []


def cell_names(view: View) -> dict[str, int]:
    return {cell.name: index for index, cell in enumerate(view.cells)}


def cells_named(names: Mapping[str, int], text: str) -> tuple[int, ...]:
    """The cells in `b2`, `e2e4`, `c3xe5` or `e7e8q`. None, unless the view has them all."""
    if text in names:
        return (names[text],)
    words = re.split(r"[-x:,\s]+", text)
    if not all(word in names for word in words):
        squares = re.fullmatch(r"((?:[a-z]\d+[-x:,\s]?)+)=?[a-z]?", text.lower())
        words = re.findall(r"[a-z]\d+", squares[1]) if squares else []
    return tuple(names[word] for word in words) if all(word in names for word in words) else ()
