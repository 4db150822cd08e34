"""Real functions: whatever recurses, and helpers too large to copy to each call.

A recursive function belongs to the unit that calls it, whose passes settle its types. A large
helper is a unit by itself, compiled once for each kind of arguments and then only called.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from outplay.compiler import prelude
from outplay.compiler.emit import inlining, integers, marks, variables
from outplay.compiler.emit.emitter import Emitter, Keywords
from outplay.compiler.emit.program import Layouts, Unit, Variable, layouts_in, still_hold
from outplay.compiler.errors import Unsupported
from outplay.compiler.primitives import Work
from outplay.compiler.runtime.context import ANSWER, ARENA_TOP
from outplay.compiler.source.scopes import is_generator
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    WORD,
    Cell,
    Closure,
    Const,
    Either,
    Generator,
    Int,
    List,
    Maybe,
    Method,
    Never,
    Object,
    Packed,
    Record,
    Run,
    Set,
    Symbol,
    Type,
    Unreachable,
    Value,
    cells_in,
    const,
    holds_scope,
    name_of,
    registers,
)

Given: TypeAlias = dict[str | Variable, Value]
"""A call's arguments by name, and the outer variables that it can see."""

_DEEPEST = 500
_TOO_DEEP = f"a recursion over {_DEEPEST} calls deep", "Keep what is left to do in a list."
_LARGEST_FRAME = 8192
"""In bytes. The deepest recursion then takes half of the usual stack of 8 MiB."""
_DEPTH: Variable = (0, "depth")
_EXACT_VERSIONS = 5


def return_type(result: Type) -> str:
    return "{" + ", ".join(["i1", *(() if isinstance(result, Packed) else registers(result))]) + "}"


def parameters(em: Emitter, kinds: list[Type], alone: bool = False) -> tuple[list[Value], str]:
    """Values for a function's parameters, and their text. `alone` promises no aliases."""
    values = [Value(kind, tuple(em.register() for _ in registers(kind))) for kind in kinds]
    listed = ["ptr %context", "ptr noalias %out"]
    for value in values:
        mark = " noalias readonly" if isinstance(value.type, Packed) and alone else ""
        pairs = zip(registers(value.type), value.regs, strict=True)
        listed += [f"{part}{mark} {reg}" for part, reg in pairs]
    return values, ", ".join(listed)


def give_back(em: Emitter, value: Value) -> None:
    whole = return_type(value.type)
    packed = em.op(f"insertvalue {whole} poison, i1 true, 0")
    if not isinstance(value.type, Packed):
        for n, (part, reg) in enumerate(zip(registers(value.type), value.regs, strict=True), 1):
            packed = em.op(f"insertvalue {whole} {packed}, {part} {reg}, {n}")
    em.do(f"ret {whole} {packed}")


def define(em: Emitter, name: str, listed: str, result: Type, failed: list[str]) -> None:
    """Add a finished function to the module. `failed` is what it does after a fault."""
    whole = return_type(result)
    header = f"define internal fastcc {whole} @{name}({listed}) nounwind"
    em.program.module.definitions[name] = em.text(header, [*failed, f"ret {whole} zeroinitializer"])


def call(em: Emitter, name: str, arguments: list[Value], result: Type) -> Value:
    # A function that never returns may have begun to write a position all the same.
    out = em.offset("%context", ANSWER) if isinstance(result, Never) else "null"
    out = em.on_stack(em.program.sizes.position) if isinstance(result, Packed) else out
    listed = ["ptr %context", f"ptr {out}"]
    for value in arguments:
        pairs = zip(registers(value.type), value.regs, strict=True)
        listed += [f"{part} {reg}" for part, reg in pairs]
    whole = return_type(result)
    returned = em.op(f"call fastcc {whole} @{name}({', '.join(listed)})")
    count = 0 if isinstance(result, Packed) else len(registers(result))
    passed, *regs = (em.op(f"extractvalue {whole} {returned}, {n}") for n in range(count + 1))
    em.branch_if_likely(passed, "%failed")
    if isinstance(result, Never):
        raise Unreachable
    return Value(result, (out,) if isinstance(result, Packed) else tuple(regs))


def _given(em: Emitter, closure: Closure, bound: Keywords) -> Given | None:
    """None if some of it cannot be passed, as a generator cannot."""
    names, kinds = variables.seen_through(em, [closure, *(value.type for value in bound.values())])
    if any(isinstance(kind, Generator | Method) for kind in kinds):
        return None
    given: Given = {name: em.variables[name] for name in names if name in em.variables}
    given.update(bound.items())
    return given


def _call_with(
    em: Emitter, name: str, given: Given, kinds: list[Type], sites: list[Any], result: Type
) -> Value:
    em.poll()
    em.repeats += 1
    em.program.catches_across_calls |= any(em.catchers())
    arguments = []
    for n, trio in enumerate(zip(given.values(), kinds, sites, strict=True)):
        with em.inside((em.frame.node, n)):
            arguments.append(em.convert(*trio))
    returned = call(em, name, arguments, result)
    marks.here(em)
    return returned


def _body(em: Emitter, closure: Closure, given: Given) -> Value:
    em.variables = {name: value for name, value in given.items() if isinstance(name, tuple)}
    bound = {name: value for name, value in given.items() if isinstance(name, str)}
    if not is_generator(closure.node):
        return inlining.inline(em, closure, bound)
    em.early = True
    arguments = {"values": Value(Generator(closure, bound, 0))}
    items = inlining.inline(em, inlining.closure_of(prelude.collect), arguments)  # type: ignore[arg-type]
    if len(cells_in(items.type)) > 1:
        raise Unsupported("a generator that may change what it has yielded", "")
    return items


def call_recursive(em: Emitter, closure: Closure, bound: Keywords) -> Value:
    unit, lattice, given = em.unit, em.lattice, _given(em, closure, bound)
    if given is None:
        cause = "a recursive function that is given a generator or a bound method"
        raise Unsupported(cause, "Give it a list, or the object itself.")
    if not em.trusted:
        # Python would raise RecursionError before the machine's stack ran out.
        depth = integers.number_of(em.variables.get(_DEPTH, const(0)))
        assert depth
        deeper = integers.add(em, depth, integers.literal(1))
        em.guess(integers.is_between(em, deeper, 0, _DEEPEST), None, _TOO_DEEP)
        given[_DEPTH] = Value(Int(0, _DEEPEST), (deeper.reg,))
    first = closure not in unit.begun
    if first:
        unit.begun[closure] = em.program.module.new_name(closure.node.name), list(given)
    name, keys = unit.begun[closure]
    if set(keys) != set(given):
        cause = "a recursive function whose calls see different functions or variables"
        raise Unsupported(cause, "Set the variables first, and pass it the same functions.")
    given = {key: given[key] for key in keys}
    *cells, result = (
        unit.cells.setdefault((closure, key), Cell(em.place())) for key in [*keys, ""]
    )
    if em.trusted:
        # A kernel's ints would widen to a word in the end, after more passes.
        hints: dict[Any, Any] = closure.function.__annotations__
        for cell, key in zip([*cells, result], [*keys, "return"], strict=True):
            lattice.absorb(cell, WORD if hints.get(key) is int else Never())
    for cell, value in zip(cells, given.values(), strict=True):
        lattice.absorb(cell, value.type, em.trusted)
    kinds = [cell.type for cell in cells]
    if first:
        _define_recursive(em, closure, name, dict(zip(keys, kinds, strict=True)), result)
    for cell in (cell for kind in kinds for cell in cells_in(kind)):
        em.writes.append(cell)
    return _call_with(em, name, given, kinds, [cell.site for cell in cells], result.type)


def _define_recursive(
    caller: Emitter, closure: Closure, name: str, kinds: dict[str | Variable, Type], result: Cell
) -> None:
    em = type(caller)(caller.program, caller.unit, caller.chain()[-1:])
    em.has_stack = False
    values, listed = parameters(em, list(kinds.values()))
    try:
        with em.inside(closure):
            value = _body(em, closure, dict(zip(kinds, values, strict=True)))
            if holds_scope(value.type):
                cause = "a recursive function that returns a function or a generator"
                raise Unsupported(cause, "Have it return a list.")
            em.lattice.absorb(result, value.type, em.trusted)
            give_back(em, em.convert(value, result.type, result.site))
    except Unreachable:
        pass
    if em.stack_used > _LARGEST_FRAME and not em.trusted:
        raise Unsupported("a recursive function that holds so many positions", _TOO_DEEP[1])
    define(em, name, listed, result.type, [])


@dataclass
class _Helper:
    """A large function, as compiled for one kind of arguments."""

    kinds: list[Type]
    unit: Unit = field(default_factory=Unit)
    versions: int = 0
    name: str | None = None
    compiled_for: list[Type] = field(default_factory=list)
    last_pass: object = None
    result: Type = field(default_factory=Never)
    layouts: Layouts = field(default_factory=dict)
    refused: bool = False


def call_large(em: Emitter, closure: Closure, bound: Keywords) -> Value | None:
    """Call a function as a real one. None if it must be compiled in line after all."""
    program, given = em.program, _given(em, closure, bound)
    if given is None or closure in program.under_way:
        return None
    kinds = [value.type for value in given.values()]
    # Until the rules are built, a packed position's layout may change, and a real function lasts.
    if not program.base and (Packed() in kinds or Const(Work) in kinds):
        return None
    try:
        key = closure, *((name, _outline(em, value.type)) for name, value in given.items())
    except Unsupported:
        return None
    helper: _Helper = program.helpers.setdefault(key, _Helper(kinds))
    if helper.refused:
        return None
    em.unit.relied_on = layouts_in(helper.result, *kinds, *helper.kinds) | em.unit.relied_on
    program.under_way.add(closure)
    try:
        helper.kinds = list(map(em.lattice.join, helper.kinds, kinds))
        if helper.kinds != helper.compiled_for or not (helper.name and still_hold(helper.layouts)):
            if helper.last_pass is em.lattice.current_pass:
                em.lattice.changes += 1  # The next pass compiles it once for all its calls.
            else:
                _compile(em, closure, helper, list(given))
        helper.last_pass = em.lattice.current_pass
    except Unsupported:
        # In line it knows its arguments better, and may assign to its caller's variables.
        helper.refused = True
        return None
    finally:
        program.under_way.remove(closure)
    assert helper.name
    em.unit.relied_on = helper.layouts | em.unit.relied_on
    em.unit.read |= helper.unit.read
    em.unit.uses_arena |= helper.unit.uses_arena
    for cell in _written_among(helper.unit, helper.kinds):
        em.changes(cell)
    sites = [em.place()] * len(kinds)
    return _call_with(em, helper.name, given, helper.kinds, sites, helper.result)


def _written_among(unit: Unit, kinds: list[Type]) -> set[Cell]:
    """The cells of a function's arguments that it may change."""
    given = {cell.root for kind in kinds for cell in cells_in(kind)}
    return given & {cell.root for cell in unit.written}


def _outline(em: Emitter, kind: Type) -> Hashable:
    """What arguments must have in common to share one function: all but their ranges."""
    if isinstance(kind, Const) and isinstance(kind.value, int | float | tuple | range | frozenset):
        kind = em.lattice.opened(kind)
    match kind:
        case Const(value=str() | None) | Symbol():
            return Symbol
        case Int():
            return kind.classes
        case List() | Set() | Object():
            return kind.cell.root
        case Either():
            return Either, *(_outline(em, option) for option in kind.options)
        case Maybe():
            return Maybe, _outline(em, kind.inner)
        case Record():
            return kind.cls, kind.variant, *(_outline(em, item) for item in kind.items)
        case Run():
            # A tuple is passed where it lies, so its items must keep their size.
            return Run, kind.cls, _outline(em, kind.element), layout.size_of(kind.element)
    return kind


def _compile(
    caller: Emitter, closure: Closure, helper: _Helper, keys: list[str | Variable]
) -> None:
    program, unit = caller.program, helper.unit
    name = program.module.new_name(closure.node.name)
    helper.versions += helper.kinds != helper.compiled_for
    if helper.versions > _EXACT_VERSIONS and helper.compiled_for:
        helper.kinds = list(map(program.lattice.roomy, helper.compiled_for, helper.kinds))

    def one_pass() -> Type:
        em = type(caller)(program, unit, caller.chain())
        em.has_stack = "hands out a pointer" not in unit.notes
        values, listed = parameters(em, helper.kinds)
        top = em.offset("%context", ARENA_TOP)
        used = em.op(f"load i64, ptr {top}")
        result: Type = Never()
        try:
            value = _body(em, closure, dict(zip(keys, values, strict=True)))
            result = value.type
            if holds_scope(result) or isinstance(result, Packed):
                raise Unsupported(f"a real function that gives a {name_of(result)}", "")
            written = _written_among(unit, helper.kinds)
            if any("ptr" in registers(kind) for kind in (result, *(cell.type for cell in written))):
                unit.note("hands out a pointer")
            elif unit.uses_arena and not written:
                em.do(f"store i64 {used}, ptr {top}")  # Nothing that it made can be reached.
            give_back(em, value)
        except Unreachable:
            pass
        define(em, name, listed, result, [])
        return result

    helper.name = None
    helper.result = program.settled(unit, one_pass, caller.place())
    helper.name, helper.compiled_for = name, helper.kinds
    helper.layouts = layouts_in(helper.result, *helper.kinds)
