"""SGF for Othello (GM[2]) and Gomoku (GM[4]). Of a tree of variations, the main line is read."""

import re
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_letters
from typing import TypeAlias

from sgfmill import sgf_grammar

from outplay.errors import IllegalMove, InvalidInput, printable
from outplay.game import Position, rules
from outplay.match import Result
from outplay.records import endings, othello, squares
from outplay.records.reading import pick, plain_name
from outplay.records.record import BY_THE_RULES, Record, noted, record_of, registered_start, resume
from outplay.records.squares import Geometry, Placed, Square

Node: TypeAlias = dict[str, list[bytes]]

MAX_NESTING = 1000

_REASONS = {"R": "resignation", "T": "timeout", "F": "forfeit"}
_SETUP = ("AE", "AB", "AW")
_OTHER_GAMES = {
    "1": "Go",
    "3": "chess",
    "5": "Nine Men's Morris",
    "6": "backgammon",
    "7": "Chinese chess",
    "8": "shogi",
    "9": "Lines of Action",
    "10": "Ataxx",
    "11": "Hex",
    "18": "Amazons",
}


def holds(record: Record) -> bool:
    return squares.board_of(record.game) is not None


def write(record: Record) -> str:
    board, match = squares.board_of(record.game), resume(record)
    assert board
    root = {
        "FF": "4",
        "CA": "UTF-8",
        "GM": "2" if board.game == "reversi" else "4",
        "SZ": str(board.columns) + f":{board.rows}" * (board.rows != board.columns),
        "RU": "" if board.game == "reversi" else "Standard" if board.exact else "Freestyle",
        "PB": plain_name(record.names[0]),
        "PW": plain_name(record.names[1]),
        "RE": _result_text(match.result, board) if match.result else "",
    }
    node = {key: [sgf_grammar.escape_text(text.encode())] for key, text in root.items() if text}
    stones, usual = map(squares.stones_of, (match.start, registered_start(board.spec)))
    for square in sorted(stones | usual):
        key = "A" + "BWE"[stones.get(square, 2)]
        node.setdefault(key, []).append(_point(square))
    if stones or usual:
        node["PL"] = ["BW"[rules.turn_of(match.start)].encode()]
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [node] + [{"BW"[by]: [_point(at)]} for by, at in squares.placed(match) if at]
    return str(sgf_grammar.serialise_game_tree(tree).decode())


def _point(square: Square) -> bytes:
    return (ascii_letters[square[0]] + ascii_letters[square[1]]).encode()


def _result_text(result: Result, board: Geometry) -> str:
    if result.winner is None:
        return "0"
    if result.reason in BY_THE_RULES:
        how = str(abs(result.margin)) if board.game == "reversi" else ""
    else:
        how = {reason: letter for letter, reason in _REASONS.items()}.get(result.reason, "F")
    return f"{'BW'[result.winner]}+{how}"


def read(text: str, number: int | None, game: str = "") -> Record:
    """`game` is the one to take it for, if it names none."""
    tree = pick(_games(text), number)
    nodes: list[Node] = list(sgf_grammar.main_sequence_iter(tree))
    rule = _text(nodes, "RU")
    board = _board(nodes[0], rule, game)
    first_move = next((n for n, node in enumerate(nodes) if "B" in node or "W" in node), len(nodes))
    if any(key in node for node in nodes[first_move + 1 :] for key in _SETUP):
        raise InvalidInput("The record adds or removes stones in mid-game, which no move can do.")
    moves = list(_moves(nodes, board))
    start = _start(nodes[: first_move + 1], board, moves[0][2] if moves else None)
    names = [plain_name(_text(nodes, key)) for key in ("PB", "PW")]
    if board.game == "gomoku" and not rule:
        record = squares.under_either_rule(board, moves, names, start)
    else:
        record = record_of(squares.replayed(board, moves, start), names)
    while len(tree.children) == 1:
        tree = tree.children[0]
    if tree.children:
        record = noted(record, "Only the main line is read, and not the variations.")
    return _with_result(record, _text(nodes, "RE"), _text(nodes, "TE"))


def _games(text: str) -> list[sgf_grammar.Coarse_game_tree]:
    brackets = re.findall(r"\[(?>[^\\\]]|\\.)*+\]?|([()])", text, re.DOTALL)
    depths = accumulate(1 if bracket == "(" else -1 for bracket in brackets if bracket)
    if any(depth > MAX_NESTING for depth in depths):
        raise InvalidInput(f"The variations are nested more than {MAX_NESTING:,} deep, the limit.")
    try:
        return list(sgf_grammar.parse_sgf_collection(text.encode(errors="replace")))
    except ValueError as error:
        cause = str(error).rpartition(": ")[2]
        raise InvalidInput(f"This is not well-formed SGF: {cause}.") from None


def _text(nodes: list[Node], key: str) -> str:
    raw = next((node[key][0] for node in nodes if key in node), b"")
    return str(sgf_grammar.simpletext_value(raw[:1000]).decode(errors="replace").strip())


def _board(root: Node, rule: str, taken_for: str) -> Geometry:
    game = _text([root], "GM") or {"reversi": "2", "gomoku": "4"}.get(taken_for, "1")
    if game not in ("2", "4"):
        raise InvalidInput(
            f"This SGF is of {_OTHER_GAMES.get(game, 'another game')}, GM[{printable(game)}]. "
            "outplay reads Othello, GM[2], and Gomoku, GM[4]."
        )
    written = _text([root], "SZ") or ("8" if game == "2" else "15")
    size = re.fullmatch(r"(\d{1,2})(?:\s*:\s*(\d{1,2}))?", written, re.ASCII)
    if not size:
        raise InvalidInput(f"SZ[{printable(written)}] is not a board's size, such as SZ[15].")
    columns, rows = int(size[1]), int(size[2] or size[1])
    if game == "2":
        if (columns, rows) != (8, 8):
            raise InvalidInput(f"The board is {columns}×{rows}. Reversi is played on 8×8.")
        return othello.BOARD
    # Gomocup's tools give the rule as the protocol's number.
    if re.search(r"renju|caro|\brif\b|^[489]$", rule, re.IGNORECASE):
        raise InvalidInput(
            f"The game is played by RU[{printable(rule)}], rules that outplay lacks."
        )
    return Geometry("gomoku", columns, rows, bool(re.search(r"standard|exact|^1$", rule, re.I)))


def _square(written: str) -> Square | None:
    """A point as two letters or, as Othello programs also write it, as `f5`."""
    plain = written.strip().lower()
    if re.fullmatch("[a-z]{2}", plain):
        return ascii_letters.index(plain[0]), ascii_letters.index(plain[1])
    return othello.square_named(plain) if re.fullmatch("[a-h][1-8]", plain) else None


def _moves(nodes: list[Node], board: Geometry) -> Iterator[Placed]:
    played = (
        (key, raw) for node in nodes for key in node if key in ("B", "W") for raw in node[key]
    )
    for number, (key, raw) in enumerate(played, 1):
        written = raw.decode(errors="replace").strip()
        passes = ("", "pass", "pa", "tt", "--") if board.game == "reversi" else ("",)
        square = None if written.lower() in passes else _on(board, written)
        if square is None and written.lower() not in passes:
            raise IllegalMove(f"Move {number}: {key}[{printable(written)}] is not a point.")
        yield square, f"{key}[{written}]", "BW".index(key)


def _on(board: Geometry, written: str) -> Square | None:
    # Gomoku's players count rows from the bottom and Othello's from the top, so h8 is not safe.
    return _square(written) if board.game == "reversi" or written.isalpha() else None


def _start(nodes: list[Node], board: Geometry, first_mover: int | None) -> Position | None:
    if not any(key in node for node in nodes for key in (*_SETUP, "PL")):
        return None
    stones = squares.stones_of(registered_start(board.spec))
    for node in nodes:
        for key in _SETUP:
            for raw in set(node.get(key, ())) - {b""}:
                for square in _points(raw.decode(errors="replace"), board):
                    stones.pop(square, None)
                    if key != "AE":
                        stones[square] = "BW".index(key[1])
    turn = {"B": 0, "1": 0, "W": 1, "2": 1}.get(_text(nodes[::-1], "PL").upper(), first_mover)
    return squares.with_stones(board, stones, len(stones) % 2 if turn is None else turn)


def _points(written: str, board: Geometry) -> list[Square]:
    """A point, or the rectangle between two: `aa:cc`."""
    corners = [_on(board, part.strip()) for part in written.split(":", 1)]
    first, last = corners[0], corners[-1]
    if first is None or last is None or last[0] >= board.columns or last[1] >= board.rows:
        raise InvalidInput(f"The set-up has a stone on [{printable(written)}], off the board.")
    return [(x, y) for x in range(first[0], last[0] + 1) for y in range(first[1], last[1] + 1)]


def _with_result(record: Record, written: str, remark: str) -> Record:
    """The managers of Gomocup's engines write `RE[W+1]` for any win, and its cause in `TE`."""
    if found := re.match(r"([BW])[A-Z]*\s*(?:\+\s*([RTF]?)|$)", written.upper()):
        reason = _REASONS.get(found[2]) or endings.reason_in(remark)
        return endings.with_stated(record, written, 1 if found[1] == "B" else -1, reason)
    if written.lower() in ("0", "draw", "jigo"):
        return endings.with_stated(record, written, 0)
    unknown = written.lower() in ("", "?", "*", "void")
    return record if unknown else endings.with_unkept(record, written)
