"""What the compiler leaves behind: all that it takes to call the code, or to build on it."""

from typing import Any, Literal, NamedTuple

from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.runtime.context import Sizes
from outplay.compiler.types import layout
from outplay.compiler.types.flat import Misfit, Unread, flattened, restored
from outplay.compiler.types.kinds import Const, Int, Maybe, Type


class Fault(NamedTuple):
    """A reason for native code to give up. Its code is its place in a build's list, from 1."""

    kind: Literal["error", "guess", "signal", "stopped"]
    """An error that Python should raise too; a failed guess; a kernel's own exception; or the
    `STOP` word, seen in a loop."""
    place: Place
    detail: Any = None
    """A signal's class, or the site to widen after a guess. With no site, Python takes over."""
    cause: str = ""
    remedy: str = ""


class Site(NamedTuple):
    """One of a game's functions, as a profile names it."""

    name: str
    place: Place


class Root(NamedTuple):
    """A function that is called from outside: by Python, or by a kernel that is built later."""

    symbol: str
    parameters: tuple[Type, ...]
    result: Type

    @property
    def range(self) -> tuple[int, int] | None:
        """The least and the greatest result, None aside, if it is an int."""
        kind = self.result.inner if isinstance(self.result, Maybe) else self.result
        if isinstance(kind, Const) and isinstance(kind.value, int):
            return kind.value, kind.value
        return (kind.low, kind.high) if isinstance(kind, Int) else None


class Build(NamedTuple):
    position: Type
    move: Type
    unread: Unread
    roots: dict[str, Root | Unsupported]
    """Its base's, then its own. A culprit's number is its place here."""
    faults: tuple[Fault, ...]
    caches: int
    """How many functions keep their results."""
    shared: dict[str, str]
    """For a later build: the text of the roots that are small enough to be put in line."""
    sites: tuple[Site, ...] = ()
    keyed: tuple[tuple[str, str], ...] = ()
    code: bytes = b""
    trial_seconds: float = 0.0
    """The longest that it took to compare one position with Python."""

    @property
    def sizes(self) -> Sizes:
        return Sizes(layout.padded_size(self.position), layout.padded_size(self.move))

    def holds(self, position: Any) -> bool:
        return self.pack(position) is not None

    def pack(self, position: Any) -> bytes | None:
        """A position's bytes, or None if this code was not compiled for it."""
        return self._packed(position, self.position)

    def pack_move(self, move: Any) -> bytes | None:
        return self._packed(move, self.move)

    def position_from(self, data: bytes) -> Any:
        return self._unpacked(data, self.position)

    def move_from(self, data: bytes) -> Any:
        return self._unpacked(data, self.move)

    def _packed(self, value: Any, kind: Type) -> bytes | None:
        try:
            data = layout.encode(flattened(value, self.unread), kind)
        except Misfit:
            return None
        return data.ljust(max(8, len(data) + -len(data) % 8), b"\0")

    def _unpacked(self, data: bytes, kind: Type) -> Any:
        return restored(layout.decode(data, kind), self.unread)
