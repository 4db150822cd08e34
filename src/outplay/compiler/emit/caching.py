"""`functools.cache`. Each thread keeps a function's recent results in a table of its own:

    an entry:  | 1, once it is filled | the arguments | the result |

An entry gives way to the next call that hashes to it, which costs time and never an answer.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from outplay.compiler.emit import flow, memory, tables
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.queries import check_hashable
from outplay.compiler.errors import Unsupported
from outplay.compiler.runtime.context import CACHE
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    LONG,
    AnySequence,
    Bits,
    Either,
    List,
    Maybe,
    Never,
    Object,
    Record,
    Run,
    Set,
    Type,
    Value,
    cells_in,
    classes_of,
    holds_scope,
    is_scratch,
    name_of,
    record,
    registers,
)

TABLE = "cache"
"""In the name of the constant that says how far below the context a table begins."""

_LONGEST = (32, 256, 4096)
"""The guesses at the length of a tuple in an entry. Past the last, results are not kept."""

_LARGEST_ENTRY = CACHE // 64
_SMALL_KEY = 4096

_Path: TypeAlias = tuple[int | None, ...]
"""The indices that lead to a part of a value. None stands for any index."""
_Number: TypeAlias = tuple[_Path, type]


def call(em: Emitter, bound: Keywords, body: Callable[[], Value]) -> Value:
    """Compile a cached function's body. A table pays only where that loops or calls."""
    for name, value in bound.items():
        _check_argument(em, name, value)
    key, closure, site = record(list(bound.values())), em.frame.closure, (TABLE, em.place())
    level, result_size = em.lattice.outgrown[site], em.unit.notes.get(closure)
    worth_it = em.frame.caller is None and level < len(_LONGEST)

    def computed() -> Value:
        repeats, value = em.repeats, body()
        value = em.convert(value, _read_only(value.type))
        if worth_it and em.repeats > repeats:
            size = layout.size_of(_flat(value.type, _LONGEST[level]))
            if result_size is None or size > result_size:
                em.unit.notes[closure] = size
                em.lattice.changes += 1
        return value

    if not worth_it or result_size is None:
        return computed()
    key_type = _flat(key.type, _LONGEST[level])
    key_size = layout.padded_size(Maybe(key_type))
    if key_size + result_size > _LARGEST_ENTRY:
        return computed()
    wanted = em.on_stack(key_size) if key_size < _SMALL_KEY else em.allocate(key_size, key_size)
    em.zero(wanted, key_size)
    em.do(f"store i8 1, ptr {wanted}")
    memory.store(em, em.offset(wanted, 1), em.convert(key, key_type, site))
    entry, known = _entry(em, wanted, key_size, key_size + result_size)
    hit, miss = em.fork(known)

    em.resume(miss)
    value = computed()
    value = em.convert(value, _flat(value.type, _LONGEST[level]), site)
    em.copy(entry, wanted, key_size)
    memory.store(em, em.offset(entry, key_size), value)
    merge = flow.Merge(em)
    merge.add(value)
    merge.attempt(hit, lambda: _taken(em, em.offset(entry, key_size), value.type))
    return merge.close()


def _check_argument(em: Emitter, name: str, value: Value) -> None:
    """Python's table would answer for 1.0 with the result for 1, and for a closure as it was."""
    check_hashable(em, value)
    if holds_scope(value.type) or cells_in(value.type):
        cause = f"a cached function that is given a {name_of(value.type)}"
        raise Unsupported(cause, "Take the cache off.")
    seen: set[_Number] = em.program.derived(em.frame.closure.function, lambda _: set(), name)
    seen.update(_numbers_in(em, value.type))
    for (path, cls), (other_path, other) in itertools.combinations(seen, 2):
        apart = any(a != b and None not in (a, b) for a, b in zip(path, other_path, strict=False))
        if cls is not other and len(path) == len(other_path) and not apart:
            classes = " or ".join(sorted((cls.__name__, other.__name__)))
            cause = f"a cached function whose {name} {'holds' if path else 'is'} {classes}"
            raise Unsupported(cause, "Keep it to one type.")


def _numbers_in(em: Emitter, kind: Type, path: _Path = ()) -> Iterator[_Number]:
    match kind := em.lattice.opened(kind):
        case Record():
            for n, item in enumerate(kind.items):
                yield from _numbers_in(em, item, (*path, n))
        case Run() | Bits():
            yield from _numbers_in(em, kind.element, (*path, None))
        case Either():
            for option in kind.options:
                yield from _numbers_in(em, option, path)
        case Maybe():
            yield from _numbers_in(em, kind.inner, path)
        case _:
            yield from ((path, cls) for cls in classes_of(kind) if issubclass(cls, int | float))


def _entry(em: Emitter, key: str, key_size: int, entry_size: int) -> tuple[str, str]:
    """Where a key belongs, and whether it is there."""
    home, same = em.on_stack(8), em.on_stack(1)
    em.do(f"store i64 0, ptr {home}")
    em.do(f"store i1 true, ptr {same}")

    def word(pointer: str, index: str) -> str:
        return em.op(f"load i64, ptr {em.offset(pointer, em.op(f'shl i64 {index}, 3'))}, align 1")

    def mix(index: str) -> None:
        total = tables.mix(em, em.op(f"load i64, ptr {home}"), word(key, index))
        em.do(f"store i64 {total}, ptr {home}")

    em.repeat(key_size // 8, mix)
    bits = (CACHE // entry_size).bit_length() - 1
    mixed = tables.mix(em, em.op(f"load i64, ptr {home}"), "0")
    place = em.op(f"mul i64 {em.op(f'lshr i64 {mixed}, {64 - bits}')}, {entry_size}")
    below = em.op(f"load i64, ptr @{em.program.module.new_name(TABLE)}.at")
    entry = em.offset("%context", em.op(f"sub i64 {place}, {below}"))

    def match(index: str) -> None:
        equal = em.op(f"icmp eq i64 {word(key, index)}, {word(entry, index)}")
        em.do(f"store i1 {em.both(equal, em.op(f'load i1, ptr {same}'))}, ptr {same}")

    em.repeat(key_size // 8, match)
    return entry, em.op(f"load i1, ptr {same}")


def _taken(em: Emitter, place: str, kind: Type) -> Value:
    """A kept result. One that points into its entry is copied, as a later call may replace that."""
    if "ptr" in registers(kind):
        size = layout.size_of(kind)
        em.copy(copy := em.allocate(size, size), place, size)
        place = copy
    return memory.load(em, place, kind)


def _read_only(kind: Type) -> Type:
    """Every caller gets the same object, so compiled code may not change it."""
    if holds_scope(kind) or is_scratch(kind):
        raise Unsupported(
            f"a cached function that returns a {name_of(kind)}",
            "Return a tuple, or take the cache off.",
        )
    match kind:
        case List():
            return Run(list, _read_only(kind.cell.type), 0, LONG)
        case Set():
            content = kind.cell.type
            return Bits(content.element if isinstance(content, Bits) else Never(), frozenset({set}))
        case Record():
            return replace(kind, items=tuple(map(_read_only, kind.items)))
        case Run():
            return replace(kind, element=_read_only(kind.element))
        case Maybe():
            return Maybe(_read_only(kind.inner))
        case AnySequence() | Object() | Either() if not isinstance(kind, Either) or cells_in(kind):
            raise Unsupported(f"a cached function that returns a {name_of(kind)}", "Keep to one.")
    return kind


def _flat(kind: Type, longest: int) -> Type:
    """The type with no tuple longer than a bound, so that a value lies whole in an entry."""
    match kind:
        case Record():
            return replace(kind, items=tuple(_flat(item, longest) for item in kind.items))
        case Run():
            most = max(kind.shortest, min(kind.longest, longest))
            return replace(kind, element=_flat(kind.element, longest), longest=most)
        case Maybe():
            return Maybe(_flat(kind.inner, longest))
        case Either():
            return Either(tuple(_flat(option, longest) for option in kind.options))
    return kind
