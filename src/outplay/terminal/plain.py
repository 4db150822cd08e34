"""A view and a game's state as plain text."""

from outplay import notation
from outplay.errors import printable
from outplay.game import rules
from outplay.match.words import step_text
from outplay.terminal.layout import Scale, lay_out, links
from outplay.terminal.table import TableState
from outplay.view import Cell, View


def caption_of(view: View) -> str:
    """The view's caption, line by line, with no control codes."""
    lines = view.caption.expandtabs().splitlines()[:100]
    return "\n".join(printable(line, 1000) for line in lines)


def content_of(cell: Cell) -> str:
    """What stands on a cell, or nothing."""
    return printable(cell.piece.symbol[:1] if cell.piece else cell.text, 12)


def board_text(view: View) -> str:
    """The board in as little room as it needs. The winning line is in brackets."""
    if not view.cells:
        return caption_of(view)
    contents = [content_of(cell) or "." for cell in view.cells]
    roomy = 2 if view.lines else 1
    layout = lay_out(view, Scale((max(map(len, contents)) + 2) * roomy, roomy))
    rows = [[" "] * (layout.width + 1) for _ in range(layout.height)]
    texts = [*links(view, layout), *layout.labels]
    for index, (rect, content) in enumerate(zip(layout.cells, contents, strict=True)):
        text = f"[{content}]" if index in view.winning else content
        texts.append((rect.left + (rect.width - len(text)) // 2, rect.centre[1], text))
    for x, y, text in texts:
        rows[y][max(0, x) : max(0, x) + len(text)] = text
    picture = "\n".join("".join(row).rstrip() for row in rows)
    return "\n".join(filter(None, [picture, _legend(view), caption_of(view)]))


def _legend(view: View) -> str:
    """`Red is X, Yellow is O`, where the players are not named after their pieces."""
    symbols: dict[int, set[str]] = {seat: set() for seat in range(len(view.players))}
    for cell in view.cells:
        if cell.piece and cell.piece.player in symbols:
            symbols[cell.piece.player].add(content_of(cell))
    is_shared = sum(map(len, symbols.values())) > len(set().union(*symbols.values()))
    return ", ".join(
        f"{printable(name)} is {' '.join(sorted(symbols[seat]))}"
        for seat, name in enumerate(view.players)
        if symbols[seat] - {name} and len(symbols) > 1 and not is_shared
    )


def sides_of(state: TableState) -> list[str]:
    """The game's names for the seats, such as X and O."""
    return [printable(side, 20) for side in notation.view_of(state.sheet.position).players]


def move_words(state: TableState, ply: int) -> tuple[int, str]:
    """Who made one of the game's moves, and its notation. A throw is in brackets."""
    sheet = state.sheet
    text = printable(notation.move_text(sheet.positions[ply], sheet.history[ply]))
    return rules.turn_of(sheet.positions[ply]), step_text(text, sheet.throwers[ply] is not None)
