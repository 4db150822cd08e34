"""Files of positions to solve: one on each line, as moves or as the game's position text.

Whatever follows the position, such as a score or a remark, is ignored. A word that looks like a
move and is not legal is an error, never a remark.
"""

import re
from contextlib import suppress
from pathlib import Path

from outplay import notation
from outplay.errors import IllegalMove, InvalidInput
from outplay.files.reading import name_of, read_text
from outplay.game import Position, rules
from outplay.game.moves import Stored
from outplay.notation.lines import unnumbered
from outplay.notation.positions import position_and_moves
from outplay.records.bare import looks_like_a_position
from outplay.records.reading import has_scores, in_groups

MAX_BYTES = 64 * 2**20
_REMARK_WORDS = 24
"""How far into a line a position text may end, if a remark follows it with no `;` or `#`."""


def load_problems(start: Position, path: Path) -> list[tuple[str, Position]]:
    """Each position in a file (`-` is standard input), with the part of its line that gave it."""
    name, text = name_of(path), read_text(path, MAX_BYTES)
    lines = [line.strip("\ufeff\x1a \t\u00a0") for line in re.split("\r\n?|\n", text)]
    # `4 1` is two moves, unless the other lines show that moves run together and scores follow.
    scored = has_scores(lines)
    problems = []
    for number, line in enumerate(lines, 1):
        if line.strip(",;") and not line.startswith("#"):
            try:
                problems.append(_parse(start, line, scored))
            except InvalidInput as error:
                raise InvalidInput(f"{name}, line {number}: {error}") from None
    if not problems:
        raise InvalidInput(f"{name} holds no positions. Write one on each line.")
    return problems


def read_problem(start: Position, line: str) -> Position:
    """The position that one line gives."""
    return _parse(start, line, scored=False)[1]


def _parse(start: Position, line: str, scored: bool) -> tuple[str, Position]:
    if len(line) > notation.MAX_TEXT:
        raise InvalidInput(f"It is longer than {notation.MAX_TEXT:,} characters, the limit.")
    if quoted := re.match(r'"([^"]+)"(?:[\s,;]|$)', line):
        line = quoted[1]
    model = notation.position_text(start)
    text = line if ";" in model else line.partition(";")[0]
    if ";" in line and (played := _position_then_moves(start, line.partition("#")[0].strip())):
        return played
    ends = [gap.start() for gap in re.finditer(r"\s+", text)][:_REMARK_WORDS]
    refusals = []
    for end in (len(text), *reversed(ends)):
        try:
            return text[:end].strip(), notation.from_text(start, text[:end])
        except InvalidInput as error:
            refusals.append(error)
    if looks_like_a_position(start, line):
        raise refusals[0]
    return _moves(start, line.partition("#")[0], scored)


def _position_then_moves(start: Position, line: str) -> tuple[str, Position] | None:
    try:
        first, moves = position_and_moves(start, line)
    except InvalidInput:
        return None
    # A lone number is the position's score.
    return (line, notation.replay(first, moves)) if moves.strip("+-0123456789; ") else None


def _moves(start: Position, line: str, scored: bool) -> tuple[str, Position]:
    head = line.partition("\t")[0]
    given = notation.words_of(start, head if " " in head.strip() else line)
    first, *rest = unnumbered(start, given) or [line]
    unlike_a_score = len(rest) > 1 or (len(first) == 2 and not scored)
    if len(first) > 1 and unlike_a_score and in_groups([first, *rest]):
        with suppress(IllegalMove):
            return " ".join(given), notation.replay(start, " ".join(given))
    position, words = notation.replay(start, _whole(first)), [first]
    run_together = first.isdigit() and len(notation.read_moves(start, first)) > 1
    for word in () if run_together or (scored and first.isdigit()) else rest:
        if re.fullmatch(r"[-+]?\d+", word) and _is_score(position, first, word):
            break
        try:
            position = notation.replay(position, _whole(word, split=not word.isdigit()))
        except IllegalMove:
            if _shape(word) not in map(_shape, [*words, *notation.move_texts(position).values()]):
                break
            # From the start, so that the error has the move's number.
            notation.replay(start, " ".join([*words, word]))
            raise
        words.append(word)
    return " ".join(words), position


def _whole(word: str, split: bool = True) -> str | list[Stored]:
    """What `replay` is given: text, in which moves may run together, or else one move."""
    return word if split and "," not in word else [notation.as_notation(word)]


def _is_score(position: Position, first: str, number: str) -> bool:
    """Whether a number after the moves is of a kind that they are not."""
    if rules.result_of(position) is None and rules.is_throw(position):
        return False
    if not re.fullmatch(r"[-+]?\d+", first):
        return True
    texts = notation.move_texts(position).values()
    if number in texts:
        return False
    return not number.isdigit() or number == "0" or len(number) > max(map(len, texts), default=0)


def _shape(word: str) -> str:
    """`a0` for b2, h10 and f5d6 alike. A word with no digit has a shape of its own."""
    if not re.search(r"\d", word):
        return word.casefold()
    shape = re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", word))
    return re.sub(r"^(.+?)\1+$", r"\1", shape[:200])
