"""Random numbers for kernels, the same in Python and natively."""

from outplay.compiler.primitives import Work, kernel
from outplay.search.primitives import SEED

_MASK = 2**63 - 1


@kernel
def sow(work: Work, seed: int, number: int) -> None:
    """Begin one of a seed's many sequences. Those of neighbouring numbers are unalike."""
    state = seed + number * 0x1E37_79B9_7F4A_7C15 & _MASK
    for _ in range(2):
        state = (state ^ state >> 31) * 0x3F58_476D_1CE4_E5B9 & _MASK
    work.counters[SEED] = state ^ state >> 31


@kernel
def below(work: Work, count: int) -> int:
    """A random number below `count`, from the high bits of a linear congruential sequence."""
    state: int = (work.counters[SEED] * 6364136223846793005 + 1442695040888963407) & _MASK
    work.counters[SEED] = state
    return (state >> 31) * (count & 0x7FFF_FFFF) >> 32
