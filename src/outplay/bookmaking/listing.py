"""What a book holds, as a table or as puzzles."""

import csv
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, TextIO

from outplay import notation
from outplay.bookmaking.walk import Node, walk
from outplay.engine.books import Book
from outplay.engine.model import searched
from outplay.errors import InvalidInput
from outplay.files.writing import writing
from outplay.game import Position, rules
from outplay.results import outcome_of
from outplay.search import endings

_COLUMNS = ("position", "ply", "turn", "outcome", "margin", "plies", "move")
_CHANCE_COLUMNS = ("position", "ply", "turn", "expected", "move")


class Puzzle(NamedTuple):
    position: str
    move: str
    moves: str
    """A shortest way to it from the start."""


def _nodes(book: Book, start: Position, advance: Callable[[], None]) -> Iterator[tuple[int, Node]]:
    """Each position that the book counts, with its ply."""
    merges = book.merges or not rules.hook(searched(start), "key")
    book.file.keep_all_that_is_read()
    for visit in walk(start, book.key_of, book.plies, merges):
        if visit.is_first:
            advance()
            yield visit.ply, visit.node
    if book.fault:
        raise InvalidInput(book.fault)


def may_replace(path: Path) -> bool:
    """Whether a table can go there with nothing of another kind lost."""
    if path.suffix.lower() == ".csv" or not path.is_file():
        return path.suffix.lower() != ".book"
    with path.open("rb") as file:
        return file.read(len(_COLUMNS[0])) in (b"", _COLUMNS[0].encode())


def write_csv(book: Book, start: Position, path: Path, advance: Callable[[], None]) -> None:
    """The values are for the side to move. A finished position has no move."""
    with ExitStack() as stack:
        file: TextIO = sys.stdout
        if str(path) != "-":
            file = io.TextIOWrapper(stack.enter_context(writing(path)), "utf-8", "replace", "")
            stack.callback(file.detach)
        table = csv.writer(file, lineterminator="\n")
        form = book.margins.form
        table.writerow(_CHANCE_COLUMNS if form.has_chance else _COLUMNS)
        for ply, (position, *_) in _nodes(book, start, advance):
            turn, payoffs, move = rules.turn_of(position), rules.payoffs_of(position), ""
            ending = endings.ending_after(payoffs, turn, form) if payoffs else book(position)
            if ending is None:
                continue
            if rules.has_choice(position) and (found := book.solution_of(position)):
                move = notation.move_text(position, found.move)
            value = ending[:1] if form.has_chance else (outcome_of(ending.margin), *ending)
            table.writerow(
                (_cell(notation.position_text(position)), ply, turn, *value, _cell(move))
            )


def _cell(text: str) -> str:
    """A spreadsheet would take these for formulas. outplay ignores the space."""
    return f" {text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def puzzles(
    book: Book, start: Position, plies: int, advance: Callable[[], None]
) -> Iterator[Puzzle]:
    """The side to move wins in so many plies, and with any other move later or not at all."""
    for _, node in _nodes(book, start, advance):
        position = node.position
        moves = rules.legal_moves(position)
        ending = book(position) if moves else None
        if not (ending and ending.margin > 0 and ending.plies == plies):
            continue
        found = [endings.ending_of_move(position, move, book) for move in moves]
        # A move that wins as soon by a smaller margin is a second answer.
        pairs = zip(moves, found, strict=True)
        best = [move for move, one in pairs if one and one.margin > 0 and (one.plies or 0) <= plies]
        if len(best) == 1 and all(found):
            line = " ".join(notation.line_texts(start, node.line()))
            yield Puzzle(
                notation.position_text(position), notation.move_text(position, best[0]), line
            )
