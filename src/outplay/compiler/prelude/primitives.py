"""What the rest of the prelude is built on. `builtins.py` supplies each of these."""

from typing import Any


def unset() -> Any:
    """Stands for a variable that has no value yet."""


def is_stored(values: Any) -> Any:
    """Whether the values are a sequence that cannot change and can be indexed cheaply."""


def sealed(items: Any, cls: Any) -> Any:
    """A list that nothing else refers to as a tuple or a str, with no copy."""


def truncate(items: Any, length: Any) -> Any:
    """Shorten a list."""


def each(function: Any, items: Any) -> Any:
    """The tuple of a function's results for a tuple of known length."""


def bits_in(members: Any) -> Any:
    """A set as the int that holds it."""


def member_at(members: Any, bit: Any) -> Any:
    """What a bit of that int stands for."""


def replace_members(members: Any, others: Any) -> Any:
    """Make a set hold just these."""


def view(table: Any, part: Any) -> Any:
    """A new `View`."""
