"""Replaces a file in one step, so that a failure or a kill leaves the old content whole."""

import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from outplay.errors import InvalidInput, OutplayError, printable
from outplay.files.reading import cause_of


def write_whole(path: Path, content: bytes, *, mode: int = 0o666, sync: bool = True) -> None:
    """Raises OSError. With `sync`, the content is on the disk when this returns."""
    with _replacing(path, mode, sync) as file:
        file.write(content)


@contextmanager
def _replacing(path: Path, mode: int = 0o666, sync: bool = True) -> Iterator[BinaryIO]:
    draft = path.with_name(_draft_name(path, os.urandom(8).hex()))
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if mode == 0o666 and path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _draft_name(path: Path, own: str) -> str:
    return f".outplay-{zlib.crc32(os.fsencode(path.name)):08x}{own}.tmp"


def remove_drafts(path: Path) -> None:
    """Those that a killed process has left of this file."""
    for draft in path.parent.glob(_draft_name(path, "*")):
        draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Find out before long work, not after it, that its result cannot be saved."""
    folder = path.expanduser().parent
    if not (folder.is_dir() and os.access(folder, os.W_OK)) or path.expanduser().is_dir():
        name = printable(str(path), 200)
        raise InvalidInput(f"Cannot write {name}. It must be a file in a folder that is writable.")


def write_text(path: str | Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_bytes(path: str | Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


@contextmanager
def writing(path: str | Path) -> Iterator[BinaryIO]:
    """Write where the user asks. A link is followed, and a file keeps its permissions."""
    try:
        place = Path(path).expanduser()
        is_device = place.exists() and not place.is_file()  # It must not be renamed over.
        with place.open("wb") if is_device else _replacing(place.resolve()) as file:
            yield file
    except OutplayError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        shown = printable(str(path), 200)
        raise InvalidInput(f"Cannot write {shown}: {cause_of(error)}.") from None
