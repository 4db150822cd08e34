"""A design as JSON, and back from JSON that nobody has vouched for."""

import dataclasses
import math
from typing import Any

from outplay.game.payoffs import MAX_SEATS
from outplay.search.network import inputs
from outplay.search.network.inputs import Inputs, Step, is_code
from outplay.search.network.kernel import MOST_INPUTS, WIDEST, Design

_DEEPEST = 24
_WIDEST_NUMBER = 62


def as_json(design: Design) -> dict[str, Any]:
    held = ((field, getattr(design, field.name)) for field in dataclasses.fields(design))
    return {field.name: _plain(value) for field, value in held if value != field.default}


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        parts = (getattr(value, field.name) for field in dataclasses.fields(value))
        return [type(value).__name__, *map(_plain, parts)]
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def design_from(data: Any) -> Design:
    """Raises ValueError, TypeError or KeyError for anything that `as_json` could not have given."""
    features = data["features"] and _inputs(data["features"], 0)
    stages = tuple(_whole(first, 0, MOST_INPUTS) for first in data["stages"])
    width, seats = _whole(data["width"], 16, WIDEST), _whole(data.get("seats", 2), 1, MAX_SEATS)
    design = Design(_inputs(data["fields"], 0), features, width, stages, seats)
    _require(design.inputs <= MOST_INPUTS and design.width.bit_count() == 1 and len(stages) < 64)
    return design


def _inputs(data: Any, depth: int) -> Inputs:
    def inner(part: Any) -> Inputs:
        return _inputs(part, depth + 1)

    def code(part: Any) -> Any:
        _require(is_code(found := inner(part)))
        return found

    _require(depth < _DEEPEST)
    made: Inputs
    match data:
        case ["Choice", [*values], [*blanks]]:
            _require(all(type(one) in (bool, int, str, type(None)) for one in values + blanks))
            made = inputs.Choice(tuple(values), tuple(blanks))
        case ["Scale", int() | float() as low, int() | float() as step, size]:
            _require(abs(low) < 2**_WIDEST_NUMBER and 0 < step < math.inf)
            made = inputs.Scale(low, step, _whole(size))
        case ["Joint", [*parts], bool(has_blank)] if len(parts) < 16:
            made = inputs.Joint(tuple((_step(s), code(part)) for s, part in parts), has_blank)
        case ["Cases", [*cases]] if all(type(name) is str for name, _ in cases):
            made = inputs.Cases(tuple((name, inner(case)) for name, case in cases))
        case ["Bits", size]:
            made = inputs.Bits(_whole(size))
        case ["Parts", [*parts]]:
            made = inputs.Parts(tuple((_step(step), inner(part)) for step, part in parts))
        case ["Row", item, length, bool(exact)]:
            made = inputs.Row(inner(item), _whole(length), exact)
        case ["Bag", member]:
            made = inputs.Bag(code(member))
        case ["Table", key, entry]:
            made = inputs.Table(code(key), inner(entry))
        case _:
            raise ValueError(data)
    _require(made.size <= MOST_INPUTS and (made.size > 0 or depth == 0))
    return made


def _step(data: Any) -> Step:
    kind, name, index, width = data
    _require(kind in ("whole", "attribute", "entry", "item", "bits", "flat"))
    _require(type(name) is str and not name.startswith("__"))
    return Step(kind, name, _whole(index, 0), _whole(width, 0, _WIDEST_NUMBER))


def _whole(value: Any, least: int = 1, most: int = MOST_INPUTS) -> int:
    _require(type(value) is int and least <= value <= most)
    return int(value)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError
