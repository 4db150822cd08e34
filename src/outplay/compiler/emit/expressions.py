"""Expressions."""

import ast
import types
from typing import Any

from outplay.compiler import prelude, subset
from outplay.compiler.emit import (
    arrays,
    attributes,
    comparisons,
    conditions,
    fields,
    flow,
    inlining,
    integers,
    iteration,
    lookahead,
    operators,
    probing,
    reflection,
    sequences,
    sifting,
    subscripts,
    variables,
)
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.integers import literal
from outplay.compiler.emit.queries import is_plain_int, size, truth
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.classes import is_named_tuple
from outplay.compiler.source.idioms import is_last_shuffle, shown_in
from outplay.compiler.source.lowering import InPlace, Local, Splice
from outplay.compiler.source.sifting import Sifted
from outplay.compiler.source.signs import COMPARISONS, OPERATORS
from outplay.compiler.types.kinds import (
    NONE,
    Closure,
    Const,
    Maybe,
    Method,
    Value,
    classes_of,
    const,
    items_of,
    record,
    storable,
)

_KNOWN = {*subset.EXPRESSIONS, InPlace, Local, Sifted, Splice}
_WHY: dict[type, tuple[str, str]] = {
    ast.JoinedStr: ("an f-string with !r or !a", "Keep text for the notation and view hooks."),
    ast.Yield: ("the value of a yield", "Make the yield a statement by itself."),
    ast.YieldFrom: ("the value of a yield from", "Make it a statement by itself."),
}

_COLLECTING = (list, tuple, set, frozenset, sorted)
"""These are a loop over their argument and nothing else."""


def evaluate(em: Emitter, node: ast.expr) -> Value:
    with em.at(node):
        if type(node) in _KNOWN and (value := _evaluate(em, node)):
            return value
        raise Unsupported(*_WHY.get(type(node), ("this expression", "Write it more plainly.")))


def _evaluate(em: Emitter, node: ast.expr) -> Value | None:
    match node:
        case ast.Name():
            return variables.get(em, node.id)
        case ast.Constant():
            return const(node.value)
        case ast.BinOp():
            a, b = evaluate(em, node.left), evaluate(em, node.right)
            if isinstance(node.op, ast.Mult) and _is_one_item(node.left) and is_plain_int(b):
                return operators.repeat_one(em, a, b)
            return operators.binary(em, OPERATORS[type(node.op)], a, b, isinstance(node, InPlace))
        case ast.Attribute():
            return attributes.attribute(em, evaluate(em, node.value), node.attr)
        case ast.Call():
            return _call(em, node)
        case ast.Subscript(slice=ast.Slice() as ends):
            return subscripts.cut(em, evaluate(em, node.value), *slice_ends(em, ends))
        case ast.Subscript():
            return subscripts.get(em, evaluate(em, node.value), evaluate(em, node.slice))
        case ast.Compare():
            a, b = conditions.sides_of(em, node)
            op = COMPARISONS[type(node.ops[0])]
            return comparisons.compared(em, op, a, b)
        case ast.UnaryOp(op=ast.Not()):
            em.unit.tested[node.operand] = False
            return integers.from_test(em, em.negate(truth(em, evaluate(em, node.operand))))
        case ast.UnaryOp():
            return operators.unary(em, OPERATORS[type(node.op)], evaluate(em, node.operand))
        case ast.BoolOp():
            return _first_deciding(em, node.values, isinstance(node.op, ast.And))
        case ast.IfExp():
            merge = flow.Merge(em)
            yes, no = conditions.branch(em, node.test)
            merge.attempt(yes, lambda: evaluate(em, node.body))
            merge.attempt(no, lambda: evaluate(em, node.orelse))
            if node in em.unit.iterated:
                return lookahead.close_for_a_loop(em, merge)
            return merge.close()
        case ast.NamedExpr():
            value = evaluate(em, node.value)
            variables.assign(em, node.target.id, value)
            return value
        case ast.Slice():
            return record(slice_ends(em, node), slice)
        case Local():
            return closure(em, node.definition)
        case ast.Tuple():
            return _tuple(em, node.elts)
        case ast.List() | ast.Set() | ast.Dict():
            return _display(em, node)
        case Splice():
            return _splice(em, node)
    return None


def _is_one_item(node: ast.expr) -> bool:
    return isinstance(node, ast.List) and [type(one) is ast.Starred for one in node.elts] == [False]


def slice_ends(em: Emitter, node: ast.Slice) -> list[Value]:
    return [evaluate(em, end) if end else NONE for end in (node.lower, node.upper, node.step)]


def _first_deciding(em: Emitter, parts: list[ast.expr], conjunction: bool) -> Value:
    """`and` or `or`, where the value matters and not only its truth."""
    if len(parts) == 1:
        return evaluate(em, parts[0])
    merge = flow.Merge(em)
    if (
        isinstance(parts[0], ast.Compare)
        and not isinstance(parts[0].ops[0], ast.In)
        and not em.unit.notes.get(parts[0])
    ):
        yes, no = conditions.branch(em, parts[0])
        if em.compared_richly:
            em.unit.note(parts[0])
        value = const(not conjunction)
    else:
        value = evaluate(em, parts[0])
        yes, no = em.fork(truth(em, value))
        if isinstance(value.type, Maybe) and not conjunction:
            value = Value(value.type.inner, value.regs[1:])
    merge.attempt(no if conjunction else yes, lambda: value)
    merge.attempt(yes if conjunction else no, lambda: _first_deciding(em, parts[1:], conjunction))
    return merge.close()


def closure(em: Emitter, node: ast.FunctionDef) -> Value:
    spec = node.args
    given = inlining.with_defaults(node, spec.defaults)
    given |= {
        one.arg: value
        for one, value in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
        if value
    }
    defaults = []
    for name, default in given.items():
        kind = evaluate(em, default).type
        if not isinstance(kind, Const):
            cause = f"a default for {name} that is not a constant"
            raise Unsupported(cause, "Pass it as an argument, or use the outer variable.")
        defaults.append((name, kind))
    return Value(Closure(node, em.frame.scope, em.frame.scope.function, tuple(defaults)))


def _likely_count(callee: Value, node: ast.Call) -> int | None:
    """How many items a starred argument has, to go by the parameters that are left for it."""
    bound, kind = 0, callee.type
    if isinstance(kind, Method) and isinstance(kind.callee, Value):
        bound, kind = 1, kind.callee.type
    called: Any = kind.value if isinstance(kind, Const) else None
    if is_named_tuple(called):
        count = len(called._fields)
    elif isinstance(called, types.FunctionType):
        count = called.__code__.co_argcount - len(called.__defaults__ or ()) - bound
    else:
        return None
    return count - len(node.args) - len(node.keywords) + 1


def _for_its_effects(em: Emitter, node: ast.expr) -> None:
    """Work out something that is only printed. Baggage stays unread."""
    if isinstance(node, ast.Attribute) and any(name == node.attr for _, name in em.program.unread):
        node = node.value
    evaluate(em, node)


def _call(em: Emitter, node: ast.Call) -> Value:
    callee = evaluate(em, node.func)
    called: Any = callee.type.value if isinstance(callee.type, Const) else None
    if len(node.args) == 1 and not node.keywords and any(called is one for one in _COLLECTING):
        em.unit.iterated.add(node.args[0])
        with lookahead.loop_of_its_own(em):
            return _call_of(em, node, callee, called)
    return _call_of(em, node, callee, called)


def _call_of(em: Emitter, node: ast.Call, callee: Value, called: Any) -> Value:
    arguments = []
    if reflection.is_output(called) and all(keyword.arg != "file" for keyword in node.keywords):
        for shown in shown_in(node):
            _for_its_effects(em, shown)
        return NONE
    if reflection.is_shuffle(called) and is_last_shuffle(em.frame.scope.node, node):
        return reflection.shuffled(em, evaluate(em, node.args[0]))
    for argument in node.args:
        if isinstance(argument, ast.Starred):
            spread = evaluate(em, argument.value)
            if (
                called is zip
                and len(node.args) == 1
                and not node.keywords
                and items_of(spread) is None
            ):
                return em.helper(prelude.transposed, spread)
            with em.inside(argument):
                arguments += iteration.unpack(em, spread, None, _likely_count(callee, node))
        elif isinstance(argument, ast.List) and arrays.joins_arrays(called):
            arguments.append(_tuple(em, argument.elts))  # So that each keeps its own type.
        else:
            arguments.append(evaluate(em, argument))
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        value = evaluate(em, keyword.value)
        more = {keyword.arg: value} if keyword.arg else inlining.keywords_in(em, value)
        em.require(keywords.keys().isdisjoint(more), TypeError)
        keywords |= more
    if isinstance(node, Sifted):
        return sifting.apply(em, callee, arguments, keywords)
    if node in em.unit.tested:
        return probing.apply(em, node, callee, arguments, keywords)
    return em.apply(callee, arguments, keywords)


def _tuple(em: Emitter, nodes: list[ast.expr]) -> Value:
    whole: Value | None = None
    items: list[Value] = []
    for n, node in enumerate(nodes):
        if isinstance(node, ast.Starred):
            with em.inside((node, n)):
                part = iteration.as_tuple(em, evaluate(em, node.value))
            part = operators.concatenate(em, record(items), part)
            whole, items = operators.concatenate(em, whole, part) if whole else part, []
        else:
            items.append(evaluate(em, node))
    if whole is None:
        return record(items)
    return operators.concatenate(em, whole, record(items)) if items else whole


def _display(em: Emitter, node: ast.List | ast.Set | ast.Dict) -> Value:
    if isinstance(node, ast.Dict):
        keys = [key for key in node.keys if key]
        if len(keys) < len(node.keys):
            return _merged(em, node)
        pairs = [
            record([evaluate(em, k), storable(evaluate(em, v))])
            for k, v in zip(keys, node.values, strict=True)
        ]
        for pair in pairs:
            fields.note(em, *items_of(pair) or [])
        return em.helper(dict, record(pairs))
    items = _tuple(em, node.elts)
    if isinstance(node, ast.Set):
        return em.helper(set, items)
    return sequences.list_from(em, items) if node.elts else sequences.new_list(em)


def _merged(em: Emitter, node: ast.Dict) -> Value:
    """A dict with `**` in it."""
    table = em.helper(dict)
    for key, value in zip(node.keys, node.values, strict=True):
        with em.inside(value):
            if key:
                subscripts.put(em, table, evaluate(em, key), storable(evaluate(em, value)))
            else:
                em.helper(prelude.merged, table, evaluate(em, value))
    return table


def _splice(em: Emitter, node: Splice) -> Value:
    """One copy, if it replaces one item of a tuple or a str. Else each step is as written."""

    def joined(a: Value, b: Value) -> Value:
        return operators.binary(em, "+", a, b)

    def end(whole: Value, start: Value, stop: Value) -> Value:
        with em.inside(start is NONE):
            piece = subscripts.cut(em, whole, start, stop, NONE)
            return iteration.as_tuple(em, piece) if node.starred else piece

    whole, index = evaluate(em, node.whole), evaluate(em, node.index)
    place = integers.number_of(index)
    cls = sequences.class_of(whole) if sequences.is_sequence(whole) else list
    unchanging = cls is tuple or (cls is str and not node.starred)
    quick = unchanging and place and not (place.fixed and items_of(whole) is not None)
    head = None if quick else end(whole, NONE, index)
    middle = evaluate(em, node.middle)
    head = head and joined(head, middle)
    # Working out the middle may have changed what the names stand for.
    with em.inside(node):
        again, after = evaluate(em, node.whole), evaluate(em, node.index)
    if head is None:
        fits = sequences.is_sequence(middle) and classes_of(middle.type) == {cls}
        fits = fits and size(em, middle) == const(1) and (again, after) == (whole, index)
        if place and fits and not em.lattice.outgrown[em.place()]:
            count = sequences.length(em, whole)
            above = integers.compare(em, ">=", place, literal(0))
            inside = em.both(above, integers.compare(em, "<", place, count))
            em.guess(inside, em.place(), sequences.SHAPE)
            return sequences.replaced(em, whole, place, middle)
        head = joined(end(whole, NONE, index), middle)
    with em.inside(node):
        return joined(head, end(again, joined(after, const(1)), NONE))
