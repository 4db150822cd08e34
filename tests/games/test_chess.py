"""Chess against the published perft counts and against python-chess."""

import random

import chess
import pytest

import outplay
from outplay import InvalidInput, notation

START = outplay.load("chess")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFT = {
    chess.STARTING_FEN: (20, 400, 8902, 197_281, 4_865_609),
    KIWIPETE: (48, 2039, 97_862, 4_085_603),
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": (14, 191, 2812, 43_238, 674_624, 11_030_083),
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": (6, 264, 9467, 422_333),
    "r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ - 0 1": (6, 264, 9467, 422_333),
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": (44, 1486, 62_379, 2_103_487),
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": (
        (46, 2079, 89_890, 3_894_594)
    ),
}


def at(fen):
    return outplay.from_text(START, fen)


@pytest.mark.parametrize(("fen", "counts"), PERFT.items())
def test_perft_gives_the_published_counts(fen, counts):
    for depth, count in enumerate(counts, 1):
        assert outplay.perft(at(fen), depth, backend="native") == count
    assert outplay.perft(at(fen), 2, backend="python") == counts[1]


def compare(position, board):
    """Our move for each of python-chess's, once all else is found to agree."""
    assert outplay.position_text(position) == board.fen()
    assert at(board.fen(en_passant="fen")) == position
    over = board.is_stalemate() or board.is_insufficient_material() or board.halfmove_clock >= 100
    result = (-1 if board.turn else 1) if board.is_checkmate() else 0 if over else None
    assert position.result() == result
    ours = {chess.Move(*move[:2], move[2] or None): move for move in position.moves()}
    assert len(ours) == len(list(position.moves()))
    assert {theirs: position.san(move) for theirs, move in ours.items()} == {
        move: board.san(move) for move in board.legal_moves
    }
    return ours


@pytest.mark.parametrize("fen", PERFT)
def test_random_games_agree_with_python_chess(fen):
    rng, position, board = random.Random(fen), at(fen), chess.Board(fen)
    while (moves := compare(position, board)) and position.result() is None:
        move = rng.choice(list(moves))
        position = position.play(moves[move])
        board.push(move)


@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 0),
        ("R6k/8/6K1/8/8/8/8/8 b - - 100 90", 1),
        ("7k/8/6K1/8/8/8/8/R7 b - - 100 90", 0),
        ("7k/8/6K1/8/8/8/8/R7 b - - 99 90", None),
        ("7k/8/6K1/8/8/8/8/N7 w - - 0 1", 0),
        ("7k/8/6K1/8/8/8/8/NN6 w - - 0 1", None),
        ("6bk/8/6K1/8/8/8/8/1B6 w - - 0 1", 0),
        ("6bk/8/6K1/8/8/8/8/2B5 w - - 0 1", None),
        ("6nk/8/6K1/8/8/8/8/2B5 w - - 0 1", None),
        ("8/8/8/KPp4r/8/8/8/7k w - c6 0 2", None),
        ("8/8/8/1Pp5/3K4/8/8/7k w - c6 0 2", None),
        ("1k6/8/8/8/4Q2Q/8/K7/7Q w - - 0 1", None),
    ],
)
def test_rare_positions_agree_with_python_chess(fen, result):
    compare(at(fen), chess.Board(fen))
    assert at(fen).result() == result


def test_moves_that_differ_only_by_case_are_both_read():
    position = at("4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1")
    assert [notation.read_move(position, text)[0] for text in ("bxc3", "Bxc3")] == [9, 11]


def test_a_fen_may_leave_out_its_counts():
    assert at(KIWIPETE.removesuffix(" 0 1")) == at(KIWIPETE)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("4k3/8/8/8/8/8/8/4K3", "a FEN has the board, the side to move"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks, not 7"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 needs 8 squares, not 7"),
        ("4k3/8/8/8/8/8/x7/4K3 w - -", "x is neither a piece"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w KK -", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K3 w - e9", "- or a square"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 0", "move number"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black needs one king, not 0"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "8 pawns"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "cannot stand on a8"),
        ("4k3/8/8/8/8/8/8/4K2r w K -", "its king on e1 and a rook on h1"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn of Black's has just passed over e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - a1", "has just passed over a1"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check, but White is to move"),
        ("4k3/4r3/8/8/1b6/5n2/8/4K3 w - -", "more than two pieces"),
    ],
)
def test_a_bad_fen_is_refused_with_the_reason(fen, reason):
    with pytest.raises(InvalidInput, match=reason):
        at(fen)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_engine_takes_a_free_queen_and_leaves_a_guarded_pawn(depth):
    def choice(position):
        return outplay.move_text(position, outplay.Engine().best_move(position, depth=depth))

    assert choice(outplay.replay(START, "e4 e5 Nf3 Qg5")) == "Nxg5"
    assert choice(outplay.replay(START, "e4 e5 Qh5 Nc6")) not in ("Qxe5+", "Qxf7+", "Qxh7")


def test_the_evaluation_is_the_same_for_either_colour():
    for fen in PERFT:
        mirrored = at(chess.Board(fen).mirror().fen())
        assert at(fen).evaluation(0) == mirrored.evaluation(1) == -mirrored.evaluation(0)


def test_a_third_repetition_draws_whatever_the_counts():
    match = outplay.new_match("chess", moves="Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert match.result is None
    match.play("Ng8")
    assert match.result.reason == "repetition"


def test_a_move_is_read_as_uci_or_without_its_check():
    board = chess.Board("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2")
    position = at(board.fen())
    for move in board.legal_moves:
        for typed in (move.uci(), board.san(move).rstrip("+#")):
            assert outplay.move_text(position, typed) == board.san(move)
    assert outplay.move_text(at("8/8/8/8/3k4/2n5/1P6/4B2K w - -"), "bxc3") == "bxc3+"
    assert outplay.move_text(at("8/8/8/8/1k6/2n5/1P6/4B2K w - -"), "Bxc3") == "Bxc3+"
    with pytest.raises(outplay.IllegalMove):
        notation.read_move(position, "b7b8")
