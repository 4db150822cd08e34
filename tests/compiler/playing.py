"""Plays a whole game as native code and as plain Python, with no trial or audit between them."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from outplay.compiler.compilation import BuildSpec, Code, Compilation
from outplay.compiler.errors import Crash, Outgrown
from outplay.compiler.primitives import Work
from outplay.compiler.runtime.build import Root
from outplay.compiler.runtime.calling import Faulted
from outplay.game.rules import MAX_MOVES
from outplay.search.bindings import OPTIONAL, questions_of
from outplay.search.primitives import COMMON
from tests.compiler.spelling import spelled_position

_MOST_ATTEMPTS = 40


class Difference(NamedTuple):
    line: tuple[int, ...]
    """The place of each move in its list, from the start."""
    question: str
    python: str
    native: str


@dataclass
class Node:
    position: Any
    answers: dict[str, Any] = field(default_factory=dict)
    """For `result`, `turn` and `moves`, as far as they are asked. Any may be an exception."""
    children: dict[int, "Node | Exception"] = field(default_factory=dict)

    def errors(self) -> list[Exception]:
        found = [one for one in self.answers.values() if isinstance(one, Exception)]
        for child in self.children.values():
            found += child.errors() if isinstance(child, Node) else [child]
        return found


def tree_of(start: Any, most: int = 150) -> Node:
    """What a plain loop sees in about so many positions: all of a small game, else some lines."""
    rng = Random(0)

    def grown(position: Any, room: float) -> Node:
        node, own = Node(position), deepcopy(position)
        for name in ("result", "turn", "moves"):
            try:
                answer = getattr(own, name)()
                node.answers[name] = deepcopy(list(answer)) if name == "moves" else answer
            except Exception as error:
                node.answers[name] = error
            if isinstance(node.answers[name], Exception) or node.answers["result"] is not None:
                return node
        moves = node.answers["moves"]
        chosen = rng.sample(range(len(moves)), min(len(moves), max(1, int(room))))
        for n in sorted(chosen):
            try:
                child = (changed := deepcopy(own)).play(deepcopy(moves[n]))
            except Exception as error:
                node.children[n] = error
            else:
                node.children[n] = grown(changed if child is None else child, room / len(chosen))
        return node

    return grown(start, most / 2)


def difference(tree: Node) -> Difference | None:
    """The first place where native code departs from a tree. A refusal is raised."""
    compilation = Compilation()
    for _ in range(_MOST_ATTEMPTS):
        questions = questions_of(tree.position)
        request = BuildSpec(questions, COMMON, lambda *_: 0, lambda: None, OPTIONAL)
        try:
            code = compilation.code_for(request, tree.position)
            return _Walk(code).below(tree, code.build.pack(tree.position), ())
        except Outgrown:
            continue  # As a search does, start again from the caller's position.
        except Crash as error:
            raise error.__cause__ from None
    raise AssertionError("the code is outgrown for ever")


class _Walk:
    """Each native position comes from its native parent, so what is lost on the way stays lost."""

    def __init__(self, code: Code) -> None:
        self._code, self._build, self._context = code, code.build, code.context()

    def _ask(self, name: str, packed: bytes, move: bytes = b"") -> Any:
        try:
            return self._context.call(name, packed, move=move)
        except Faulted as faulted:
            try:
                self._code.recover(faulted, Work(COMMON))
            except Outgrown:
                raise
            except Exception as error:
                return error

    def _differs(self, line: Any, question: str, *answers: Any) -> Difference | None:
        def spell(answer: Any) -> str:
            if isinstance(answer, Exception):
                return repr(type(answer).__name__)
            if question.endswith("moves"):
                return ", ".join(spelled_position(move, self._build.unread) for move in answer)
            return spelled_position(answer, self._build.unread)

        python, native = map(spell, answers)
        return None if python == native else Difference(line, question, python, native)

    def _sifted(self, packed: bytes, moves: list[bytes], line: Any) -> Difference | None:
        """A playout lists the sure moves and one candidate. Each move must come up just once."""
        if not isinstance(self._build.roots.get("some_moves"), Root):
            return None

        def listed(chosen: int) -> tuple[Counter[bytes], int]:
            count, candidates = self._context.call("some_moves", packed, chosen)
            top = MAX_MOVES if chosen else 0
            return Counter(self._context.packed("moves", top + n) for n in range(count)), candidates

        try:
            sure, candidates = listed(0)
            found = sum((listed(n + 1)[0] - sure for n in range(candidates)), sure)
        except Faulted as faulted:
            self._code.recover(faulted, Work(COMMON))
        both = ([*map(self._build.move_from, sorted(one))] for one in (moves, found.elements()))
        return self._differs(line, "some_moves", *both)

    def below(self, node: Node, packed: bytes, line: tuple[int, ...]) -> Difference | None:
        moves = []
        for name, expected in node.answers.items():
            answer = self._ask(name, packed)
            if name == "moves" and not isinstance(answer, Exception):
                moves = [self._context.packed("moves", at) for at in range(answer)]
                answer = list(map(self._build.move_from, moves))
            if found := self._differs(line, name, expected, answer):
                return found
        if moves and (found := self._sifted(packed, moves, line)):
            return found
        for n, child in node.children.items():
            answer = self._ask("play", packed, moves[n])
            expected = child.position if isinstance(child, Node) else child
            if found := self._differs((*line, n), "play", expected, answer):
                return found
            if isinstance(child, Node):
                data = self._build.pack(answer)
                assert data is not None, "native code made a position that it cannot take"
                if found := self.below(child, data, (*line, n)):
                    return found
        return None
