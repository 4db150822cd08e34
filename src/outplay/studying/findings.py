"""What a study's games show, as figures and in a designer's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from outplay.game.payoffs import Form, shares_of, winner_of
from outplay.match.words import listed
from outplay.studying import measures
from outplay.studying.measures import FEWEST, Measure
from outplay.studying.trials import HASTE, SURE, Exact, Game, Outcome, Trial

_FEWEST_FOR_AN_OPENING = 3
_MOST_NAMED = 4


@dataclass(frozen=True)
class Finding:
    topic: str
    words: str
    measures: tuple[Measure, ...] = ()
    even: float | None = None
    """The value at which a measure of this topic would favour nobody."""


@dataclass
class Evidence:
    """All that is known of one variant."""

    name: str
    form: Form
    sides: Sequence[str]
    exact: Exact | None = None
    games: dict[str, dict[int, tuple[Game, ...]]] = field(default_factory=lambda: defaultdict(dict))
    """By kind and number."""

    def add(self, trial: Trial, outcome: Outcome) -> None:
        if isinstance(outcome, Exact):
            self.exact = outcome
        elif outcome:
            self.games[trial.kind][trial.number] = outcome

    def of_kind(self, *kinds: str) -> list[Game]:
        return [
            game for kind in kinds for _, one in sorted(self.games[kind].items()) for game in one
        ]

    @property
    def played(self) -> list[Game]:
        return self.of_kind(*self.games)

    def worth(self, game: Game, seat: int) -> float:
        return game.payoffs[0] if self.form.seats == 1 else shares_of(game.payoffs)[seat]


def findings_of(evidence: Evidence) -> list[Finding]:
    """A topic with no game behind it says so."""
    topics = {
        "perfect play": _perfect_play,
        "seats": _seats if evidence.form.seats > 1 else _score,
        "draws": _draws,
        "length": _length,
        "choices": _choices,
        "thinking": _thinking,
        "luck": _luck,
        "decided": _decided,
        "openings": _openings,
    }
    if evidence.form.seats == 1:
        topics = {"score" if name == "seats" else name: find for name, find in topics.items()}
        del topics["draws"], topics["decided"]
    too_few = "Too few games were finished to tell. Give it more --seconds."
    found = (find(evidence) or Finding("", too_few) for find in topics.values())
    return [replace(finding, topic=topic) for topic, finding in zip(topics, found, strict=True)]


def _said(words: str, *found: Measure, even: float | None = None) -> Finding:
    return Finding("", words, found, even)


def _distinct(games: Sequence[Game]) -> int:
    return len({game.line for game in games})


def _perfect_play(evidence: Evidence) -> Finding:
    if not (exact := evidence.exact):
        if evidence.form.seats > 2:
            return _said("With three or more players there is no such thing.")
        return _said("The game was not solved in the time. outplay solve can try for longer.")
    side = evidence.sides[exact.seat]
    drawn = exact.words == "draws"
    words = "The game is a draw." if drawn else f"{side}, who begins, {exact.words}."
    shown = () if exact.share is None else (measures.exact(side, exact.share),)
    return _said(words, *shown, even=0.5)


def _seats(evidence: Evidence) -> Finding | None:
    if len(games := evidence.of_kind("even")) < FEWEST:
        return None
    even, count = 1 / evidence.form.seats, _distinct(games)
    shares = [
        measures.share(side, [evidence.worth(game, seat) for game in games], count)
        for seat, side in enumerate(evidence.sides)
    ]
    ahead = [one.label for one in shares if one.is_above(even)]
    behind = [one.label for one in shares if one.is_below(even)]
    if ahead:
        verdict = f"{listed(ahead)} {'has' if len(ahead) == 1 else 'have'} the advantage."
    elif behind:
        verdict = f"{listed(behind)} {'is' if len(behind) == 1 else 'are'} at a disadvantage."
    else:
        verdict = "These games show no advantage for any seat."
    each = listed([f"{one.label} takes {one.text}" for one in shares[: 1 if even == 0.5 else None]])
    words = f"{verdict} Between careful players, {each} of the points; {even:.0%} would be fair."
    return _said(words, *shares, even=even)


def _score(evidence: Evidence) -> Finding | None:
    if len(games := evidence.of_kind("even")) < FEWEST:
        return None
    scores = [game.payoffs[0] for game in games]
    score = measures.mean("mean", scores, _distinct(games))
    return _said(f"A careful player scores {score.text}, and at best {max(scores):g}.", score)


def _draws(evidence: Evidence) -> Finding | None:
    if len(games := evidence.of_kind("even")) < FEWEST:
        return None
    drawn = [winner_of(game.payoffs) is None for game in games]
    draws = measures.share("drawn", drawn, _distinct(games))
    verdict = " That is most of them." if draws.is_above(0.5) else ""
    if endless := sum(not game.is_finished for game in games):
        verdict += f" {endless} of them went on until they were stopped."
    return _said(f"{draws.text} of their games have no single winner.{verdict}", draws)


def _length(evidence: Evidence) -> Finding | None:
    if len(games := evidence.of_kind("even")) < FEWEST:
        return None
    moves = sorted(game.moves for game in games)
    length, cut = measures.mean("moves", moves, _distinct(games)), len(moves) // 10
    words = f"A game lasts {length.text} moves" + ", throws aside" * evidence.form.has_chance
    return _said(f"{words}. Most take {moves[cut]} to {moves[-1 - cut]}.", length)


def _choices(evidence: Evidence) -> Finding | None:
    if len(games := evidence.of_kind("even")) < FEWEST:
        return None
    choices = measures.mean("a move", [game.choices for game in games], _distinct(games))
    return _said(f"A player has {choices.text} moves to choose from, on average.", choices)


def _pairs(evidence: Evidence, kind: str) -> list[tuple[float, float]]:
    """What the seat that is singled out got: as the careful player, and as the other."""
    return [
        (
            evidence.worth(careful, number % evidence.form.seats),
            evidence.worth(other, number % evidence.form.seats),
        )
        for number, (careful, other) in sorted(evidence.games[kind].items())
    ]


def _edge(evidence: Evidence, kind: str, label: str) -> Measure | None:
    """With two seats, this is the careful player's share of the points."""
    pairs, is_alone = _pairs(evidence, kind), evidence.form.seats == 1
    edges = [(1 + ((a > b) - (a < b) if is_alone else a - b)) / 2 for a, b in pairs]
    distinct = len({(a.line, b.line) for a, b in evidence.games[kind].values()}) * (2 - is_alone)
    return measures.share(label, edges, distinct) if edges else None


def _thinking(evidence: Evidence) -> Finding | None:
    hasty = _edge(evidence, "hasty", f"against 1/{HASTE} of it")
    blind = _edge(evidence, "random", "against random moves")
    if not (hasty and blind):
        return None
    if hasty.is_above(0.5):
        verdict = "More thinking pays."
    elif blind.is_above(0.5):
        verdict = "Some thought pays, but these games do not show that more of it does."
    else:
        verdict = "These games do not show that thought pays at all."
    alone = "Let the better result of two games win. " * (evidence.form.seats == 1)
    return _said(
        f"{verdict} {alone}A careful player scores {hasty.text} against one who thinks "
        f"{HASTE} times less, and {blind.text} against random moves; 50% would be no gain.",
        hasty,
        blind,
        even=0.5,
    )


def _luck(evidence: Evidence) -> Finding | None:
    if not evidence.form.has_chance:
        return _said("None: the rules have no chance.", measures.exact("of the result", 0))
    if 2 * len(pairs := _pairs(evidence, "hasty")) < FEWEST:
        return None
    seats = evidence.form.seats
    if seats == 1:  # The careful player's next game has other throws.
        upsets = [b > a for (_, b), (a, _) in zip(pairs, [*pairs[1:], pairs[0]], strict=True)]
    else:
        upsets = [b == 1 for _, b in pairs] + [a == 0 for a, _ in pairs if seats == 2]
    won, by_lot = measures.share("of games", upsets), 1 / max(seats, 2)
    value, low, high = (min(1, (share or 0) / by_lot) for share in (won.value, won.low, won.high))
    luck = replace(won, value=value, low=low, high=high)
    return _said(
        f"Luck decides about {luck.text} of games. A player who thinks {HASTE} times less wins as "
        "often as if that many went by lot, and none of the rest.",
        luck,
    )


def _decided(evidence: Evidence) -> Finding | None:
    games = [game for game in evidence.of_kind("even") if game.moves]
    won = [(game, seat) for game in games if (seat := winner_of(game.payoffs)) is not None]
    if len(games) < FEWEST:
        return None
    if not won:
        return _said("No game between careful players was won.")
    parts = [game.doubts[seat] / game.moves for game, seat in won]
    found = measures.mean("of the game", parts, _distinct([game for game, _ in won]))
    low, high = (None if end is None else max(0, min(end, 1)) for end in (found.low, found.high))
    found = replace(found, low=low, high=high, is_share=True)
    verdict = " Most of a game is played after it is settled." * found.is_below(0.5)
    verdict += " Games stay open until late." * found.is_above(0.75)
    words = f"The winner is {SURE:.0%} sure, and stays so, after {found.text} of the game."
    return _said(words + verdict, found)


def _openings(evidence: Evidence) -> Finding | None:
    if evidence.exact and (known := evidence.exact.openings):
        return _exact_openings(known)
    # After a forced move or a throw, the first choice is not always the same player's.
    choosers = [game.opening[0] for game in evidence.played if game.opening]
    seat = max(choosers, key=choosers.count, default=0)
    tried = sorted(_tried_openings(evidence, seat), key=lambda one: -one.value)
    if len(tried) < 2:
        has_choice = not evidence.played or any(game.opening for game in evidence.played)
        return None if has_choice else _said("No player ever has a choice.")
    best, worst = tried[0], tried[-1]
    is_clear = worst.high is not None and best.is_above(worst.high)
    return _said(
        f"The first choice is {evidence.sides[seat]}'s{' most often' * (len({*choosers}) > 1)}. "
        f"Of {len(tried)} moves, {best.label} does best, with {best.text}, and {worst.label} "
        f"worst, with {worst.text}." + " That may be by chance." * (not is_clear),
        best,
        worst,
    )


def _tried_openings(evidence: Evidence, seat: int) -> Iterator[Measure]:
    by_label = defaultdict[str, list[tuple[Game, float]]](list)
    for game in evidence.of_kind("opening", "even"):
        if game.opening and game.opening[0] == seat:
            by_label[game.opening[1]].append((game, evidence.worth(game, seat)))
    measure = measures.share if evidence.form.seats > 1 else measures.mean
    for label, tried in sorted(by_label.items()):
        if len(tried) >= _FEWEST_FOR_AN_OPENING:
            games, worths = zip(*tried, strict=True)
            yield measure(label, worths, _distinct(games))


def _exact_openings(known: Sequence[tuple[str, str, float | None]]) -> Finding:
    def alike(words: str) -> str:
        texts = [text for text, its_words, _ in known if its_words == words]
        more = [f"{len(texts) - _MOST_NAMED} more"] * (len(texts) > _MOST_NAMED)
        return listed([*texts[:_MOST_NAMED], *more])

    ends = known[0], known[-1]
    shown = [measures.exact(text, share) for text, _, share in ends if share is not None]
    (_, best, _), (_, worst, _) = ends
    if best == worst:
        return _said(f"With perfect play, all first moves are alike: {best}.", *shown[:1])
    words = f"With perfect play, best: {alike(best)} ({best}). Worst: {alike(worst)} ({worst})."
    return _said(words, *shown)
