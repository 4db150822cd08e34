"""The result that a file states, beside the one that its moves show."""

import re
from dataclasses import replace

from outplay.errors import printable
from outplay.match import Result
from outplay.records.record import Record, noted

_REASONS = {
    r"\btime": "timeout",
    "resign": "resignation",
    "illegal|infraction": "illegal move",
    "crash": "crash",
    "adjudicat": "adjudication",
    "abandon|forfeit": "forfeit",
}


def reason_in(words: str) -> str | None:
    """`timeout` for `White wins on time`."""
    return next((name for sign, name in _REASONS.items() if re.search(sign, words, re.I)), None)


def with_stated(
    record: Record, written: str, lead: float, reason: str | None = None, *, exact: bool = False
) -> Record:
    """With the end that the file gives. `lead` is the first player's: its margin, if `exact`."""
    shown, sign = printable(written, 30), (lead > 0) - (lead < 0)
    winner = {1: 0, -1: 1}.get(sign)
    if end := record.result:
        agrees = end.margin == lead if exact else end.winner == winner
        return record if agrees else with_unkept(record, written)
    if winner is None:
        return noted(
            record, f"The record gives a draw, {shown}, but its moves stop before the end."
        )
    return replace(record, result=Result(winner, sign, reason or f"recorded as {shown}"))


def with_unkept(record: Record, written: str) -> Record:
    """With a note of a result that is not taken over."""
    why = "The result shown is that of its moves" if record.result else "Its moves stop before that"
    return noted(record, f"The record gives the result {printable(written, 30)}. {why}.")
