"""Memory that both Python and compiled code can use."""

import ctypes
import sys
from contextlib import suppress
from struct import calcsize
from typing import Any

from outplay.errors import InvalidInput

_HUGE_PAGE = 2**21


def too_much_memory(size: int) -> InvalidInput:
    return InvalidInput(f"This machine cannot give {size:,} bytes. Set a lower memory.")


class Memory:
    """Zeroed pages, which take no room until they are touched."""

    def __init__(self, size: int, huge: bool = False) -> None:
        import mmap  # A game that Python searches alone needs none.

        spare = _HUGE_PAGE if huge and size >= _HUGE_PAGE // 2 else 0
        if sys.platform == "win32":
            self._pages = mmap.mmap(-1, size + 2 * spare)
        else:
            self._pages = mmap.mmap(-1, size + 2 * spare, flags=mmap.MAP_PRIVATE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))
        skipped = -address % spare if spare else 0
        self.address = address + skipped
        self.bytes = memoryview(self._pages)[skipped : skipped + size]
        if spare:
            self.use_huge_pages()

    def use_huge_pages(self) -> None:
        """A table is read at random, and with small pages most reads would miss the TLB too."""
        import mmap

        if sys.platform != "win32" and hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError):
                self._pages.madvise(mmap.MADV_HUGEPAGE)

    def words(self, start: int, count: int, code: Any = "q") -> Any:
        return self.bytes[start : start + calcsize(code) * count].cast(code)

    def zero(self, start: int, size: int) -> None:
        ctypes.memset(self.address + start, 0, size)
