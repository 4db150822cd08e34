"""The memory of one native thread. Every compiled function is given a pointer to it.

    | fault | culprit | its ints | arena top | table | busy | its position | arena | Work's arrays |

After a fault in a game's method, the culprit is that method's number, and its arguments are saved
so that Python can call it again and raise the real exception.
"""

from outplay.search.primitives import SIZES

FAULT, CULPRIT, ARGUMENTS, ARENA_TOP, TABLE, BUSY, POSITION = 0, 8, 16, 32, 40, 48, 128

MAX_POSITION = 4096
"""The most bytes that a position may take."""

ARENA = POSITION + MAX_POSITION
ARENA_END = ARENA + 2**22

# Fault codes. Those from `FIRST_GUESS` on are a program's guesses.
HALT, TOO_LONG, OVERTAKEN, ERROR, FIRST_GUESS = range(1, 6)


def array_offsets(position_size: int, slot_words: int, weights: int) -> dict[str, int]:
    """Where each of `Work`'s arrays starts, and under "end" the size of the whole context."""
    sizes = {name: 8 * count for name, count in SIZES.items()} | {"weights": 8 * weights}
    sizes["children"] = SIZES["children"] * position_size
    sizes["slots"] *= slot_words
    offsets, at = {}, ARENA_END
    for name, size in sizes.items():
        offsets[name] = at
        # The odd cache lines keep the arrays' starts from competing for one set of the cache.
        at += -(-size // 64) * 64 + 5 * 64
    return offsets | {"end": at}
