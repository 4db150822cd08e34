"""What every reader needs: bytes as text, a file's lines, and one game out of several."""

import codecs
import re
from collections.abc import Sequence
from typing import TypeVar

from outplay.errors import InvalidInput

MAX_BYTES = 16_000_000
"""The largest file that is read. A year of WTHOR's games as PGN is up to 4 MB."""

MAX_LINES = 1_000_000

MAX_GUESSED = 2000
"""A longer text that names no game is not tried in every game."""

_Game = TypeVar("_Game")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# SGF names its own character set. Looking up a codec imports it, so only these may be named.
_CHARSET = re.compile(
    rb"CA\[(gbk|gb2312|gb18030|big5|shift[-_]jis|euc-kr|euc-jp|koi8-r|windows-125[0-8]"
    rb"|iso-8859-[1-9])\]",
    re.IGNORECASE,
)


def check_size(data: str | bytes, limit: int = MAX_BYTES) -> None:
    if len(data) > limit:
        raise InvalidInput(f"The record is larger than {limit:,} bytes, the limit.")


def decode(data: str | bytes) -> str:
    """The text of a record, however it was saved, with plain line ends."""
    text = data if isinstance(data, str) else data.decode(_encoding(data), errors="replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a\0")
    # A game that was pasted from a chat comes in a Markdown fence.
    return re.sub(r"^```\w*$", "", text, flags=re.MULTILINE) if "```" in text else text


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    if len(data) > 1 and 0 in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        named = _CHARSET.search(data)
        return named[1].decode() if named else "cp1252"
    return "utf-8"


def check_lines(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise InvalidInput(f"The record has more than {MAX_LINES:,} lines, the limit.")


def lines_of(text: str) -> list[str]:
    """The lines that say something, trimmed. `#` and `%` begin a comment."""
    check_lines(text)
    return list(filter(None, map(str.strip, re.sub("[#%].*", "", text).split("\n"))))


def has_scores(lines: Sequence[str]) -> bool:
    """Whether some line shows that digits run together as moves, and that a score follows."""
    return any(re.fullmatch(r"\d{3,}+[\s,;]++[-+]?\d++", line.strip("\"',; ")) for line in lines)


def in_groups(words: Sequence[str]) -> bool:
    """Whether digits are set apart evenly, as moves are and figures are not: `44 53 2`."""
    widths = [len(word) for word in words]
    return "".join(words).isdigit() and set(widths[:-1]) == {max(widths)}


def is_about_picking(error: InvalidInput) -> bool:
    """Whether `pick` refused: the text was understood, but not which of its games is meant."""
    return "file holds" in str(error)


def is_slip(error: InvalidInput) -> bool:
    """Whether the line began well, and so is more likely a slip in that game than another game."""
    return re.match("Move (?!1:)", str(error)) is not None


def pick(games: Sequence[_Game], number: int | None) -> _Game:
    """The game with this number, counted from 1, or the only one."""
    count = len(games)
    if not count:
        raise InvalidInput("The record is empty.")
    if number is None and count > 1:
        raise InvalidInput(
            f"The file holds {count:,} games. Choose one by its number, from 1 to {count}."
        )
    if number is not None and not 1 <= number <= count:
        raise InvalidInput(f"There is no game number {number}: the file holds {count:,}.")
    return games[(number or 1) - 1]


def plain_name(name: str) -> str:
    """A name from a file as one short line with no control codes."""
    return "".join(filter(str.isprintable, " ".join(name[:200].split())))[:100]
