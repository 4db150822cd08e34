"""The coach: what each move is worth, in words, and where a game turned."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from outplay import notation, rules
from outplay.engine import Engine
from outplay.game import Move, Position
from outplay.match import Match
from outplay.results import Analysis, Outcome, Row, outcome_of

Verdict: TypeAlias = Literal["threw away a win", "threw away a draw", "likely a mistake"]
"""The first two are proven. The third rests on an estimate."""

_SIGN: dict[Outcome | None, int] = {"win": 1, "draw": 0, "loss": -1}
_ESTIMATES_REACH = 0.75
"""How far from the middle of the graph an estimate may lie. Only a proof reaches the edge."""
_SECOND_LOOK = 8
_SLIP = 0.5
"""The fall on the graph, against the best move, that marks an estimate as a likely mistake."""


@dataclass(frozen=True)
class MoveValue:
    """What a move is worth to the player who makes it."""

    move: Move
    text: str
    """The move's notation."""
    outcome: Outcome | None
    """Set only if it is proven."""
    margin: int | None
    plies: int | None
    """Moves by both players to a proven win or loss, this one included."""
    estimate: float | None
    """Set only if the outcome is not proven."""
    best: bool
    """True if no other move was found to be better."""

    @property
    def words(self) -> str:
        """`wins in 3`, `draws`, `loses in 2`, `wins by 8` or `about +1.5 (estimate)`."""
        if self.estimate is not None:
            return f"about {signed(self.estimate)} (estimate)"
        return outcome_words(self.outcome, self.margin, self.plies)

    @property
    def short(self) -> str:
        """A mark that fits on a cell: `W3`, `D`, `L2`, `W+8` or `~+1.5`."""
        if self.estimate is not None:
            return f"~{signed(self.estimate)}"
        letter = str(self.outcome)[0].upper()
        if self.margin and abs(self.margin) > 1:
            return f"{letter}{self.margin:+}"
        return f"{letter}{self.plies or ''}"


def outcome_words(outcome: Outcome | None, margin: int | None, plies: int | None) -> str:
    """A proven value as a verb: `wins in 3`, `draws`, `loses by 8`."""
    if outcome == "draw":
        return "draws"
    verb = "wins" if outcome == "win" else "loses"
    if margin and (abs(margin) > 1 or not plies):
        verb += f" by {abs(margin)}"
    return f"{verb} in {plies}" if plies else verb


def signed(value: float) -> str:
    """An estimate with its sign, and no more digits than it deserves."""
    rounded = round(value, 2 if abs(value) < 1 else 1 if abs(value) < 10 else None)
    return f"{rounded:+.10g}" if rounded else "0"


def values_of(analysis: Analysis) -> tuple[MoveValue, ...]:
    """An analysis in the coach's words, for the player whose perspective it takes."""
    texts = notation.move_texts(analysis.position)
    return tuple(_value(row, texts[row.move], row.value == analysis[0].value) for row in analysis)


def _value(row: Row, text: str, best: bool) -> MoveValue:
    if row.outcome is None:
        return MoveValue(row.move, text, None, None, None, row.value, best)
    margin, plies = (row.margin, row.plies) if row.exact else (None, None)
    return MoveValue(row.move, text, row.outcome, margin, plies, None, best)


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
    """A hint for the side to move. Nothing else may search with the match's engine meanwhile."""
    move, texts = match.hint(stop=stop), notation.move_texts(match.position)
    return Hint(move, texts[move], match.engine.statistics.exact or len(texts) == 1)


@dataclass(frozen=True)
class Point:
    """A position's value for the first player, to be drawn on a graph."""

    value: float
    """1 is a proven win and -1 a proven loss. Estimates are scaled to lie well inside."""
    proven: bool


@dataclass(frozen=True)
class Step:
    """One move of a reviewed game."""

    number: int
    """From 1. The move leads from `graph[number - 1]` to `graph[number]`."""
    player: int
    played: MoveValue
    verdict: Verdict | None
    better: MoveValue | None
    """Set whenever there is a verdict."""
    values: tuple[MoveValue, ...]
    """All the moves that were on offer, best first."""

    @property
    def words(self) -> str:
        """`b1 threw away a draw: it loses in 6. Better was a1, which draws.`"""
        played, better = self.played, self.better
        if better is None:
            return f"{played.text} {_worth(played)}."
        verdict = f"was {self.verdict}" if self.verdict == "likely a mistake" else self.verdict
        return (
            f"{played.text} {verdict}: it {_worth(played)}. "
            f"Better was {better.text}, which {_worth(better)}."
        )


def _worth(value: MoveValue) -> str:
    return value.words if value.outcome else f"is worth {value.words}"


@dataclass(frozen=True)
class Review:
    """A game, move by move."""

    steps: tuple[Step, ...]
    graph: tuple[Point, ...]
    """The start, and the position after each move."""

    @property
    def mistakes(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.verdict)


def review(
    start: Position,
    moves: Iterable[Move],
    engine: Engine | None = None,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: threading.Event | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Judge every move of a game, finished or not.

    The limits are for each position, and default to a quarter of a second; the last position that
    is not proven in that time gets eight times as long. `progress` is told how many positions are
    done, out of how many. Once `stop` is set, the rest get only a glance.
    """
    line = notation.read_moves(start, list(moves))
    positions = [start]
    for move in line:
        positions.append(rules.after(positions[-1], move))
    movers = [rules.turn_of(position) for position in positions]
    if seconds is None and nodes is None:
        seconds = 0.25
    engine = engine or Engine()

    # From the end backwards: what is proven about a position then settles the move before it.
    offers: list[tuple[MoveValue, ...]] = [()] * len(positions)
    for ply in reversed(range(len(positions))):
        offers[ply] = move_values(positions[ply], engine, seconds=seconds, nodes=nodes, stop=stop)
        if ply < len(line):
            # Where the proofs give out, a longer look often carries them back to the start.
            if seconds and _all_proven(offers[ply + 1]) and not _all_proven(offers[ply]):
                offers[ply] = move_values(
                    positions[ply], engine, seconds=seconds * _SECOND_LOOK, nodes=nodes, stop=stop
                )
            same_side = movers[ply] == movers[ply + 1]
            offers[ply] = _with_hindsight(offers[ply], line[ply], offers[ply + 1], same_side)
        if progress:
            progress(len(positions) - ply, len(positions))

    # Policies have no unit, so the game's own widest estimate sets the scale.
    estimates = [abs(values[0].estimate or 0) for values in offers if values]
    scale = _ESTIMATES_REACH / max([1.0, *estimates])
    steps = (_step(ply + 1, movers[ply], move, offers[ply], scale) for ply, move in enumerate(line))
    graph = (_point(*place, scale) for place in zip(positions, movers, offers, strict=True))
    return Review(tuple(steps), tuple(graph))


def _all_proven(values: tuple[MoveValue, ...]) -> bool:
    return all(value.outcome for value in values)


def _proven(values: tuple[MoveValue, ...]) -> bool:
    """Whether the position's outcome is known: one move wins, or none is in doubt."""
    return values[0].outcome == "win" or _all_proven(values)


def _with_hindsight(
    values: tuple[MoveValue, ...], move: Move, replies: tuple[MoveValue, ...], same_side: bool
) -> tuple[MoveValue, ...]:
    played = next(value for value in values if value.move == move)
    if played.outcome or not replies or not _proven(replies):
        return values
    outcome = outcome_of(_SIGN[replies[0].outcome] * (1 if same_side else -1))
    settled = replace(played, outcome=outcome, estimate=None)
    ranked = sorted((settled if value is played else value for value in values), key=_rank)
    return tuple(replace(value, best=_rank(value) == _rank(ranked[0])) for value in ranked)


def _rank(value: MoveValue) -> tuple[float, ...]:
    sign = _SIGN.get(value.outcome, 0)
    return -sign, -(value.estimate or value.margin or 0), sign * (value.plies or 10**6)


def _height(value: MoveValue, scale: float) -> float:
    if value.estimate is None:
        return _SIGN[value.outcome]
    return max(-_ESTIMATES_REACH, min(_ESTIMATES_REACH, value.estimate * scale))


def _point(position: Position, mover: int, values: tuple[MoveValue, ...], scale: float) -> Point:
    if not values:
        return Point(_SIGN[outcome_of(rules.result_of(position) or 0)], True)
    height = _height(values[0], scale)
    return Point(height if mover == 0 else 0 - height, _proven(values))


def _step(
    number: int, player: int, move: Move, values: tuple[MoveValue, ...], scale: float
) -> Step:
    played = next(value for value in values if value.move == move)
    better = values[0]
    drawing = next((value for value in values if value.outcome == "draw"), None)
    verdict: Verdict | None = None
    if better.outcome == "win" and played.outcome in ("draw", "loss"):
        verdict = "threw away a win"
    elif drawing and played.outcome == "loss":
        verdict, better = "threw away a draw", drawing
    elif _height(better, scale) - _height(played, scale) >= _SLIP or (
        played.outcome == "loss" and better.outcome != "loss"
    ):
        verdict = "likely a mistake"
    return Step(number, player, played, verdict, better if verdict else None, values)
