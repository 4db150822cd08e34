"""A user's Python files, packed to travel with a job, so that every worker runs the same code."""

import ast
import glob
import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from outplay.errors import InvalidInput, printable
from outplay.game.neighbours import imports_in
from outplay.loading import GameSpec, file_of, model_file_of, moved

MAX_BYTES = 10_000_000

_MADE = (".model", ".book")
_ROOM_FOR_BOOKS = 3_000_000


@dataclass(frozen=True)
class Sources:
    """The named files, the neighbours that they import, and the models and books beside them."""

    paths: Mapping[str, str]
    """Each file as it was named, with its full path."""
    contents: Mapping[str, bytes]
    """By full path."""

    @staticmethod
    def collect(names: Iterable[str]) -> "Sources":
        files = filter(None, map(_file_in, names))
        paths = {file: Path(file).expanduser().resolve() for file in files}
        contents: dict[str, bytes] = {}
        for file, path in paths.items():
            try:
                _gather(path, path.parent, contents)
                for made in _made_for(path) if file_of(file) else ():
                    _gather(made, path.parent, contents)
            except OSError as error:
                shown = printable(file, 200)
                raise InvalidInput(f"Cannot read {shown}: {error.strerror}.") from None
        return Sources({file: path.as_posix() for file, path in paths.items()}, contents)

    def digests(self, models: bool = True) -> list[list[str]]:
        """Each file's name and a hash of its lines: enough to tell that the code has changed."""
        return sorted(
            [Path(path).name, hashlib.sha256(b"\n".join(content.splitlines())).hexdigest()[:16]]
            for path, content in self.contents.items()
            if models or not path.endswith(_MADE)
        )


def _made_for(path: Path) -> Iterator[Path]:
    """Books are sent for as long as they fit. A worker that lacks one searches instead."""
    room = _ROOM_FOR_BOOKS
    for made in sorted(path.parent.glob(f"{glob.escape(path.stem)}.*")):
        if made.suffix == ".book" and made.stat().st_size <= room:
            room -= made.stat().st_size
            yield made
        elif made.suffix == ".model":
            yield made


def _file_in(name: str) -> str | None:
    return model_file_of(name) or file_of(name)


def _gather(path: Path, folder: Path, contents: dict[str, bytes]) -> None:
    if path.as_posix() in contents:
        return
    if path.stat().st_size + sum(map(len, contents.values())) > MAX_BYTES:
        raise InvalidInput(
            f"With {path.name}, the code to send to the workers is over {MAX_BYTES:,} bytes, "
            "the limit. Install it as a package, and name it as module:name."
        )
    contents[path.as_posix()] = source = path.read_bytes()
    for name in _imports(source) if path.suffix.lower() == ".py" else ():
        package = folder / name
        found = package.rglob("*.py") if package.is_dir() else folder.glob(f"{name}.py")
        for neighbour in sorted(found):
            _gather(neighbour, folder, contents)


def _imports(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # Loading the file reports it, with its line.
        yield from imports_in(ast.parse(source))


class Unpacked:
    """The sources on a worker: where they are, if they are there unchanged; else in a copy."""

    def __init__(self, sources: Sources) -> None:
        self._paths = sources.paths
        self._copy: Path | None = None
        with suppress(OSError):
            if all(Path(path).read_bytes() == text for path, text in sources.contents.items()):
                return
        self._copy = Path(tempfile.mkdtemp(prefix="outplay-"))
        for path, content in sources.contents.items():
            self._place(path).parent.mkdir(parents=True, exist_ok=True)
            self._place(path).write_bytes(content)

    def name(self, name: str) -> str:
        """What `bots.py:greedy` is called here."""
        file = _file_in(name)
        return name if file is None else moved(name, self._place(self._paths[file]))

    def game(self, game: GameSpec) -> GameSpec:
        return replace(game, name=self.name(game.name))

    def close(self) -> None:
        if self._copy:
            shutil.rmtree(self._copy, ignore_errors=True)

    def _place(self, path: str) -> Path:
        return self._copy / path.replace(":", "").lstrip("/") if self._copy else Path(path)
