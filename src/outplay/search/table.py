"""Transposition tables. Each holds a position's whole key, so that a hit is never a mistake.

An entry's data is a word that the search defines, but for its low nine bits:

      the search's own | weight | bound        bound is never 0, which stands for a miss;
                       |   7    |   2          of two entries, the lighter is replaced

A slot is what `locate` makes of a key, once, for `fetch`, `read` and `write`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from outplay.compiler.primitives import Held, Work, exchange, kernel, load, prefetch, store, words
from outplay.search.primitives import TABLE_SIZE

LOWER, UPPER, EXACT = 1, 2, 3
WEIGHT = 0x7F << 2

_COMPACT_DATA = 31
_COMPACT_CHECK = 64 - _COMPACT_DATA

_LONGEST_KEY = 512

_WORD = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Table:
    locate: Callable[[Any, int], Any]
    """The slot of a key and a salt below 4. Equal keys with other salts are other entries."""
    fetch: Callable[[Work, Any], None]
    read: Callable[[Work, Any], int]
    write: Callable[[Work, Any, int], None]


class TableLayout(NamedTuple):
    """A native table: compact if it has `key_bits`, wide if only `key_words`, else plain words."""

    key_words: int = 0
    key_bits: int = 0
    move_words: int = 1
    """Where the table is a tree, which holds moves."""

    @property
    def slot_words(self) -> int:
        return 1 if self.key_bits or self.key_words > _LONGEST_KEY else 1 + self.key_words

    @property
    def bucket_words(self) -> int:
        return 2 if self.key_bits else 2 * (2 + self.key_words) if self.key_words else 1

    @property
    def smallest(self) -> int:
        """The bytes of the smallest table in which a bucket and an entry hold a whole key."""
        return 16 << self.key_bits - _COMPACT_CHECK if self.key_bits else 0

    def size_for(self, nodes: int, room: int) -> int:
        bucket = 8 * self.bucket_words
        # In powers of two, so that a slightly longer search does not replace the table.
        wanted = min(room, 1 << max(14, (nodes * bucket // 4).bit_length()))
        if self.key_bits:
            return max(1 << wanted.bit_length() - 1, self.smallest)
        return max(1, min(wanted // bucket, 2**31 - 1)) * bucket

    def table(self, shared: bool) -> Table:
        if self.key_words > _LONGEST_KEY:
            return NO_TABLE  # A position this large holds its own past, so is never met twice.
        return (
            _compact_table(self.key_bits) if self.key_bits else _wide_table(self.key_words, shared)
        )


def python_table() -> Table:
    """A dict of at most `TABLE_SIZE` entries, for keys of any kind."""

    def write(work: Work, slot: Any, data: int) -> None:
        entries = work.table
        if len(entries) >= work.counters[TABLE_SIZE] and slot not in entries:
            kept = sorted(entries.items(), key=lambda entry: entry[1] & WEIGHT)
            entries.clear()
            entries.update(kept[len(kept) // 2 + 1 :])
        entries[slot] = data

    return Table(
        locate=lambda key, salt: (key.key if type(key) is Held else key, salt),
        fetch=lambda work, slot: None,
        read=lambda work, slot: int(work.table.get(slot, 0)),
        write=write,
    )


def _no_table() -> Table:
    @kernel
    def locate(key: Any, salt: int) -> tuple[int]:
        return (0,)

    @kernel
    def nothing(work: Work, slot: tuple[int], data: int = 0) -> Any:
        return 0

    return Table(locate, nothing, nothing, nothing)


NO_TABLE = _no_table()


def _compact_table(key_bits: int) -> Table:
    """One word an entry, which no thread can see half written. It takes no salt.

    Keys are shuffled one to one. An entry keeps the low 33 bits of the shuffled key, and the rest
    are the low bits of its bucket's number, so the two together are the whole key:

        shuffled:  | high | low 33 |      entry:  | low 33 | data 31 |      bucket:  | low | high |

    The bucket's number is cut to the mask in `TABLE_SIZE`. So a table that is followed by a copy
    of itself is a table of twice the size, with every entry still in its place.
    """
    key_mask = (1 << key_bits) - 1
    multiplier = _GOLDEN >> (64 - key_bits) | 1
    data_mask = (1 << _COMPACT_DATA) - 1

    @kernel
    def locate(key: int, salt: int) -> tuple[int]:
        product = key * multiplier & key_mask
        return (product ^ product >> key_bits // 2,)

    @kernel
    def bucket(work: Work, slot: tuple[int]) -> int:
        number = slot[0] >> _COMPACT_CHECK | slot[0] << key_bits - _COMPACT_CHECK
        mask: int = work.counters[TABLE_SIZE] & 0xFFFF_FFFF_FFFF
        return (number & mask) * 2

    @kernel
    def fetch(work: Work, slot: tuple[int]) -> None:
        prefetch(work.table, bucket(work, slot))

    @kernel
    def read(work: Work, slot: tuple[int]) -> int:
        at, check = bucket(work, slot), slot[0] << _COMPACT_DATA & _WORD
        first, second = load(work.table, at) ^ check, load(work.table, at + 1) ^ check
        data = min(first, second)
        return data & data_mask if data <= data_mask else 0

    @kernel
    def write(work: Work, slot: tuple[int], data: int) -> None:
        at, check = bucket(work, slot), slot[0] << _COMPACT_DATA & _WORD
        first, second = load(work.table, at), load(work.table, at + 1)
        lighter = second & WEIGHT < first & WEIGHT
        other = (first ^ check > data_mask) & ((second ^ check <= data_mask) | lighter)
        store(work.table, at + other, check | data & data_mask)

    return Table(locate, fetch, read, write)


def _wide_table(key_words: int, shared: bool) -> Table:
    """For keys of any size. Two entries a bucket, `TABLE_SIZE` buckets:

        | header | data | key ... |        header:  | writes so far | salt | being written |
                                                           61           2          1

    Between threads a reader trusts an entry only if its header is the same before and after, and
    a writer that finds one being written leaves it. Nobody waits.
    """
    size = 2 + key_words

    @kernel
    def locate(key: Any, salt: int) -> tuple[int, ...]:
        parts = words(key)
        mixed = salt & 3
        for part in parts:
            mixed = (mixed ^ mixed >> 29 ^ part) * _GOLDEN & _WORD
        return (mixed & ~7 | (salt & 3) << 1, *parts)

    @kernel
    def bucket(work: Work, slot: tuple[int, ...]) -> int:
        buckets: int = work.counters[TABLE_SIZE] & 0x7FFF_FFFF
        return ((slot[0] >> 32) * buckets >> 32) * 2 * size

    @kernel
    def fetch(work: Work, slot: tuple[int, ...]) -> None:
        prefetch(work.table, bucket(work, slot))
        prefetch(work.table, bucket(work, slot) + size + 2)

    @kernel
    def holds(work: Work, at: int, header: int, slot: tuple[int, ...]) -> bool:
        if header & 7 != slot[0] & 7:
            return False
        for part in slot[1:]:
            if load(work.table, at + 2) != part:
                return False
            at += 1
        return True

    @kernel
    def read(work: Work, slot: tuple[int, ...]) -> int:
        first = bucket(work, slot)
        for at in (first, first + size):
            header = load(work.table, at)
            if holds(work, at, header, slot):
                data = load(work.table, at + 1)
                return data if not shared or load(work.table, at) == header else 0
        return 0

    @kernel
    def write(work: Work, slot: tuple[int, ...], data: int) -> None:
        at = bucket(work, slot)
        if not holds(work, at, load(work.table, at), slot) and (
            load(work.table, at + size + 1) & WEIGHT < load(work.table, at + 1) & WEIGHT
            or holds(work, at + size, load(work.table, at + size), slot)
        ):
            at += size
        header = load(work.table, at) & ~1
        if shared and not exchange(work.table, at, header, header | 1):
            return
        store(work.table, at + 1, data)
        place = at + 2
        for part in slot[1:]:
            store(work.table, place, part)
            place += 1
        store(work.table, at, ((header | 7) + 1 | slot[0] & 7) & _WORD)

    return Table(locate, fetch, read, write)
