"""Reads a user's file, within a limit."""

import codecs
import os
import sys
from pathlib import Path

from outplay.errors import InvalidInput, printable


def cause_of(error: Exception) -> str:
    """Why a file could not be used, with no full stop."""
    return getattr(error, "strerror", None) or str(error).rstrip(".")


def name_of(path: str | Path) -> str:
    return "Standard input" if str(path) == "-" else printable(str(path), 200)


def short_name(path: str | Path) -> str:
    """A full path, for a message: without the current folder."""
    return name_of(str(path).removeprefix(f"{Path.cwd()}{os.sep}"))


def read_bytes(path: str | Path, limit: int) -> bytes:
    """The content, cut one byte past the limit so that the caller can tell that it is too long."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInput(f"Cannot read {printable(str(path), 200)}: {cause_of(error)}.") from None


def read_text(path: Path, limit: int) -> str:
    """The text of a file in UTF-8 or UTF-16. `-` is standard input."""
    content = sys.stdin.buffer.read(limit + 1) if str(path) == "-" else read_bytes(path, limit)
    if len(content) > limit:
        raise InvalidInput(f"{name_of(path)} is larger than {limit:,} bytes, the limit.")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if wide else "utf-8", errors="replace")
