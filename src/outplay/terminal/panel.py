"""The words beside the board."""

from collections.abc import Iterable

from rich.text import Text

from outplay import notation
from outplay.coach import MoveValue
from outplay.errors import printable
from outplay.game import Move, Position
from outplay.match.words import points_text, result_words
from outplay.terminal import palette
from outplay.terminal.painting import symbol_of
from outplay.terminal.plain import sides_of
from outplay.terminal.table import TableState
from outplay.view import View, taken_by

WIDTH = 26


def cells_of(position: Position, move: Move) -> frozenset[int]:
    """The cells that a legal move touches."""
    view = notation.view_of(position)
    return frozenset((*(view.paths or {}).get(move, ()), *taken_by(view, move)))


def seats_text(state: TableState, view: View, colour: bool) -> Text:
    """Each seat's piece, side, player, last throw and score. The one to move is marked."""
    colours = palette.palette_of(view)
    scored = state.series.round > 1 or state.sheet.result is not None
    lines, thrown = [], state.sheet.last_throws()
    for seat, side in enumerate(sides_of(state)):
        piece = next((c.piece for c in view.cells if c.piece and c.piece.player == seat), None)
        symbol = symbol_of(piece, colour) if piece else "●○"[bool(seat and not colour)]
        line = Text("▸" if state.sheet.turn == seat else " ", palette.ACCENT)
        line.append(
            f" {side if len(side) == 1 else symbol} ",
            f"bold {colours.players[seat]} on {colours.board}",
        )
        weight = "bold" if state.sheet.turn == seat else "not bold"
        line.append(" " + printable(state.names[seat], 40), f"{weight} {palette.TEXT}")
        score = f" [{printable(thrown[seat], 8)}]" if seat in thrown else ""
        score += f" {points_text(state.series.points[seat])}" if scored else ""
        line.truncate(WIDTH - len(score), overflow="ellipsis", pad=True)
        lines.append(line.append(score, f"bold {palette.TEXT}"))
    return Text("\n").join(lines)


def headline(state: TableState, paused: bool) -> Text:
    """Whose move it is, or how the game ended."""
    sides = sides_of(state)
    if state.sheet.result:
        winner, alone = state.sheet.result.winner, len(state.mine) == 1
        words = result_words(state.sheet.result, sides)
        if winner is None or not alone:
            return Text(words, f"bold {palette.GOLD}")
        won = winner in state.mine
        return Text(words + " Well played!" * won, f"bold {palette.GOOD if won else palette.BAD}")
    side = sides[state.sheet.turn or 0]
    if state.closed:
        return Text("The game has stopped.", "bold")
    if state.my_turn:
        return Text(f"Your move, {side}" if len(state.mine) == 1 else f"{side} to move", "bold")
    return Text(f"Paused. {side} to move" if paused else f"{side} is thinking…", palette.MUTED)


def value_lines(values: Iterable[MoveValue]) -> list[Text]:
    """A move and its worth on each line."""
    listed = list(values)
    width = max((len(printable(value.text, 12)) for value in listed), default=0)
    return [
        Text.assemble(
            (f"{printable(value.text, 12):<{width}} ", "bold" if value.best else ""),
            (value.words.replace("about ", "~"), palette.OUTCOMES[value.outcome]),
            no_wrap=True,
        )
        for value in listed
    ]
