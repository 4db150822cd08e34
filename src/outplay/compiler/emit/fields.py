"""A dict that serves as a record, as `{"board": …, "player": …}` does.

Its values have one type between them, the union of all. What is read by a constant key is guessed
to have a class that has been seen under that key, so that a player is never taken for a board.
"""

from outplay.compiler.emit import flow
from outplay.compiler.emit.emitter import Emitter
from outplay.compiler.types.kinds import Const, Either, Value, classes_of, options_of

_SITE = "keys"
_VARYING = "a key whose value keeps changing class", "Keep it to one."


def _name(key: Value) -> str | None:
    known = key.type.value if isinstance(key.type, Const) else None
    return known if type(known) is str else None


def note(em: Emitter, key: Value, value: Value) -> None:
    """Remember what is put under a key, in any dict."""
    if name := _name(key):
        new = {(name, cls.__qualname__) for cls in classes_of(value.type)} - em.program.keyed
        em.lattice.changes += bool(new) and name in em.program.narrowed
        em.program.keyed |= new


def narrowed(em: Emitter, key: Value, value: Value) -> Value:
    name, keyed = _name(key), em.program.keyed
    if not (name and isinstance(value.type, Either)) or em.lattice.outgrown[_SITE, name]:
        return value
    em.program.narrowed.add(name)
    likely = [
        one.type
        for one in options_of(value)
        if any((name, cls.__qualname__) in keyed for cls in classes_of(one.type))
    ]

    def case(known: Value) -> Value:
        em.guess(known.type in likely, (_SITE, name), _VARYING)
        return known

    return flow.split(em, value, case) if likely else value
