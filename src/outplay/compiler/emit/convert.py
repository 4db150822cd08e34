"""Changes a value into another type."""

from dataclasses import replace
from typing import Any

from outplay.compiler import prelude
from outplay.compiler.emit import floats, flow, integers, sequences, sets
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.types.kinds import (
    FIELDS,
    MOVES,
    AnySequence,
    Bits,
    Closure,
    Const,
    Either,
    Float,
    Int,
    List,
    Maybe,
    Never,
    Object,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Value,
    classes_of,
    identity,
    parts_of,
    registers,
    width_for,
)
from outplay.compiler.types.lattice import are_equal_tables, family, is_text, unlike

_ZEROS = {"ptr": "null", "double": "0.0"}
_CHANGING = "a value whose type keeps changing", "Keep it to one type, or to one type and None."


def _zeros(kind: Type) -> tuple[str, ...]:
    return tuple(_ZEROS.get(part, "0") for part in registers(kind))


def to(em: Emitter, value: Value, target: Type, site: Any = None) -> Value:
    """The same value with another type. If that is narrower, `site` is guessing that it fits."""
    kind = value.type
    if kind == target:
        return value
    if isinstance(kind, Never):
        return Value(target, _zeros(target))
    if are_equal_tables(kind, target):
        return Value(target)
    if isinstance(target, Either) and (found := _as_option(em, value, target, site)):
        return found
    if isinstance(kind, Either) or isinstance(target, Either):
        regs = None
    elif isinstance(kind, Maybe | Symbol) and type(kind) is not type(target):
        regs = _spelled(em, value, target, site)
    else:
        # A conversion changes how a value is held, and never its class.
        em.guess(em.trusted or classes_of(kind) <= classes_of(target), site, _CHANGING)
        regs = _converted(em, value, target, site)
    if regs is not None:
        return Value(target, regs)
    if flow.can_split(value):
        return flow.split(em, value, lambda known: to(em, known, target, site), target)
    # Only a sample can give a position's type a form that it lacks.
    em.guess(site not in (FIELDS, MOVES), site, _CHANGING)
    raise unlike(kind, target)


def _as_option(em: Emitter, value: Value, target: Either, site: Any) -> Value | None:
    """None if the value may belong to several families."""
    own = em.lattice.options(value.type)
    families = [family(option) for option in target.options]
    if len(own) != 1 or isinstance(value.type, Either):
        return None
    key = family(own[0])
    if isinstance(value.type, Closure):
        key, families = value.type, list(target.options)
    elif key is Symbol and str in families and str in classes_of(value.type):
        if not is_text(value.type):
            return None
        key = str
    elif key is set and key not in families:
        key = frozenset
    em.guess(key in families, site, _CHANGING)
    regs = [str(chosen := families.index(key))]
    for n, option in enumerate(target.options):
        regs += to(em, value, option, site).regs if n == chosen else _zeros(option)
    return Value(target, tuple(regs))


def _spelled(em: Emitter, value: Value, target: Type, site: Any) -> tuple[str, ...] | None:
    """One of a few strs as a str in memory."""
    if isinstance(target, Run) and classes_of(value.type) == {str} == {target.cls}:
        return sequences.as_run(em, value, target, site).regs
    return None


def _converted(em: Emitter, value: Value, target: Type, site: Any) -> tuple[str, ...] | None:
    kind, number = value.type, integers.number_of(value)
    match target:
        case Int() if number:
            if not em.trusted:
                number = integers.guessed(em, number, target.low, target.high, site)
            return (integers.sized(em, number, width_for(target.low, target.high)),)
        case Float() if number or floats.is_float(value):
            return (floats.register_of(em, value, exact=True),)
        case Symbol() if isinstance(kind, Symbol) and set(kind.choices) <= set(target.choices):
            return value.regs
        case Symbol() if isinstance(kind, Const):
            em.guess(identity(kind.value) in target.numbers, site, _CHANGING)
            return (str(target.numbers[identity(kind.value)]),)
        case Maybe() if kind == Const(None):
            return _zeros(target)
        case Maybe() if not isinstance(kind, Maybe):
            return "true", *to(em, value, target.inner, site).regs
        case Record() if target.variant and family(em.lattice.opened(kind)) != family(target):
            return None
        case Record() if (items := _items(em, value, len(target.items), site)) is not None:
            pairs = zip(items, target.items, strict=True)
            return tuple(reg for item, part in pairs for reg in to(em, item, part, site).regs)
        case Run() if isinstance(kind, List):
            return sequences.as_run(em, sequences.viewed(em, value), target, site).regs
        case Run() if sequences.is_sequence(value):
            return sequences.as_run(em, value, target, site).regs
        case Bits() if sets.is_set(value):
            return sets.renumbered(em, sets.frozen(em, value), target).regs
        case List() | Set() | Object() if type(kind) is type(target):
            em.lattice.join(target, kind)  # Merges their cells, so that one layout serves both.
            return value.regs
        case List() if sequences.is_sequence(value):
            em.lattice.join(target, kind)
            return sequences.borrowed(em, value, target.cell).regs
        case Set() if sets.is_set(value):
            em.lattice.join(target, kind)
            return sets.boxed(em, value, target.cell, borrowed=True).regs
        case AnySequence():
            return _in_series(em, value, target.inner, site).regs
    return None


def _in_series(em: Emitter, value: Value, target: List | Run, site: Any) -> Value:
    if isinstance(value.type, AnySequence):
        value = Value(value.type.inner, value.regs)
    elif not sequences.is_sequence(value):
        value = sequences.finished(em, em.helper(prelude.collect, value), tuple)
    if isinstance(target, Run):
        run = sequences.viewed(em, value)
        assert isinstance(run.type, Run)
        return to(em, Value(replace(run.type, cls=tuple), run.regs), target, site)
    if isinstance(value.type, List):
        return to(em, value, target)
    return sequences.list_from(em, value, target.cell)


def _items(em: Emitter, value: Value, count: int, site: Any) -> list[Value] | None:
    items = parts_of(value)
    if items is not None:
        em.guess(len(items) == count, site, sequences.SHAPE)
        return items
    if not isinstance(value.type, Run):
        return None
    length = sequences.length(em, value)
    em.guess(integers.compare(em, "==", length, integers.literal(count)), site, sequences.SHAPE)
    return [sequences.element(em, value, str(n)) for n in range(count)]
