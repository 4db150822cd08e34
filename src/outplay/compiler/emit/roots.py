"""Roots: the functions that are called from outside a build. Annotations give their types."""

import types
from typing import Any

from outplay.compiler import primitives
from outplay.compiler.emit import functions, inlining, memory
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.program import Program, Restart, Unit
from outplay.compiler.emit.walker import Walker
from outplay.compiler.errors import Place, Unsupported
from outplay.compiler.runtime import context
from outplay.compiler.runtime.build import Root
from outplay.compiler.types import layout
from outplay.compiler.types.kinds import (
    WORD,
    Const,
    Int,
    Never,
    Packed,
    Type,
    Unreachable,
    Value,
    name_of,
    registers,
)


def _type_of(program: Program, annotation: Any) -> Type:
    if annotation == primitives.PackedMove:
        return program.packed_move
    if annotation is primitives.Work:
        return Const(primitives.Work)
    if annotation == primitives.Packed:
        return Packed()
    (mark,) = getattr(annotation, "__metadata__", [None])
    return Int(*mark) if isinstance(mark, primitives.Between) else WORD


def compile_root(program: Program, function: types.FunctionType, unit: Unit) -> Root:
    """The unit is left with the types of the positions and moves that the function makes."""
    symbol = program.module.new_name(function.__name__)
    place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
    while True:
        try:
            return program.settled(unit, lambda: _one_pass(program, unit, function, symbol), place)
        except Restart:
            pass


def _one_pass(program: Program, unit: Unit, function: types.FunctionType, symbol: str) -> Root:
    em, closure = Walker(program, unit, []), inlining.closure_of(function)
    hints, is_boundary = function.__annotations__, primitives.mark_of(function) == "boundary"
    kinds = {one.arg: _type_of(program, hints[one.arg]) for one in closure.node.args.args}
    values, listed = functions.parameters(em, list(kinds.values()), alone=True)
    result: Type = Never()
    try:
        value = inlining.inline(em, closure, dict(zip(kinds, values, strict=True)))
        with em.at(closure.node):
            value = _result(value) if is_boundary else em.convert(value, WORD)
        result = value.type
        functions.give_back(em, value)
    except Unreachable:
        pass
    if unit.uses_arena:
        em.block = em.blocks[0]
        em.do(f"store i64 {context.ARENA}, ptr {em.offset('%context', context.ARENA_TOP)}")
    failed = _save_culprit(em, len(program.roots), values) if is_boundary else []
    functions.define(em, symbol, listed, result, failed)
    return Root(symbol, tuple(kinds.values()), result)


def _result(value: Value) -> Value:
    if isinstance(value.type, Packed):
        return value
    if "ptr" in registers(value.type) or layout.size_of(value.type) > context.MAX_POSITION:
        raise Unsupported(f"a hook that gives a {name_of(value.type)}", "Have it give an int.")
    return value


def _save_culprit(em: Emitter, number: int, arguments: list[Value]) -> list[str]:
    em.block = em.new_block()
    em.do(f"store i64 {number}, ptr {em.offset('%context', context.CULPRIT)}")
    for value in arguments:
        if isinstance(value.type, Packed):
            place = em.offset("%context", context.POSITION)
            em.copy(place, value.regs[0], em.program.sizes.position)
            continue
        for n, reg in enumerate(value.regs):
            em.do(f"store i64 {reg}, ptr {em.offset('%context', context.ARGUMENT + 8 * n)}")
    return em.blocks.pop().lines


def export(program: Program, name: str, root: Root) -> str:
    """A C function of a context, a position and four words.

    A move is taken from the context, and the answer is left there.
    """
    em, words = Walker(program, Unit(), []), (f"%w{n}" for n in range(4))
    hints = program.functions[name].__annotations__
    given = {Packed: lambda: ("%position",), Int: lambda: (next(words),), Const: tuple}
    arguments = [
        memory.load(em, em.offset("%context", context.ARGUMENT), kind)
        if hint == primitives.PackedMove
        else Value(kind, given[type(kind)]())  # type: ignore[operator]
        for kind, hint in zip(root.parameters, hints.values(), strict=False)
    ]
    try:
        value = functions.call(em, root.symbol, arguments, root.result)
        answer = em.offset("%context", context.ANSWER)
        if isinstance(value.type, Packed):
            em.copy(answer, value.regs[0], program.sizes.position)
        else:
            memory.store(em, answer, value)
        em.do("ret void")
    except Unreachable:
        pass
    listed = "ptr %context, ptr %position" + "".join(f", i64 %w{n}" for n in range(4))
    symbol = f"export.{name}"
    program.module.definitions[symbol] = em.text(f"define void @{symbol}({listed})", ["ret void"])
    return symbol
