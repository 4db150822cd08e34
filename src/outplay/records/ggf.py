"""GGF, the format of the Othello server GGS and of NBoard.

(;GM[Othello]PB[ann]PW[bo]TY[8]RE[-12.00:r]BO[8 --- … --- *]B[d3/0.5/1.2]W[c5];)

A move may have its evaluation and its time after it. The result is Black's margin.
"""

import re

from outplay import notation
from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.game import Position
from outplay.records import endings, othello, squares
from outplay.records.reading import check_size, pick, plain_name
from outplay.records.record import Record, noted, record_of
from outplay.records.squares import Placed

_GAME = re.compile(r"\(\s*+;(?>[^\[(]++|\[[^\]]*+\]?)*+")
_PROPERTY = re.compile(r"([A-Z]++)\s*+\[([^\]]*+)\]")
# An archive's line begins with its count of games, which thus follows the game before it.
_WHOLE = re.compile(rf"\(\s*;(?>[\s;]*+{_PROPERTY.pattern})*+[\s;]*\)(?P<after>.*)", re.DOTALL)
_REASONS = {"r": "resignation", "t": "timeout", "s": "agreed score"}


def read(text: str, number: int | None) -> Record:
    game = pick(_GAME.findall(text), number)
    check_size(game, notation.MAX_TEXT)
    whole = _WHOLE.match(game)
    if not whole or "[" in whole["after"]:
        raise InvalidInput("This is not well-formed GGF: a game is (;NAME[value]NAME[value]…;).")
    properties = [(key, value.strip()) for key, value in _PROPERTY.findall(game)]
    fields = dict(properties)
    _check_rules(fields)
    played = [(key, value) for key, value in properties if key in ("B", "W")]
    moves = [_move(count, *move) for count, move in enumerate(played, 1)]
    start = _start(fields["BO"]) if "BO" in fields else None
    names = [plain_name(fields.get(key, "")) for key in ("PB", "PW")]
    record = record_of(squares.replayed(othello.BOARD, moves, start), names)
    if re.search("[1-9]", komi := fields.get("KM", "")):
        record = noted(record, f"The komi of {printable(komi)} is left out of all values.")
    written = fields.get("RE", "")
    if not (result := re.fullmatch(r"([-+]?\d+(?:\.\d*)?)(?::(\w))?", written, re.ASCII)):
        return endings.with_unkept(record, written) if written.strip("?*") else record
    reason = _REASONS.get(result[2])
    return endings.with_stated(record, written, float(result[1]), reason, exact=True)


def _check_rules(fields: dict[str, str]) -> None:
    game, kind = fields.get("GM", "Othello"), fields.get("TY", "").lower()
    if game.lower() not in ("othello", "reversi"):
        raise InvalidInput(f"This GGF is of {printable(game)}. outplay reads that of Othello.")
    if "a" in kind:
        raise InvalidInput(
            f"This is anti-Othello, TY[{printable(kind)}], where the fewest discs win: "
            "rules that outplay lacks."
        )
    size = re.match(r"\D*(\d*)", fields.get("BO", kind))
    if size and size[1] not in ("", "8"):
        board = "an octagon" if size[1] == "88" else printable(f"{size[1]}×{size[1]}")
        raise InvalidInput(f"The board is {board}. Reversi is played on 8×8.")


def _start(written: str) -> Position:
    found = re.fullmatch(r"8([-*ox]{64})([*ox])", "".join(written.lower().split()))
    if not found:
        raise InvalidInput(
            f"BO[{printable(written)}] is not a board: 8, then 64 of *, O and -, then * or O."
        )
    return othello.position_from(found[1], found[2])


def _move(number: int, key: str, value: str) -> Placed:
    name, written = value.partition("/")[0].strip().lower(), f"{key}[{value}]"
    passes = name in ("pa", "pass", "ps", "--")
    if not (passes or re.fullmatch("[a-h][1-8]", name)):
        raise IllegalMove(f"Move {number}: {printable(written)} is not a square such as f5.")
    return None if passes else othello.square_named(name), written, "BW".index(key)
