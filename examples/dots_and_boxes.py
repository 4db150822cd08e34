"""Dots and Boxes, with the drawn edges as a frozenset. Closing a box earns another turn."""

from typing import NamedTuple

from outplay import Cell, Label, Piece, View, hooks


def game(columns=2, rows=2):
    """Take turns to join two dots. Whoever closes more boxes wins."""
    if not (1 <= columns <= 5 and 1 <= rows <= 5):
        raise ValueError("columns and rows are from 1 to 5")

    # The horizontal edges are numbered first, then the vertical ones.
    horizontal = columns * (rows + 1)
    all_edges = frozenset(range(horizontal + rows * (columns + 1)))
    boxes = []
    for r in range(rows):
        for c in range(columns):
            top = r * columns + c
            left = horizontal + r * (columns + 1) + c
            boxes.append(frozenset({top, top + columns, left, left + 1}))

    class DotsAndBoxes(NamedTuple):
        edges: frozenset[int] = frozenset()
        scores: tuple[int, int] = (0, 0)
        player: int = 0

        def turn(self):
            return self.player

        def moves(self):
            return sorted(all_edges - self.edges)

        def play(self, edge):
            edges = self.edges | {edge}
            closed = sum(1 for box in boxes if edge in box and box <= edges)
            if not closed:
                return self._replace(edges=edges, player=1 - self.player)
            scores = list(self.scores)
            scores[self.player] += closed
            return self._replace(edges=edges, scores=tuple(scores))

        def result(self):
            if len(self.edges) < len(all_edges):
                return None
            first, second = self.scores
            return first - second

        @hooks.policy
        def lead(self, player):
            return self.scores[player] - self.scores[1 - player]

        @hooks.view
        def picture(self):
            cells = []
            for edge in sorted(all_edges):
                if edge < horizontal:
                    r, c = divmod(edge, columns)
                    x, y, line = 2 * c + 1, 2 * r, "-"
                else:
                    r, c = divmod(edge - horizontal, columns + 1)
                    x, y, line = 2 * c, 2 * r + 1, "|"
                piece = Piece(line) if edge in self.edges else None
                cells.append(Cell(f"{'abcdefghijk'[x]}{y + 1}", x, y, piece))
            xs, ys = range(2 * columns + 1), range(2 * rows + 1)
            labels = [Label("•", x, y) for x in xs[::2] for y in ys[::2]]
            labels += [Label("abcdefghijk"[x], x, -1) for x in xs]
            labels += [Label(str(y + 1), -1, y) for y in ys]
            score = f"Boxes: {self.scores[0]} to {self.scores[1]}"
            return View(tuple(cells), labels=tuple(labels), caption=score)

    return DotsAndBoxes
