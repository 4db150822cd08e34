"""Regular expressions as constant steps, which the prelude follows with Python's own backtracking.

Only a single letter may be repeated, so that a match needs one loop a step and no stack.
"""

import importlib
import re
from typing import Any, TypeAlias

from outplay.compiler.errors import Unsupported

Steps: TypeAlias = tuple[tuple[Any, ...], ...]
"""Each is one of these:

- `("row", choices)`, with a choice for each letter: `(negated, letters, classes such as "dS")`
- `("repeat", fewest, most, greedy, choice)`
- `("mark", n)`, which notes a group's start or end as the nth number of the spans
- `("either", steps, steps)`
- `("start",)`, or `("end", whether a newline may follow)`
"""

_WIDEST_RANGE = 256
_CLASSES = {
    f"CATEGORY_{prefix}{name}": letter.upper() if prefix else letter
    for name, letter in (("DIGIT", "d"), ("SPACE", "s"), ("WORD", "w"))
    for prefix in ("", "NOT_")
}
_ANCHORS = {
    "AT_BEGINNING": ("start",),
    "AT_BEGINNING_STRING": ("start",),
    "AT_END": ("end", True),
    "AT_END_STRING": ("end", False),
}


class _Beyond(Exception):
    """The pattern has more in it than compiles."""


def steps_of(pattern: re.Pattern[Any]) -> Steps:
    try:
        if pattern.flags != re.UNICODE:
            raise _Beyond
        # Python's parser has no public name.
        return _sequence(importlib.import_module("re._parser").parse(pattern.pattern))
    except (_Beyond, ImportError):
        remedy = "Do without flags, and repeat only single letters."
        raise Unsupported(f"the pattern {pattern.pattern!r}", remedy) from None


def _sequence(parsed: Any) -> Steps:
    steps: list[tuple[Any, ...]] = []
    for code, value in parsed:
        for step in _steps(code.name, value):
            goes_on = step[0] == "row" and steps and steps[-1][0] == "row"
            steps.append(("row", steps.pop()[1] + step[1]) if goes_on else step)
    return tuple(steps)


def _steps(code: str, value: Any) -> Steps:
    match code, value:
        case "AT", place if place.name in _ANCHORS:
            return (_ANCHORS[place.name],)
        case "BRANCH", (_, options):
            *others, last = map(_sequence, options)
            for option in reversed(others):
                last = (("either", option, last),)
            return last
        case "SUBPATTERN", (None, 0, 0, inner):
            return _sequence(inner)
        case "SUBPATTERN", (group, 0, 0, inner):
            return ("mark", 2 * group), *_sequence(inner), ("mark", 2 * group + 1)
        case "MAX_REPEAT" | "MIN_REPEAT", (fewest, most, inner):
            match _sequence(inner):
                case [("row", [choice])]:
                    return (("repeat", fewest, int(most), code == "MAX_REPEAT", choice),)
                case steps if (fewest, most, code) == (0, 1, "MAX_REPEAT"):
                    return (("either", steps, ()),)
            raise _Beyond
    return (("row", (_choice(code, value),)),)


def _choice(code: str, value: Any) -> tuple[bool, str, str]:
    if code in ("ANY", "LITERAL", "NOT_LITERAL"):
        return code != "LITERAL", "\n" if code == "ANY" else chr(value), ""
    if code != "IN":
        raise _Beyond
    negated, letters, classes = False, "", ""
    for kind, member in value:
        match kind.name, member:
            case "NEGATE", _:
                negated = True
            case "LITERAL", _:
                letters += chr(member)
            case "RANGE", (first, last) if last - first < _WIDEST_RANGE:
                letters += "".join(map(chr, range(first, last + 1)))
            case "CATEGORY", _ if member.name in _CLASSES:
                classes += _CLASSES[member.name]
            case _:
                raise _Beyond
    return negated, letters, classes
