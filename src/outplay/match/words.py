"""Results and requests in words, the same in every front end.

`names` are by seat, and `you` is the seat of the one who reads, if it is just one.
"""

from collections.abc import Sequence

from outplay.errors import printable
from outplay.game.payoffs import lead_of, shares_of
from outplay.match.scoresheet import Result
from outplay.match.series import Request

_DRAWS = {"repetition": "Draw by repetition.", "length": "Draw: the game has gone on too long."}


def result_words(result: Result, names: Sequence[str], you: int | None = None) -> str:
    """`X wins.`, `You win by 7.5.`, `O resigns. X wins.`, `Draw.` or `The score is 3.`"""
    payoffs = result.payoffs
    if result.reason in _DRAWS:
        return _DRAWS[result.reason]
    if result.reason == "rules" and len(payoffs) == 1:
        return f"The score is {payoffs[0]}."
    winners = [seat for seat, share in enumerate(shares_of(payoffs)) if share]
    if len(winners) == len(payoffs):
        return "Draw."
    called = ["You" if seat == you else names[seat] for seat in winners]
    wins = f"{listed(called)} share the win." if winners else ""
    if len(winners) == 1:
        lead = lead_of(payoffs, winners[0])
        by = f" by {lead:.7g}" if lead != 1 and result.reason == "rules" else ""
        wins = f"{called[0]} win{'s' * (winners[0] != you)}{by}."
    if result.reason == "rules":
        return wins
    how = "resigns" if result.reason == "resignation" else f"forfeits ({printable(result.reason)})"
    return f"{names[payoffs.index(min(payoffs))]} {how}. {wins}".rstrip()


def listed(words: Sequence[str]) -> str:
    """`Red, Blue and Green`."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def step_text(text: str, is_throw: bool) -> str:
    """A move's notation, as a list of moves shows it."""
    return f"[{text}]" if is_throw else text


def points_text(points: float) -> str:
    return f"{round(points, 2):g}"


def request_words(request: Request, names: Sequence[str], you: int | None = None) -> str:
    """`Ann asks to take back 1 move: b2.` or `You asked for a rematch.`"""
    asks = "You asked" if request.seat == you else f"{names[request.seat]} asks"
    agreed = f" Agreed so far: {listed([names[seat] for seat in request.agreed])}."
    return f"{asks} {request.what}." + agreed * bool(request.agreed)


def refusal_words(request: Request, refuser: str) -> str:
    """For the one who asked: `Bo declined your request for a rematch.`"""
    return f"{refuser} declined your request {request.what}."
