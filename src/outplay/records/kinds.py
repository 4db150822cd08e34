"""Tells from its content what a file is."""

import re

from outplay.errors import InvalidInput
from outplay.records import wthor
from outplay.records.reading import decode

READ = (
    "These are read: outplay's own record, SGF, GGF, PGN, WTHOR's .wtb, .psq, .obf, "
    "an Othello transcript and Connect Four digits."
)

_HEAD = 200_000
"""How far into a file its marks are looked for."""

_PACKED = {
    rb"PK\x03\x04": "a zip archive, or an office document",
    rb"\x1f\x8b": "a gzip archive",
    rb"BZh\d": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!": "a RAR archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"(?s).{257}ustar": "a tar archive",
}
_BINARY = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:RIFF....WEBP)": "a picture",
    rb"\xffRenLib": "a RenLib library of Renju",
    rb"SQLite format": "an SQLite database",
    rb"\xd0\xcf\x11\xe0": "an office document",
}
_TEXT = {
    r"<(?:!doctype html|html)": "a web page",
    r"<\?xml|<\w+[\s>]": "an XML document",
    r"\{\\rtf": "an RTF document",
    r"(?:\S+\.(?:exe|zip)\s*\n){2}\d+,\d+": "a Gomotur record (.rec) of Gomoku",
    r"(?:from [\w.]+ )?import \w|class \w+[(:]|\"\"\"": "Python code",
}


def marked_format(data: str | bytes) -> str | None:
    """The format that a file declares. One that is known and not read is refused by its name."""
    if isinstance(data, bytes):
        if wthor.has_header(data):
            return "wtb"
        for mark, kind in _PACKED.items():
            if re.match(mark, data):
                raise InvalidInput(f"This is {kind}. Unpack it, and open the record inside.")
        for mark, kind in _BINARY.items():
            if re.match(mark, data):
                raise _not_read(kind)
    text = decode(data[:_HEAD])
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:1000])) > 5:
        raise _not_read("a binary file of an unknown kind")
    first = first_line(text)
    if first.startswith(("{", "[")) and re.search(r'"(?:format|version)"\s*:', text):
        return "outplay"
    if first.lower().startswith("piskvorky"):
        return "psq"
    if re.match(r'\s*+(?>(?:[;%#].*+|\{[^}]*+\})\s*+)*+\[\s*\w+\s*"', text):
        return "pgn"
    if not first.startswith(("{", "[", "<")) and (game := re.search(r"\(\s*+;", text)):
        root = text[game.start() :][:2000]
        names_game = re.search(r"\bGM\[\s*(?i:[a-z])|\bBO\[\s*\d+\s", root)
        return "ggf" if names_game and not re.search(r"\b(?:FF|AB|AW)\[", root) else "sgf"
    for sign, kind in _TEXT.items():
        if re.match(sign, text.lstrip(), re.IGNORECASE):
            raise _not_read(kind)
    return None


def bare_format(text: str) -> str | None:
    """The format that moves or a position with no marks are taken for."""
    first = first_line(text)
    if first.startswith(("{", "[")):
        return "outplay"
    if re.match(r"[-.xo*bw]{16}", first, re.IGNORECASE):
        return "obf"
    if re.match(r"(1\.\s*)?[a-h][1-8]", first, re.IGNORECASE):
        return "transcript"
    return "digits" if re.match(r"[\"']?\d", first) else None


def first_line(text: str) -> str:
    """The first that says something."""
    found = re.match(r"\s*+(?>[#%].*+\s*+)*+([^#%\n]*)", text)
    return found[1].strip() if found else ""


def _not_read(kind: str) -> InvalidInput:
    return InvalidInput(f"This is {kind}, which outplay does not read as a record. {READ}")
