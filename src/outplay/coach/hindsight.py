"""What can be proven about each position of a game, given those before and after it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from outplay.coach.values import MoveValue, move_values
from outplay.engine import Engine, Prover, book_of, with_solver
from outplay.engine.limits import Limits
from outplay.game import MAX_PLIES, Move, Position, rules
from outplay.game.values import same
from outplay.hooks import loss_in, win_in
from outplay.results import Outcome, Row, Solution, outcome_of
from outplay.search import endings
from outplay.search.budget import Budget
from outplay.search.primitives import Halt, TooLong
from outplay.search.solver import Proof

_Found = TypeVar("_Found")

SIGN: dict[Outcome | None, int] = {"win": 1, "draw": 0, "loss": -1}

_SECOND_LOOK, _GLANCE = 8, 1 / 8
"""In the limits of one position: to find who wins it, and for a question about a quick loss."""
_ESCAPES_TRIED = 3
_DOUBT = 10
"""Tree search's estimates are drawn as if each move had had this many drawn playouts as well."""


@dataclass
class Offer:
    """A position of the game, and what its moves are worth to the side to move."""

    position: Position
    values: tuple[MoveValue, ...] = ()
    """Best first."""
    outcome: Outcome | None = None
    """Set once it is proven."""
    trust: float = 1.0
    """How far the estimates can be believed."""
    guess: MoveValue | None = None
    """The played move as the search that valued the others saw it."""
    escape: MoveValue | None = None
    """If the played move loses, one that is proven to last longer; much longer if all lose."""

    def value_of(self, move: Move) -> MoveValue:
        return next(value for value in self.values if same(value.move, move))

    def prove(
        self, move: Move, outcome: Outcome, margin: float | None = None, plies: int | None = None
    ) -> None:
        old = self.value_of(move)
        if old.margin is None and (old.outcome is None or margin is not None):
            new = MoveValue(old.move, old.text, outcome, margin, plies, None, False)
            self._rank([new if value is old else value for value in self.values])
        self.conclude()

    def conclude(self, outcome: Outcome | None = None) -> None:
        """Note the outcome: as given, or if one move wins or none is in doubt."""
        if self.outcome:
            return
        outcomes = [value.outcome for value in self.values]
        if "win" in outcomes or all(outcomes):
            outcome = max(filter(None, outcomes), key=SIGN.__getitem__)
        self.outcome = outcome
        if outcome == "loss" and not all(outcomes):
            lost = {"outcome": "loss", "estimate": None, "chance": None}
            self._rank([replace(value, **lost) for value in self.values])  # type: ignore[arg-type]
        elif outcome == "draw" and not all(outcomes):
            self._rank(self.values)

    def _rank(self, values: Sequence[MoveValue]) -> None:
        def rank(value: MoveValue) -> tuple[float, ...]:
            sign = SIGN.get(value.outcome, 0)
            is_outdone = self.outcome == "draw" and value.outcome != "draw"
            worth = value.estimate or value.margin or sign
            return is_outdone, -sign, -worth, sign * (value.plies or 10**6)

        ranked = sorted(values, key=rank)
        self.values = tuple(replace(value, best=rank(value) == rank(ranked[0])) for value in ranked)


@dataclass(frozen=True)
class Study:
    """An engine, and the limits for each position."""

    engine: Engine
    seconds: float | None
    nodes: int | None
    stop: threading.Event | None

    def offers(
        self, positions: Sequence[Position], line: Sequence[Move], progress: Callable[[int], None]
    ) -> list[Offer]:
        offers = list(map(Offer, positions))
        # From the end backwards, where proofs are cheapest, and each settles the move before it.
        for ply in reversed(range(len(offers))):
            self._look(offers[ply])
            if ply < len(line):
                _look_back(offers[ply], line[ply], offers[ply + 1])
            # The time goes to where the proofs give out: only there can a turning point be found.
            self._decide(offers[ply], searches=ply < len(line) and bool(offers[ply + 1].outcome))
            progress(len(offers) - ply)
        # Then forwards: a proven move settles the position after it, and all moves of a lost one.
        for offer, move, following in zip(offers, line, offers[1:], strict=False):
            if outcome := offer.value_of(move).outcome:
                following.conclude(outcome_of(SIGN[outcome] * _sign_between(offer, following)))
            if outcome == "loss" and offer.outcome in (None, "loss"):
                offer.escape = self._escape(offer, move)
        return offers

    def _look(self, offer: Offer) -> None:
        limits = {"seconds": self.seconds, "nodes": self.nodes, "stop": self.stop}
        offer.values = move_values(offer.position, self.engine, **limits)  # type: ignore[arg-type]
        if not offer.values:
            payoffs = rules.payoffs_of(offer.position)
            assert payoffs
            offer.outcome = outcome_of(payoffs[rules.turn_of(offer.position)])
            return
        offer.conclude()
        # One random game a move gives values of ±1 that say nothing, and must accuse nobody.
        if playouts := self.engine.statistics.simulations:
            offer.trust = playouts / (playouts + _DOUBT * len(offer.values))

    def _decide(self, offer: Offer, searches: bool) -> None:
        if offer.outcome:
            return
        book = book_of(self.engine, offer.position)
        found: Row | Solution | None = endings.solution_of(offer.position, book) if book else None
        if not found and searches:
            found = self._ask(offer.position, _SECOND_LOOK, Proof.decide)
        if found and found.outcome:
            offer.prove(found.move, found.outcome, found.margin, found.plies)
            offer.conclude(found.outcome)

    def _escape(self, offer: Offer, move: Move) -> MoveValue | None:
        played, after = offer.value_of(move), rules.after(offer.position, move)
        if played.margin is None and rules.result_of(after) is None:
            if not (found := self._ask(after, _GLANCE, Proof.solve)):
                return None
            same_side = rules.turn_of(after) == rules.turn_of(offer.position)
            offer.prove(move, "loss", *endings.ending_in(found).moved(1, same_side))
            played = offer.value_of(move)
        if played.plies is None:
            return None
        is_lost = offer.outcome == "loss"
        plies = max(2 * played.plies, played.plies + 6) if is_lost else played.plies + 1
        alike = (one for one in offer.values if is_lost and one.margin == played.margin)
        if longest := next((one for one in alike if (one.plies or 0) >= plies), None):
            return longest
        doubtful = [one for one in offer.values if one.margin is None][:_ESCAPES_TRIED]
        return next((one for one in doubtful if self._lasts(offer.position, one.move, plies)), None)

    def _lasts(self, position: Position, move: Move, plies: int) -> bool:
        """Whether a move is proven not to lose in fewer plies, in a game with no margins."""
        after = rules.after(position, move)
        same_side = rules.turn_of(after) == rules.turn_of(position)

        def lasts(proof: Proof, budget: Budget) -> bool:
            if proof.worker.margins.largest > 1:
                return False
            if same_side:
                return proof.ask(loss_in(plies - 1), budget)
            return not proof.ask(win_in(plies - 2), budget)

        is_over = rules.result_of(after) is not None
        return not is_over and plies < MAX_PLIES and bool(self._ask(after, _GLANCE, lasts))

    def _ask(
        self, position: Position, share: float, question: Callable[[Proof, Budget], _Found]
    ) -> _Found | None:
        def work(root: Position, prove: Prover, budget: Budget) -> _Found | None:
            with suppress(Halt, TooLong):
                return question(prove(root), budget)
            return None

        seconds, nodes = self.seconds and self.seconds * share, self.nodes and self.nodes * share
        limits = Limits(None, seconds, None if nodes is None else int(nodes) + 1, self.stop)
        return with_solver(self.engine, position, limits, work, as_in_play=True)


def _sign_between(offer: Offer, following: Offer) -> int:
    return 1 if rules.turn_of(offer.position) == rules.turn_of(following.position) else -1


def _look_back(offer: Offer, move: Move, following: Offer) -> None:
    offer.guess = offer.value_of(move)
    if following.outcome:
        sign = _sign_between(offer, following)
        ending: tuple[float | None, int | None] = (None, None)
        if following.values and all(value.margin is not None for value in following.values):
            best = following.values[0]
            ending = endings.Ending(best.margin or 0, best.plies).moved(1, sign > 0)
        offer.prove(move, outcome_of(SIGN[following.outcome] * sign), *ending)
