"""The depth-limited kernel: negamax with alpha-beta, a table and a principal variation.

`search` returns the minimax value for the side to move if that lies between alpha and beta, and
otherwise a bound on it. At the horizon the value is the policies' sum for the perspective's player,
which the opponent minimises. `GUESSES` counts the values that rest on the horizon, so a search that
leaves it unchanged has proved its answer.

With `SELECTIVE` set the search looks further along some lines than others, and its value is no
longer plain minimax's. A win or a loss that it reports is still forced.
"""

from collections.abc import Callable
from typing import Any

from outplay.compiler.primitives import Packed, Work, kernel, move_hash
from outplay.hooks import SPAN
from outplay.search.bindings import GameFunctions
from outplay.search.primitives import LEARNED, OWN, PERSPECTIVE, STACK, UNIT, TooLong, count_node
from outplay.search.table import EXACT, LOWER, UPPER, Table

GUESSES, SELECTIVE = range(OWN, OWN + 2)
"""Places in `work.counters`."""

LINE = 128

PROVEN = 2**44
"""A win is this plus its score, counted from the root: more than any sum of policies."""

INFINITE = 2**45 - 1

# An entry's data:   | value + INFINITE | guessed | move's place + 1 | depth | bound |
#                            46              1             8             7       2
_GUESSED = 1 << 17
_DONE = -(2**62)
_FIRST = 2**46
_KILLER = 2**45
_FUTILE_PLIES = 8


@kernel
def ended(margin: int, ply: int) -> int:
    """The value of a game that ends `ply` moves from the root, with this margin."""
    if margin == 0:
        return 0
    size = PROVEN + abs(margin) * SPAN - ply
    return size if margin > 0 else -size


@kernel
def _shifted(value: int, plies: int) -> int:
    """Entries count a win from their own position, and the search counts it from the root."""
    return value + plies if value > PROVEN else value - plies if value < -PROVEN else value


def build(game: GameFunctions, table: Table, threads: bool) -> Callable[..., int]:
    """The kernel: `(work, position after a root move, mover, depth, alpha, beta) -> value`.

    The value is the root mover's. The expected line is left in row 1 of `work.lines`, which has a
    row for each ply, and its length in `work.lengths`.
    """
    visit = searching(game, table)

    @kernel
    def start(work: Work, child: Packed, mover: int, depth: int, alpha: int, beta: int) -> int:
        return visit(work, child, mover, depth, alpha, beta, 1, 0)

    return start


def searching(game: GameFunctions, table: Table) -> Callable[..., int]:
    """The search, for any kernel that has its arrays. What it gives is `visit`."""
    turn, play, priority = game.turn, game.play, game.priority
    wins_now, candidates, promising = game.wins_now, game.candidates, game.promising

    @kernel
    def estimate(work: Work, position: Any, player: int) -> int:
        perspective = work.counters[PERSPECTIVE] & 1
        value: int = game.evaluate(work, position, perspective)
        return value if player == perspective else -value

    @kernel
    def visit(
        work: Work, child: Any, mover: int, depth: int, alpha: int, beta: int, ply: int, top: int
    ) -> int:
        """A position's value for the player who moved into it."""
        count_node(work, child)
        work.lengths[ply] = 0
        margin = game.result(child)
        if margin is not None:
            return ended(margin if mover == 0 else -margin, ply)
        if depth == 0 or ply >= LINE - 2:
            work.counters[GUESSES] += 1
            return estimate(work, child, mover)
        sign = 1 if turn(child) == mover else -1
        low, high = (alpha, beta) if sign == 1 else (-beta, -alpha)
        return sign * search(work, child, depth, low, high, ply, top, True)

    @kernel
    def search(
        work: Work,
        position: Any,
        depth: int,
        alpha: int,
        beta: int,
        ply: int,
        top: int,
        narrow: bool,
    ) -> int:
        counters = work.counters
        selective, guesses = counters[SELECTIVE] != 0, counters[GUESSES]
        # A window wider than one means that this node may be on the expected line. Such a node
        # takes no shortcut, so that the line comes out whole.
        expected = beta - alpha > 1

        # 1. Nothing beats winning with this move.
        winning = wins_now is not None and wins_now(position)
        quickest = ended(game.largest_margin, ply + 1)
        if not expected and (winning or quickest <= alpha):
            return quickest

        # 2. An entry of equal depth is minimax's value. A selective search takes a deeper one too.
        slot = table.locate(position, counters[PERSPECTIVE] + 2 * selective)
        entry = table.read(work, slot)
        if entry and not expected:
            value = _shifted((entry >> 18) - INFINITE, -ply)
            known, guessed = entry >> 2 & 0x7F, entry & _GUESSED != 0
            fits = known == depth or (selective if known > depth else not guessed)
            if fits and entry & (LOWER if value >= beta else UPPER):
                counters[GUESSES] += guessed
                return value

        # 3. A model's values have a known unit, and one that is well above beta seldom falls back
        #    in a few plies (reverse futility pruning). It is a guess, so it proves nothing.
        if counters[UNIT] and not expected and depth <= _FUTILE_PLIES and abs(beta) < PROVEN:
            lead = estimate(work, position, turn(position)) - beta
            if 50 * lead >= counters[UNIT] * (1 + 4 * depth):
                counters[GUESSES] += 1
                return beta + lead // 2

        # 4. List the moves. From depth 2 on, minimax too would see that the others lose at once.
        mover, end, guessing = turn(position), top, False
        if candidates is not None and narrow and not winning and (depth >= 2 or selective):
            end = candidates(work, position, top)
        narrowed = end > top
        forced = selective and end == top + 1
        if promising is not None and selective and narrow and not winning and not 0 < end - top < 5:
            hopeful = promising(work, position, top)
            if hopeful > top:
                end, guessing = hopeful, True
        if end == top:
            end = game.moves(work, position, top)
            if end == top:
                game.no_moves(position)
        if end > STACK:
            raise TooLong

        # 5. Rank them: the entry's move, then the game's priority, or else the move that last cut
        #    off at this ply (the killer) and those that have cut off most (history).
        learned = mover * LEARNED
        for at in range(top, end):
            number = move_hash(work.moves[at], LEARNED)
            rank = work.history[learned + number]
            if priority is not None and depth > 1:
                rank = priority(position, work.moves[at]) + min(rank.bit_length(), 31) * 8
            elif number == work.killers[ply]:
                rank = _KILLER
            work.ranks[at] = _FIRST if at - top + 1 == entry >> 9 & 0xFF else rank

        # 6. Search them. After the first, only ask whether a move is better (principal variation
        #    search), and if selective ask that of a late move less deeply at first.
        best, choice, floor = -INFINITE, top, alpha
        deeper = depth if forced else depth - 1
        for tried in range(end - top):
            at = top
            for other in range(top + 1, end):
                if work.ranks[other] > work.ranks[at]:
                    at = other
            work.ranks[at] = _DONE
            move = work.moves[at]
            child = play(position, move)
            ceiling = beta if tried == 0 or deeper == 0 else alpha + 1
            reach = deeper
            if selective and tried >= 3 and deeper >= 2 and best > -PROVEN:
                reach -= 2 if tried >= 8 and deeper >= 4 else 1
            while True:
                value = visit(work, child, mover, reach, alpha, ceiling, ply + 1, end)
                if value <= alpha or (reach == deeper and (ceiling == beta or value >= beta)):
                    break
                reach, ceiling = deeper, beta if reach == deeper else ceiling
            if value > best:
                best, choice = value, at
            if value > alpha:
                alpha = value
                if expected:
                    extend_line(work, ply, move)
            if value >= beta or value == quickest:
                work.killers[ply] = move_hash(move, LEARNED)
                work.history[learned + move_hash(move, LEARNED)] += depth * depth
                break

        # 7. A loss is proven only once the moves that were left out have been tried too.
        if (guessing and best < -PROVEN) or (narrowed and best == ended(-1, ply + 1)):
            return search(work, position, depth, floor, beta, ply, top, False)
        counters[GUESSES] += guessing

        bound = UPPER if best <= floor else LOWER if best >= beta else EXACT
        place = entry >> 9 & 0xFF if bound == UPPER else min(choice - top + 1, 256) & 0xFF
        flag = _GUESSED if counters[GUESSES] != guesses else 0
        stored = (_shifted(best, ply) + INFINITE) & 2**46 - 1
        table.write(work, slot, stored << 18 | flag | place << 9 | (depth & 0x7F) << 2 | bound)
        return best

    @kernel
    def extend_line(work: Work, ply: int, move: Any) -> None:
        row, below = ply * LINE, (ply + 1) * LINE
        work.lengths[ply] = work.lengths[ply + 1] + 1
        work.lines[row] = move
        for n in range(work.lengths[ply + 1]):
            work.lines[row + 1 + n] = work.lines[below + n]

    return visit
