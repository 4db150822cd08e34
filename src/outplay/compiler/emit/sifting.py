"""Lists moves with only one candidate put to a costly test, as `source.sifting` has it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from outplay.compiler import primitives
from outplay.compiler.emit import inlining, integers, variables
from outplay.compiler.emit.emitter import Emitter, Gate, Keywords
from outplay.compiler.emit.probing import can_rewrite, unbound
from outplay.compiler.emit.program import MOST_STEPS, Variable
from outplay.compiler.emit.queries import index_of
from outplay.compiler.errors import Unsupported
from outplay.compiler.source import sifting
from outplay.compiler.source.scopes import is_generator
from outplay.compiler.types.kinds import Cell, Int, Value, cells_in, const

_CHOSEN: Variable = (-2, "chosen")
_MET: Variable = (-2, "met")
_COUNT = Int(0, 2**62)
_COSTLY = 150
"""In instructions, for a test with no loop."""

_NO_GAIN = "a list of moves that is as quick to make whole", ""


def apply(em: Emitter, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    closure, given = unbound(callee, arguments)
    node = closure and _MET in em.variables and sifting.for_one_test(closure.node)
    recurs = any(one.node is node for one in em.chain())
    if not (closure and node) or recurs or not can_rewrite(em, closure):
        return em.apply(callee, arguments, keywords)
    closure = replace(closure, node=node)
    if is_generator(node):
        return em.apply(Value(closure), given, keywords)
    return inlining.inline(em, closure, inlining.bind(em, closure, given, keywords))


def _sifted(em: Emitter, function: Value, position: Value, chosen: Value) -> Value:
    closure, _ = unbound(function, [])
    if not (closure and sifting.for_one_test(closure.node)) or em.program.steps > MOST_STEPS / 2:
        raise Unsupported(*_NO_GAIN)
    em.variables |= {_CHOSEN: chosen, _MET: Value(_COUNT, ("0",))}
    return apply(em, function, [position], {})


def _is_chosen(em: Emitter) -> Value:
    site = em.frame.scope.node, em.place()
    if _MET not in em.variables or any(em.catchers()) or site in em.unit.notes:
        em.gates.append(None)
        return const(True)
    _, kinds = variables.seen_through(em, [value.type for value in em.variables.values()])
    cells = {cell for kind in kinds for cell in cells_in(kind)}
    em.gates.append(Gate(site, len(em.writes), em.size, em.repeats, set(em.scopes), cells))
    met = Value(_COUNT, (em.op(f"add nsw i64 {em.variables[_MET].regs[0]}, 1"),))
    em.variables[_MET] = met
    chosen = index_of(em, em.variables[_CHOSEN])
    return integers.from_test(em, integers.compare(em, "==", index_of(em, met), chosen))


def _tested(em: Emitter, item: Value) -> Value:
    if gate := em.gates.pop():
        seen = {cell.root for cell in gate.cells}
        has_effects = any(
            one.root in seen
            if isinstance(one, Cell)
            else one[0] in gate.scopes and one[1][0] != "."
            for one in em.writes[gate.writes :]
        )
        if has_effects or (em.repeats == gate.repeats and em.size < gate.size + _COSTLY):
            em.unit.note(gate.site)
        em.repeats = gate.repeats  # It runs once at most, so the loops around it stay short.
    return item


def _candidates_met(em: Emitter) -> Value:
    for gate in filter(None, em.gates):
        em.unit.note(gate.site)  # Its test never passes, so nothing is known of its effects.
    if em.variables[_MET].regs == ("0",):
        raise Unsupported(*_NO_GAIN)
    return em.variables[_MET]


HANDLERS: dict[Any, Callable[..., Value]] = {
    primitives.sifted: _sifted,
    primitives.candidates_met: _candidates_met,
    sifting.is_chosen: _is_chosen,
    sifting.tested: _tested,
}
