"""Sets whose members are too many or too far apart for a bit each, as strs and objects are."""

from typing import Any

from outplay.compiler.prelude.containers import Dict
from outplay.compiler.prelude.primitives import empty_like


def added_to(members: Any, values: Any) -> Any:
    for value in values:
        members[value] = True
    return members


def set_after(op: str, a: Any, b: Any) -> Any:
    """`|`, `&`, `-` or `^`."""
    if op == "|":
        return added_to(added_to(empty_like(a), a), b)
    kept = added_to(empty_like(a), (one for one in a if (one in b) == (op == "&")))
    return added_to(kept, (one for one in b if one not in a)) if op == "^" else kept


def is_subset(a: Any, b: Any) -> bool:
    return all(one in b for one in a)


def sets_compared(op: str, a: Any, b: Any) -> bool:
    if op in (">", ">="):
        return sets_compared("<" if op == ">" else "<=", b, a)
    if op in ("==", "!="):
        return (len(a) == len(b) and is_subset(a, b)) == (op == "==")
    return is_subset(a, b) and (op == "<=" or len(a) < len(b))


def all_after(op: str, members: Any, others: Any) -> Any:
    if len(others) == 0:
        return members
    return all_after(op, set_after(op, members, set(others[0])), others[1:])


class ListedFrozenSet(Dict):
    stands_for: Any = frozenset

    def copy(self) -> Any:
        return added_to(empty_like(self), self)

    def union(self, *others: Any) -> Any:
        return all_after("|", self.copy(), others)

    def intersection(self, *others: Any) -> Any:
        return all_after("&", self.copy(), others)

    def difference(self, *others: Any) -> Any:
        return all_after("-", self.copy(), others)

    def symmetric_difference(self, other: Any, /) -> Any:
        return set_after("^", self, set(other))

    def issubset(self, other: Any, /) -> bool:
        return is_subset(self, set(other))

    def issuperset(self, other: Any, /) -> bool:
        return is_subset(other, self)

    def isdisjoint(self, other: Any, /) -> bool:
        return not any(one in self for one in other)


class ListedSet(ListedFrozenSet):
    stands_for = set

    def add(self, item: Any, /) -> None:
        self[item] = True

    def discard(self, item: Any, /) -> None:
        Dict.pop(self, item, None)

    def remove(self, item: Any, /) -> None:
        Dict.pop(self, item)

    def pop(self) -> Any:  # type: ignore[override]
        if not self:
            raise KeyError
        self.remove(item := self.names[-1])
        return item

    def update(self, other: Any, /) -> None:
        added_to(self, other)

    def become(self, other: Any) -> None:
        self.clear()
        added_to(self, other)

    def difference_update(self, other: Any, /) -> None:
        self.become(self.difference(other))

    def intersection_update(self, other: Any, /) -> None:
        self.become(self.intersection(other))
