"""`hash`, with the very number that Python gives. Games keep it to notice a repetition."""

import enum
import types

from outplay.compiler import prelude
from outplay.compiler.emit import flow, integers
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.folding import folded
from outplay.compiler.emit.members import member
from outplay.compiler.emit.queries import is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_generated, is_library
from outplay.compiler.types.kinds import Const, Value, classes_of, is_scalar, name_of

_SALTED = (str, bytes, enum.Enum, type(None))
"""Their hashes differ from run to run."""

_OF_CONTAINERS = {
    tuple.__hash__: prelude.hash_of_tuple,
    frozenset.__hash__: prelude.hash_of_frozenset,
}


def _is_written(method: object) -> bool:
    return type(method) is types.FunctionType and not (is_library(method) or is_generated(method))


def hash_(em: Emitter, value: Value, /) -> Value:
    kind, classes = value.type, classes_of(value.type)
    if is_open(value):
        return flow.split(em, value, lambda known: hash_(em, known))
    methods = [
        cls.__hash__ if is_library(cls) or is_scalar(cls) else member(em, cls, "__hash__")
        for cls in classes
    ]
    if len(classes) == 1 and _is_written(methods[0]):
        if number := integers.number_of(em.helper(methods[0], value)):
            return em.helper(prelude.hash_given, integers.value_of(number))
    elif isinstance(kind, Const) and isinstance(kind.value, _SALTED):
        em.program.world.is_for_one_run = True
        return folded(em, hash, kind.value)
    elif number := integers.number_of(value):
        pairs = zip(classes, methods, strict=True)
        if all(method is int.__hash__ or is_scalar(cls) for cls, method in pairs):
            return em.helper(prelude.hash_of_int, integers.value_of(number))
    elif len(classes) == 1 and methods[0] in _OF_CONTAINERS:
        return em.helper(_OF_CONTAINERS[methods[0]], value)
    raise Unsupported(
        f"the hash of this {name_of(kind)}", "Keep the value itself, or hash a tuple of the cells."
    )
