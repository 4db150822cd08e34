"""Builds in the cache, found without compiling and never stale.

A build depends on the compiler, the machine, what it was asked for, and what it read from Python.
The first three name an *index*, which lists the reads of earlier builds. Making those reads again
gives a digest of today's values, and that names the *entry*: a build, or the reason for none.

An entry refers to a user's classes and constants by their numbers in the world of those reads.
"""

import hashlib
import io
import marshal
import pickle
import sys
import types
from collections.abc import Sequence
from functools import cache as once
from pathlib import Path
from typing import Any, NamedTuple

from outplay.compiler.errors import Unsupported
from outplay.compiler.runtime import cache, machine
from outplay.compiler.runtime.build import Build
from outplay.compiler.source.classes import is_library
from outplay.compiler.source.world import Read, World

_MOST_LISTED = 8


class Entry(NamedTuple):
    held: Build | Unsupported
    world: World
    name: str | None
    """None if it cannot be cached."""
    digest: str = ""
    """Of what is held, for the builds that rest on it."""


def _digest(*parts: str | bytes) -> str:
    return hashlib.sha256(marshal.dumps(parts, 2)).hexdigest()


@once
def _compiler() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    versions = sys.version, str(sys.flags.optimize), machine.description()
    return _digest(*versions, *(path.read_bytes() for path in files))


def _index_of(request: str, world: World) -> tuple[str, list[Any]]:
    name = _digest(_compiler(), request, world.digest)
    listed = cache.read(name)
    return name, marshal.loads(listed) if listed else []


def find(request: str, roots: Sequence[Any]) -> Entry | None:
    world = World(roots)
    index, listed = _index_of(request, world)
    for n, reads in enumerate(listed):
        world = World(roots) if n else world
        if world.replay([Read(*read) for read in reads]):
            name = _digest(index, world.digest, "entry")
            if data := cache.read(name):
                return Entry(_Reader(data, world).load(), world, name, _digest(name, data))
    return None


def keep(request: str, roots: Sequence[Any], held: Build | Unsupported, seen: World) -> Entry:
    """Cache what was made from a world, if that still stands and all of it can be found again."""
    world = World(roots)
    index, listed = _index_of(request, world)
    reads = world.copy_reads(seen)
    if reads is None or seen.is_for_one_run or not seen.unchanged():
        return Entry(held, seen, None)
    entry = replace(Entry(held, world, _digest(index, world.digest, "entry")), held)
    plain = [tuple(read) for read in reads]
    if entry.name and listed[:1] != [plain]:
        others = [other for other in listed if other != plain]
        cache.write(index, marshal.dumps([plain, *others][:_MOST_LISTED]))
    return entry


def replace(entry: Entry, held: Build | Unsupported) -> Entry:
    """Put something else in an entry's place."""
    data = io.BytesIO()
    try:
        _Writer(data, entry.world).dump(held)
    except (pickle.PicklingError, TypeError):
        return Entry(held, entry.world, None)
    if entry.name:
        cache.write(entry.name, data.getvalue())
    return entry._replace(held=held, digest=_digest(entry.name or "", data.getvalue()))


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, world: World) -> None:
        super().__init__(file)
        self._world = world
        self.dispatch_table = {}  # Libraries such as Dask register their own way with exceptions.

    def persistent_id(self, value: Any) -> int | None:
        number = self._world.number_of(value)
        if number is None and isinstance(value, type | types.FunctionType):
            ours = value.__module__.startswith((__name__.partition(".runtime")[0], "numpy"))
            if not (ours or is_library(value)):
                raise pickle.PicklingError
        return number


class _Reader(pickle.Unpickler):
    """An entry holds machine code, so it is trusted as far as anything can be: see `cache`."""

    def __init__(self, data: bytes, world: World) -> None:
        super().__init__(io.BytesIO(data))
        self._world = world

    def persistent_load(self, number: Any) -> Any:
        return self._world.objects[number]
