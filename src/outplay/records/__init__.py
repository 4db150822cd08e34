"""Saved games: our own format, and those of other tools."""

from outplay.records.files import load, save
from outplay.records.formats import FORMATS, Format, formats_for, from_text, to_text
from outplay.records.reading import MAX_BYTES
from outplay.records.record import Record, record_of, resume

__all__ = [
    "FORMATS",
    "MAX_BYTES",
    "Format",
    "Record",
    "formats_for",
    "from_text",
    "load",
    "record_of",
    "resume",
    "save",
    "to_text",
]
