"""The functions that work on instances as such, and those whose work a search can do without."""

import copy
import dataclasses
import logging
import random
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import copies, flow, instances, integers, objects, variables
from outplay.compiler.emit.emitter import Catcher, Emitter, Keywords
from outplay.compiler.emit.inlining import takes
from outplay.compiler.emit.members import class_of, member
from outplay.compiler.emit.queries import is_open
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.world import MISSING
from outplay.compiler.types.kinds import NONE, Const, List, Object, Value, const, name_of, record

_LOGGING = [
    getattr(owner, name)
    for owner in (logging, logging.Logger)
    for name in ("debug", "info", "warning", "error")
]


def call(em: Emitter, target: Any, arguments: list[Value], keywords: Keywords) -> Value | None:
    """The result, or None if the target is none of these."""
    if is_output(target) and "file" not in keywords:
        return NONE
    handler = next((handler for known, handler in _HANDLERS if known is target), None)
    if handler and not takes(handler, len(arguments), *keywords):
        raise Unsupported(f"{target.__name__} with these arguments", "Give it only the usual ones.")
    return handler and handler(em, *arguments, **keywords)


def is_output(target: Any) -> bool:
    """Whether a function only prints or logs, which native code leaves out."""
    function = getattr(target, "__func__", target) if callable(target) else None
    return any(function is known for known in (print, *_LOGGING))


def is_shuffle(target: Any) -> bool:
    function = getattr(target, "__func__", None)
    return function is random.Random.shuffle or getattr(target, "__qualname__", "") == _NUMPYS


_NUMPYS = "RandomState.shuffle"


def shuffled(em: Emitter, moves: Value) -> Value:
    """A list of moves may stay in its order, which is as likely as any other."""
    if not isinstance(moves.type, List):
        raise Unsupported(
            f"shuffling this {name_of(moves.type)}", "Shuffle a new list of the moves."
        )
    return NONE


def _super(em: Emitter, after: Value | None = None, own: Value | None = None, /) -> Value:
    if after is None:
        node = em.frame.scope.node
        first = [*node.args.posonlyargs, *node.args.args][:1]
        if em.frame.scope.parent or not first:
            raise Unsupported("super() outside a method's own body", "Name the class.")
        after, own = variables.get(em, "__class__"), variables.get(em, first[0].arg)
    if own is None or is_open(own) or not isinstance(after.type, Const):
        raise Unsupported("this use of super", "Name the class.")
    return record([after, own], super)


def _by_name(action: Callable[..., Value]) -> Callable[..., Value]:
    def handler(em: Emitter, holder: Value, name: Value, /, *others: Value) -> Value:
        if is_open(name):
            return flow.split(em, name, lambda known: handler(em, holder, known, *others))
        if is_open(holder):
            return flow.split(em, holder, lambda known: handler(em, known, name, *others))
        if not (isinstance(name.type, Const) and type(name.type.value) is str):
            raise Unsupported("an attribute whose name is worked out", "Use a dict.")
        return action(em, holder, name.type.value, *others) or NONE

    return handler


def _getattr(em: Emitter, holder: Value, name: str, default: Value | None = None) -> Value:
    if default is None:
        return em.attribute(holder, name)
    return _if_there(em, lambda: em.attribute(holder, name), default)


def _hasattr(em: Emitter, holder: Value, name: str) -> Value:
    if isinstance(holder.type, Object) and member(em, class_of(holder), name) is MISSING:
        return integers.from_test(em, objects.has(em, holder, name))
    return _if_there(em, lambda: em.attribute(holder, name) and const(True), const(False))


def _if_there(em: Emitter, look: Callable[[], Value], default: Value) -> Value:
    catcher, merge = Catcher((AttributeError,)), flow.Merge(em)
    em.frame.catchers.append(catcher)
    try:
        merge.attempt(em.state(), look)
    finally:
        em.frame.catchers.remove(catcher)
    merge.arms += [(state, default) for state in catcher.arrivals]
    return merge.close()


def _new(em: Emitter, cls: Value, /) -> Value:
    if not (isinstance(cls.type, Const) and isinstance(cls.type.value, type)):
        raise Unsupported("making an instance of a class that varies", "Name the class.")
    return instances.blank(em, cls.type.value)


_HANDLERS: list[tuple[Any, Callable[..., Value]]] = [
    (super, _super),
    (getattr, _by_name(_getattr)),
    (hasattr, _by_name(_hasattr)),
    (setattr, _by_name(instances.set_attribute)),  # type: ignore[arg-type]
    (object.__setattr__, _by_name(instances.put_attribute)),  # type: ignore[arg-type]
    (object.__init__, lambda em, own, /: NONE),
    (object.__new__, _new),
    (copy.copy, copies.shallow),
    (copy.deepcopy, copies.deep),
    (dataclasses.replace, instances.replace),
]
