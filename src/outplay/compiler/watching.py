"""Notices when something that was compiled in as a constant has changed in Python."""

from collections.abc import Callable
from typing import Any


class Watches:
    def __init__(self) -> None:
        self._watched: dict[Any, tuple[Callable[[], Any], Any, Any]] = {}

    def add(self, read: Callable[[], Any], key: Any) -> None:
        if key not in self._watched:
            value = read()
            snapshot = _snapshot(value)
            self._watched[key] = (read, value, None if snapshot is value else snapshot)

    def hold(self) -> bool:
        """Whether everything still is as it was read."""
        try:
            for read, value, snapshot in self._watched.values():
                now = read()
                if now is not value and (type(now) is not type(value) or now != value):
                    return False
                if snapshot is not None and now != snapshot:
                    return False
        except Exception:
            return False
        return True


def _snapshot(value: Any) -> Any:
    """A copy of whatever can change inside a value; the value itself if nothing can."""
    if type(value) is dict:
        return {key: _snapshot(item) for key, item in value.items()}
    if type(value) is set:
        return set(value)
    if type(value) is not list and not isinstance(value, tuple):
        return value
    items = [_snapshot(item) for item in value]
    if type(value) is list:
        return items
    return value if all(a is b for a, b in zip(items, value, strict=True)) else tuple(items)
