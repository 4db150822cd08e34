"""Results on disk as they come: a header, then one JSON object a line. A run resumes from it."""

import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Generic, TypeVar

from outplay.errors import InvalidInput, printable
from outplay.files.locking import locked
from outplay.files.reading import read_bytes

VERSION = 1
MAX_LINE = 1_000_000
_BOM = b"\xef\xbb\xbf"

_Entry = TypeVar("_Entry")


def field(fields: Mapping[str, Any], name: str, *kinds: type | None) -> Any:
    """A field of a stored line, which must be of one of these types, or None if that is listed."""
    value = fields[name]
    if (None if value is None else type(value)) not in kinds:
        raise ValueError(name)
    return value


class Journal(Generic[_Entry]):
    """A file that is only ever added to. With no path, it keeps nothing.

    `settings` are what the results depend on: a file with other settings is refused. `read` makes
    an entry of each stored line, and raises ValueError, TypeError or LookupError for a bad one.
    """

    def __init__(
        self,
        path: Path | None,
        kind: str,
        settings: Mapping[str, Any],
        read: Callable[[dict[str, Any]], _Entry],
    ) -> None:
        self.entries: list[_Entry] = []
        self._file = None
        if path is None:
            return
        path = path.expanduser()
        self._name = printable(str(path), 200)
        self._header = {"format": f"outplay-{kind}", "version": VERSION, **settings}
        self._synced = time.monotonic()
        if path.exists() and not path.is_file():
            raise InvalidInput(f"{self._name} is not a file. Give --out a file's name.")
        with ExitStack() as held:
            try:
                self._file = held.enter_context(path.open("a+b"))
            except OSError as error:
                raise InvalidInput(f"Cannot write {self._name}: {error.strerror}.") from None
            held.enter_context(locked(path))
            self._load(read)
            self._held = held.pop_all()

    def add(self, fields: Mapping[str, Any]) -> None:
        if self._file:
            self._file.write(json.dumps(fields).encode() + b"\n")
            self._file.flush()
            if time.monotonic() - self._synced > 1:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()

    def close(self) -> None:
        if self._file:
            with self._held:
                self._file.flush()
                os.fsync(self._file.fileno())

    def _load(self, read: Callable[[dict[str, Any]], _Entry]) -> None:
        assert self._file
        self._file.seek(0)
        headed, number, last = False, 0, b"\n"
        while line := self._file.readline(MAX_LINE):
            number += 1
            text = line.removeprefix(_BOM).strip()
            fields = _object(text)
            if text and not headed:
                self._check_header(fields or {})
                headed = True
            elif text and fields is None and len(line) < MAX_LINE and not line.endswith(b"\n"):
                # The run was killed in mid-line. That one result is found again.
                self._file.truncate(self._file.tell() - len(line))
                break
            elif text:
                try:
                    self.entries.append(read(fields or {}))
                except (ValueError, TypeError, LookupError):
                    raise InvalidInput(
                        f"Line {number} of {self._name} is damaged. "
                        "Delete that line, and its result is found again."
                    ) from None
            last = line
        self._file.seek(0, os.SEEK_END)
        if not last.endswith(b"\n"):
            self._file.write(b"\n")
        if not headed:
            self.add(self._header)

    def _check_header(self, found: Mapping[str, Any]) -> None:
        other = "It is left as it is: give --out another name."
        if found.get("format") != self._header["format"]:
            raise InvalidInput(
                f"{self._name} exists and is not an {self._header['format']} file "
                f"(UTF-8, one JSON object a line). {other}"
            )
        if found.get("version") != VERSION:
            raise InvalidInput(
                f"{self._name} is in version {_shown(found.get('version'))} of its format, and "
                f"this outplay reads version {VERSION}. {other}"
            )
        for name, value in json.loads(json.dumps(self._header)).items():
            if found.get(name) != value:
                change = f"{name} was {_shown(found.get(name))} and is now {_shown(value)}"
                if name == "files":
                    kept = found[name] if isinstance(found.get(name), list) else []
                    edited = [file for file, digest in value if [file, digest] not in kept]
                    change = f"{printable(', '.join(edited), 200) or 'the code'} has changed"
                raise InvalidInput(f"{self._name} holds another run: {change}. {other}")


def header_of(path: Path | None) -> dict[str, Any] | None:
    """The settings in a results file, if it is there and sound."""
    if path is None or not os.path.isfile(path := path.expanduser()):  # noqa: PTH113
        return None
    return _object(read_bytes(path, MAX_LINE).removeprefix(_BOM).strip().partition(b"\n")[0])


def _object(text: bytes) -> dict[str, Any] | None:
    try:
        fields = json.loads(text.decode())
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _shown(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False), 200)
