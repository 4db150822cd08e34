"""Keeps an engine's transposition tables from one search to the next, within its memory."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from outplay.compiler.runtime.memory import too_much_memory
from outplay.search.evaluation import Weights
from outplay.search.kernels import BuiltKernel, Kernel, Workspace


class Need(NamedTuple):
    """What a search asks of one kernel's workspace."""

    built: BuiltKernel
    weights: Weights
    """A table's values hold only for the weights that wrote them."""
    size: int
    most: int
    basis: Hashable = None
    """Whatever else they rest on."""


class Workspaces:
    def __init__(self, threads: int, memory: int) -> None:
        self._threads, self._memory = threads, memory
        self._held: dict[Kernel, tuple[Need, Workspace]] = {}

    def is_native(self, kernel: Kernel) -> bool:
        return kernel in self._held and self._held[kernel][0].built.backend == "native"

    def clear(self) -> None:
        for _, workspace in self._held.values():
            workspace.clear()

    def release(self, needs: Mapping[Kernel, Need]) -> None:
        """Drop those that will not do, and then any others that the new ones leave no room for."""
        for kernel, need in needs.items():
            if not self._serves(kernel, need):
                self._held.pop(kernel, None)
        sizes = {kernel: need.size for kernel, need in needs.items()}
        sizes |= {kernel: workspace.size for kernel, (_, workspace) in self._held.items()}
        if sum(sizes.values()) > self._memory:
            self._held = {kernel: held for kernel, held in self._held.items() if kernel in needs}

    def take(self, kernel: Kernel, need: Need, *, empty: bool) -> Workspace:
        """After `release`: the last search's workspace, or else a new one."""
        if kernel not in self._held:
            self._held[kernel] = need, self._allocate(need)
        elif empty or self._held[kernel][0].basis != need.basis:
            self._held[kernel] = need, self._held[kernel][1]
            self._held[kernel][1].clear()
        return self._held[kernel][1]

    def _serves(self, kernel: Kernel, need: Need) -> bool:
        if kernel not in self._held:
            return False
        old, workspace = self._held[kernel]
        alike = old.built is need.built and (old.weights == need.weights or not kernel.learned)
        return alike and need.size <= workspace.size <= need.most

    def _allocate(self, need: Need) -> Workspace:
        try:
            return need.built.workspace(self._threads, need.size)
        except (OSError, MemoryError):
            raise too_much_memory(need.size) from None
