"""Python's built-in functions and methods, written in the Python that compiles.

The compiler reads these as it reads a game, and never runs them. They take any type that compiles,
so they are `Any` throughout.
"""

# ruff: noqa: F403

from outplay.compiler.prelude.arrays import *
from outplay.compiler.prelude.containers import *
from outplay.compiler.prelude.hashes import *
from outplay.compiler.prelude.iterables import *
from outplay.compiler.prelude.library import *
from outplay.compiler.prelude.listed_sets import *
from outplay.compiler.prelude.patterns import Pattern as Pattern
from outplay.compiler.prelude.patterns import as_pattern as as_pattern
from outplay.compiler.prelude.primitives import *
from outplay.compiler.prelude.routines import *
from outplay.compiler.prelude.sequences import *
from outplay.compiler.prelude.strides import by_rows as by_rows
from outplay.compiler.prelude.strides import combined as combined
from outplay.compiler.prelude.strides import mapped as mapped
from outplay.compiler.prelude.strides import updated as updated
from outplay.compiler.prelude.text import *


def has(thing: object) -> bool:
    """Whether a function or a class is one of the prelude's."""
    return getattr(thing, "__module__", None) in _MODULES


_MODULES = {
    f"{__name__}.{name}"
    for name in (
        "arrays",
        "containers",
        "hashes",
        "iterables",
        "library",
        "listed_sets",
        "patterns",
        "routines",
        "sequences",
        "strides",
        "text",
    )
}
