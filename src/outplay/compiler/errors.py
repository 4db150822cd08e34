"""Why code does not compile, or must be compiled again."""

import re
from pathlib import Path
from typing import Any, NamedTuple

REPORT = "this is a bug in outplay: please report it, with your game."


class Place(NamedTuple):
    file: str
    line: int
    column: int = 0

    def __str__(self) -> str:
        return f"{Path(self.file).name}:{self.line}"


class Unsupported(Exception):
    """This cannot be compiled. The cause is a noun, and the remedy a sentence."""

    def __init__(self, cause: str, remedy: str, place: Place | None = None) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy, self.place = cause, remedy, place

    def complaint(self) -> str:
        cause = re.sub(r"\ba (?=int\b|[AEIO][a-z])", "an ", self.cause)
        return f"{cause} cannot be compiled"


class SourceLost(Unsupported):
    """The same function may have its source in another run, so this is never remembered."""


class OverBudget(Unsupported):
    """Compiling would take too long."""


class Disagreement(Unsupported):
    """Compiled code and Python gave different answers. The cause says how."""

    def complaint(self) -> str:
        return self.cause


class Crash(Disagreement):
    """The compiler itself raised. Python can still play the game."""


class Needed(Exception):
    """The code uses an attribute in a way that the position's type has not allowed for.

    Its one argument is the site to widen.
    """

    function: Any = None
    """The definition in which that was found."""


class Outgrown(Exception):
    """Native code cannot go on as it was compiled. Ask for the code again, and start over."""
