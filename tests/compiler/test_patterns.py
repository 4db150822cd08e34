"""Regular expressions, beside Python's own."""

import random
import re

import pytest

from outplay.compiler.errors import Unsupported
from tests.compiler.agreeing import agrees_or_falls_back, check, compiles

MOVE = re.compile(r"([a-h])(\d+)(?:x([a-h]))?")
LINES = ("??.", ".??", "?.?")


def sample(a, b):
    """Each of 49 strs, from the empty one up."""
    letters = "aab 1b_\naba2 b"
    return letters[a + 2 : 2 * b + 3] + "ab"[a % 2] * (b % 3)


@compiles
def test_a_move_is_taken_apart(a, b):
    found = MOVE.fullmatch("abc"[a % 3] + str(b * 5) + "xd" * (a % 2))
    if found is None:
        return -1
    return found.groups(), int(found[2]), found.group(), found.group(1, 3), found.span(3)


@compiles
def test_patterns_are_made_from_a_few_constants(a, b):
    cells = "XO "[a % 3] + "XO "[b % 3] + "XO "[(a + b * b) % 3]
    wins = [mark for line in LINES for mark in "XO" if re.match(line.replace("?", mark), cells)]
    return tuple(wins), tuple(found.start() for found in re.finditer(r"\s", cells))


@compiles
def test_any_pattern_of_letters_and_dots(a, b):
    pattern = sample(b, a)[:3].replace("1", ".").replace("_", ".")
    return tuple(re.findall(pattern, sample(a, b))), bool(re.fullmatch(pattern, "b\na"))


@compiles
def test_text_is_split_and_replaced(a, b):
    text = sample(a, b)
    parts = re.split(" |1", text), re.split(r"(b)|(\d)", text), re.split("b*", text)
    return tuple(map(tuple, parts)), re.sub("(a+)|$", "-", text), bool(re.compile("a$").match(text))


@compiles
def test_a_group_that_is_not_there_is_an_index_error(a, b):
    return re.match("(a)|(b)", "ab"[a % 2]).start(b)


def random_pattern(rng, depth=0):
    def piece():
        if depth < 2 and rng.random() < 0.3 / (1 + 2 * depth):
            inner = "|".join(random_pattern(rng, depth + 1) for _ in range(rng.randint(1, 2)))
            return f"({rng.choice(['', '?:'])}{inner}){rng.choice(['', '?'])}"
        if rng.random() < 0.15:
            return rng.choice(["^", "$", r"\A", r"\Z"])
        letter = rng.choice([*"aab.", "[^a]", "[a-c1]", r"\d", r"\W", r"[\s_]", r"[^\S\n]"])
        return letter + rng.choice(["", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"])

    return "".join(piece() for _ in range(rng.randint(1, 3 - depth)))


@pytest.mark.parametrize("seed", range(8))
def test_random_patterns_match_as_in_python(seed):
    pattern = re.compile(random_pattern(random.Random(seed)))

    def program(a, b):
        text = sample(a, b)
        spans = tuple((found.span(), found.groups()) for found in pattern.finditer(text))
        return spans, pattern.fullmatch(text) is None, tuple(pattern.findall(text))

    check(program)


@pytest.mark.parametrize("pattern", ["(ab)*", r"(a)\1", "(?i)a", "a(?=b)", r"\ba", "a*+", "(?s:.)"])
def test_any_other_pattern_is_named(pattern):
    def program(a, b):
        return bool(re.search(pattern, sample(a, b)))

    with pytest.raises(Unsupported) as refusal:
        check(program)
    assert refusal.value.cause == f"the pattern {pattern!r}"


@pytest.mark.parametrize(
    "use",
    [
        lambda text: bool(re.match("A", text, re.IGNORECASE)),
        lambda text: bool(MOVE.search(text, 2)),
        lambda text: re.sub("(a)", r"\1\1", text),
        lambda text: re.sub("a", lambda found: "b", text),
        lambda text: re.match("(?P<x>.*)", text)["x"],
        lambda text: re.match(".*", text) == re.match(".*", text),
        lambda text: bool(re.match(text + "*", "aab")),
    ],
)
def test_the_rest_of_re(use):
    def program(a, b):
        return use(sample(a, b))

    agrees_or_falls_back(program)()
