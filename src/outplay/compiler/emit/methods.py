"""The methods of built-in types. Most are written in the prelude."""

import collections
import inspect
import re
import types
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    attributes,
    fields,
    flow,
    integers,
    patterns,
    sequences,
    sets,
    text,
)
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.folding import constants_in, folded
from outplay.compiler.emit.members import is_instance, member
from outplay.compiler.emit.queries import check_hashable, is_open, table_in
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import check_class
from outplay.compiler.types.kinds import (
    NONE,
    Const,
    Either,
    List,
    Record,
    Run,
    Set,
    Symbol,
    Value,
    classes_of,
    const,
    is_scratch,
    items_of,
    name_of,
    record,
)

_READ_ONLY: dict[type, type] = {
    str: prelude.Text,
    tuple: prelude.Sequence,
    list: prelude.ConstantList,
    frozenset: prelude.FrozenSet,
    set: prelude.FrozenSet,
    **dict.fromkeys(subset.TABLES, prelude.ConstantDict),
}


def call(
    em: Emitter, receiver: Value, name: str, arguments: list[Value], keywords: Keywords
) -> Value:
    kind = receiver.type
    if name == "_replace" and (items := items_of(receiver)) is not None:
        cls: Any = next(iter(classes_of(kind)))
        em.require(not arguments and set(keywords) <= set(cls._fields))
        return record([keywords.get(*pair) for pair in zip(cls._fields, items, strict=True)], cls)
    if isinstance(kind, Either) and not keywords and _are_generators(em, receiver, name):
        return em.helper(prelude.dispatched, receiver, const(name), record(arguments))
    if flow.can_split(receiver) and not _counts_bits(receiver, name):
        return flow.split(
            em,
            receiver,
            lambda known: em.apply(attributes.attribute(em, known, name), arguments, keywords),
        )
    if classes_of(kind) == {re.Pattern}:
        return patterns.method(em, receiver, name, arguments, keywords)
    owners = {_built_in_base(cls) for cls in classes_of(kind)}
    owner = min(owners, key=str)
    known = None if keywords else constants_in([receiver, *arguments])
    if known and owner in subset.ANY_METHOD:
        return folded(em, getattr(owner, name), *known)
    if owner is str and name == "format":
        return text.formatted(em, receiver, arguments, keywords)
    text_cases = isinstance(kind, Const) and owner is str and name != "join"
    if text_cases and len(arguments) == 1 and is_open(arguments[0]):
        return flow.split(em, arguments[0], lambda one: call(em, receiver, name, [one], keywords))
    if not all(name in subset.METHODS.get(one, "").split() for one in owners):
        raise Unsupported(f"{name_of(kind)}.{name}", "Write it out as a loop.")
    if len(owners) > 1 and not sets.is_set(receiver):
        raise Unsupported(f"{name} of a value that is {name_of(kind)}", "Keep it to one type.")
    if known and owner in (tuple, frozenset) and not any(map(is_instance, arguments)):
        return folded(em, getattr(owner, name), *known)
    if not keywords and (found := _direct(em, receiver, name, arguments)):
        return found
    written = getattr(_written_methods(receiver, owner), name, None)
    if not isinstance(written, types.FunctionType):
        raise Unsupported(f"{name} on something that outlives the call", "Change a copy of it.")
    if owner is str and isinstance(kind, Const):
        receiver = const(str.__str__(kind.value))
    found = em.apply(const(written), [receiver, *arguments], keywords)
    if name == "get" and is_scratch(kind):
        fields.note(em, arguments[0], arguments[1] if arguments[1:] else NONE)
        return fields.narrowed(em, arguments[0], found)
    return found


def _are_generators(em: Emitter, receiver: Value, name: str) -> bool:
    """Whether a method is a generator in every class that the receiver may have."""
    classes = classes_of(receiver.type) - {type(None)}
    return all(inspect.isgeneratorfunction(member(em, cls, name)) for cls in classes)


def _built_in_base(cls: type) -> type:
    for base in cls.__mro__:
        if base in subset.METHODS or base in subset.ANY_METHOD - {bool}:
            if cls not in subset.ATOMS | subset.CONTAINERS | {collections.deque, re.Match}:
                check_class(cls)
            return base
    return cls


def _counts_bits(receiver: Value, name: str) -> bool:
    plain = classes_of(receiver.type) <= {int, bool} and not is_open(receiver)
    return plain and name in ("bit_count", "bit_length")


def _direct(em: Emitter, receiver: Value, name: str, arguments: list[Value]) -> Value | None:
    """The methods that the prelude's are made of."""
    kind, table = receiver.type, table_in(receiver)
    if number := integers.number_of(receiver):
        em.require(not arguments)
        count = integers.bit_count if name == "bit_count" else integers.bit_length
        return integers.value_of(count(em, number))
    if table is not None and name in ("keys", "values", "items") and not arguments:
        return const(em.program.derived(table, lambda _: getattr(dict(table), name)(), name))
    if name == "append" and isinstance(kind, List) and len(arguments) == 1:
        sequences.append(em, receiver, arguments[0])
        return NONE
    if (
        name == "join"
        and receiver == const("")
        and len(arguments) == 1
        and _are_letters(arguments[0])
    ):
        return sequences.joined(em, arguments, str)
    if name == "pop" and isinstance(kind, List) and arguments == [const(0)]:
        return sequences.pop_first(em, receiver)
    if name == "add" and isinstance(kind, Set) and len(arguments) == 1:
        check_hashable(em, arguments[0])
        sets.add(em, receiver, arguments[0])
        return NONE
    return None


def _are_letters(values: Value) -> bool:
    """Whether a list or a tuple is laid out as the str of its items is."""
    kind = values.type
    element = kind.cell.type if isinstance(kind, List) else getattr(kind, "element", None)
    is_sequence = isinstance(kind, List | Run) and isinstance(element, Symbol)
    return is_sequence and all(type(one) is str and len(one) == 1 for one in element.values)  # type: ignore[union-attr]


def _written_methods(receiver: Value, owner: type) -> type | None:
    """The prelude's class that has a value's methods."""
    kind = receiver.type
    if isinstance(kind, List | Set):
        return prelude.List if isinstance(kind, List) else prelude.Set
    return kind.cls if isinstance(kind, Record) and is_scratch(kind) else _READ_ONLY.get(owner)
