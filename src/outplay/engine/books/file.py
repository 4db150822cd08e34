"""A book on disk: keys in order, each with an ending, in blocks that are unpacked one at a time.

It is a zip file. The member `firsts` has each block's first key, and the blocks are `0`, `1`, ...
A block is its count of entries, and then a *plane* for each byte of an entry:

    | count: 4 | the keys' highest bytes | ... | their lowest | 8 planes of the endings |

Sorted keys share their high bytes and endings are few, so the planes pack far better than rows.

    an ending:   | the margin's size | whether it is lost | plies, or 0 if not known |
                          31                   1                      32
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from outplay.files.archive import Format
from outplay.game.payoffs import Form
from outplay.search.endings import Ending, ending_at
from outplay.search.margins import Margins

FORMAT = Format("book", 1, 2**27, "outplay book")
"""Its limit is that of one member."""

_MOST_ENTRIES, _USUAL_BYTES = 4096, 2**18
_KEPT_BLOCKS = 128
_CHECKED_WHOLE = 2**18
"""A file up to this size is checked when it is opened. A larger one, block by block."""


class Block(NamedTuple):
    """Entries in the order of their keys. Both keys and endings are little-endian rows."""

    keys: bytes
    endings: bytes

    @property
    def width(self) -> int:
        return len(self.keys) // (len(self.endings) // 8)

    def planes(self) -> bytes:
        width = self.width
        planes = [self.keys[place::width] for place in reversed(range(width))]
        planes += (self.endings[place::8] for place in reversed(range(8)))
        return (len(self.endings) // 8).to_bytes(4, "little") + b"".join(planes)


def entries_a_block(width: int) -> int:
    return max(1, min(_MOST_ENTRIES, _USUAL_BYTES // width))


def blocks_of(entries: Mapping[int, Ending], margins: Margins) -> Iterator[Block]:
    keys = sorted(entries)
    step = entries_a_block(_bytes_in(keys[-1])) if keys else 1
    for first in range(0, len(keys), step):
        part = keys[first : first + step]
        width = _bytes_in(part[-1])
        yield Block(
            b"".join(key.to_bytes(width, "little") for key in part),
            b"".join(_word(entries[key], margins).to_bytes(8, "little") for key in part),
        )


def _bytes_in(key: int) -> int:
    return max(1, -(-key.bit_length() // 8))


def _word(ending: Ending, margins: Margins) -> int:
    steps = 0 if margins.lift and ending.plies is None else margins.steps(ending.margin)
    return abs(steps) << 33 | (steps < 0) << 32 | (ending.plies or 0)


def write(path: Path, header: Mapping[str, Any], margins: Margins, blocks: Iterable[Block]) -> None:
    def members() -> Iterator[tuple[str, bytes]]:
        firsts = []
        for number, block in enumerate(blocks):
            firsts.append(block.keys[: block.width][::-1].hex())
            yield str(number), block.planes()
        yield "firsts", " ".join(firsts).encode()

    header = {**header, "ranked": margins.ranked}
    if not margins.form.is_duel:
        header |= {"largest": margins.largest, **margins.form._asdict()}
    FORMAT.write(path, header, members(), pack=True)


class BookFile:
    """Whatever reads a part that is damaged raises `InvalidInput`."""

    def __init__(self, path: Path) -> None:
        self._archive = FORMAT.open(path)
        self._block = lru_cache(_KEPT_BLOCKS)(self._read_block)
        self.header = self._archive.header
        with FORMAT.checking(path):
            stated = self.header.get
            form = Form(int(stated("seats", 2)), bool(stated("has_chance")))
            self.margins = Margins(int(stated("largest", 0)), bool(self.header["ranked"]), form)
            self._firsts = [int(key, 16) for key in self._archive.read("firsts").split()]
        if self._archive.size <= _CHECKED_WHOLE:
            self.check()

    def keep_all_that_is_read(self) -> None:
        self._block = lru_cache(None)(self._read_block)

    def check(self) -> None:
        for number in range(len(self._firsts)):
            self._read_block(number)

    def get(self, key: int) -> Ending | None:
        if not (number := bisect_right(self._firsts, key)):
            return None
        count, width, planes = self._block(number - 1)
        if key.bit_length() > 8 * width:
            return None
        low, high = 0, count
        for byte in key.to_bytes(width, "big"):
            low = bisect_left(planes, byte, low, high)
            high = bisect_right(planes, byte, low, high)
            if low == high:
                return None
            low, high = low + count, high + count
        word = int.from_bytes(planes[low::count], "big")
        steps = -(word >> 33) if word >> 32 & 1 else word >> 33
        return ending_at(self.margins, steps, word & 0xFFFF_FFFF or None)

    def _read_block(self, number: int) -> tuple[int, int, bytes]:
        data = self._archive.read(str(number))
        with FORMAT.checking(self._archive.path):
            count, planes = int.from_bytes(data[:4], "little"), data[4:]
            width = len(planes) // count - 8
            first = int.from_bytes(planes[: width * count : count], "big")
            if len(planes) % count or width < 1 or first != self._firsts[number]:
                raise ValueError(number)
        return count, width, planes
