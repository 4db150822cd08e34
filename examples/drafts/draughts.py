"""English draughts. Squares 1-32, moves in PDN: "11-15", "22x15x8"."""

from dataclasses import dataclass, replace

import outplay
from outplay import hooks


def coords(square):
    row, i = divmod(square, 4)
    return row, 2 * i + (1 - row % 2)


SQUARE_AT = {coords(s): s for s in range(32)}
DIRECTIONS = {
    "b": [(1, -1), (1, 1)],
    "w": [(-1, -1), (-1, 1)],
    "B": [(1, -1), (1, 1), (-1, -1), (-1, 1)],
    "W": [(1, -1), (1, 1), (-1, -1), (-1, 1)],
}


@dataclass(frozen=True)
class Draughts:
    board: tuple[str, ...] = ("b",) * 12 + (".",) * 8 + ("w",) * 12
    player: int = 0
    quiet: int = 0  # plies without a capture or a man's move

    def turn(self):
        return self.player

    def jumps(self, path, piece, captured):
        row, col = coords(path[-1])
        enemy = "wW" if self.player == 0 else "bB"
        found = []
        for dr, dc in DIRECTIONS[piece]:
            over = SQUARE_AT.get((row + dr, col + dc))
            to = SQUARE_AT.get((row + 2 * dr, col + 2 * dc))
            if to is None or over in captured or self.board[over] not in enemy:
                continue
            if self.board[to] == "." or to == path[0]:
                found.extend(self.jumps(path + [to], piece, captured | {over}) or [path + [to]])
        return found

    def moves(self):
        mine = [s for s, piece in enumerate(self.board) if piece.lower() == "bw"[self.player]]
        captures = [path for s in mine for path in self.jumps([s], self.board[s], set())]
        if captures:
            return ["x".join(str(s + 1) for s in path) for path in captures]
        steps = []
        for s in mine:
            row, col = coords(s)
            for dr, dc in DIRECTIONS[self.board[s]]:
                to = SQUARE_AT.get((row + dr, col + dc))
                if to is not None and self.board[to] == ".":
                    steps.append(f"{s + 1}-{to + 1}")
        return steps

    def play(self, move):
        capture = "x" in move
        path = [int(s) - 1 for s in move.split("x" if capture else "-")]
        board = list(self.board)
        piece, board[path[0]] = board[path[0]], "."
        if capture:
            for a, b in zip(path, path[1:]):
                (r1, c1), (r2, c2) = coords(a), coords(b)
                board[SQUARE_AT[(r1 + r2) // 2, (c1 + c2) // 2]] = "."
        quiet = 0 if capture or piece.islower() else self.quiet + 1
        if path[-1] // 4 == (7 if self.player == 0 else 0):
            piece = piece.upper()
        board[path[-1]] = piece
        return replace(self, board=tuple(board), player=1 - self.player, quiet=quiet)

    def result(self):
        if not self.moves():
            return -1 if self.player == 0 else 1
        return 0 if self.quiet >= 80 else None

    @hooks.view
    def picture(self):
        cells = [
            self.board[SQUARE_AT[r, c]] if (r, c) in SQUARE_AT else " "
            for r in range(8)
            for c in range(8)
        ]
        return outplay.grid(cells, 8)
