"""Chess. Square 0 is a8, as in FEN."""

from typing import NamedTuple

import outplay
from outplay import hooks

START = "rnbqkbnr" + "p" * 8 + "." * 32 + "P" * 8 + "RNBQKBNR"
ROOK = [(0, 1), (1, 0), (0, -1), (-1, 0)]
BISHOP = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
STEPS = {"r": ROOK, "b": BISHOP, "q": ROOK + BISHOP, "k": ROOK + BISHOP, "n": KNIGHT}
PROMOTIONS = " qrbn"
RIGHTS_LOST = {60: "KQ", 63: "K", 56: "Q", 4: "kq", 7: "k", 0: "q"}
CASTLES = {
    "K": (60, 62, (61, 62)),
    "Q": (60, 58, (59, 58, 57)),
    "k": (4, 6, (5, 6)),
    "q": (4, 2, (3, 2, 1)),
}


def owner(piece):
    if piece == ".":
        return None
    return 0 if piece.isupper() else 1


def ray(board, square, dr, dc, slide):
    r, c = divmod(square, 8)
    while True:
        r, c = r + dr, c + dc
        if not (0 <= r < 8 and 0 <= c < 8):
            return
        yield r * 8 + c
        if not slide or board[r * 8 + c] != ".":
            return


def attacked(board, square, by):
    ahead = 1 if by == 0 else -1
    for kinds, steps, slide in (
        ("rq", ROOK, True),
        ("bq", BISHOP, True),
        ("n", KNIGHT, False),
        ("k", ROOK + BISHOP, False),
        ("p", [(ahead, -1), (ahead, 1)], False),
    ):
        for dr, dc in steps:
            for s in ray(board, square, dr, dc, slide):
                if owner(board[s]) == by and board[s].lower() in kinds:
                    return True
    return False


def name(square):
    return "abcdefgh"[square % 8] + str(8 - square // 8)


class Chess(NamedTuple):
    board: str = START
    player: int = 0
    castling: str = "KQkq"
    en_passant: int | None = None
    halfmoves: int = 0

    def turn(self):
        return self.player

    def in_check(self, player):
        return attacked(self.board, self.board.index("Kk"[player]), 1 - player)

    def pawn_targets(self, square):
        forward = -1 if self.player == 0 else 1
        one = square + 8 * forward
        if self.board[one] == ".":
            yield one
            if (
                square // 8 == (6 if self.player == 0 else 1)
                and self.board[one + 8 * forward] == "."
            ):
                yield one + 8 * forward
        for dc in (-1, 1):
            for to in ray(self.board, square, forward, dc, False):
                if owner(self.board[to]) == 1 - self.player or to == self.en_passant:
                    yield to

    def pseudo_moves(self):
        for square, piece in enumerate(self.board):
            if owner(piece) != self.player:
                continue
            kind = piece.lower()
            if kind == "p":
                for to in self.pawn_targets(square):
                    for promotion in range(1, 5) if to // 8 in (0, 7) else [0]:
                        yield square, to, promotion
            else:
                for dr, dc in STEPS[kind]:
                    for to in ray(self.board, square, dr, dc, kind in "rbq"):
                        if owner(self.board[to]) != self.player:
                            yield square, to, 0
        for right in self.castling:
            king, to, between = CASTLES[right]
            if (
                owner(right) == self.player
                and all(self.board[s] == "." for s in between)
                and not any(attacked(self.board, s, 1 - self.player) for s in (king, between[0]))
            ):
                yield king, to, 0

    def moves(self):
        return [move for move in self.pseudo_moves() if not self.play(move).in_check(self.player)]

    def play(self, move):
        source, to, promotion = move
        board = list(self.board)
        piece = board[source]
        pawn = piece in "Pp"
        reset = pawn or board[to] != "."
        if pawn and to == self.en_passant:
            board[to + (8 if self.player == 0 else -8)] = "."
        if piece in "Kk" and abs(to - source) == 2:
            rook = source + 3 if to > source else source - 4
            board[(source + to) // 2], board[rook] = board[rook], "."
        if promotion:
            piece = PROMOTIONS[promotion].upper() if self.player == 0 else PROMOTIONS[promotion]
        board[source], board[to] = ".", piece
        lost = RIGHTS_LOST.get(source, "") + RIGHTS_LOST.get(to, "")
        return Chess(
            "".join(board),
            1 - self.player,
            "".join(right for right in self.castling if right not in lost),
            (source + to) // 2 if pawn and abs(to - source) == 16 else None,
            0 if reset else self.halfmoves + 1,
        )

    def result(self):
        if not self.moves():
            if self.in_check(self.player):
                return 1 if self.player else -1
            return 0
        return 0 if self.halfmoves >= 100 else None

    @hooks.move_text
    def uci(self, move):
        source, to, promotion = move
        return name(source) + name(to) + PROMOTIONS[promotion].strip()

    @hooks.view
    def picture(self):
        pieces = {
            letter: outplay.Piece(symbol, owner(letter), "text")
            for letter, symbol in zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟")
        }
        paths = {move: move[:2] for move in self.moves()}
        return outplay.grid(
            self.board,
            8,
            pieces=pieces,
            paths=paths,
            first_row="bottom",
            players=("White", "Black"),
        )
