"""Follows "Write a game" as a reader would, and holds the list of games to the games."""

import dataclasses
import inspect
import io
import random
import re
import shlex
import shutil
from pathlib import Path

import outplay
from outplay import hooks
from outplay.checking import check
from outplay.checking.lines import random_game
from outplay.cli import main
from outplay.engine.books.finding import book_for
from outplay.engine.model import parts_of
from outplay.engine.model_files import model_for
from outplay.games import BUILT_IN
from outplay.learning import verdict
from outplay.loading import GameSpec, parameters_of, registered_maker

DOCS = Path(__file__).parents[2] / "docs"
CHAPTER = (DOCS / "writers/write-a-game.md").read_text(encoding="utf-8")
GAMES = (DOCS / "players/games.md").read_text(encoding="utf-8")


def follow(chapter, monkeypatch):
    """Write its files and run its code and its commands, which are counted."""
    commands = 0
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", chapter, re.DOTALL):
        if heading := re.match(r"# (\w+\.py)", code):
            with Path(heading[1]).open("a", encoding="utf-8") as file:
                file.write(code)
        elif language == "python":
            exec(code, {})
        else:
            for _, *words in map(shlex.split, code.splitlines()):
                monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
                assert main([*words, *["--games", "2"] * (words[0] == "check")]) == 0
                commands += 1
    return commands


def test_teach_it_your_game_runs_in_a_hurry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(verdict, "MOST_GAMES", 4)
    shutil.copy(DOCS.parent / "examples/drafts/oware.py", tmp_path)
    chapter = (DOCS / "writers/teach.md").read_text(encoding="utf-8")
    hurried = re.sub(r"--minutes (\d+)", lambda found: f"--minutes {int(found[1]) / 300}", chapter)
    assert follow(hurried, monkeypatch) == 8
    assert outplay.Model.load("featured-1.model").games and Path("oware.png").exists()


def test_the_chapter_runs_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert follow(CHAPTER, monkeypatch) == 7

    plain, fast = outplay.load("quads.py"), outplay.load("fast_quads.py")
    for start in (plain, fast):
        assert check(start, games=3, backend="python").problems == []
        assert outplay.Engine(backend="native").prepare(start) == "native"
    for seed in range(50):
        *_, (end, moves) = random_game(plain, random.Random(seed))
        assert outplay.replay(fast, moves).result() == end.result()
    for adopted in ("held.py", "derived.py"):
        engine = outplay.Engine(backend="native")
        assert engine.solve(outplay.load(adopted)).margin == 3
        assert engine.statistics.backend == "native"


def test_the_chapter_names_every_hook_and_every_part_of_a_view():
    fields = [
        field.name for part in (outplay.View, outplay.Cell) for field in dataclasses.fields(part)
    ]
    for name in [*hooks.__all__, *fields, *inspect.signature(outplay.grid).parameters]:
        assert re.search(rf"`(hooks\.)?{name}[`(]", CHAPTER), name


def test_every_shipped_model_is_small_in_use_and_listed_with_its_command():
    listed = dict(re.findall(r"`outplay learn (\w+) --games (\d+) --out \1\.model`", GAMES))
    files = list(Path(outplay.games.__file__).parent.glob("*.model"))
    assert {file.stem for file in files} == set(listed) != set()
    for file in files:
        learned = parts_of(model_for(outplay.load(file.stem))).learned
        assert (learned.seed, learned.games) == (0, int(listed[file.stem]))
        assert file.stat().st_size < 1_000_000


def test_every_shipped_book_is_in_use_and_listed_with_its_command():
    listed = re.findall(r"outplay book (\w+) --plies (\d+) --follow (\d+) .* --out \1\.book", GAMES)
    files = Path(outplay.games.__file__).parent.glob("*.book")
    books = {file.stem: book_for(outplay.load(file.stem)) for file in files}
    assert [(name, str(one.plies), str(one.follow)) for name, one in books.items()] == listed != []


def test_every_game_is_listed_with_its_defaults():
    for name in BUILT_IN:
        row = next(line for line in GAMES.splitlines() if line.startswith(f"| `{name}` |"))
        for key, value in parameters_of(registered_maker(name)).items():
            assert f"`{str(GameSpec('', {key: value}))[1:]}`" in row


def test_every_position_in_the_table_is_written_as_shown():
    table = GAMES.partition("## Position text")[2].partition("##")[0]
    rows = re.findall(r"^\| `(.+?)` \|.*\| `(.+)` \|$", table, re.MULTILINE)
    assert {game.partition(":")[0] for game, _ in rows} == set(BUILT_IN)
    for game, text in rows:
        assert outplay.position_text(outplay.from_text(outplay.load(game), text)) == text
