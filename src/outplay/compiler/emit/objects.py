"""Instances in memory:

    | a stamp, for `visits` | a byte for each attribute, 1 once it is set | the attributes |

All the objects that one name can refer to share a cell, and so a layout.
"""

from outplay.compiler.emit import integers, memory, sequences
from outplay.compiler.emit.emitter import Emitter, Test
from outplay.compiler.errors import Needed
from outplay.compiler.types import layout
from outplay.compiler.types.baggage import site_of
from outplay.compiler.types.kinds import Cell, Int, Object, Record, Type, Value

_FLAGS = 4


def _object(value: Value) -> Object:
    assert isinstance(value.type, Object)
    return value.type


def names_of(value: Value) -> tuple[str, ...]:
    """The attributes that it may have, but for those that are unread."""
    return _object(value).fields.names or ()


def new(em: Emitter, cls: type, cell: Cell | None = None) -> Value:
    """An instance with no attributes. All that the code makes of one class share a cell."""
    kind = Object(cell or em.program.cells.setdefault(cls, Cell(em.place())), cls)
    items = kind.fields.items
    size = _FLAGS + len(items) + sum(layout.size_of(sequences.pointed(item)) for item in items)
    pointer = em.allocate(size, size)
    em.zero(em.offset(pointer, _FLAGS), len(items))
    return Value(kind, (pointer,))


def _place(em: Emitter, value: Value, name: str) -> tuple[str, Type]:
    *before, own = map(
        sequences.pointed, _object(value).fields.items[: names_of(value).index(name) + 1]
    )
    at = _FLAGS + len(names_of(value)) + sum(map(layout.size_of, before))
    return em.offset(value.regs[0], at), own


def _flag(em: Emitter, value: Value, name: str) -> str:
    return em.offset(value.regs[0], _FLAGS + names_of(value).index(name))


def has(em: Emitter, value: Value, name: str) -> Test:
    kind = _object(value)
    if (kind.cls, name) in em.program.unread:
        raise Needed(site_of(kind.cls, name))
    if name not in names_of(value):
        return False
    em.unit.read.add((kind.cell, name))
    return em.op(f"icmp ne i8 {em.op(f'load i8, ptr {_flag(em, value, name)}')}, 0")


def get(em: Emitter, value: Value, name: str) -> Value:
    """An attribute that the object is known to have."""
    found = memory.load(em, *_place(em, value, name))
    if isinstance(kind := found.type, Int) and kind.low == kind.high:
        return integers.value_of(integers.literal(kind.low), kind.classes)
    return found


def put(em: Emitter, value: Value, name: str, item: Value) -> None:
    kind = _object(value)
    if (kind.cls, name) in em.program.unread:
        # A list that is left out must have no other name, by which a change to it would be seen.
        if em.program.unread[kind.cls, name]:
            raise Needed(site_of(kind.cls, name))
        return
    em.changes(kind.cell)
    em.lattice.absorb(kind.cell, Record((item.type,), kind.cls, (name,)))
    pointer, own = _place(em, value, name)
    memory.store(em, pointer, em.convert(item, own, kind.cell.site))
    em.do(f"store i8 1, ptr {_flag(em, value, name)}")
