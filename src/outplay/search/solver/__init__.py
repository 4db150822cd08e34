"""The exact solver."""

from collections.abc import Mapping
from dataclasses import replace

from outplay.compiler.primitives import Array, Storage
from outplay.game import Position, rules
from outplay.search import alphabeta
from outplay.search.budget import SearchThread
from outplay.search.kernels import Kernel, KeyShape
from outplay.search.network.worth import Meaning
from outplay.search.primitives import LEARNED, MOVES
from outplay.search.retrograde import GraphCache
from outplay.search.solver import kernel
from outplay.search.solver.driver import Proof as Proof
from outplay.search.table import TableLayout

_FEWEST_KEY_BITS = 40


def _storage(layout: TableLayout) -> Storage:
    return {
        # For each child that is still open, on the same stack as the moves.
        "ranks": Array(MOVES.length),
        "children": Array(MOVES.length, "position"),
        "slots": Array(MOVES.length, layout.slot_words),
        "choice": Array(1, "move"),
        "history": Array(2 * LEARNED),
        # For each ply near the root, where threads share out the work.
        "line": Array(kernel.SHARED_PLIES),
        "goals": Array(kernel.SHARED_PLIES),
        "busy": Array(kernel.BUSY, "unsigned", shared=True),
    }


def _layout(keys: KeyShape, room: int) -> TableLayout:
    """One word an entry, where the key hook and the scores leave room for that."""
    if keys.key_range is None:
        return TableLayout(keys.position_words)
    low, high = keys.key_range
    compact = TableLayout(1, max(high.bit_length(), _FEWEST_KEY_BITS))
    fits = low >= 0 and compact.key_bits <= 64 and keys.margins.largest == 1
    if fits and compact.smallest <= room:
        return compact
    bits = high.bit_length() if low >= 0 else max(high, ~low).bit_length() + 1
    return TableLayout(max(1, -(-bits // 64)))


KERNEL = Kernel(
    "solver", kernel.build, _storage, _layout, learned=("table", "history"), threads=True
)

GUIDED = replace(
    KERNEL,
    storage=lambda layout: {
        **alphabeta.KERNEL.storage(layout),
        **_storage(layout),
        "subtrees": Array(kernel.GUIDED_PLIES),
    },
    evaluates=True,
)
"""With a model, by which it orders the moves of its upper plies."""

KERNELS = KERNEL, GUIDED


def may_gain(position: Position) -> bool:
    """False if the hooks show that no model will pay, so that none need be loaded."""
    return not (rules.hook(position, "wins_now") and rules.hook(position, "priority"))


def kernel_for(position: Position, meaning: Meaning | None) -> Kernel:
    """A model pays where it tells margins apart, or where the game has no order of its own."""
    pays = meaning and (meaning.usual_margin or not rules.hook(position, "priority"))
    return GUIDED if pays else KERNEL


def proof_of(
    position: Position,
    threads: Mapping[Kernel, SearchThread],
    graphs: GraphCache,
    meaning: Meaning | None,
) -> Proof:
    """By whichever of the two kernels is at hand."""
    if GUIDED in threads:
        return Proof(position, threads[GUIDED], graphs, meaning)
    return Proof(position, threads[KERNEL], graphs)
