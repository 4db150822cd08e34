"""Results and requests in words, the same in every front end.

`names` are by seat, and `you` is the seat of the one who reads, if it is just one.
"""

from collections.abc import Sequence

from outplay.errors import printable
from outplay.match.scoresheet import Result
from outplay.match.series import Request

_DRAWS = {"repetition": "Draw by repetition.", "length": "Draw: the game has gone on too long."}


def result_words(result: Result, names: Sequence[str], you: int | None = None) -> str:
    """`X wins.`, `You win by 7.5.`, `O resigns. X wins.` or `Draw.`"""
    if result.winner is None:
        return _DRAWS.get(result.reason, "Draw.")
    wins = "You win" if result.winner == you else f"{names[result.winner]} wins"
    if result.reason == "rules":
        return f"{wins} by {abs(result.margin)}." if abs(result.margin) != 1 else f"{wins}."
    how = "resigns" if result.reason == "resignation" else f"forfeits ({printable(result.reason)})"
    return f"{names[1 - result.winner]} {how}. {wins}."


def request_words(request: Request, names: Sequence[str], you: int | None = None) -> str:
    """`Ann asks to take back 1 move: b2.` or `You asked for a rematch.`"""
    asks = "You asked" if request.seat == you else f"{names[request.seat]} asks"
    return f"{asks} {request.what}."


def refusal_words(request: Request, names: Sequence[str]) -> str:
    """For the one who asked: `Bo declined your request for a rematch.`"""
    return f"{names[1 - request.seat]} declined your request {request.what}."
