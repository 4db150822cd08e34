"""The container of models, books and checkpoints: a zip file of a JSON header and runs of bytes.

Nothing in one is ever run. Each member has a checksum, and is read only up to a limit.
"""

import json
import sys
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from outplay.errors import InvalidInput
from outplay.files.reading import name_of, read_bytes
from outplay.files.writing import writing

_HEADER = "header.json"
_LARGEST_HEADER = 2**24


class Format(NamedTuple):
    kind: str
    """Such as "model"."""
    version: int
    limit: int
    """The most bytes that are read at once, before or after they are unpacked."""
    command: str = "outplay learn"
    """What makes one."""

    def write(
        self,
        path: str | Path,
        header: Mapping[str, Any],
        members: Iterable[tuple[str, bytes | memoryview]],
        pack: bool,
    ) -> None:
        """The same content gives the same file: a member has no date."""
        whole = {"format": f"outplay {self.kind}", "version": self.version, **header}
        method = zipfile.ZIP_DEFLATED if pack else zipfile.ZIP_STORED
        with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(whole).encode(), method)
            for name, data in members:
                archive.writestr(zipfile.ZipInfo(name), data, method)

    def may_begin(self, path: str | Path) -> bool:
        """Whether a file is empty or begins as one of these does, even if the rest is damaged."""
        head = read_bytes(path, 2**12)
        packed = head.partition(_HEADER.encode())[2]
        with suppress(zlib.error):
            packed += zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed)
        return not head or (head.startswith(b"PK") and f'"outplay {self.kind}"'.encode() in packed)

    def open(self, path: str | Path) -> "Archive":
        """For reading a member at a time."""
        return Archive(self, path)

    def read(self, path: str | Path) -> tuple[dict[str, Any], dict[str, bytes]]:
        too_large = InvalidInput(
            f"{name_of(path)} is larger than {self.limit:,} bytes, the limit for a {self.kind}."
        )
        if len(read_bytes(path, self.limit)) > self.limit:
            raise too_large
        with closing(self.open(path)) as archive:
            if sum(archive.sizes.values()) > self.limit:
                raise too_large
            return archive.header, {name: archive.read(name) for name in archive.sizes}

    @contextmanager
    def checking(self, path: str | Path) -> Iterator[None]:
        """Within it, any error of a bad byte, or of a value that is missing or wrong, is damage."""
        try:
            yield
        except InvalidInput:
            raise
        except Exception:  # zipfile, zlib and json each have errors of their own for bad bytes.
            raise InvalidInput(
                f"{name_of(path)} is damaged or cut short, so it is no usable {self.kind}. "
                f"Copy it again, or run `{self.command}` anew."
            ) from None


class Archive:
    """An open file of some format. Its errors are `InvalidInput`."""

    def __init__(self, form: Format, path: str | Path) -> None:
        self._format, self.path, name = form, path, name_of(path)
        foreign = InvalidInput(f"{name} is not an outplay {form.kind}. `{form.command}` makes one.")
        if read_bytes(path, 1) != b"PK":
            raise foreign
        with form.checking(path):
            self.size = Path(path).expanduser().stat().st_size
            self._zip = zipfile.ZipFile(Path(path).expanduser())
            self.sizes = {member.filename: member.file_size for member in self._zip.infolist()}
            if self.sizes.pop(_HEADER, None) is None:
                raise foreign
            self.header: dict[str, Any] = json.loads(self.read(_HEADER, _LARGEST_HEADER))
            if self.header["format"] != f"outplay {form.kind}":
                raise foreign
            if self.header["version"] > form.version:
                raise InvalidInput(
                    f"{name} is a {form.kind} of version {int(self.header['version'])}, and this "
                    f"outplay reads up to version {form.version}. Upgrade outplay."
                )

    def read(self, name: str, limit: int | None = None) -> bytes:
        with self._format.checking(self.path):
            member = self._zip.getinfo(name)
            # Only these are unpacked piece by piece, and so never past the size that they state.
            usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if not usual or member.file_size > (limit or self._format.limit):
                raise ValueError(name)
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)

    def close(self) -> None:
        self._zip.close()


def little_endian(data: bytes, code: str) -> bytes:
    """Numbers in this machine's order of bytes as a file has them, or the other way round."""
    if sys.byteorder == "little":
        return data
    numbers = array(code, data)
    numbers.byteswap()
    return numbers.tobytes()
