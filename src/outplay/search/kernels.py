"""What a search declares about its kernel, and what any back end makes of that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from outplay.compiler.primitives import Storage
from outplay.game import Position, rules
from outplay.game.payoffs import Form
from outplay.game.values import key_of
from outplay.search.bindings import GameFunctions
from outplay.search.budget import Clock, SearchThread
from outplay.search.evaluation import Term, Weights
from outplay.search.margins import Margins
from outplay.search.table import Table, TableLayout

Backend: TypeAlias = Literal["native", "python"]


class KeyShape(NamedTuple):
    """What is known of a compiled game, from which a kernel lays out its table."""

    position_words: int
    key_range: tuple[int, int] | None
    """That of the `key` hook, if there is one."""
    margins: Margins
    move_words: int


@dataclass(frozen=True, eq=False)
class Kernel:
    purpose: str
    build: Callable[[GameFunctions, Table, bool], Callable[..., int]]
    """The entry, for a game and a table, and for several threads or one."""
    storage: Callable[[TableLayout], Storage]
    """Its arrays, beside those that every kernel has. Among those is `table`, of any size."""
    layout: Callable[[KeyShape, int], TableLayout] = lambda keys, room: TableLayout()
    """How its table is laid out natively, within so many bytes."""
    size: Callable[[TableLayout, int, int], int] = TableLayout.size_for
    """The bytes of a native table for about so many nodes, within so many bytes."""
    python_entry: Callable[[Position], int] = lambda position: rules.size_of(key_of(position)) + 250
    """About the bytes of one entry of its table in Python."""
    learned: tuple[str, ...] = ()
    """The arrays that one search leaves for the next."""
    evaluates: bool = False
    threads: bool = False
    """Whether several threads can share its work."""


class KernelSpec(NamedTuple):
    """Everything that a kernel is built from."""

    kernel: Kernel
    game: type
    form: Form
    policies: tuple[Term, ...]
    threads: bool


class Workspace(Protocol):
    """A kernel's table, and a worker for each thread that shares it."""

    @property
    def size(self) -> int: ...

    @property
    def workers(self) -> Sequence[SearchThread]: ...

    def begin(self, clock: Clock, weights: Weights) -> None:
        """Get ready for a search."""

    def tick(self, now: int) -> None:
        """Tell running workers the time."""

    def audit(self, searched: float, left: Callable[[], float]) -> None:
        """Check visited positions, after so many more seconds of search, with so many left."""

    def clear(self) -> None:
        """Forget all that searches have learned."""


class BuiltKernel(Protocol):
    """A kernel for one game, ready to run."""

    @property
    def backend(self) -> Backend: ...

    def size_for(self, nodes: int, room: int) -> int:
        """The bytes of a table for about that many nodes, within the room."""

    def workspace(self, threads: int, size: int) -> Workspace: ...
