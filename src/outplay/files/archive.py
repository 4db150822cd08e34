"""The container of models and checkpoints: a zip file of a JSON header and named runs of bytes.

Nothing in one is ever run. Each member has a checksum, and is read only up to a limit.
"""

import io
import json
import sys
import zipfile
from array import array
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from outplay.errors import InvalidInput
from outplay.files.reading import name_of, read_bytes
from outplay.files.writing import write_bytes

_HEADER = "header.json"
_LARGEST_HEADER = 2**20


class Format(NamedTuple):
    kind: str
    """Such as "model"."""
    version: int
    limit: int
    """The most bytes in a file, and in all its members once they are unpacked."""

    def write(
        self, path: str | Path, header: Mapping[str, Any], members: Mapping[str, bytes], pack: bool
    ) -> None:
        """The same content gives the same file: a member has no date."""
        whole = {"format": f"outplay {self.kind}", "version": self.version, **header}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, data in {_HEADER: json.dumps(whole).encode(), **members}.items():
                method = zipfile.ZIP_DEFLATED if pack else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)
        write_bytes(path, content.getvalue())

    def read(self, path: str | Path) -> tuple[dict[str, Any], dict[str, bytes]]:
        name, content = name_of(path), read_bytes(path, self.limit)
        too_large = InvalidInput(
            f"{name} is larger than {self.limit:,} bytes, the limit for a {self.kind}."
        )
        foreign = InvalidInput(f"{name} is not an outplay {self.kind}. `outplay learn` makes one.")
        if len(content) > self.limit:
            raise too_large
        if not content.startswith(b"PK"):
            raise foreign
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if _HEADER not in archive.namelist():
                    raise foreign
                header = json.loads(_member(archive, _HEADER, _LARGEST_HEADER))
                if header["format"] != f"outplay {self.kind}":
                    raise foreign
                if header["version"] > self.version:
                    raise InvalidInput(
                        f"{name} is a {self.kind} of version {int(header['version'])}, and this "
                        f"outplay reads up to version {self.version}. Upgrade outplay."
                    )
                if sum(one.file_size for one in archive.infolist()) > self.limit:
                    raise too_large
                names = [one for one in archive.namelist() if one != _HEADER]
                return header, {one: _member(archive, one, self.limit) for one in names}
        except InvalidInput:
            raise
        except Exception:  # zipfile, zlib and json each have errors of their own for bad bytes.
            raise self._damaged(path) from None

    @contextmanager
    def checking(self, path: str | Path) -> Iterator[None]:
        """Within it, the errors of a value that is missing or wrong mean a damaged file."""
        try:
            yield
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
            raise self._damaged(path) from None

    def _damaged(self, path: str | Path) -> InvalidInput:
        return InvalidInput(
            f"{name_of(path)} is damaged or cut short, so it is no usable {self.kind}. "
            "Copy it again, or run `outplay learn` anew."
        )


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    member = archive.getinfo(name)
    # Only these are unpacked piece by piece, and so never past the size that they state.
    usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not usual or member.file_size > limit:
        raise ValueError(name)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def little_endian(data: bytes, code: str) -> bytes:
    """Numbers in this machine's order of bytes as a file has them, or the other way round."""
    if sys.byteorder == "little":
        return data
    numbers = array(code, data)
    numbers.byteswap()
    return numbers.tobytes()
