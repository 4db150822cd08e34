import json
import re
import subprocess
import sys
from pathlib import Path

from outplay import Engine, load, new_match, view_of
from outplay.notebook import svg_of
from outplay.view import svg

ROOT = Path(__file__).parents[1]

SESSION = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
shell.display_formatter.active_types = shell.display_formatter.format_types
shown = []
shell.displayhook.write_output_prompt = lambda: None
shell.displayhook.write_format_data = lambda data, metadata=None: shown.append(data)
for cell in json.load(sys.stdin):
    shell.run_cell(cell).raise_error()
print(json.dumps([data.get("image/svg+xml") for data in shown]))
"""


def run(code, given=""):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def test_ipython_shows_games_as_boards_and_leaves_other_tuples_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    manual = (
        (ROOT / "docs/writers/engine.md")
        .read_text(encoding="utf-8")
        .partition("## In a notebook")[2]
    )
    cells = [
        (ROOT / "examples/sticks.py").read_text(),
        *re.findall(r"```python\n(.*?)```", manual, re.S),
        "Sticks(5)",
        "outplay.new_match(moves='b2')",
        "(1, 2)",
        "class Own(tuple):\n    def _repr_svg_(self): return '<svg/>'\nOwn()",
        "class Plain:\n    turn = result = play = lambda *_: 0\n    moves = list\nPlain()",
        "Own",
    ]
    position, analysis, sticks, match, plain, own, *others = json.loads(
        run(SESSION, json.dumps(cells))
    )
    assert position == svg.render(view_of(new_match(moves="b2 b1").position))
    assert analysis.count(">wins in 5<") == 6
    assert "Sticks(sticks=5, player=0)" in sticks
    assert 'class="last"' in match
    assert (plain, own) == (None, "<svg/>")
    assert ">Plain<" in others[0] and others[1] is None


def test_importing_outplay_loads_neither_ipython_nor_the_renderer():
    loaded = run("import sys, outplay; print(*sys.modules)").split()
    assert "outplay.notebook" in loaded
    assert not {"IPython", "outplay.view.svg", "fastapi"} & set(loaded)


def test_moves_with_no_cell_are_listed_with_their_values():
    picture = svg_of(Engine().analyse(load(ROOT / "examples/sticks.py", sticks=5)))
    assert re.findall(r">(\d: [^<]*)<", picture)[0] == "1: wins in 3"
    assert picture.count("loses in 2") == 2
