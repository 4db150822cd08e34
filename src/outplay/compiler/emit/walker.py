"""The emitter with all its parts joined."""

import ast
from typing import Any

from outplay.compiler.emit import attributes, calls, comparisons, convert, expressions, statements
from outplay.compiler.emit.emitter import Emitter, Keywords, Test
from outplay.compiler.types.kinds import Type, Value


class Walker(Emitter):
    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def execute(self, body: list[ast.stmt]) -> None:
        statements.block(self, body)

    def apply(
        self, callee: Value, arguments: list[Value], keywords: Keywords | None = None
    ) -> Value:
        return calls.call(self, callee, arguments, keywords or {})

    def attribute(self, value: Value, name: str) -> Value:
        return attributes.attribute(self, value, name)

    def compare(self, op: str, a: Value, b: Value) -> Test:
        return comparisons.compare(self, op, a, b)

    def convert(self, value: Value, target: Type, site: Any = None) -> Value:
        return convert.to(self, value, target, site)
