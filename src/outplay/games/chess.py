"""Chess.

A position has a bitboard for each side and one for each kind of piece, laid out as in
`_chessboard.py`. A move is (source, target, promotion), where promotion is a kind of piece or 0.
Castling is the king's move of two squares.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias, get_args

from outplay import hooks
from outplay.game import U64, Position
from outplay.games._boards import bits_of, board_of, in_rows
from outplay.games._chessboard import (
    ALL,
    BETWEEN,
    DARK,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    NAMES,
    PAWN_ATTACKS,
    RANKS,
    SQUARES,
    TOWARDS,
    bishop_attacks,
    rook_attacks,
)
from outplay.view import Figure, Label, Piece, View, grid

Move: TypeAlias = tuple[int, int, int]

WHITE, BLACK = 0, 1
NOTHING, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)
SIDES = "White", "Black"
LETTERS = ".PNBRQK", ".pnbrqk"
HOME = RANKS[0], RANKS[7]
PAWN_HOME = RANKS[1], RANKS[6]
FORWARD = 8, -8
CASTLING_ROOKS = {"K": 7, "Q": 0, "k": 63, "q": 56}
FROM_THE_TOP = tuple(square for rank in reversed(RANKS) for square in bits_of(rank))

# The evaluation is in hundredths of a pawn.
WORTH = 0, 100, 310, 325, 500, 925, 0
CENTRE = tuple(min(n % 8, 7 - n % 8) + min(n // 8, 7 - n // 8) for n in SQUARES)
"""From 0 in a corner to 6 on the four middle squares."""
ADVANCE = 0, 0, 0, 5, 15, 35, 70, 0
SHELTER = 20, 35, 25, 0, 5, 0, 35, 20

PIECES = {
    LETTERS[player][kind]: Piece(LETTERS[player][kind], player, shape)
    for kind, shape in zip(range(PAWN, KING + 1), get_args(Figure), strict=True)
    for player in (WHITE, BLACK)
}
LABELS = (
    *(Label(file, x, y) for x, file in enumerate("abcdefgh") for y in (-1, 8)),
    *(Label(rank, x, y) for y, rank in enumerate("87654321") for x in (-1, 8)),
)


class Chess(NamedTuple):
    """Checkmate the king."""

    mine: U64 = RANKS[0] | RANKS[1]
    """The pieces of the side to move."""
    theirs: U64 = RANKS[6] | RANKS[7]
    pawns: U64 = RANKS[1] | RANKS[6]
    knights: U64 = board_of((1, 6, 57, 62))
    bishops: U64 = board_of((2, 5, 58, 61))
    rooks: U64 = board_of((0, 7, 56, 63))
    queens: U64 = board_of((3, 59))
    kings: U64 = board_of((4, 60))
    castling: U64 = board_of(CASTLING_ROOKS.values())
    """The rooks that may still castle."""
    en_passant: U64 = 0
    """The square that a pawn has just passed over, if it can be taken there."""
    quiet_plies: int = 0
    """Since the last capture or move of a pawn."""
    ply: int = 0

    # The rules

    def turn(self) -> int:
        return self.ply % 2

    def moves(self) -> Iterator[Move]:
        yield from self.moves_to(ALL)
        yield from self.castlings()
        yield from self.captures_en_passant()

    def play(self, move: Move) -> "Chess":
        source, target, promotion = move
        player, kind = self.turn(), self.kind_at(source)
        left, reached = 1 << source & ALL, 1 << target & ALL
        emptied, rook, passed = left | reached, 0, 0
        if kind == PAWN and reached == self.en_passant:
            emptied |= 1 << target - FORWARD[player] & ALL
        elif kind == PAWN and abs(target - source) == 16:
            passed = BETWEEN[source][target]
        elif kind == KING and abs(target - source) == 2:
            emptied |= 1 << (source + 3 if target > source else source - 4) & ALL
            rook = BETWEEN[source][target]

        placed, kept = promotion or kind, ~emptied
        after = Chess(
            mine=self.theirs & kept,
            theirs=self.mine & kept | reached | rook,
            pawns=self.pawns & kept | (reached if placed == PAWN else 0),
            knights=self.knights & kept | (reached if placed == KNIGHT else 0),
            bishops=self.bishops & kept | (reached if placed == BISHOP else 0),
            rooks=self.rooks & kept | (reached if placed == ROOK else rook),
            queens=self.queens & kept | (reached if placed == QUEEN else 0),
            kings=self.kings & kept | (reached if placed == KING else 0),
            castling=self.castling & kept & ~(HOME[player] if kind == KING else 0),
            en_passant=passed,
            quiet_plies=0 if kind == PAWN or reached & self.theirs else self.quiet_plies + 1,
            ply=self.ply + 1,
        )
        return after.without_idle_en_passant() if passed else after

    def result(self) -> int | None:
        if not any(self.moves()):
            return 0 if not self.checkers() else 1 if self.turn() == BLACK else -1
        return 0 if self.quiet_plies >= 100 or self.lacks_material() else None

    @hooks.repetition
    def without_counts(self) -> "Chess":
        return self._replace(quiet_plies=0, ply=self.turn())

    def kind_at(self, square: int) -> int:
        boards = self.pawns, self.knights, self.bishops, self.rooks, self.queens, self.kings
        for kind, board in enumerate(boards, PAWN):
            if board >> square & 1:
                return kind
        return NOTHING

    def king(self) -> int:
        """The square of the king of the side to move."""
        return (self.kings & self.mine).bit_length() - 1

    def sliders_at(self, square: int, occupied: int) -> int:
        """The opponent's bishops, rooks and queens that would attack a square on such a board."""
        diagonal = bishop_attacks(square, occupied) & (self.bishops | self.queens)
        straight = rook_attacks(square, occupied) & (self.rooks | self.queens)
        return (diagonal | straight) & self.theirs

    def attackers(self, square: int, occupied: int) -> int:
        """All the opponent's pieces that would."""
        near = PAWN_ATTACKS[self.turn()][square] & self.pawns
        near |= KNIGHT_ATTACKS[square] & self.knights | KING_ATTACKS[square] & self.kings
        return (near & self.theirs | self.sliders_at(square, occupied)) & occupied

    def checkers(self) -> int:
        return self.attackers(self.king(), self.mine | self.theirs)

    def pinned(self) -> int:
        """My pieces that stand alone between my king and a slider."""
        king, found = self.king(), 0
        for slider in bits_of(self.sliders_at(king, self.theirs)):
            shield = BETWEEN[king][slider] & self.mine
            if shield.bit_count() == 1:
                found |= shield
        return found

    def reach(self, square: int) -> int:
        """Where my piece, other than the king, could go if there were no check to think of."""
        player, piece, occupied = self.turn(), 1 << square & ALL, self.mine | self.theirs
        if piece & self.pawns:
            steps = 1 << square + FORWARD[player] & ALL & ~occupied
            if steps and piece & PAWN_HOME[player]:
                steps |= 1 << square + 2 * FORWARD[player] & ALL & ~occupied
            return steps | PAWN_ATTACKS[player][square] & self.theirs
        if piece & self.knights:
            return KNIGHT_ATTACKS[square]
        diagonal = 0 if piece & self.rooks else bishop_attacks(square, occupied)
        return diagonal | (0 if piece & self.bishops else rook_attacks(square, occupied))

    def moves_to(self, targets: int) -> Iterator[Move]:
        """The legal moves that end on these squares, but for castling and en passant."""
        king, pinned = self.king(), self.pinned()
        targets &= ~self.mine
        # A check is met by taking the checker or by stepping in its way. Nothing meets two.
        allowed = targets
        for checker in bits_of(self.checkers()):
            allowed &= 1 << checker | BETWEEN[king][checker]

        for source in bits_of(self.mine & ~self.kings):
            reach = self.reach(source) & allowed
            if pinned >> source & 1:
                reach &= TOWARDS[king][source]
            promotes = (self.pawns & PAWN_HOME[1 - self.turn()]) >> source & 1
            for target in bits_of(reach):
                if promotes:
                    for kind in range(QUEEN, PAWN, -1):
                        yield source, target, kind
                else:
                    yield source, target, NOTHING

        # The king is lifted off first, or it would seem to shield the square behind it.
        others = self.mine & ~self.kings | self.theirs
        for target in bits_of(KING_ATTACKS[king] & targets):
            if not self.attackers(target, others):
                yield king, target, NOTHING

    def castlings(self) -> Iterator[Move]:
        king, occupied = self.king(), self.mine | self.theirs
        for rook in bits_of(self.castling & self.mine):
            step = 1 if rook > king else -1
            if not BETWEEN[king][rook] & occupied and not any(
                self.attackers(king + steps * step, occupied) for steps in range(3)
            ):
                yield king, king + 2 * step, NOTHING

    def captures_en_passant(self) -> Iterator[Move]:
        """Two pawns leave their squares at once, so the king's safety is tested afresh."""
        for target in bits_of(self.en_passant):
            victim = target - FORWARD[self.turn()]
            for source in bits_of(PAWN_ATTACKS[1 - self.turn()][target] & self.pawns & self.mine):
                changed = (1 << source | 1 << victim | 1 << target) & ALL
                if not self.attackers(self.king(), (self.mine | self.theirs) ^ changed):
                    yield source, target, NOTHING

    def without_idle_en_passant(self) -> "Chess":
        """A right that cannot be used must not make two equal positions differ."""
        return self if any(self.captures_en_passant()) else self._replace(en_passant=0)

    def lacks_material(self) -> bool:
        """No mate is possible with a lone knight, or with only bishops on one colour."""
        if self.pawns | self.rooks | self.queens:
            return False
        if self.knights:
            return (self.knights | self.bishops).bit_count() == 1
        return not self.bishops & DARK or not self.bishops & ~DARK

    # The evaluation

    @hooks.policy
    def evaluation(self, player: int) -> float:
        lead = self.after_captures(-100_000, 100_000, 6)
        return (lead if player == self.turn() else -lead) / 100

    def after_captures(self, alpha: int, beta: int, depth: int) -> int:
        """My lead once the exchanges are over: a quiescence search.

        Without it, a search would take a guarded pawn with its queen on the last move that it sees.
        """
        lead = self.standing(self.turn(), self.mine) - self.standing(1 - self.turn(), self.theirs)
        if lead >= beta or depth == 0:
            return lead
        best = lead
        for move in sorted(self.moves_to(self.theirs), key=self.gain, reverse=True):
            # Delta pruning: even for free, this capture and those after it gain too little.
            if lead + self.gain(move) + 150 <= alpha:
                break
            reply = self.play(move).after_captures(-beta, -max(alpha, best), depth - 1)
            best = max(best, -reply)
            if best >= beta:
                break
        return best

    def standing(self, player: int, own: int) -> int:
        """A side's material, and how well it is placed."""
        mirror = 56 * player
        total = WORTH[ROOK] * (own & self.rooks).bit_count()
        total += 20 * (own & self.rooks & PAWN_HOME[1 - player]).bit_count()
        total += 30 * ((own & self.bishops).bit_count() > 1)
        for square in bits_of(own & self.pawns):
            total += WORTH[PAWN] + ADVANCE[(square ^ mirror) // 8] + 20 * (CENTRE[square] == 6)
        for square in bits_of(own & self.knights):
            total += WORTH[KNIGHT] + 8 * CENTRE[square] - 24
        for square in bits_of(own & self.bishops):
            total += WORTH[BISHOP] + 5 * CENTRE[square] - 15
        for square in bits_of(own & self.queens):
            total += WORTH[QUEEN] + CENTRE[square]

        # The king hides behind its pawns until the attackers are gone, and then comes out.
        king = (own & self.kings).bit_length() - 1
        attackers = ~own & (self.knights | self.bishops | self.rooks | self.queens)
        if attackers.bit_count() + 2 * (attackers & self.queens).bit_count() <= 3:
            return total + 10 * CENTRE[king]
        total += 8 * (KING_ATTACKS[king] & own & self.pawns).bit_count()
        return total + SHELTER[king % 8] - 20 * ((king ^ mirror) // 8)

    def gain(self, move: Move) -> int:
        """The most valuable victim first, and by the least valuable attacker."""
        source, target, promotion = move
        won = WORTH[self.kind_at(target)] + WORTH[promotion]
        return won - self.kind_at(source) if won else 0

    # Notation and the view

    @hooks.move_text
    def san(self, move: Move) -> str:
        """Standard algebraic notation."""
        source, target, promotion = move
        kind, after = self.kind_at(source), self.play(move)
        check = "" if not after.checkers() else "+" if any(after.moves()) else "#"
        if kind == KING and abs(target - source) == 2:
            return ("O-O" if target > source else "O-O-O") + check
        takes = "x" if after.mine != self.theirs else ""
        if kind == PAWN:
            piece = NAMES[source][0] if takes else ""
        else:
            piece = LETTERS[WHITE][kind] + self.origin(source, target)
        becomes = f"={LETTERS[WHITE][promotion]}" if promotion else ""
        return f"{piece}{takes}{NAMES[target]}{becomes}{check}"

    def origin(self, source: int, target: int) -> str:
        """As much of a piece's square as tells it from the others of its kind that can go there."""
        rivals = [
            NAMES[other]
            for other, _, _ in self.moves_to(1 << target)
            if other != source and self.kind_at(other) == self.kind_at(source)
        ]
        name = NAMES[source]
        parts = "", name[0], name[1], name
        return next(part for part in parts if not any(part in rival for rival in rivals))

    def letter_at(self, square: int) -> str:
        owner = self.turn() if self.mine >> square & 1 else 1 - self.turn()
        return LETTERS[owner][self.kind_at(square)]

    @hooks.position_text
    def fen(self) -> str:
        ranks = in_rows("".join(map(self.letter_at, FROM_THE_TOP)), 8)
        board = re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)
        rights = "".join(key for key, rook in CASTLING_ROOKS.items() if self.castling >> rook & 1)
        passed = NAMES[self.en_passant.bit_length() - 1] if self.en_passant else "-"
        counts = f"{self.quiet_plies} {self.ply // 2 + 1}"
        return f"{board} {'wb'[self.turn()]} {rights or '-'} {passed} {counts}"

    @classmethod
    @hooks.from_text
    def from_fen(cls, text: str) -> "Chess":
        fields = text.split()
        if len(fields) not in (4, 6):
            raise ValueError(
                "a FEN has the board, the side to move, castling, en passant, and maybe two counts"
            )
        board, side, rights, passed, quiet_plies, number = (*fields, "0", "1")[:6]
        letters = read_board(board)
        if side not in ("w", "b"):
            raise ValueError("the side to move must be w or b")
        if not re.fullmatch(r"-|K?Q?k?q?", rights):
            raise ValueError("castling must be - or some of KQkq, in that order")
        if passed not in ("-", *NAMES):
            raise ValueError("en passant must be - or a square")
        if not re.fullmatch(r"[0-9]{1,4} (?!0+$)[0-9]{1,4}", f"{quiet_plies} {number}"):
            raise ValueError("the halfmove clock must be 0 to 9999, and the move number 1 to 9999")

        def squares_of(wanted: str) -> int:
            return board_of(square for square in SQUARES if letters[square] in wanted)

        player = "wb".index(side)
        position = cls(
            mine=squares_of(LETTERS[player][PAWN:]),
            theirs=squares_of(LETTERS[1 - player][PAWN:]),
            pawns=squares_of("Pp"),
            knights=squares_of("Nn"),
            bishops=squares_of("Bb"),
            rooks=squares_of("Rr"),
            queens=squares_of("Qq"),
            kings=squares_of("Kk"),
            castling=board_of(CASTLING_ROOKS[key] for key in rights.strip("-")),
            en_passant=0 if passed == "-" else 1 << NAMES.index(passed),
            quiet_plies=int(quiet_plies),
            ply=2 * (int(number) - 1) + player,
        )
        if fault := next(faults_of(position), None):
            raise ValueError(fault)
        return position.without_idle_en_passant()

    @hooks.view
    def board(self) -> View:
        view = grid(
            map(self.letter_at, SQUARES),
            8,
            pieces=PIECES,
            first_row="bottom",
            paths={move: move[:2] for move in self.moves()},
            winning=[self.king()] if self.result() else [],
            players=SIDES,
            theme="ivory",
        )
        cells = (replace(cell, shaded=DARK >> n & 1 == 1) for n, cell in enumerate(view.cells))
        return replace(view, cells=tuple(cells), labels=LABELS, facing=WHITE)


def read_board(text: str) -> str:
    """The first field of a FEN as a letter or a dot for each square, from a1 to h8."""
    if stray := re.search(r"[^PNBRQKpnbrqk1-8/]", text):
        raise ValueError(f"{stray[0]} is neither a piece (PNBRQK, pnbrqk) nor a gap (1 to 8)")
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), text).split("/")[::-1]
    if len(ranks) != 8:
        raise ValueError(f"the board needs 8 ranks, not {len(ranks)}")
    for number, rank in enumerate(ranks, 1):
        if len(rank) != 8:
            raise ValueError(f"rank {number} needs 8 squares, not {len(rank)}")
    return "".join(ranks)


def faults_of(position: Chess) -> Iterator[str]:
    """Why no game could reach a position. Each test relies on those before it having passed."""
    player, occupied = position.turn(), position.mine | position.theirs
    for side, own in ((player, position.mine), (1 - player, position.theirs)):
        if (kings := (own & position.kings).bit_count()) != 1:
            yield f"{SIDES[side]} needs one king, not {kings}"
        if own.bit_count() > 16 or (own & position.pawns).bit_count() > 8:
            yield f"{SIDES[side]} may have at most 16 pieces, and 8 pawns among them"
        for rook in bits_of(position.castling & HOME[side]):
            king = rook // 8 * 8 + 4
            if not (own & position.kings) >> king & (own & position.rooks) >> rook & 1:
                places = f"its king on {NAMES[king]} and a rook on {NAMES[rook]}"
                yield f"for {SIDES[side]} to castle, it needs {places}"
    for square in bits_of(position.pawns & (HOME[WHITE] | HOME[BLACK])):
        yield f"a pawn cannot stand on {NAMES[square]}"
    for square in bits_of(position.en_passant):
        origin, pawn = square + FORWARD[player], square - FORWARD[player]
        if (
            square // 8 != (5, 2)[player]
            or occupied & (1 << origin | 1 << square)
            or not (position.pawns & position.theirs) >> pawn & 1
        ):
            yield f"no pawn of {SIDES[1 - player]}'s has just passed over {NAMES[square]}"
    if position._replace(mine=position.theirs, theirs=position.mine, ply=1 - player).checkers():
        yield f"{SIDES[1 - player]} is in check, but {SIDES[player]} is to move"
    if position.checkers().bit_count() > 2:
        yield "no move gives check with more than two pieces"


def game() -> Position:
    """Checkmate the king. Moves are in algebraic notation, and positions in FEN.

    White starts. A rook moves along rows and columns, a bishop along diagonals, and a queen along
    both, up to the first piece in the way. A king takes one step. A knight jumps two squares one
    way and one to the side. Each takes an enemy piece by landing on it.

    A pawn steps forward, or twice on its first move, and takes diagonally forward. One that has
    just stepped twice may be taken as if it had stepped once. On the far row it becomes a queen,
    rook, bishop or knight.

    You may never leave your king under attack. If it is attacked and nothing helps, that is
    checkmate. To castle, move the king two squares towards a rook: neither may have moved, nothing
    may stand between, and the king may not be attacked on the way.

    The game is drawn at once by stalemate, by a position that comes for the third time, by fifty
    moves each with no capture or pawn move, or if neither side has enough pieces to mate.
    """
    return Chess()
