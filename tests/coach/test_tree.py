import shutil
import subprocess

import pytest

from outplay import Engine, InvalidInput, load, replay
from outplay.coach.tree import search_tree, to_dot


@pytest.mark.parametrize("moves", ["", "b2", "a1 b2 c3"])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_tree_has_the_engines_value(moves, depth):
    position = replay(load("tictactoe"), moves)
    best = Engine().analyse(position, depth=depth)[0]
    assert search_tree(Engine(), position, depth, position.turn()).value == best.value


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_each_cut_branch_dashed():
    tree = search_tree(Engine(), load("tictactoe"), 2, 0)
    dot = to_dot(tree, 'X" \\')
    drawn = subprocess.run(["dot", "-Tplain"], input=dot.encode(), capture_output=True, check=True)
    assert drawn.stdout.count(b"dashed") == sum(node.kind == "cut" for node in tree.walk()) > 0


def test_a_tree_too_large_to_draw_is_refused():
    with pytest.raises(InvalidInput, match="too many to draw"):
        search_tree(Engine(), load("tictactoe"), 9, 0)
