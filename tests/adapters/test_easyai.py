import ast
import copy
import importlib
import random
from pathlib import Path

import pytest

import outplay
from outplay import records
from outplay.adapters.easyai import Algorithm, adapt, original_move
from outplay.cli import main

easyAI = pytest.importorskip("easyAI")
GAMES = Path(easyAI.__file__).parent / "games"

# The two that have no scoring() are given the one from their own __main__.
SCORINGS = {
    "Awele": lambda game: game.player.score - game.opponent.score,
    "Hexapawn": lambda game: -100 if game.lose() else 0,
}
DEPTHS = {"ConnectFour": 2, "Cram": 2, "Reversi": 2, "GameOfBones": 6, "TicTacToe": 4}
SHIPPED = sorted(path.stem for path in GAMES.glob("[A-Z]*.py"))


def shipped(name):
    """A new game of an example. Two come inside a Flask or Kivy app, which is left out."""
    if "-" not in name:
        game = getattr(importlib.import_module(f"easyAI.games.{name}"), name)
    else:
        body = ast.parse((GAMES / f"{name}.py").read_text()).body
        last = next(n for n, node in enumerate(body) if isinstance(node, ast.ClassDef))
        kept = [n for n in body[: last + 1] if getattr(n, "module", "easyAI") == "easyAI"]
        exec(compile(ast.Module(kept, []), name, "exec"), members := {"__name__": name})
        game = members[name.partition("-")[0]]
    return game([easyAI.Human_Player(), easyAI.Human_Player()])


def along_a_random_game(game, seed):
    """The start, a middle and the last three positions before the end."""
    rng, line = random.Random(seed), []
    while not game.is_over() and len(line) < 150:
        line.append(copy.deepcopy(game))
        game.play_move(rng.choice(game.possible_moves()))
    return [line[0], line[len(line) // 2], *line[-3:]]


def negamax(game, depth, scoring=None):
    search = easyAI.Negamax(depth, scoring)
    search(copy.deepcopy(game))
    return search.alpha


def our_value(game, depth, scoring=None):
    """On easyAI's scale, where an end counts a thousandth more for each ply to spare."""
    best = outplay.Engine(memory="1MiB").analyse(adapt(game, scoring), depth=depth)[0]
    return best.margin * (1 + 0.001 * (depth - best.plies)) if best.margin else best.value


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_game_has_negamaxs_value_at_equal_depth(name):
    scoring, depth = SCORINGS.get(name), DEPTHS.get(name, 3)
    if name == "ThreeMusketeers":
        # Its scoring() reads a flag that is_over() sets. See the next test.
        scoring = lambda game: 100 if game.win() else 0  # noqa: E731
    for game in along_a_random_game(shipped(name), 0):
        ours = our_value(game, depth, SCORINGS.get(name))
        assert ours == pytest.approx(negamax(game, depth, scoring))


def test_negamax_misses_a_win_of_the_musketeers_at_its_horizon():
    """At depth 0 it does not call is_over(), so scoring() gives the flag of an earlier position."""
    game = shipped("ThreeMusketeers")
    game.board[:] = 0
    game.musketeers = [(0, 0), (0, 4), (1, 2)]
    game.board[0, 0] = game.board[0, 4] = game.board[1, 2] = 1
    game.board[0, 2] = game.board[4, 4] = 2
    (forced,) = game.possible_moves()
    after = copy.deepcopy(game)
    after.play_move(forced)
    assert after.is_over() and after.scoring() == 100
    assert (our_value(game, 1), negamax(game, 1)) == (-100, 0)


class Gamble(easyAI.TwoPlayerGame):
    """Stop now and win by 1, or go on to a position that merely looks good."""

    def __init__(self):
        self.players, self.current_player, self.stopped = None, 1, False

    def possible_moves(self):
        return ["go on", "stop"]

    def make_move(self, move):
        self.stopped = move == "stop"

    def is_over(self):
        return self.stopped

    def scoring(self):
        return -0.25 if self.stopped else -50


def test_a_proven_win_outranks_an_estimate_however_small():
    assert (Algorithm(1)(Gamble()), easyAI.Negamax(1)(Gamble())) == ("stop", "go on")


@pytest.mark.parametrize(
    ("name", "outcome", "plies"), [("TicTacToe", "draw", None), ("GameOfBones", "win", 10)]
)
def test_a_game_is_solved(name, outcome, plies):
    solution = outplay.Engine(memory="8MiB").solve(adapt(shipped(name)))
    assert (solution.outcome, solution.plies) == (outcome, plies)


def test_a_game_may_shuffle_its_moves():
    rng = random.Random(0)

    class Shuffled(type(shipped("GameOfBones"))):
        def possible_moves(self):
            return rng.sample(["1", "2", "3"], 3)

    match = outplay.new_match(adapt(Shuffled()), ("best", "best"), seed=0)
    assert outplay.replay(match.start, match.history) == match.position
    assert (match.result.winner, len(match.history)) == (0, 10)


def test_win_and_lose_serve_where_there_is_no_scoring():
    from easyAI.games.Hexapawn import Hexapawn

    game = Hexapawn([easyAI.Human_Player(), easyAI.Human_Player()], size=(3, 3))
    assert outplay.Engine(memory="8MiB").solve(adapt(game)).outcome == "loss"


def test_the_game_is_left_untouched_and_state_in_the_players_counts():
    game = shipped("Hexapawn")
    start = adapt(game)
    one, other = (outplay.replay(start, move) for move in ("A1-B1", "a2-b2"))
    assert len({start, one, other}) == 3
    assert game.players[0].pawns == [(0, 0), (0, 1), (0, 2), (0, 3)]
    assert outplay.replay(one, "D4-C4 A2-B2") == outplay.replay(other, "D4-C4 A1-B1")


def test_moves_are_typed_as_the_game_names_them(capsys):
    match = outplay.new_match(adapt(shipped("Nim")))
    assert original_move(match.position, 7) == "2,3"
    match.play("2,3")
    assert outplay.view_of(match.position).caption == "5 2 5 5"
    assert outplay.from_text(match.start, outplay.position_text(match.position)) == match.position
    assert capsys.readouterr().out == ""


def test_the_algorithm_drops_into_easyais_own_loop(caplog):
    game = shipped("TicTacToe")
    game.players = [easyAI.AI_Player(easyAI.Negamax(1)), easyAI.AI_Player(Algorithm(5))]
    game.play(verbose=False)
    assert game.lose() and game.current_player == 1
    assert not caplog.records


def test_a_game_is_named_as_any_other_and_can_be_saved():
    name = "easyAI.games:Nim:piles=1/2/4"
    match = outplay.new_match(name, moves="3-1")
    assert outplay.Engine(memory="8MiB").solve(match.position).outcome == "loss"
    record = records.from_text(records.to_text(match))
    assert records.resume(record, game="easyAI.games:Nim").position == match.position
    assert outplay.perft(outplay.load(GAMES / "TicTacToe.py"), 3) == 504


def test_an_adapted_game_passes_check(capsys):
    assert main(["check", "easyAI.games:Nim:piles=1/2"]) == 0, capsys.readouterr().out


def test_what_is_no_game_is_refused():
    with pytest.raises(outplay.GameError, match="has no possible_moves"):
        adapt("nim")
