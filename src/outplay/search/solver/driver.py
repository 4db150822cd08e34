"""The solver's driver: narrows a position's score with yes-or-no questions until it is exact."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from outplay.game import MAX_PLIES, Move, Position, rules
from outplay.game.values import key_of, same
from outplay.hooks import SPAN, at_least, loss_in, win_in
from outplay.results import Row, Solution, outcome_of
from outplay.search import endings
from outplay.search.alphabeta.kernel import PROVEN
from outplay.search.bindings import end_of
from outplay.search.budget import Budget, SearchThread
from outplay.search.evaluation import SCALE
from outplay.search.margins import margin_of, proven_value
from outplay.search.network.worth import Meaning
from outplay.search.primitives import Halt, TooLong
from outplay.search.retrograde import GraphCache
from outplay.search.solver.kernel import AIM, sooner

_FIRST_ROUND = 16_384
_NEAR_SHARE = 64
_NEAR_SHARE_OF_A_GRAPH = 8
_DEEPEST_GUESS = 14
_DISTANCE_NODES = 200_000


class Proof:
    """What is known of an unfinished position's score: it lies in `low`..`high`."""

    def __init__(
        self,
        position: Position,
        worker: SearchThread,
        graphs: GraphCache,
        meaning: Meaning | None = None,
    ) -> None:
        """With a `meaning`, the worker's kernel has a model."""
        self._meaning = meaning
        self._guess: int | None = None
        self.position, self.worker, self.graphs = position, worker, graphs
        self.high = win_in(1, worker.margins.largest)
        self._is_alone = worker.margins.form.is_puzzle
        self.low = 0 if self._is_alone else -self.high
        self.moves: tuple[Move, ...] = ()
        """A move that scores at least `low`, once there is one."""
        self.solution: Solution | None = None
        self._admitted = worker.admit(position)
        self._horizon, self._begun = 1, 0
        self._is_plain = worker.margins.largest == 1 or self._is_alone
        """Whether the distance is always found."""
        self._circles = graphs.reaches(position)
        left = rules.hook(position, "plies_left")
        self._longest = min(MAX_PLIES, rules.ask(left, position)) if left else MAX_PLIES

    def solve(self, budget: Budget) -> Solution:
        """The solution. Raises `Halt` if out of budget, and may then be called again.

        Raises `TooLong` if play can circle and the game is too big to work back from its ends.
        """
        if self.solution is None:
            self.solution = self._narrow(self._margin_known, budget) or self._finish(budget)
        return self.solution

    def decide(self, budget: Budget) -> Row:
        """As `solve`, but only so far as to know who wins, and a move that keeps that result."""
        if found := self.solution or self._narrow(self._outcome_known, budget):
            return endings.row_of(self.worker.margins, (found.move,), endings.ending_in(found))
        if not self.moves:
            self.ask(self.low, budget)
        value = proven_value(max(-1, min(self.low, 1)), None)
        return Row(self.moves[0], self.moves, value, False, outcome_of(self.low))

    def ask(self, goal: int, budget: Budget) -> bool:
        """Whether the score is at least `goal`."""
        if self._meaning:
            self.worker.counters[AIM] = self._aim(self._meaning, goal)
        bound = budget.run(self.worker, self._admitted, goal, 0)
        if bound >= goal:
            if bound >= self.low:
                self.low, self.moves = bound, (self.worker.move("choice", 0),)
        else:
            self.high = min(self.high, bound)
        # No game ends later than the longest, so a bound that is slower still can be tightened.
        if self._longest < MAX_PLIES:
            if 0 < self.high < win_in(self._longest):
                self.high = 0
            if 0 > self.low > loss_in(self._longest):
                self.low = 0
        return bound >= goal

    def _aim(self, meaning: Meaning, goal: int) -> int:
        """Halfway between the margins that do and do not reach the goal, for the first player."""
        least = -(-goal // SPAN)
        margin = sum(map(self.worker.margins.margin, (least - 1, least))) / 2
        total = margin / meaning.margin_unit if meaning.margin_unit else 0
        return round(SCALE * (-total if rules.turn_of(self.position) else total))

    def _guess_margin(self, meaning: Meaning, budget: Budget) -> None:
        """Where the model expects the margin, by as deep a search as the budget allows."""
        with suppress(Halt, TooLong):
            for depth in range(2, _DEEPEST_GUESS + 1, 2):
                value = budget.run(self.worker, self._admitted, 0, depth)
                if abs(value) < PROVEN:
                    margin = round(meaning.margin_unit * value / SCALE)
                    self._guess = self.worker.margins.steps(margin)

    def _narrow(self, is_known: Callable[[], bool], budget: Budget) -> Solution | None:
        """Until enough is known of the score. A graph gives the whole solution instead.

        A near end is cheap to find by distance, even in a game too big or too circular for a full
        proof. So the two take turns, with ever larger budgets, and the table keeps the work.
        """
        if found := endings.solution_of(self.position, self.graphs.ending_of):
            return found
        self._begun, nodes = budget.meter.nodes, _FIRST_ROUND
        while not (is_known() or self._circles):
            if self._is_plain and (nodes > _FIRST_ROUND or self._longest == MAX_PLIES):
                self._look_near(budget.capped(nodes // _NEAR_SHARE))
            if self._meaning and not self._is_plain and nodes > _FIRST_ROUND:
                self._guess_margin(self._meaning, budget.capped(nodes // _NEAR_SHARE))
            try:
                self._find_margin(is_known, budget.capped(nodes))
            except TooLong:
                self._circles = True
            except Halt:
                pass
            if budget.spent and not is_known():
                raise Halt
            nodes *= 8
        return None if is_known() else self._narrow_circling(is_known, budget)

    def _narrow_circling(self, is_known: Callable[[], bool], budget: Budget) -> Solution | None:
        if not self.graphs.room:
            raise TooLong  # This thread only helps, and its core is wanted for the graph.
        # A win a few moves away takes a few times the square of the number of moves to find.
        near = max(2 * _FIRST_ROUND, 16 * len(rules.legal_moves(self.position)) ** 2)
        nodes, fits = 8 * _FIRST_ROUND, True
        while True:
            if self._is_plain:
                self._look_near(budget.share(0.5 if fits else 1).capped(near))
            if is_known():
                return None
            with suppress(Halt):
                if fits and (found := self._work_back(budget.capped(nodes))):
                    return found
                fits = False
            if not (fits or (self._is_plain and self._horizon <= self._longest)):
                raise TooLong
            if budget.spent:
                raise Halt
            nodes *= 2
            near = nodes // _NEAR_SHARE_OF_A_GRAPH if fits else nodes

    def _finish(self, budget: Budget) -> Solution:
        """With the margin known: a move, and the distance if that is worth its cost."""
        margin = margin_of(self.low)
        if not self.moves:
            self.ask(self.low, budget)
        extra = budget.capped(_DISTANCE_NODES + (budget.meter.nodes - self._begun) // 32)
        with suppress(*() if self._is_plain else (Halt, TooLong)):
            try:
                self._find_distance(budget if self._is_plain else extra)
            except TooLong:
                if found := self._work_back(budget if self._is_plain else extra):
                    return found
                raise
        plies = abs(margin) * SPAN - abs(self.low) if margin and self.low == self.high else None
        return endings.ending_at(self.worker.margins, margin, plies).solution(self.moves[0])

    def _margin_known(self) -> bool:
        return margin_of(self.low) == margin_of(self.high)

    def _outcome_known(self) -> bool:
        return outcome_of(self.low) == outcome_of(self.high)

    def _look_near(self, budget: Budget) -> None:
        try:
            while not self._margin_known() and self._horizon <= self._longest:
                # A puzzle's best is the highest that its bounds have left open.
                most = margin_of(self.high) if self._is_alone else 1
                for goal in (win_in(self._horizon, most), loss_in(self._horizon) + 1):
                    if self.low < goal <= self.high:
                        self.ask(goal, budget)
                self._horizon += 1 + self._horizon // 3
        except TooLong:
            self._horizon = MAX_PLIES + 1  # So many moves are on offer that no deeper line fits.
        except Halt:
            pass

    def _find_margin(self, is_known: Callable[[], bool], budget: Budget) -> None:
        """Walk out from the guess, or a draw, in growing steps, and halve once it is hemmed in."""
        guess = self._guess or 0
        while not is_known():
            low, high = margin_of(self.low) - guess, margin_of(self.high) - guess
            if low <= 0 <= high:
                margin = 1 if high > 0 else 0
            elif low > 0:
                margin = min(low + 1 + low // 2, (low + high + 1) // 2)
            else:
                margin = max(high + high // 2, (low + high + 1) // 2)
            margin += guess
            self.ask((margin - 1) * SPAN + 1 if margin > 0 else margin * SPAN, budget)

    def _find_distance(self, budget: Budget) -> None:
        """Narrow the distance from its long end, where the table already holds most of the proof.

        With no known end to the game, a long question may never finish, so start from the short.
        """
        margin, bounded = margin_of(self.low), self._longest < MAX_PLIES
        if bounded and margin > 0:
            self.low = max(self.low, win_in(self._longest, margin))
        elif bounded and margin < 0:
            self.high = min(self.high, loss_in(self._longest, -margin))
        while self.low < self.high:
            room = self.high - self.low - 1
            nearest = abs(margin) * SPAN - (self.high if margin > 0 else -self.low)
            step = room - room // 6 if bounded else min(room // 2, 8 + nearest)
            self.ask(self.high - step if margin > 0 else self.low + 1 + step, budget)

    def _work_back(self, budget: Budget) -> Solution | None:
        """None if the graph does not fit.

        One from an earlier root may lack a move of this position, if a `key` has merged the two.
        """
        for afresh in (False, True):
            if not self.graphs.work_back(self.position, budget, afresh):
                break
            if found := endings.solution_of(self.position, self.graphs.ending_of):
                return found
        return None

    def first_as_good(self, moves: Iterable[Move], budget: Budget) -> Move:
        """The first of these moves that the budget shows to be as good as the solution's."""
        assert self.solution
        if self.graphs.ending_of(self.position):
            found = endings.best_moves(self.position, moves, self.graphs.ending_of)
            return next(found, self.solution.move)
        steps = self.worker.margins.steps(self.solution.expected)
        goal = self.low if self.low == self.high else at_least(steps)
        with suppress(Halt, TooLong):
            for move in moves:
                if same(move, self.solution.move) or self._reaches(move, sooner(goal), budget):
                    return move
        return self.solution.move

    def _reaches(self, move: Move, goal: int, budget: Budget) -> bool:
        child, mover = rules.after(self.position, move), rules.turn_of(self.position)
        if payoffs := end_of(child):
            return self.worker.margins.steps(payoffs[mover]) * SPAN >= goal
        proof = Proof(child, self.worker, self.graphs, self._meaning)
        if rules.turn_of(child) == mover:
            return proof.ask(goal, budget)
        return not proof.ask(1 - goal, budget)

    def line(self, budget: Budget) -> list[Move]:
        """Best play from here, as far as the budget goes. A draw's line may never end."""
        line: list[Move] = []
        proof, seen = self, {key_of(self.position)}
        with suppress(Halt, TooLong):
            while len(line) < MAX_PLIES:
                move = proof.solve(budget).move
                line.append(move)
                child = rules.after(proof.position, move)
                if (key := key_of(child)) in seen or end_of(child) is not None:
                    break
                seen.add(key)
                parent, proof = proof, Proof(child, self.worker, self.graphs, self._meaning)
                if parent.low == parent.high:
                    again = rules.turn_of(child) == rules.turn_of(parent.position)
                    proof.low = proof.high = sooner(parent.low) if again else -sooner(parent.low)
        return line
