"""The methods of strs."""

import operator
from typing import Any

from outplay.compiler.prelude.primitives import assume, each, may_be, sealed
from outplay.compiler.prelude.sequences import Sequence


def text(value: Any) -> Any:
    """The value, which must be a str, as a plain one."""
    if not isinstance(value, str):
        raise TypeError
    return value if may_be(value, str) else value + ""


def padding(fill: Any, count: int) -> Any:
    if len(text(fill)) != 1:
        raise TypeError
    return fill * count


def stripped(letters: Any, letter: Any) -> Any:
    return letter.isspace() if letters is None else letter in text(letters)


def recased(letter: Any, other: Any) -> Any:
    assume(letter != "Σ", "a change of case in Greek", "Look the letters up in a dict.")
    return other


def write_number(letters: Any, number: int, base: int, width: int) -> None:
    if number < 0:
        letters.append("-")
    size, digits = abs(number), "0123456789"
    if width == 0 and size < base * base:
        if size >= base:
            letters.append(digits[size // base])
        letters.append(digits[size % base])
        return
    first = len(letters)
    while size or len(letters) - first < max(1, width - (number < 0)):
        letters.append(digits[size % base])
        size //= base
    for n in range((len(letters) - first) // 2):
        letters[first + n], letters[-1 - n] = letters[-1 - n], letters[first + n]


def written(number: int, base: int, width: int) -> Any:
    letters: Any = []
    write_number(letters, number, base, width)
    return sealed(letters, str)


def concatenated(parts: Any) -> Any:
    letters: Any = []

    def write(part: Any) -> None:
        if isinstance(part, str):
            letters.extend(part)
        else:
            write_number(letters, part, 10, 0)

    each(write, parts)
    return sealed(letters, str)


def parsed(letters: Any, base: int = 10) -> int:
    """`int` of a str."""
    assume(2 <= base <= 10, "int with a base over 10", "Look the digits up in a dict.")
    first, number = int(len(letters) > 0 and letters[0] in "+-"), 0
    if len(letters) == first:
        raise ValueError
    for n in range(first, len(letters)):
        digit = ord(letters[n]) - 48
        if not 0 <= digit < base:
            plain = 32 < digit + 48 < 127 and letters[n] not in "_bBoO"
            assume(plain, "int of a str with more than a sign and digits", "Strip it first.")
            raise ValueError
        number = number * base + digit
    return -number if letters[0] == "-" else number


def is_title(letter: Any) -> Any:
    """Whether a letter is of the third case, which some pairs of letters have."""
    return letter.istitle() and not letter.isupper()


def in_brackets(values: Any) -> Any:
    """`repr` of a list or a tuple."""
    inside = ", ".join(repr(value) for value in values)
    if isinstance(values, list):
        return "[" + inside + "]"
    return "(" + inside + "," * (len(values) == 1) + ")"


class Text:
    def isdigit(self: Any) -> bool:
        return len(self) > 0 and all(letter.isdigit() for letter in self)

    def isalpha(self: Any) -> bool:
        return len(self) > 0 and all(letter.isalpha() for letter in self)

    def isalnum(self: Any) -> bool:
        return len(self) > 0 and all(letter.isalnum() for letter in self)

    def isnumeric(self: Any) -> bool:
        return len(self) > 0 and all(letter.isnumeric() for letter in self)

    def isspace(self: Any) -> bool:
        return len(self) > 0 and all(letter.isspace() for letter in self)

    def islower(self: Any) -> bool:
        has_one = any(letter.islower() for letter in self)
        return has_one and not any(letter.istitle() for letter in self)

    def isupper(self: Any) -> bool:
        has_one = any(letter.isupper() for letter in self)
        return has_one and not any(letter.islower() or is_title(letter) for letter in self)

    def rfind(self: Any, part: Any, /) -> int:
        size = len(text(part))
        places = range(len(self) - size, -1, -1)
        return next((n for n in places if self[n : n + size] == part), -1)

    def zfill(self: Any, width: int, /) -> Any:
        signs = int(len(self) > 0 and self[0] in "+-")
        return self[:signs] + padding("0", width - len(self)) + self[signs:]

    def find(self: Any, part: Any, start: Any = 0, /) -> int:
        part, start = text(part), 0 if start is None else start
        size = len(part)
        for n in range(max(0, start + len(self)) if start < 0 else start, len(self) - size + 1):
            if self[n] == part if size == 1 else self[n : n + size] == part:
                return n
        return -1

    def index(self: Any, part: Any, start: Any = 0, /) -> Any:
        found = Text.find(self, part, start)
        if found < 0:
            raise ValueError
        return found

    def count(self: Any, part: Any, /) -> int:
        part = text(part)
        if len(part) == 1:
            return Sequence.count(self, part[0])
        total, at = 0, Text.find(self, part)
        while at >= 0:
            total, at = total + 1, Text.find(self, part, at + max(1, len(part)))
        return total

    def startswith(self: Any, part: Any, /) -> Any:
        options = part if isinstance(part, tuple) else (part,)
        return any(self[: len(text(one))] == one for one in options)

    def endswith(self: Any, part: Any, /) -> Any:
        options = part if isinstance(part, tuple) else (part,)
        return any(self[max(0, len(self) - len(text(one))) :] == one for one in options)

    def join(self: Any, parts: Any, /) -> Any:
        letters: Any = []
        first = True
        for part in parts:
            if not first:
                letters.extend(self)
            letters.extend(text(part))
            first = False
        return sealed(letters, str)

    def replace(self: Any, old: Any, new: Any, count: int = -1, /) -> Any:
        old, new, count = text(old), text(new), operator.index(count)
        assume(len(old) > 0, "replacing an empty str", "Use join.")
        letters: Any = []
        at = 0
        while at < len(self):
            if count != 0 and self[at : at + len(old)] == old:
                letters.extend(new)
                at, count = at + len(old), count - 1
            else:
                letters.append(self[at])
                at += 1
        return sealed(letters, str)

    def ljust(self: Any, width: int, fill: str = " ", /) -> Any:
        return self + padding(fill, width - len(self))

    def rjust(self: Any, width: int, fill: str = " ", /) -> Any:
        return padding(fill, width - len(self)) + self

    def lstrip(self: Any, letters: Any = None, /) -> Any:
        kept = (n for n in range(len(self)) if not stripped(letters, self[n]))
        return self[next(kept, len(self)) :]

    def rstrip(self: Any, letters: Any = None, /) -> Any:
        kept = (n for n in range(len(self), 0, -1) if not stripped(letters, self[n - 1]))
        return self[: next(kept, 0)]

    def strip(self: Any, letters: Any = None, /) -> Any:
        return Text.rstrip(Text.lstrip(self, letters), letters)

    def split(self: Any, sep: Any = None) -> Any:
        if sep is None:
            spaced = "".join(" " if letter.isspace() else letter for letter in self)
            return [part for part in Text.split(spaced, " ") if part]
        if len(text(sep)) == 0:
            raise ValueError
        parts, at = [], 0
        while (found := Text.find(self, sep, at)) >= 0:
            parts.append(self[at:found])
            at = found + len(sep)
        parts.append(self[at:])
        return parts

    def partition(self: Any, sep: Any, /) -> Any:
        if len(text(sep)) == 0:
            raise ValueError
        at = Text.find(self, sep)
        return (self, "", "") if at < 0 else (self[:at], text(sep), self[at + len(sep) :])

    def upper(self: Any) -> Any:
        return "".join(letter.upper() for letter in self)

    def lower(self: Any) -> Any:
        return "".join(recased(letter, letter.lower()) for letter in self)

    def swapcase(self: Any) -> Any:
        return "".join(recased(letter, letter.swapcase()) for letter in self)
