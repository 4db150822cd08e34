"""Where a game's native time goes, by method and by helper."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from outplay.compiler.errors import Unsupported
from outplay.engine.stand_ins import stand_in_for
from outplay.game import Position, rules
from outplay.search.profiling import profile

FEWEST_SAMPLES = 100

_PASSING = "the call and its copies"


@dataclass(frozen=True)
class Share:
    """The part of all native time that one function takes for one method, its callees aside."""

    method: str
    function: str
    place: str | None
    share: float


def shares_of(start: Position, seconds: float) -> list[Share]:
    """By method, the dearest first. Empty if too few samples were taken to tell."""
    start = stand_in.position if (stand_in := stand_in_for(start)) else start
    try:
        samples = profile(start, rules.default_policies(start), seconds)
    except Unsupported:
        samples = Counter()
        with suppress(Unsupported):
            samples = profile(start, (), seconds)
    if samples.total() < FEWEST_SAMPLES:
        return []
    by_method = Counter[str]()
    for (method, _), count in samples.items():
        by_method[method] += count
    ranked = sorted(samples.most_common(), key=lambda row: (-by_method[row[0][0]], row[0][0]))
    return [
        Share(
            "policies" if method == "evaluate" else method,
            site.name if site else _PASSING,
            site and str(site.place),
            round(count / samples.total(), 3),
        )
        for (method, site), count in ranked
    ]
