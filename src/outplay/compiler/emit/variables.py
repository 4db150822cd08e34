"""Variables: whose a name is, what it holds, and which of them a closure can see."""

from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.program import Again, Variable
from outplay.compiler.emit.queries import truth
from outplay.compiler.errors import Unsupported
from outplay.compiler.source.scopes import free_names, local_names
from outplay.compiler.source.world import MISSING, World
from outplay.compiler.types.kinds import (
    Clash,
    Closure,
    Either,
    Generator,
    Method,
    Never,
    Record,
    Scope,
    Type,
    Value,
    const,
)

_PRELUDE = World(())
"""The prelude is part of the compiler, so what it reads is no part of a program's world."""


def owner_of(em: Emitter, name: str) -> Scope | None:
    """The scope that a name belongs to; None if Python holds it."""
    return _owner(em.frame.scope, name)


def is_own(closure: Closure, name: str) -> bool:
    """Whether a name in a function is one of its variables, or of the calls around it."""
    return name in local_names(closure.node) or _owner(closure.parent, name) is not None


def _owner(scope: Scope | None, name: str) -> Scope | None:
    while scope and name not in scope.names:
        scope = scope.parent
    return scope


def get(em: Emitter, name: str) -> Value:
    scope = owner_of(em, name)
    if scope is None:
        world = _PRELUDE if em.frame.in_prelude else em.program.world
        found = world.read(em.frame.scope.function, "name", name)
        return em.fail(NameError) if found is MISSING else const(found)
    value = em.variables.get((scope.number, name))
    if value is None:
        # Some path here has not set it. From the next pass on, it carries a flag that says so.
        if (scope.node, name) in em.unit.doubtful or scope.number not in em.scopes:
            raise Unsupported(f"{name}, which may be unset here,", "Give it a value beforehand.")
        em.unit.doubtful.add((scope.node, name))
        raise Again
    if isinstance(value.type, Clash):
        raise Unsupported(f"{name}, {value.type.cause},", value.type.remedy)
    if flag := em.variables.get((scope.number, name + "?")):
        em.require(truth(em, flag))
    return em.fail() if isinstance(value.type, Never) else value


def assign(em: Emitter, name: str, value: Value) -> None:
    scope = owner_of(em, name)
    if scope is None:
        raise Unsupported(
            f"changing {name}, which outlives the call,", "Keep it in the position's fields."
        )
    if scope.number not in em.scopes:
        raise Unsupported(
            f"changing {name} from within a recursion", "Keep it in a list of one item."
        )
    em.variables[scope.number, name] = value
    em.writes.append((scope.number, name))
    if (scope.number, name + "?") in em.variables:
        em.variables[scope.number, name + "?"] = const(True)


def seen_through(em: Emitter, kinds: list[Type]) -> tuple[list[Variable], list[Type]]:
    """The outer variables that functions and generators can read, and the types of all they can."""
    found: dict[Variable, None] = {}
    kinds = list(kinds)
    for kind in kinds:
        match kind:
            case Record():
                kinds += kind.items
            case Either():
                kinds += kind.options
            case Generator():
                kinds += [kind.closure, *(value.type for value in kind.arguments.values())]
            case Method():
                kinds += [
                    one.type for one in (kind.receiver, kind.callee) if isinstance(one, Value)
                ]
            case Closure():
                for name in sorted(free_names(kind.node)):
                    scope = _owner(kind.parent, name)
                    if scope and (scope.number, name) not in found:
                        found |= dict.fromkeys([(scope.number, name), (scope.number, name + "?")])
                        if value := em.variables.get((scope.number, name)):
                            kinds.append(value.type)
    return list(found), kinds
