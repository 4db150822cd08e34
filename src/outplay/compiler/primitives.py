"""How a kernel is written: its marks, its memory, and the few operations that Python cannot spell.

The functions here give the Python meaning. The compiler knows each one and gives the native one.
"""

import zlib
from collections.abc import Callable, Hashable, Mapping
from struct import calcsize
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar

from outplay.compiler.lanes import CODES
from outplay.game import rules
from outplay.game.values import copy_of, is_plain, key_of, text_of

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Marks code that is written to keep its ints within a word, which then goes unchecked.

    An exception that it raises by name comes out of native code as that exception.
    """
    function.__outplay_mark__ = "kernel"  # type: ignore[attr-defined]
    return function


def boundary(function: _Function) -> _Function:
    """Marks a way from a kernel into a game's own code. Scratch lists live until it returns."""
    function.__outplay_mark__ = "boundary"  # type: ignore[attr-defined]
    return function


def mark_of(function: Any) -> Literal["kernel", "boundary"] | None:
    return getattr(function, "__outplay_mark__", None)


class Between(NamedTuple):
    """Annotates an int parameter of a boundary or of a kernel's entry. A plain `int` is a word."""

    low: int
    high: int


Packed: TypeAlias = Annotated[Any, "packed"]
"""Annotates a parameter or a result that is what `pack` gave."""

PackedMove: TypeAlias = Annotated[Any, "packed move"]
"""Annotates a parameter that is what `pack_move` gave."""


Element: TypeAlias = Literal[
    "int", "unsigned", "half", "float", "position", "move", "short", "single"
]


class Array(NamedTuple):
    """One of a kernel's arrays. An element that is a number is a tuple of so many words.

    A half is an unsigned int of 32 bits. Shorts and singles are read and written only as `Lanes`.
    """

    length: int
    element: Element | int = "int"
    shared: bool = False
    """Whether all threads have the same one. Whoever runs the kernel then supplies its memory."""


Storage: TypeAlias = Mapping[str, Array]

_LISTED = 4096


class Work:
    """One thread's memory: an attribute for each array. In Python a long array is a dict."""

    def __init__(self, storage: Storage, clock: Callable[[], int] = int) -> None:
        self.clock = clock
        for name, array in storage.items():
            if array.element in CODES:
                code = CODES[array.element]
                setattr(self, name, memoryview(bytearray(calcsize(code) * array.length)).cast(code))
                continue
            listed = array.length <= _LISTED and not array.shared
            setattr(self, name, [0] * array.length if listed else {})

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def now(work: Work) -> int:
    """The time, as whoever runs the kernel has last told it."""
    return work.clock()


def rarely(test: bool) -> bool:
    """The test, which is seldom true."""
    return test


class Held:
    """How Python packs a value that can change. Nothing else refers to the value."""

    __slots__ = ("_key", "value")

    def __init__(self, value: Any) -> None:
        self.value = value
        self._key: Hashable = None

    @property
    def key(self) -> Hashable:
        if self._key is None:
            self._key = key_of(self.value)
        return self._key


def pack(position: Any) -> Any:
    """A position as a kernel holds it: natively flat bytes. A boundary may pack only its result."""
    return position if is_plain(position) else Held(position)


def unpack(packed: Any) -> Any:
    """A copy of the position that `pack` was given."""
    return copy_of(packed.value) if type(packed) is Held else packed


def is_same(a: Any, b: Any) -> bool:
    """Whether two packed positions are the same."""
    return bool((a.key if type(a) is Held else a) == (b.key if type(b) is Held else b))


def has_changed(own: Any, packed: Any) -> bool:
    """Whether a question has left a trace in the copy that `unpack` gave it."""
    return type(packed) is Held and key_of(own) != packed.key


def sifted(lister: Callable[[Any], Any], position: Any, chosen: int) -> Any:
    """A position's moves, without those that need a costly test.

    Of the candidates for such a test only the chosen one, counted from 1, is put to it. Python
    takes no test for costly.
    """
    return lister(position)


def candidates_met() -> int:
    """How many candidates `sifted` has come upon, once its moves have been read."""
    return 0


def pack_move(move: Any) -> Any:
    """A move in the form that an array holds: natively a word, or a few."""
    return move if type(move) is int else pack(move)


def unpack_move(packed: Any) -> Any:
    """A copy of the move that `pack_move` was given."""
    return copy_of(packed.value) if type(packed) is Held else packed


def load_move(array: Any, index: int) -> Any:
    """Read a packed move from an array of words."""
    return array[index]


def store_move(array: Any, index: int, packed: Any) -> None:
    """Write a packed move into an array of words, of which it takes as many as it needs."""
    array[index] = packed


def move_hash(packed: Any, count: int) -> int:
    """A number below `count`, a power of two up to 4,096, that tells most moves apart."""
    if type(packed) is int:
        return hash(packed) % count
    # The hash of a str differs from run to run, and a search must repeat.
    text = text_of(packed.value) if type(packed) is Held else ascii(packed)
    return zlib.crc32(text.encode(errors="replace")) % count


def rank_of(margin: float) -> int:
    """A float's place among the 32-bit floats."""
    return rules.rank_of(margin)


def words(value: Any) -> tuple[int, ...]:
    """An int or a position as unsigned 64-bit words. Only native code needs it."""
    raise NotImplementedError


def prefetch(array: Any, index: int) -> None:
    """Start to fetch a word from memory, ahead of its use."""


def load(array: Any, index: int) -> int:
    """Read a word that the kernel's other threads write. Later reads stay after it."""
    return int(array[index])


def store(array: Any, index: int, word: int) -> None:
    """Write a word that the kernel's other threads read. Earlier writes stay before it."""
    array[index] = word


def publish(array: Any, index: int, word: int) -> None:
    """As `store`, for a word that is read from outside while the kernel runs."""
    array[index] = word


def exchange(array: Any, index: int, expected: int, word: int) -> bool:
    """Write a word if it still is as expected, as one step."""
    if array[index] != expected:
        return False
    array[index] = word
    return True
