"""Each pass removes its construct, and Python gives the rewritten function the same meaning."""

import ast
import itertools

import pytest

from outplay.compiler.source import lowering
from tests.compiler.probing import in_python


class Runnable(ast.NodeTransformer):
    """Turns a lowered tree back into one that Python accepts."""

    def __init__(self):
        self.constants, self.hoisted = {}, []

    def visit_Constant(self, node):
        if not callable(node.value) and not isinstance(node.value, tuple):
            return node
        self.constants[name := f"constant{len(self.constants)}"] = node.value
        return ast.Name(name, ast.Load())

    def visit_InPlace(self, node):
        return ast.BinOp(self.visit(node.left), node.op, self.visit(node.right))

    def visit_Local(self, node):
        definition = self.visit(node.definition)
        definition.name = f"local{len(self.hoisted)}"
        self.hoisted.append(definition)
        return ast.Name(definition.name, ast.Load())


def function_of(tree):
    runnable = Runnable()
    tree = runnable.visit(tree)
    tree.body[0].body[:0] = runnable.hoisted
    text = ast.unparse(ast.fix_missing_locations(Named().visit(tree)))
    exec(text, runnable.constants)
    return runnable.constants["f"]


class Named(ast.NodeTransformer):
    def generic_visit(self, node):
        for field in ("id", "arg"):
            if isinstance(getattr(node, field, None), str):
                setattr(node, field, getattr(node, field).replace(".", "_"))
        return super().generic_visit(node)


CASES = [
    (lowering.Lambdas, ast.Lambda, "return (lambda x, y=2: x * y + b)(a)"),
    (
        lowering.Comprehensions,
        ast.comprehension,
        "return [x * y for x in range(a) if x for y in range(b)]",
    ),
    (
        lowering.Comprehensions,
        ast.comprehension,
        "return {x: a for x in range(b)}, {x % 2 for x in range(a)}",
    ),
    (
        lowering.Assignments,
        ast.AugAssign,
        "x = [[1, 2], [3]]; x.pop()[a] += b; n: int = a; n -= b; return x, n",
    ),
    (
        lowering.Statements,
        ast.Match,
        "match a, b:\n        case (0 | 1, y) if y: return y\n        case _: return 9",
    ),
    (lowering.Strings, ast.JoinedStr, "return f'{a}-{b > 0}!'"),
    (lowering.Chains, None, "x = [3, 0, 1]; return a < x.pop() <= b != x.pop(), x"),
]


@pytest.mark.parametrize(("rewrite", "gone", "body"), CASES)
def test_a_pass_keeps_the_meaning(rewrite, gone, body):
    source = f"def f(a, b):\n    {body}"
    tree = rewrite().visit(ast.parse(source))
    for node in ast.walk(tree):
        assert type(node) is not gone
        assert len(getattr(node, "ops", ())) <= 1
    before, after = function_of(ast.parse(source)), function_of(tree)
    for pair in itertools.product(range(-2, 5), repeat=2):
        assert in_python(after, *pair) == in_python(before, *pair)


@pytest.mark.parametrize(
    "text",
    [
        "t[:i] + x + u[i + 1:]",
        "t[:i] + x + t[i + 2:]",
        "g()[:i] + x + g()[i + 1:]",
    ],
)
def test_what_only_looks_like_a_splice_is_left_alone(text):
    assert ast.dump(lowering.Splices().visit(ast.parse(text))) == ast.dump(ast.parse(text))
