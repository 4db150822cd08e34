"""Finds a key in a constant dict or set. The table is data, so its size costs no code.

Keys that lie close together index an array. Others are hashed, by one function that is written
twice here: in Python for the table, and in LLVM for the key.
"""

import enum
from collections.abc import Collection
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import flow, integers, memory, sequences, sets
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.integers import Number, literal
from outplay.compiler.emit.queries import check_hashable, index_of, is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_data, in_steady_order
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    UNSIGNED,
    Const,
    Int,
    List,
    Never,
    Record,
    Symbol,
    Type,
    Value,
    classes_of,
    const,
    inner_types,
    is_real,
    is_scalar,
    items_of,
    leaves,
    universe,
)
from outplay.compiler.types.lattice import is_key
from outplay.game.classes import Sort, sort_of

_MOST_INDEXED, _MOST_COMPARED = 2**16, 16
_WORD, _MIXER = 2**64 - 1, 0x9E3779B97F4A7C15


def keys_of(collection: Collection[Any]) -> tuple[Any, ...]:
    """In the order of a loop over them."""
    unordered = isinstance(collection, set | frozenset)
    return tuple(in_steady_order(collection) if unordered else collection)


def place_in(em: Emitter, collection: Collection[Any], key: Value) -> Number:
    """A key's place among the constant keys, from 1; or 0 if it is not there."""
    program = em.program
    keys = program.derived(collection, keys_of)
    if any(sort_of(one) not in (Sort.OBJECT, Sort.FROZEN) for one in keys):
        program.derived(keys, check_data)
    check_hashable(em, key)
    if not keys:
        return literal(0)
    try:
        element = program.derived(keys, em.lattice.element_of)
    except Unsupported:
        return index_of(em, em.helper(prelude.scanned, const(keys), key))
    if not all(map(_is_plain, (element, key.type))) and not _is_dense_struct(element, key):
        return index_of(em, em.helper(prelude.scanned, const(keys), key))
    if _is_dense(element):
        places = program.derived(keys, lambda keys: _indexed(keys, element), name="indexed")
        possible, bit = sets.bit_of(em, key, element)
        found = index_of(em, sequences.get(em, const(places), bit))
        return integers.select(em, possible, found, literal(0))
    slots = program.derived(keys, _hashed)
    mixed = em.op(f"mul i64 {_hash(em, key)}, {_MIXER}")
    first = Number(em.op(f"lshr i64 {mixed}, {65 - len(slots).bit_length()}"), 0, len(slots) - 1)
    arguments = const(keys), const(slots), integers.value_of(first), key
    return index_of(em, em.helper(prelude.probed, *arguments))


def hash_among(em: Emitter, key: Value, keys: Value) -> Value:
    """Fifteen good bits of a key's hash. None unless equal keys are sure to have the same."""
    assert isinstance(keys.type, List)
    if not all(map(_is_plain, (key.type, keys.type.cell.type))):
        return const(None)
    mixed = em.op(f"mul i64 {_hash(em, key)}, {_MIXER}")
    return integers.value_of(Number(em.op(f"lshr i64 {mixed}, 49"), 0, 2**15 - 1))


def _is_plain(kind: Type) -> bool:
    """Whether only ints, strs, None, plain Enums and tuples of them have the type."""
    if isinstance(kind, Const) and isinstance(kind.value, tuple):
        return all(_is_plain(Const(item)) for item in kind.value)
    return all(
        cls in (str, type(None))
        or issubclass(cls, int | tuple | Never)
        or (is_scalar(cls) and not is_real(cls))
        or (issubclass(cls, enum.Enum) and not issubclass(cls, str))
        for part in inner_types(kind)
        for cls in classes_of(part)
    ) and all(_is_plain(part) for part in list(inner_types(kind))[1:] if isinstance(part, Const))


def _is_dense_struct(element: Type, key: Value) -> bool:
    """Whether the keys are frozen dataclasses of small ints, as this one is."""
    alike = (
        isinstance(element, Record) and is_key(element) and classes_of(key.type) == {element.cls}
    )
    return (
        alike and all(map(_is_plain, [*leaves(element), *leaves(key.type)])) and _is_dense(element)
    )


def _is_dense(element: Type) -> bool:
    def is_digit(leaf: Type) -> bool:
        if isinstance(leaf, Symbol):
            return len(set(leaf.values)) == len(leaf.values) <= _MOST_COMPARED
        return isinstance(leaf, Int)

    return all(map(is_digit, leaves(element))) and universe(element) <= _MOST_INDEXED


def _indexed(keys: tuple[Any, ...], element: Type) -> list[int]:
    places = [0] * universe(element)
    for place, key in enumerate(keys, 1):
        places[layout.bit_of(key, element)] = place
    return places


def _hashed(keys: tuple[Any, ...]) -> list[int]:
    """Each key's place, in the first free slot from its own. Over half the slots stay free."""
    bits = len(keys).bit_length() + 1
    slots = [0] * 2**bits
    for place, key in enumerate(keys, 1):
        at = (_hash_of(key) * _MIXER & _WORD) >> 64 - bits
        while slots[at]:
            at = (at + 1) % len(slots)
        slots[at] = place
    return slots


def _hash_of(value: Any) -> int:
    """Equal for equal keys. An int gives its low bits, and a sequence mixes its items'."""
    if isinstance(value, int) or is_scalar(type(value)):
        return int(value) & _WORD
    total = 0
    if isinstance(value, str | tuple):
        for part in map(ord, value) if isinstance(value, str) else map(_hash_of, value):
            total = (total ^ total >> 29 ^ part) * _MIXER & _WORD
    return total


def _hash(em: Emitter, value: Value, letter: bool = False) -> str:
    """`_hash_of` at run time, or for one letter of a str its code."""
    kind = value.type
    if isinstance(kind, Const):
        return str(ord(kind.value) if letter else _hash_of(kind.value))
    if is_open(value):

        def case(known: Value) -> Value:
            reg = _hash(em, known, letter)
            return const(int(reg)) if reg.isdigit() else Value(UNSIGNED, (reg,))

        return integers.sized(em, index_of(em, flow.split(em, value, case)), 64)
    if number := integers.number_of(value):
        return str(number.low & _WORD) if number.fixed else integers.sized(em, number, 64)
    if (items := items_of(value)) is not None:
        total = "0"
        for n, item in enumerate(items):
            with em.inside(n):
                total = mix(em, total, _hash(em, item))
        return total
    home = em.on_stack(8)
    memory.store(em, home, Value(UNSIGNED, ("0",)))

    def step(index: str) -> None:
        part = _hash(em, sequences.element(em, value, index), classes_of(kind) == {str})
        total = mix(em, memory.load(em, home, UNSIGNED).regs[0], part)
        memory.store(em, home, Value(UNSIGNED, (total,)))

    em.repeat(sequences.length(em, value).reg, step)
    return memory.load(em, home, UNSIGNED).regs[0]


def mix(em: Emitter, total: str, word: str) -> str:
    """A hash with one more word in it. Its high bits are the good ones."""
    stirred = em.op(f"xor i64 {total}, {em.op(f'lshr i64 {total}, 29')}")
    return em.op(f"mul i64 {em.op(f'xor i64 {stirred}, {word}')}, {_MIXER}")
