"""For teachers: a shallow alpha-beta tree, with its cut branches, and its drawing in Graphviz DOT.

This is the textbook algorithm, with moves in the game's own order and no table, so that a student
can follow every cut by hand. The engine finds the same value with less work.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from outplay import notation
from outplay.coach.explain import shares_at
from outplay.coach.values import signed
from outplay.engine import Engine
from outplay.engine.limits import whole_number
from outplay.errors import GameOver, InvalidInput, printable
from outplay.game import Position, rules
from outplay.hooks import SPAN
from outplay.search.primitives import MAX_DEPTH

MAX_NODES = 5000
_WON = 2.0**44


@dataclass(frozen=True)
class Node:
    """A position in the tree. Values are for the perspective's player, who maximises."""

    move: str
    """The notation of the move that leads here."""
    kind: Literal["max", "min", "horizon", "end", "cut"]
    value: float = 0
    bound: Literal["", "≥", "≤"] = ""
    """Set where cuts leave only a bound on the value."""
    children: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def search_tree(engine: Engine, root: Position, depth: int, perspective: int) -> Node:
    """Run alpha-beta with the engine's policies, and keep every step."""
    whole_number("depth", depth, 1, MAX_DEPTH)
    rules.require_duel(root, "The drawing of alpha-beta's tree")
    if rules.result_of(root) is not None:
        raise GameOver("The game is over, so there is no tree to draw.")
    size = 1

    def visit(position: Position, text: str, ply: int, alpha: float, beta: float) -> Node:
        nonlocal size
        if payoffs := rules.payoffs_of(position):
            margin = payoffs[perspective]
            won = math.copysign(_WON + rules.rank_of(abs(margin)) * SPAN - ply, margin)
            return Node(text, "end", won if margin else 0)
        if ply == depth:
            shares = shares_at(engine, position, perspective)
            return Node(text, "horizon", sum(share.value for share in shares))

        texts = notation.move_texts(position)
        size += len(texts)
        if size > MAX_NODES:
            raise InvalidInput(
                f"The tree has over {MAX_NODES:,} nodes at depth {depth}, too many to draw. "
                "Choose a smaller depth or a later position."
            )
        maximising = rules.turn_of(position) == perspective
        low, high, children = alpha, beta, []
        for move, name in texts.items():
            if low >= high:
                children.append(Node(name, "cut"))
                continue
            children.append(visit(rules.after(position, move), name, ply + 1, low, high))
            if maximising:
                low = max(low, children[-1].value)
            else:
                high = min(high, children[-1].value)
        values = [child.value for child in children if child.kind != "cut"]
        value = max(values) if maximising else min(values)
        whole = all(child.kind != "cut" and not child.bound for child in children)
        bound: Literal["", "≥", "≤"] = (
            "" if whole or alpha < value < beta else "≥" if value >= beta else "≤"
        )
        return Node(text, "max" if maximising else "min", value, bound, tuple(children))

    return visit(root, "", 0, -math.inf, math.inf)


_LOOKS = {
    "max": 'shape=box, style="rounded,filled", fillcolor="#dbeafe"',
    "min": 'shape=box, style="rounded,filled", fillcolor="#fee2e2"',
    "horizon": "shape=ellipse",
    "end": "shape=ellipse, peripheries=2",
    "cut": 'shape=plaintext, fontcolor="#888888"',
}


def to_dot(tree: Node, player: str) -> str:
    """The tree for Graphviz: the best line is bold, and cut branches are dashed."""
    kinds = [node.kind for node in tree.walk()][1:]
    cut = kinds.count("cut")
    title = f"Values for {player}. {len(kinds) - cut} positions visited, {cut} branches cut."
    lines = [
        'graph [rankdir=LR, nodesep=0.08, labelloc=t, fontname="Helvetica"]',
        f"label={_quote(title)}",
        'node [fontname="Helvetica", fontsize=11, height=0.25]',
        'edge [fontname="Helvetica", fontsize=10, arrowhead=none]',
    ]
    numbers = count()

    def draw(node: Node, on_best_line: bool) -> str:
        name = f"n{next(numbers)}"
        lines.append(f"{name} [label={_quote(_label(node))}, {_LOOKS[node.kind]}]")
        best = next((child for child in node.children if child.value == node.value), None)
        for child in node.children:
            bold = on_best_line and child is best
            look = ', style=dashed, color="#888888"' if child.kind == "cut" else ""
            look += ", penwidth=3" if bold else ""
            lines.append(f"{name} -> {draw(child, bold)} [label={_quote(child.move)}{look}]")
        return name

    draw(tree, True)
    return "digraph search {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _label(node: Node) -> str:
    if node.kind == "cut":
        return "cut"
    if abs(node.value) > _WON:
        margin = rules.margin_at(math.ceil((abs(node.value) - _WON) / SPAN))
        value = ("win" if node.value > 0 else "loss") + (f" by {margin}" if margin != 1 else "")
    else:
        value = "draw" if node.kind == "end" else signed(node.value)
    return " ".join(filter(None, (node.kind if node.children else "", node.bound, value)))


def _quote(text: str) -> str:
    escaped = printable(text, 200).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
