"""New dicts and deques, which are records of lists that the prelude works on."""

from typing import Any

from outplay.compiler.emit import sequences
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.emit.integers import literal
from outplay.compiler.types.kinds import Value, const, record


def new(em: Emitter, cls: Any, **given: Value) -> Value:
    """One of the prelude's containers. A list that is not given starts empty."""
    fields = []
    for name in cls._fields:
        with em.inside(name):
            if name in given:
                fields.append(given[name])
            elif name == "counts":
                fields.append(sequences.list_from(em, const((0, 0))))
            else:
                fields.append(sequences.new_list(em, None, literal(0) if name == "slots" else None))
    return record(fields, cls)
