"""Files on disk, each named by a digest of everything that it was made from.

A file is a SHA-256 of its name and its data, then the data. One that is damaged, or that another
user could have written, is passed over. Nothing here ever fails: at worst, code is compiled again.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from outplay.files.writing import write_whole

_MOST_FILES = 1200


def _folder() -> Path:
    return Path(
        os.environ.get("OUTPLAY_CACHE") or platformdirs.user_cache_dir("outplay")
    ).expanduser()


def _seal(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def read(name: str) -> bytes | None:
    path = _folder() / f"{name}.o"
    with suppress(OSError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
            return None
        seal, data = file.read(32), file.read()
        if seal == _seal(name, data):
            with suppress(OSError):
                path.touch()
            return data
    return None


def write(name: str, data: bytes) -> None:
    folder = _folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_whole(folder / f"{name}.o", _seal(name, data) + data, mode=0o600, sync=False)
        ours = [path for path in folder.glob("*.o") if len(path.stem) == len(name)]
        if len(ours) > _MOST_FILES:
            # A tenth goes at once, so that few writes have to ask every file its age.
            ours.sort(key=lambda path: path.stat().st_mtime)
            for path in ours[: -_MOST_FILES * 9 // 10]:
                path.unlink()
