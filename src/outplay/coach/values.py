"""What each move is worth, in words, and hints."""

import threading
from dataclasses import dataclass

from outplay import notation
from outplay.engine import Engine
from outplay.game import Move, Position, rules
from outplay.game.payoffs import Form
from outplay.match import Match, decide
from outplay.results import Analysis, Outcome, Row, Solution


@dataclass(frozen=True)
class MoveValue:
    """What a move is worth to the player who makes it."""

    move: Move
    text: str
    """The move's notation."""
    outcome: Outcome | None
    """Set only if it is proven."""
    margin: float | None
    plies: int | None
    """Moves by both players to a proven win or loss, this one included."""
    estimate: float | None
    """Set only if the outcome is not proven."""
    best: bool
    """True if no other move was found to be better."""
    chance: float | None = None
    """Set beside some estimates: the chance of winning, from 0 to 1. A draw counts its share."""
    exact: bool = False
    """True if the estimate and the chance are exact: what best play gives, over all throws."""
    alone: bool = False
    """True in a game of one seat, where a margin is a score."""

    @property
    def words(self) -> str:
        """`wins in 3`, `wins by 8`, `about +1.5 (estimate)` or `about 62% to win (estimate)`."""
        if self.exact:
            mean = f"{round(self.estimate or 0, 3) + 0:{'' if self.alone else '+'}.10g} on average"
            return mean if self.chance is None else f"{_exactly(self.chance, 1)} to win"
        if self.alone and self.outcome:
            return f"scores {self.margin} in {self.plies}" if self.plies else "never ends"
        if self.chance is not None:
            return f"about {percent(self.chance)} to win (estimate)"
        if self.estimate is not None:
            return f"about {signed(self.estimate)} (estimate)"
        return outcome_words(self.outcome, self.margin, self.plies)

    @property
    def short(self) -> str:
        """A mark that fits on a cell: `W3`, `D`, `L2`, `W+8`, `~+1.5` or `62%`."""
        if self.chance is not None:
            return _exactly(self.chance, 0) if self.exact else percent(self.chance)
        if self.estimate is not None:
            return "~" * (not self.exact) + signed(self.estimate)
        if self.alone:
            return str(self.margin) if self.plies else "∞"
        letter = str(self.outcome)[0].upper()
        if self.margin and abs(self.margin) != 1:
            return f"{letter}{self.margin:+}"
        return f"{letter}{self.plies or ''}"


def outcome_words(outcome: Outcome | None, margin: float | None, plies: int | None) -> str:
    """A proven value as a verb: `wins in 3`, `draws`, `loses by 8`."""
    if outcome == "draw":
        return "draws"
    verb = "wins" if outcome == "win" else "loses"
    if margin and (abs(margin) != 1 or not plies):
        verb += f" by {abs(margin)}"
    return f"{verb} in {plies}" if plies else verb


def solution_words(solution: Solution, form: Form, has_chances: bool) -> str:
    """As a verb. It `has_chances` if every win is known to be by 1."""
    if form.is_puzzle:
        plies = solution.plies
        return "can never end the game" if plies is None else f"scores {solution.margin} in {plies}"
    if solution.outcome:
        return outcome_words(solution.outcome, solution.margin, solution.plies)
    mean = round(solution.expected, 6) + 0
    if form.seats == 1:
        return f"scores {mean:.10g} on average"
    chance = f", which is {(1 + solution.expected) / 2:.4%} to win" * has_chances
    return f"has an expected margin of {mean:+.10g}{chance}"


def signed(value: float) -> str:
    """An estimate with its sign, and no more digits than it deserves."""
    rounded = round(value, 2 if abs(value) < 1 else 1 if abs(value) < 10 else None)
    return f"{rounded:+.10g}" if rounded else "0"


def percent(chance: float) -> str:
    """Only a proof is certain."""
    return f"{min(0.99, max(0.01, chance)):.0%}"


def _exactly(chance: float, digits: int) -> str:
    """What is not certain is not rounded until it looks so."""
    least = 10 ** (-2 - digits) if 1e-9 < chance < 1 - 1e-9 else 0
    return f"{min(1 - least, max(least, chance)):.{digits * bool(least)}%}"


def values_of(analysis: Analysis) -> tuple[MoveValue, ...]:
    """An analysis in the coach's words, for the player whose perspective it takes."""
    texts = notation.move_texts(analysis.position)
    alone = rules.seats_of(analysis.position) == 1
    return tuple(_value(row, texts[row.move], analysis[0], alone) for row in analysis)


def _value(row: Row, text: str, first: Row, alone: bool) -> MoveValue:
    best = row.value == first.value and (row.plies == first.plies or not alone)
    if row.outcome is None:
        estimate = row.value, best, row.chance, row.exact
        return MoveValue(row.move, text, None, None, None, *estimate, alone)
    margin, plies = (row.margin, row.plies) if row.exact else (None, None)
    return MoveValue(row.move, text, row.outcome, margin, plies, None, best, alone=alone)


def move_values(
    position: Position,
    engine: Engine | None = None,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: threading.Event | None = None,
) -> tuple[MoveValue, ...]:
    """Every legal move's value for the side to move, best first. Empty if the game is over."""
    if rules.result_of(position) is not None:
        return ()
    if seconds is None and nodes is None:
        seconds = 1.0
    analysis = (engine or Engine()).analyse(
        position, perspective=rules.turn_of(position), seconds=seconds, nodes=nodes, stop=stop
    )
    return values_of(analysis)


@dataclass(frozen=True)
class Hint:
    """The move that `best` would play."""

    move: Move
    text: str
    proven: bool
    """False if the search ran out before it could show that no move is better."""

    @property
    def words(self) -> str:
        """`b2`, or `h8 (estimate)`."""
        return self.text if self.proven else f"{self.text} (estimate)"


def hint(match: Match, *, stop: threading.Event | None = None) -> Hint:
    """A hint for the side to move."""
    (move, proven), texts = decide(match, "best", stop), notation.move_texts(match.position)
    return Hint(move, texts[move], proven or len(texts) == 1)
