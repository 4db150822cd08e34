"""Python's built-in functions and methods, written in the Python that compiles.

The compiler reads these as it reads a game, and never runs them. They take any type that compiles,
so they are `Any` throughout.
"""

# ruff: noqa: F403

from outplay.compiler.prelude.containers import *
from outplay.compiler.prelude.iterables import *
from outplay.compiler.prelude.primitives import *
from outplay.compiler.prelude.sequences import *
