"""The games that easyAI ships. Importing this skips the tests if easyAI is not installed."""

import ast
import copy
import importlib
import random
from pathlib import Path

import pytest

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


def reference_scoring(name):
    """ThreeMusketeers's own reads a flag that is_over() sets, which Negamax skips at depth 0."""
    if name == "ThreeMusketeers":
        return lambda game: 100 if game.win() else 0
    return SCORINGS.get(name)
