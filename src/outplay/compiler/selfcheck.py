"""Compares compiled rules with Python's on some positions, before any answer rests on them."""

from outplay import rules
from outplay.compiler.native import NativeKernel, NativeRig
from outplay.compiler.types import Unsupported

_POSITIONS = 24


def check(kernel: NativeKernel) -> None:
    """Raise `Unsupported` if they differ, and `Outgrown` if a guess already fails."""
    worker = NativeRig(kernel, 1, 8 * kernel.build.table.bucket_words).workers[0]
    audit, samples = kernel.library.function("audit"), kernel.program.shape.positions
    answer, listed = worker.array("order"), worker.array("moves")
    for n, position in enumerate(samples[:: len(samples) // _POSITIONS + 1]):
        try:
            moves, margin = rules.legal_moves(position), position.result()
            children = {move: rules.after(position, move) for move in moves}
        except Exception:
            continue  # A search that comes here will report it.
        index = n % max(1, len(moves))
        count = worker.call(audit, worker.admit(position), index)
        found = [worker.move(listed[at]) for at in range(count)]
        same = answer[0] == (position.turn() if margin is None else margin)
        same = same and (count < 0) == (margin is not None) and sorted(found) == sorted(moves)
        child = kernel.program.offsets()["children"]
        if not same or (found and worker.position_at(child) != children[found[index]]):
            raise Unsupported(
                f"whatever makes its answers vary for {rules.describe(position)}",
                "If the rules take the first of a set's members, sort them first.",
            )
