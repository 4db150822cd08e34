"""The functions of `re`. A pattern is its steps, and the spans of its groups before any match."""

import re
from collections.abc import Iterator
from typing import Any

from outplay.compiler.prelude.primitives import assume, each, is_number, view
from outplay.compiler.prelude.text import text


def is_in_class(letter: Any, name: Any) -> Any:
    kind = name.lower()
    if kind == "w":
        return (letter.isalnum() or letter == "_") == (name == kind)
    return (letter.isdecimal() if kind == "d" else letter.isspace()) == (name == kind)


def is_allowed(letter: Any, choice: Any) -> Any:
    negated, letters, classes = choice
    named = any(each(lambda n: is_in_class(letter, classes[n]), range(len(classes))))
    return (letter in letters or named) != negated


def fits(step: Any, string: Any, at: int) -> Any:
    """Whether a step that leaves no choice can be taken."""
    if step[0] == "start":
        return at == 0
    if step[0] == "end":
        return at == len(string) or (step[1] and at == len(string) - 1 and string[at] == "\n")
    row = step[1]
    if step[0] == "text":
        return at + len(row) <= len(string) and all(
            string[at + n] != "\n" if row[n] == "." else string[at + n] == row[n]
            for n in range(len(row))
        )
    return at + len(row) <= len(string) and all(
        each(lambda n: is_allowed(string[at + n], row[n]), range(len(row)))
    )


def after(steps: Any, string: Any, at: int, spans: Any) -> Iterator[Any]:
    """Each place where the steps may end, with the groups' spans, in Python's order of trying."""
    if len(steps) == 0:
        yield at, spans
        return
    step, rest = steps[0], steps[1:]
    if step[0] == "mark":
        yield from after(rest, string, at, (*spans[: step[1]], at, *spans[step[1] + 1 :]))
    elif step[0] == "either":
        for further, marked in after_either(step, string, at, spans):
            yield from after(rest, string, further, marked)
    elif step[0] == "repeat":
        _, fewest, most, greedy, choice = step
        first, last, limit = at + fewest, at, min(len(string), at + most)
        while last < limit and is_allowed(string[last], choice):
            last += 1
        for n in range(last - first + 1):
            yield from after(rest, string, last - n if greedy else first + n, spans)
    elif fits(step, string, at):
        width = 0 if step[0] in ("start", "end") else len(step[1])
        yield from after(rest, string, at + width, spans)


def after_either(step: Any, string: Any, at: int, spans: Any) -> Iterator[Any]:
    yield from after(step[1], string, at, spans)
    yield from after(step[2], string, at, spans)


def as_pattern(letters: Any) -> Any:
    """A pattern that is not known while compiling."""
    letters = text(letters)
    plain = not any(letter in "\\^$*+?{}[]()|" for letter in letters)
    cause = "a pattern that is worked out and has more than letters and dots"
    assume(plain, cause, "Write each pattern out.")
    return (("text", letters),), (-1, -1)


def matched_at(pattern: Any, string: Any, start: int, least_end: int) -> Any:
    for end, spans in after(pattern[0], string, start, pattern[1]):
        if end >= least_end:
            return view((string, (start, end, *spans[2:])), Match)
    return None


def matches(pattern: Any, string: Any) -> Iterator[Any]:
    """After an empty match, the next may start at the same place but may not be empty."""
    start = least_end = 0
    while start <= len(string):
        if found := matched_at(pattern, string, start, least_end):
            start = found.end()
            least_end = start + (found.start() == start)
            yield found
        else:
            start += 1


class Pattern:
    """Never made: it only keeps these names apart from Python's own."""

    def match(self: Any, string: Any) -> Any:
        return matched_at(self, text(string), 0, 0)

    def fullmatch(self: Any, string: Any) -> Any:
        return matched_at(self, text(string), 0, len(string))

    def search(self: Any, string: Any) -> Any:
        return next(matches(self, text(string)), None)

    def finditer(self: Any, string: Any) -> Any:
        return matches(self, text(string))

    def findall(self: Any, string: Any) -> Any:
        found, groups = matches(self, text(string)), len(self[1]) // 2 - 1
        return [one.groups("") if groups > 1 else one.group(groups) or "" for one in found]

    def split(self: Any, string: Any) -> Any:
        parts, at, string = [], 0, text(string)
        for found in matches(self, string):
            parts.append(string[at : found.start()])
            parts.extend(found.groups())
            at = found.end()
        parts.append(string[at:])
        return parts

    def sub(self: Any, new: Any, string: Any) -> Any:
        plain = isinstance(new, str) and "\\" not in new
        assume(plain, "re.sub with a function or a backslash", "Give it plain text.")
        return new.join(Pattern.split(self, string)[:: len(self[1]) // 2])


class Match:
    stands_for: Any = re.Match
    _fields = ("parts",)
    parts: Any
    """The string, and the start and the end of each group."""

    def span(self, group: Any = 0, /) -> Any:
        assume(is_number(group), "a group by its name", "Give its number.")
        if group < 0:
            raise IndexError
        return self.parts[1][2 * group], self.parts[1][2 * group + 1]

    def start(self, group: Any = 0, /) -> Any:
        return self.span(group)[0]

    def end(self, group: Any = 0, /) -> Any:
        return self.span(group)[1]

    def __getitem__(self, group: Any, default: Any = None) -> Any:
        start, end = self.span(group)
        return default if start < 0 else self.parts[0][start:end]

    def group(self, first: Any = 0, /, *others: Any) -> Any:
        return each(self.__getitem__, (first, *others)) if others else self[first]

    def groups(self, default: Any = None) -> Any:
        return each(lambda n: self.__getitem__(n, default), range(1, len(self.parts[1]) // 2))
