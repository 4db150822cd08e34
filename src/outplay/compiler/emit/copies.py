"""`copy.copy` and `copy.deepcopy`. What holds nothing that can change is one copy of memory."""

import ast
import types
from collections.abc import Callable
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import flow, objects, sequences, sets
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.inlining import closure_of
from outplay.compiler.emit.members import (
    class_of,
    is_array,
    is_instance,
    own_method,
    special_method,
)
from outplay.compiler.emit.queries import is_open, table_in
from outplay.compiler.emit.visits import Visits, address, shareable
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import place_of
from outplay.compiler.types.kinds import (
    NONE,
    Cell,
    Const,
    List,
    Object,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Value,
    cells_in,
    classes_of,
    const,
    holds_scope,
    inner_types,
    is_scratch,
    name_of,
    parts_of,
    rebuilt,
)
from outplay.game.classes import Sort, sort_of
from outplay.game.values import is_plain

_RECIPES = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
_CHAIN = "a deep copy of a chain of objects", "Keep them in a list."
_VIEWS = "a deep copy of two arrays that share memory", "Keep a copy in one of them."


def _check_recipe(em: Emitter, cls: type) -> None:
    for name in _RECIPES:
        found = special_method(em, cls, name)
        if found and found.__module__ != "dataclasses":
            raise Unsupported(f"a copy of a {cls.__name__}, which has {name},", "Do without it.")


def _check_tuples(em: Emitter, kind: Type) -> None:
    """Python copies a NamedTuple through its `__new__`."""
    for cls in classes_of(kind):
        if issubclass(cls, tuple) and own_method(em, cls, "__new__"):
            raise Unsupported(f"a copy of a {cls.__name__}, which has __new__,", "Use it as it is.")


def shallow(em: Emitter, value: Value, /) -> Value:
    kind = value.type
    _check_tuples(em, kind)
    if is_open(value) and not classes_of(kind) <= {str, int, type(None)}:
        return flow.split(em, value, lambda known: shallow(em, known))
    if is_instance(value):
        if own := special_method(em, class_of(value), "__copy__"):
            return em.helper(own, value)
        _check_recipe(em, class_of(value))
        if isinstance(kind, Object):
            made = objects.new(em, kind.cls, kind.cell)
            _copy_attributes(em, value, made, lambda part: part)
            return made
        if isinstance(kind, Const) and sort_of(kind.value) is Sort.OBJECT:
            raise Unsupported(f"a copy of a constant {name_of(kind)}", "Make a new one.")
        return value
    if is_array(value):
        return em.helper(prelude.NDArray.copy, value)
    if is_scratch(kind) and isinstance(kind, Record) and hasattr(kind.cls, "copy"):
        return em.helper(kind.cls.copy, value)
    classes = classes_of(kind)
    if len(classes) == 1 and classes <= {list, set, dict}:
        return em.helper(class_of(value), value)
    if all(issubclass(cls, tuple | frozenset | int | float | str | None) for cls in classes):
        return value
    return deep(em, value) if _is_unchanging(em, kind) else _refuse(kind)


def _refuse(kind: Type) -> Value:
    raise Unsupported(f"a copy of this {name_of(kind)}", "Make a new one from its parts.")


def _copy_attributes(em: Emitter, old: Value, new: Value, copy: Callable[[Value], Value]) -> None:
    for name in objects.names_of(old):
        with em.inside(name):
            em.when(
                str(objects.has(em, old, name)),
                lambda name=name: objects.put(em, new, name, copy(objects.get(em, old, name))),  # type: ignore[misc]
            )


def _is_unchanging(em: Emitter, kind: Type) -> bool:
    """Whether a copy could not be told from the value itself."""
    for part in inner_types(kind):
        if isinstance(part, Const | Symbol):
            values = [part.value] if isinstance(part, Const) else part.values
            if not all(
                is_plain(one) or sort_of(one) in (Sort.FROZEN, Sort.SHARED) for one in values
            ):
                return False
        elif holds_scope(part) or classes_of(part) & {list, set} or isinstance(part, Object):
            return False
    return True


def deep(em: Emitter, value: Value, /) -> Value:
    for part in inner_types(value.type):
        _check_tuples(em, part)
    return _Copier(em, value.type).copy(value)


class _Copier:
    def __init__(self, em: Emitter, kind: Type) -> None:
        self._em, self._shareable = em, shareable(kind)
        self._visits = Visits(em) if self._shareable else None
        self._under_way: list[Cell] = []

    def copy(self, value: Value) -> Value:
        em, kind = self._em, value.type
        if _is_unchanging(em, kind):
            return value
        if is_open(value):
            return flow.split(em, value, self.copy)
        if isinstance(kind, List | Set | Object):
            return self._once(value, kind.cell.root)
        if is_array(value):
            return self._array(value)
        if isinstance(kind, Record | Const) and own_method(em, class_of(value), "__deepcopy__"):
            return value  # Such a NamedTuple compiles only if it gives itself.
        if is_instance(value) and (own := _own_deep_copy(em, class_of(value))):
            return em.helper(own, value, NONE)
        if isinstance(kind, Record) or (isinstance(kind, Const) and isinstance(kind.value, tuple)):
            like = kind if isinstance(kind, Record) else Record((), type(kind.value))
            parts = []
            for n, part in enumerate(parts_of(value) or ()):
                with em.inside(n):
                    parts.append(self.copy(part))
            return rebuilt(like, parts)
        if isinstance(kind, Run) and cells_in(kind):
            return sequences.finished(em, self._items(value, sequences.new_list(em)), kind.cls)
        return self._constant(value)

    def _constant(self, value: Value) -> Value:
        em, kind = self._em, value.type
        if isinstance(kind, Const) and _shares_a_part(kind.value):
            return _refuse(kind)
        if self._under_way and not is_instance(value) and not _holds_objects(kind):
            em.program.shares_tables = True
            return value  # A table inside an object stays one, and may then not be changed.
        if sequences.is_sequence(value):
            made = self._items(value, sequences.new_list(em))
            return sequences.finished(em, made, sequences.class_of(value))
        if sets.is_set(value):
            return sets.boxed(em, value)
        if type(table := table_in(value)) is dict and all(map(is_plain, [*table, *table.values()])):
            return em.helper(dict, value)
        return _refuse(kind)

    def _array(self, value: Value) -> Value:
        em, (data, *_) = self._em, parts_of(value) or []
        if self._visits and isinstance(data.type, List) and data.type.cell.root in self._shareable:
            em.guess(em.negate(self._visits.find(data)[0]), None, _VIEWS)
            self._visits.note(data, const(0))
        made = em.helper(prelude.NDArray.copy, value)
        data, *others = parts_of(made) or []
        assert isinstance(made.type, Record)
        if not isinstance(data.type, List) or _is_unchanging(em, data.type.cell.type):
            return made
        return rebuilt(made.type, [self._items(data, sequences.new_list(em)), *others])

    def _once(self, value: Value, cell: Cell) -> Value:
        em = self._em
        if not (self._visits and cell in self._shareable):
            return self._new(value, cell, lambda made: None)
        visits = self._visits
        known, word = visits.find(value)

        def again() -> Value:
            return Value(value.type, (em.op(f"inttoptr i64 {word.regs[0]} to ptr"),))

        if cell in self._under_way:
            em.guess(known, None, _CHAIN)
            return again()
        return flow.choose(
            em,
            known,
            again,
            lambda: self._new(value, cell, lambda made: visits.note(value, address(em, made))),
        )

    def _new(self, value: Value, cell: Cell, note: Callable[[Value], None]) -> Value:
        em, kind = self._em, value.type
        self._under_way.append(cell)
        try:
            with em.inside(cell.site), em.making():
                if isinstance(kind, Object) and (own := _own_deep_copy(em, kind.cls)):
                    note(made := _as_one_of(em, em.helper(own, value, NONE), kind))
                elif isinstance(kind, Object):
                    _check_recipe(em, kind.cls)
                    note(made := objects.new(em, kind.cls, cell))
                    _copy_attributes(em, value, made, self.copy)
                elif isinstance(kind, Set):
                    note(made := sets.boxed(em, value, cell))
                elif _is_unchanging(em, cell.type):
                    note(made := sequences.list_from(em, value, cell))
                else:
                    note(made := sequences.new_list(em, cell, sequences.length(em, value)))
                    self._items(value, made)
                return made
        finally:
            self._under_way.pop()

    def _items(self, value: Value, made: Value) -> Value:
        em = self._em

        def step(index: str) -> None:
            with em.inside(Run):
                sequences.append(em, made, self.copy(sequences.element(em, value, index)))

        em.repeat(sequences.length(em, value).reg, step)
        return made


def _own_deep_copy(em: Emitter, cls: type) -> Any:
    """A class's `__deepcopy__`, which must make no use of its memo."""
    own = special_method(em, cls, "__deepcopy__")
    if own and not _ignores_its_memo(own):
        cause = f"a copy of a {cls.__name__}, whose __deepcopy__ uses its memo,"
        raise Unsupported(cause, "Do without it.", place_of(own))
    return own


def _ignores_its_memo(method: Any) -> bool:
    if type(method) is not types.FunctionType:
        return False
    node = closure_of(method).node
    names = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
    given = [one.arg for one in node.args.posonlyargs + node.args.args]
    return len(given) == 2 and given[1] not in names


def _as_one_of(em: Emitter, made: Value, kind: Object) -> Value:
    if classes_of(made.type) != {kind.cls} or not isinstance(made.type, Object):
        raise Unsupported(f"a __deepcopy__ that gives a {name_of(made.type)}", "Give a copy.")
    return em.convert(made, em.lattice.join(kind, made.type))


def _holds_objects(kind: Type) -> bool:
    symbols = [part for part in inner_types(kind) if isinstance(part, Symbol)]
    return any(sort_of(one) is Sort.OBJECT for symbol in symbols for one in symbol.values)


def _shares_a_part(table: object) -> bool:
    """Whether a constant holds one list twice, as `[[0] * 3] * 3` does."""
    parts = [table]
    for part in parts:
        if isinstance(part, tuple | list | dict):
            inner = part.values() if isinstance(part, dict) else part
            parts += [one for one in inner if not is_plain(one)]
        if len(parts) > 2**16:
            return True
    return len(set(map(id, parts))) < len(parts)
