"""Three Men's Morris, where pieces slide and so positions repeat."""

from collections import namedtuple

from outplay import grid, hooks

MILLS = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
ADJACENT = {
    0: [1, 3, 4],
    1: [0, 2, 4],
    2: [1, 4, 5],
    3: [0, 4, 6],
    4: [0, 1, 2, 3, 5, 6, 7, 8],
    5: [2, 4, 8],
    6: [3, 4, 7],
    7: [4, 6, 8],
    8: [4, 5, 7],
}
HAND = -1


def put(board, i, x):
    return board[:i] + (x,) + board[i + 1 :]  # noqa: RUF005


class Morris(namedtuple("Morris", "board side", defaults=[(0,) * 9, 1])):
    """Place three men each, then slide them along the lines. Three in a row wins."""

    def turn(self):
        return 0 if self.side == 1 else 1

    def moves(self):
        if self.board.count(self.side) < 3:
            yield from ((HAND, to) for to in range(9) if self.board[to] == 0)
            return
        for start, man in enumerate(self.board):
            if man != self.side:
                continue
            for to in ADJACENT[start]:
                if not self.board[to]:
                    yield start, to

    def play(self, move):
        start, to = move
        board = put(self.board, to, self.side)
        if start != HAND:
            board = put(board, start, 0)
        return self._replace(board=board, side=-self.side)

    def result(self):
        for a, b, c in MILLS:
            if self.board[a] == self.board[b] == self.board[c] != 0:
                return self.board[a]
        return None

    @hooks.stuck
    def blocked(self):
        return -self.side

    @hooks.view
    def picture(self):
        paths = {m: m[1:] if m[0] == HAND else m for m in self.moves()}
        return grid(self.board, 3, paths=paths)
