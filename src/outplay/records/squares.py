"""Reversi and Gomoku as other tools see them: stones on squares, counted from the top left.

In both, a move is the number of its cell in the view. Reversi's pass is the number after the last.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from outplay import notation
from outplay.errors import GameOver, IllegalMove, InvalidInput, printable
from outplay.game import Move, Position, rules
from outplay.loading import GameSpec, parameters_of, registered_maker
from outplay.match import Match
from outplay.records.record import Record, noted, record_of, registered_start

Square: TypeAlias = tuple[int, int]
"""Column and row from 0. Where a move is meant, None is a pass."""

Placed: TypeAlias = tuple[Square | None, str, int | None]
"""A file's move: its square, its text and, if stated, its player."""

COLOURS = ("Black", "White")


@dataclass(frozen=True)
class Geometry:
    """What the formats and protocols need to know of a game's parameters."""

    game: str
    columns: int
    rows: int
    exact: bool = False

    @property
    def spec(self) -> GameSpec:
        if self.game == "reversi":
            return GameSpec("reversi")
        if self.columns != self.rows and self.exact:
            raise InvalidInput("Exactly five in a row needs a square board.")
        if self.columns != self.rows:
            return GameSpec("mnk", {"columns": self.columns, "rows": self.rows, "k": 5})
        usual = parameters_of(registered_maker("gomoku"))
        settings = {"size": self.columns, "exact": self.exact}
        return GameSpec("gomoku", {k: v for k, v in settings.items() if v != usual[k]})


def board_of(game: GameSpec) -> Geometry | None:
    """The board of a game of Reversi or of five in a row; None for any other game."""
    if game.name not in ("reversi", "gomoku", "mnk"):
        return None
    settings = {**parameters_of(registered_maker(game.name)), **game.parameters}
    columns, rows = (1 + max(axis) for axis in zip(*_names(registered_start(game)), strict=True))
    if game.name == "reversi":
        return Geometry("reversi", 8, 8) if (columns, rows) == (8, 8) else None
    if settings.get("k", 5) != 5:
        return None
    return Geometry("gomoku", columns, rows, bool(settings.get("exact")))


def _names(position: Position) -> Mapping[Square, str]:
    """Each square's name, in the order of the moves' numbers."""
    return _cells(type(position))


@lru_cache(maxsize=64)
def _cells(game: Callable[[], Position]) -> Mapping[Square, str]:
    return {(round(cell.x), round(cell.y)): cell.name for cell in notation.view_of(game()).cells}


def stones_of(position: Position) -> dict[Square, int]:
    """Each stone's square, with its player."""
    return {
        (round(cell.x), round(cell.y)): cell.piece.player
        for cell in notation.view_of(position).cells
        if cell.piece and cell.piece.player is not None
    }


def squares_of(position: Position) -> dict[Move, Square | None]:
    """Each legal move's square."""
    places: dict[Move, Square] = dict(enumerate(_names(position)))
    return {move: places.get(move) for move in rules.legal_moves(position)}


def placed(match: Match) -> Iterator[tuple[int, Square | None]]:
    """Each move of a match, as its player and its square."""
    places: dict[Move, Square] = dict(enumerate(_names(match.start)))
    for position, move in zip(match.positions, match.history, strict=False):
        yield rules.turn_of(position), places.get(move)


def move_at(position: Position, square: Square | None, written: str) -> Move:
    """The legal move on a square. `written` is the square as it came, for the error."""
    for move, place in squares_of(position).items():
        if place == square:
            return move
    name = "pass" if square is None else _names(position).get(square)
    if name is None:
        raise IllegalMove(f"{printable(written)} is off the board.")
    return notation.read_move(position, name)


def must_pass(position: Position) -> bool:
    """Whether the only move is a pass."""
    return list(squares_of(position).values()) == [None]


def place(match: Match, square: Square | None, written: str, player: int | None = None) -> None:
    """Play a move as other tools give it: most of them leave a forced pass out."""
    if match.result:
        # Some programs close a game of Reversi with passes.
        if square is None:
            return
        raise GameOver(f"{printable(written)} comes after the end of the game.")
    if square is not None and player != match.turn and must_pass(match.position):
        move = move_at(match.position, None, written)
        move_at(rules.after(match.position, move), square, written)
        match.play(move)
    if player not in (None, match.turn):
        assert player is not None
        raise IllegalMove(
            f"{COLOURS[player]} plays {printable(written)}, but it is {COLOURS[1 - player]}'s turn."
        )
    match.play(move_at(match.position, square, written))


def with_stones(board: Geometry, stones: Mapping[Square, int], turn: int) -> Position:
    """The position with these stones and this player to move."""
    start = registered_start(board.spec)
    names = _names(start)
    for column, row in stones.keys() - names.keys():
        raise InvalidInput(f"The stone in column {column + 1}, row {row + 1} is off the board.")
    white = sum(stones.values())
    if board.game == "gomoku" and len(stones) - 2 * white != turn:
        raise InvalidInput(
            f"Black has {len(stones) - white} stones and White {white}, so it cannot be "
            f"{COLOURS[turn]}'s turn."
        )
    cells = "".join("XO"[stones[square]] if square in stones else "-" for square in names)
    return notation.from_text(start, cells + f" {'XO'[turn]}" * (board.game == "reversi"))


def replayed(
    board: Geometry,
    moves: Sequence[Placed],
    start: Position | None = None,
) -> Match:
    """The match of a file's moves."""
    match = Match(registered_start(board.spec) if start is None else start, board.spec, auto=True)
    for number, move in enumerate(moves, 1):
        try:
            place(match, *move)
        except IllegalMove as error:
            raise type(error)(f"Move {number}: {error}") from None
    return match


def under_either_rule(
    board: Geometry, moves: Sequence[Placed], names: Sequence[str], start: Position | None = None
) -> Record:
    """A game of Gomoku whose file names no rule. Five or more win, unless the moves say not."""
    try:
        return record_of(replayed(board, moves, start), names)
    except GameOver:
        with suppress(InvalidInput):
            exact = replace(board, exact=True)
            if start is not None:
                start = with_stones(exact, stones_of(start), rules.turn_of(start))
            record = record_of(replayed(exact, moves, start), names)
            return noted(record, "Play goes on after six in a row, so only exactly five wins.")
        raise
