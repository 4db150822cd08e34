"""Seeded random games, in which our rules and OpenSpiel's must agree at every move."""

import random
from pathlib import Path

import pytest

import outplay
from outplay.game.rules import legal_moves

pyspiel = pytest.importorskip("pyspiel")

EXAMPLES = Path(__file__).parents[2] / "examples"


def same_number(state, position):
    return {action: action for action in state.legal_actions()}


def kalah_pits(state, position):
    return {action % 7 - 1: action for action in state.legal_actions()}


def nim_takes(state, position):
    heaps = len(position.heaps)
    return {(action % heaps, action // heaps + 1): action for action in state.legal_actions()}


def pawn_steps(columns, rows):
    """OpenSpiel's first player starts at the top, and ours at the bottom."""
    known = {}

    def square(name):
        return (rows - int(name[1])) * columns + ord(name[0]) - ord("a")

    def moves(state, position):
        for action in state.legal_actions():
            if action not in known:
                text = state.action_to_string(action)
                known[action] = (square(text[:2]), square(text[2:4]))
        return {known[action]: action for action in state.legal_actions()}

    return moves


def ultimate_cells(state, position):
    """OpenSpiel spends a move of its own on a free choice of board."""
    actions = state.legal_actions()
    text = state.action_to_string(actions[0])
    if text.startswith("Choose"):
        return {9 * b + c: (b, c) for b in actions for c in state.child(b).legal_actions()}
    board = int(text.removeprefix("Local board ")[0])
    return {9 * board + cell: cell for cell in actions}


PAIRINGS = [
    ("reversi", "othello", same_number, 1000),
    ("kalah", "mancala", kalah_pits, 1000),
    ("ultimate", "ultimate_tic_tac_toe", ultimate_cells, 1000),
    ("gomoku", "gomoku", same_number, 1000),
    ("gomoku:size=6", "gomoku(size=6)", same_number, 100),
    ("mnk", "mnk(m=4,n=4,k=3)", same_number, 1000),
    ("mnk:columns=7,rows=4,k=5", "mnk(m=7,n=4,k=5)", same_number, 100),
    ("mnk:columns=9,rows=12,k=4", "mnk(m=9,n=12,k=4)", same_number, 50),
    ("breakthrough", "breakthrough", pawn_steps(8, 8), 1000),
    ("breakthrough:columns=3,rows=5", "breakthrough(columns=3,rows=5)", pawn_steps(3, 5), 200),
    ("breakthrough:columns=2,rows=6", "breakthrough(columns=2,rows=6)", pawn_steps(2, 6), 200),
    ("nim", "nim(pile_sizes=3;4;5,is_misere=false)", nim_takes, 1000),
    ("nim:heaps=1/3/5/7,misere=true", "nim", nim_takes, 1000),
    ("hex.py", "hex(board_size=5)", same_number, 1000),
    ("dots_and_boxes.py", "dots_and_boxes", same_number, 1000),
    (
        "dots_and_boxes.py:columns=4,rows=3",
        "dots_and_boxes(num_cols=4,num_rows=3)",
        same_number,
        99,
    ),
]


@pytest.mark.parametrize(
    ("ours", "theirs", "translate", "games"), PAIRINGS, ids=[row[0] for row in PAIRINGS]
)
def test_random_games_agree_on_moves_and_results(ours, theirs, translate, games):
    start = outplay.load(EXAMPLES / ours if ".py" in ours else ours)
    game, rng = pyspiel.load_game(theirs), random.Random(1)
    for _ in range(games):
        position, state = start, game.new_initial_state()
        while not state.is_terminal():
            actions = translate(state, position)
            assert position.result() is None
            moves = list(position.moves())
            assert sorted(moves) == sorted(actions)
            assert position.turn() == state.current_player()
            move = rng.choice(moves)
            position = position.play(move)
            for action in actions[move] if isinstance(actions[move], tuple) else [actions[move]]:
                state.apply_action(action)
        margin = position.result()
        assert (margin > 0) - (margin < 0) == state.returns()[0]
        assert legal_moves(position) == []
