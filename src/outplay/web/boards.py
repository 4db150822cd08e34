"""A game and its positions, as the page is told of them."""

import random
from collections.abc import Sequence
from functools import partial

from outplay import notation
from outplay.errors import GameError
from outplay.game import Move, Position, rules
from outplay.game.moves import Stored
from outplay.game.playouts import playout
from outplay.view import Piece, svg, taken_by, turned
from outplay.view.notes import Note
from outplay.web.catalogue import Catalogue
from outplay.web.jobs import Step, Value
from outplay.web.schemas import Board, Game, LegalMove, Played


def game_of(catalogue: Catalogue, name: str, under_way: bool) -> Game:
    start, about = catalogue.start(name, {}), catalogue.rules(name)
    view = notation.view_of(start)
    pictured = _under_way(start, len(view.cells) // 4 + 2) if under_way else start
    return Game(
        name,
        catalogue.title(name),
        about[0] if about else "",
        catalogue.parameters(name),
        view.players,
        notation.position_text(start),
        svg.render(notation.view_of(pictured)),
    )


def _under_way(position: Position, plies: int) -> Position:
    """A few moves in, as empty boards look much alike."""
    for ply in playout(position, random.Random(3), min(plies, 24)):
        if rules.result_of(ply.position) is None:
            position = ply.position
    return position


def pieces_of(position: Position) -> tuple[Piece | None, ...]:
    """The piece that each player puts down, found by trying the first few moves, or its king."""
    found: dict[int, Piece] = {}
    view = notation.view_of(position)
    kings = {c.piece.player: c.piece for c in view.cells if c.piece and c.piece.shape == "king"}
    seats = range(len(view.players))
    for _ in range(3 * len(seats)):
        paths = view.paths or {}
        if len(found) == len(seats) or not paths:
            break
        mover, (move, path) = rules.turn_of(position), next(iter(paths.items()))
        try:
            position = rules.after(position, move)
            view = notation.view_of(position)
        except GameError:
            break  # It is reported if the game gets there.
        alone = path and path[-1] < len(view.cells) and list(paths.values()).count(path) == 1
        piece = view.cells[path[-1]].piece if alone else None
        if piece and piece.player == mover and piece.shape != "text":
            found[mover] = piece
    return tuple(kings.get(seat, found.get(seat)) for seat in seats)


def icons_of(start: Position, pieces: Sequence[Piece | None]) -> tuple[str, ...]:
    """Where the game is no duel, a seat with no piece of its own has a disc of its colour."""
    view, is_duel = notation.view_of(start), rules.form_of(start).is_duel
    shown = (one or (None if is_duel else Piece("", n, "disc")) for n, one in enumerate(pieces))
    return tuple(svg.icon(view, piece) if piece else "" for piece in shown)


def played(position: Position, move: Move) -> Played:
    view, text = notation.view_of(position), notation.move_texts(position)[move]
    path, takes = (view.paths or {})[move], taken_by(view, move)
    return Played(text, rules.turn_of(position), path, rules.is_throw(position), takes)


def _paths_by_stored(position: Position) -> dict[Stored, tuple[int, ...]]:
    paths = notation.view_of(position).paths or {}
    return {stored: paths[move] for move, stored in notation.stored_moves(position).items()}


def board_of(
    positions: Sequence[Position],
    history: Sequence[Played],
    ply: int,
    pieces: Sequence[Piece | None],
    *,
    over: bool = False,
    values: tuple[Value, ...] = (),
    step: Step | None = None,
) -> Board:
    """The board after `ply` moves, with the coach's values or else its verdict on the last move."""
    position = positions[ply]
    view = notation.view_of(position)
    paths = view.paths or {}
    last = next((move for move in reversed(history[:ply]) if not move.thrown), None)
    noted, asked = values, position
    if step and step.better and not values:
        noted, asked = (step.better, step.played), positions[ply - 1]
    places = _paths_by_stored(asked) if noted else {}
    draw = partial(
        svg.render,
        last=(*last.path, *last.takes) if last else (),
        notes=[Note(places[v.move], v.words, v.short, v.outcome, v.best) for v in noted],
        clickable=True,
        ghost=pieces[rules.turn_of(position)] if paths else None,
    )
    texts = {} if over or (paths and rules.is_throw(position)) else notation.move_texts(position)
    stored = notation.stored_moves(position)
    moves = tuple(
        LegalMove(stored[move], text, paths[move], takes=taken_by(view, move))
        for move, text in texts.items()
    )
    caption = view.caption if view.cells else ""
    text = notation.position_text(position)
    other = "" if view.facing is None else draw(turned(view))
    return Board(ply, text, draw(view), caption, moves, values, view.facing, other)
