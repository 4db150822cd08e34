"""Real functions: the ways into a game, a kernel's entry, and whatever recurses.

A *unit* is one such root with the recursive functions under it. It is compiled again and again,
each pass with the types that the last one found, until a pass changes none.
"""

from __future__ import annotations

import types
from dataclasses import dataclass

from outplay.compiler import calls, context, convert, integers, intrinsics
from outplay.compiler.emitter import Emitter, Variable
from outplay.compiler.program import Program, Unit
from outplay.compiler.types import (
    WORD,
    Cell,
    Closure,
    Const,
    Int,
    Never,
    Packed,
    Scope,
    Type,
    Unreachable,
    Unsupported,
    Value,
    classes_of,
    const,
    registers,
)

_MOST_PASSES = 60
_LARGE, _INLINED = 9000, 2500
_DEEPEST = 500

PARAMETERS: dict[str, Type] = {
    "work": Const(intrinsics.WORK),
    "position": Packed(),
    "child": Packed(),
    "player": Int(0, 1),
    "top": Int(0, 2**31),
}
"""The type of a root's parameter, by its name. Any other is a word."""


class Again(Exception):
    """Something was learned that makes the rest of this pass pointless."""


@dataclass(frozen=True)
class Root:
    name: str
    parameters: dict[str, Type]
    result: Type


def _return_type(result: Type) -> str:
    return "{" + ", ".join(["i1", *(() if isinstance(result, Packed) else registers(result))]) + "}"


def _parameters(em: Emitter, kinds: list[Type]) -> tuple[list[Value], str]:
    values = [Value(kind, tuple(em.register() for _ in registers(kind))) for kind in kinds]
    listed = ["ptr %context", "ptr noalias %out"]
    for value in values:
        mark = " noalias readonly" if isinstance(value.type, Packed) and not em.recursive else ""
        listed += [
            f"{part}{mark} {reg}"
            for part, reg in zip(registers(value.type), value.regs, strict=True)
        ]
    return values, ", ".join(listed)


def _return(em: Emitter, value: Value) -> None:
    whole = _return_type(value.type)
    packed = em.op(f"insertvalue {whole} poison, i1 true, 0")
    if not isinstance(value.type, Packed):
        for n, (part, reg) in enumerate(zip(registers(value.type), value.regs, strict=True), 1):
            packed = em.op(f"insertvalue {whole} {packed}, {part} {reg}, {n}")
    em.do(f"ret {whole} {packed}")


def _call(em: Emitter, name: str, arguments: list[Value], result: Type) -> Value:
    out = em.on_stack(em.program.position_size) if isinstance(result, Packed) else "null"
    listed = ["ptr %context", f"ptr {out}"]
    for value in arguments:
        listed += [
            f"{part} {reg}" for part, reg in zip(registers(value.type), value.regs, strict=True)
        ]
    whole = _return_type(result)
    returned = em.op(f"call fastcc {whole} @{name}({', '.join(listed)})")
    em.branch_if_likely(em.op(f"extractvalue {whole} {returned}, 0"), "%failed")
    if isinstance(result, Never):
        raise Unreachable
    if isinstance(result, Packed):
        return Value(result, (out,))
    count = len(registers(result))
    return Value(
        result, tuple(em.op(f"extractvalue {whole} {returned}, {n + 1}") for n in range(count))
    )


def compile_root(
    program: Program, function: types.FunctionType, result: Type | None = None
) -> Root:
    """Compile a function of the search, whose parameters' names give their types."""
    if function in program.roots:
        return program.roots[function]
    number = len(program.culprits)
    unit, lattice = Unit(number), program.lattice
    program.culprits.append(function)
    for _ in range(_MOST_PASSES):
        unit.begin_pass()
        lattice.passes += 1
        # A root that this one calls is compiled on the way, and its changes are not this one's.
        outer, lattice.changes = lattice.changes, 0
        try:
            root, text = _root_pass(Emitter(program, unit), function, number, result)
            if not lattice.changes:
                program.settle(unit)
                program.texts += [*unit.texts, text]
                program.roots[function] = root
                return root
        except Again:
            pass
        except Unsupported:
            if not lattice.changes:
                program.settle(unit)
                raise
        finally:
            lattice.changes = outer
    raise Unsupported("a type that keeps changing", "Keep each variable to one type.")


def _root_pass(
    em: Emitter, function: types.FunctionType, number: int, wanted: Type | None
) -> tuple[Root, str]:
    closure = calls.closure_of(em, function)
    kinds = {one.arg: PARAMETERS.get(one.arg, WORD) for one in closure.node.args.args}
    values, listed = _parameters(em, list(kinds.values()))
    result: Type = Never()
    try:
        value = calls.inline(em, closure, dict(zip(kinds, values, strict=True)))
        if wanted:
            value = convert.to(em, value, wanted)
        elif isinstance(value.type, Packed):
            em.copy("%out", value.regs[0], em.program.position_size)
        elif classes_of(value.type) == {em.program.shape.game}:
            value = intrinsics.pack(em, value, "%out")
        result = value.type
        _return(em, value)
    except Unreachable:
        pass
    if em.size() > _LARGE and not em.unit.frugal:
        em.unit.frugal = True
        raise Again

    size = em.size()
    if em.unit.uses_arena:
        em.block = em.blocks[0]
        em.do(f"store i64 {context.ARENA}, ptr {em.offset('%context', context.ARENA_TOP)}")
    failed = _save_culprit(em, number, values) if wanted is None else []
    inlining = "alwaysinline" if size < _INLINED and wanted is None else ""
    root = Root(f"root{number}", kinds, result)
    header = (
        f"define internal fastcc {_return_type(result)} @{root.name}({listed}) nounwind {inlining}"
    )
    return root, em.text(header, [*failed, f"ret {_return_type(result)} zeroinitializer"])


def _save_culprit(em: Emitter, number: int, arguments: list[Value]) -> list[str]:
    em.block = em.new_block()
    em.do(f"store i64 {number}, ptr {em.offset('%context', context.CULPRIT)}")
    for value in arguments:
        if isinstance(value.type, Packed):
            em.copy(
                em.offset("%context", context.POSITION), value.regs[0], em.program.position_size
            )
        elif isinstance(value.type, Int):
            em.do(f"store i64 {value.regs[0]}, ptr {em.offset('%context', context.ARGUMENTS)}")
    return em.blocks.pop().lines


def call_boundary(em: Emitter, function: types.FunctionType, arguments: list[Value]) -> Value:
    root = compile_root(em.program, function)
    pairs = zip(arguments, root.parameters.values(), strict=True)
    return _call(em, root.name, [convert.to(em, *pair) for pair in pairs], root.result)


def call_recursive(em: Emitter, closure: Closure, bound: dict[str, Value]) -> Value:
    """Call a function that recurses. It is passed the variables that it can see, too."""
    unit, lattice, scopes = em.unit, em.lattice, set()
    scope: Scope | None = closure.parent
    while scope:
        scopes.add(scope.number)
        scope = scope.parent
    first = closure not in unit.begun
    if first:
        unit.begun[closure] = [name for name in em.variables if name[0] in scopes]
    if any(name not in em.variables for name in unit.begun[closure]):
        raise Unsupported("a recursive function that outlives its variables")
    given: dict[str | Variable, Value] = {name: em.variables[name] for name in unit.begun[closure]}
    given |= bound.items()
    if not em.trusted:
        # Python would raise RecursionError before the machine's stack ran out.
        depth = integers.number_of(em.variables.get((0, "depth"), const(0)))
        assert depth
        deeper = integers.add(em, depth, integers.literal(1))
        em.guess(integers.is_between(em, deeper, 0, _DEEPEST), None, "so deep a recursion")
        given[0, "depth"] = Value(Int(0, _DEEPEST), (deeper.reg,))

    cells = {
        name: unit.cells.setdefault((closure, name), Cell(em.place())) for name in [*given, ""]
    }
    for name, value in given.items():
        lattice.absorb(cells[name], value.type, em.trusted)
    arguments = [
        convert.to(em, value, cells[key].type, cells[key].site) for key, value in given.items()
    ]
    if first:
        _define(em, closure, {key: cells[key].type for key in given}, cells[""], frozenset(scopes))
    return _call(em, unit.name_of(closure), arguments, cells[""].type)


def _define(
    caller: Emitter,
    closure: Closure,
    kinds: dict[str | Variable, Type],
    result: Cell,
    scopes: frozenset[int],
) -> None:
    em = Emitter(caller.program, caller.unit, recursive=True)
    em.sealed = scopes
    values, listed = _parameters(em, list(kinds.values()))
    given = dict(zip(kinds, values, strict=True))
    em.variables = {name: value for name, value in given.items() if isinstance(name, tuple)}
    try:
        with em.inside(closure):
            value = calls.inline(
                em, closure, {n: v for n, v in given.items() if isinstance(n, str)}
            )
            em.lattice.absorb(result, value.type, em.trusted)
            _return(em, convert.to(em, value, result.type, result.site))
    except Unreachable:
        pass
    whole = _return_type(result.type)
    header = f"define internal fastcc {whole} @{em.unit.name_of(closure)}({listed}) nounwind"
    em.unit.texts.append(em.text(header, [f"ret {whole} zeroinitializer"]))
