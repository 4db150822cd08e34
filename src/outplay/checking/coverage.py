"""Says which checks saw too little to be trusted. A few sound positions are no pass."""

from collections import Counter
from collections.abc import Iterator

from outplay.checking.speed_hooks import is_idle
from outplay.game import Position, rules

_ENOUGH = 20
_ENOUGH_GAMES = 5

_HOOKS = {
    "candidates": "it was asked in {} position",
    "promising": "it was asked in {} position",
    "priority": "it was asked in {} position",
    "plies_left": "it was asked in {} position",
    "policy": "it was asked in {} position",
    "wins_now": "it was true in {} position",
    "stuck": "it was needed in {} position",
    "bounds": "it was compared with the exact value of {} position",
    "key": "it was compared with the exact value of {} position",
}


def unjudged(
    start: Position, counts: Counter[str], whole: bool, native: bool
) -> Iterator[tuple[str, str]]:
    """Each such check or hook, with what it saw. `whole` is true if every position was probed."""

    def short(kind: str, words: str, enough: int) -> Iterator[tuple[str, str]]:
        if counts[kind] < enough:
            yield kind, words.format(counts[kind]) + "s" * (counts[kind] != 1)

    least = 1 if whole else _ENOUGH
    if not whole:
        yield from short("rules", "they were probed in {} position", 5 * _ENOUGH)
        yield from short("result", "an end was probed in {} game", _ENOUGH_GAMES)
    for name, words in _HOOKS.items():
        if rules.hook(start, name) and not is_idle(start, name):
            seldom = name in ("wins_now", "stuck")
            yield from short(name, words, min(least, _ENOUGH_GAMES) if seldom else least)
    if "solver" in counts:
        yield from short("solver", "it was compared with the rules alone in {} position", 1)
    if native and "compiled" in counts:
        words = "the code was compared with Python in {} position"
        yield from short("compiled", words, min(least, _ENOUGH_GAMES))
