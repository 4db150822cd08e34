"""When the engine consults a book, and when it must not believe one."""

import linecache
import logging
import pickle
import random
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import outplay
from outplay import Engine, InvalidInput, Unsolved, cli, coach
from outplay.engine.books import Book, file
from outplay.game import playouts
from tests import reference
from tests.bookmaking.making import FOUR, STICKS, book, expected, written

SAMPLES = Path(__file__).parent / "books"
SHIPPED = Path(outplay.__file__).parent / "games" / "connect4.book"


@pytest.fixture
def sticks(tmp_path, capsys):
    """The file of a game that has a book."""
    book(capsys, game := written(tmp_path, STICKS))
    return game


def is_consulted(position, engine=None, **limits):
    engine = engine or Engine()
    engine.best_move(position, **limits or {"nodes": 1})
    return engine.statistics.book


def test_every_question_is_answered_with_no_search_and_the_log_says_so_once(sticks, caplog):
    start, engine = outplay.load(sticks), Engine()
    with caplog.at_level(logging.INFO, "outplay"):
        caplog.clear()
        assert engine.solve(start, nodes=1) == outplay.Solution("win", 1, 11, 1)
        assert engine.best_move(start, nodes=1) == 1
        rows = engine.analyse(start, nodes=1, perspective=1)
    assert [(row.move, row.outcome, row.plies, len(row.line)) for row in rows] == [
        (1, "loss", 11, 11),
        (2, "win", 10, 10),
        (3, "win", 10, 10),
    ]
    assert (engine.statistics.nodes, engine.statistics.exact) == (0, True)
    assert [message[:14] for message in caplog.messages] == ["Using the book"]


def test_the_aims_hints_the_coach_and_the_review_consult_it(tmp_path, capsys):
    game = written(tmp_path, STICKS.replace("21", "201"))
    book(capsys, game)
    match = outplay.new_match(game, players=("human", "aim:lose@nodes=1"), seconds=1e-6)
    assert (coach.hint(match).move, coach.hint(match).proven) == (1, True)
    match.play(2)
    assert match.position.left % 4
    assert coach.move_values(match.position, nodes=1)[0].outcome == "win"
    review = coach.review(match.start, match.history, nodes=1)
    assert [step.verdict for step in review.steps] == ["threw away a win"] * 2


def test_policies_a_depth_tree_search_and_the_switch_leave_it_out(sticks):
    start = outplay.load(sticks)
    assert is_consulted(start) and is_consulted(start, Engine(model=False))
    assert not is_consulted(start, depth=2)
    for engine in (Engine([lambda position, player: 0]), Engine(method="mcts"), Engine(book=False)):
        assert not is_consulted(start, engine)
        assert not is_consulted(start, pickle.loads(pickle.dumps(Engine(book=False))))
    with pytest.raises(Unsolved):
        Engine(book=False).solve(start, nodes=1)


def test_the_commands_say_when_they_have_looked_it_up(sticks, capsys):
    for command in ("solve", "analyse"):
        for flags in ([], ["--no-book"]):
            assert cli.main([command, sticks, *flags]) == 0
            assert ("From the book." in capsys.readouterr().out) == (not flags)


def test_seeds_choose_among_all_the_best_moves(sticks):
    position = outplay.load(sticks)._replace(left=20)
    assert {Engine().best_move(position, seed=seed) for seed in range(20)} == {1, 2, 3}


def test_a_position_that_it_lacks_is_searched(sticks):
    engine = Engine()
    assert engine.solve(outplay.load(sticks)._replace(left=26)).move == 2
    assert not engine.statistics.book


def test_a_game_that_is_imported_finds_its_book_too(sticks, tmp_path, monkeypatch):
    for suffix in ("py", "book"):
        shutil.copy(tmp_path / f"game.{suffix}", tmp_path / f"imported_sticks.{suffix}")
    monkeypatch.syspath_prepend(tmp_path)
    module = __import__("imported_sticks")
    del sys.modules["imported_sticks"]
    monkeypatch.setitem(sys.modules, "imported_sticks", module)
    assert is_consulted(module.Sticks(9))
    module.TAKES.append(22)
    assert not is_consulted(module.Sticks(9))
    module.TAKES.pop()
    assert is_consulted(module.Sticks(9))


def test_a_named_book_is_used_or_is_an_error(tmp_path, capsys):
    game, out = written(tmp_path, STICKS), tmp_path / "elsewhere.book"
    book(capsys, game, "--out", out)
    start = outplay.load(game)
    assert is_consulted(start, Engine(book=out)) and not is_consulted(start)
    for other, position, words in (
        (out, outplay.load("nim"), "made for Sticks"),
        (tmp_path / "none.book", start, "Cannot read"),
        (game, start, "not an outplay book"),
    ):
        with pytest.raises(InvalidInput, match=words):
            Engine(book=other).solve(position)
    with pytest.raises(InvalidInput, match="True, False or"):
        Engine(book=3)


HOOK = "\n    @hooks.{}\n    def more(self{}):\n        return {}\n"


@pytest.mark.parametrize(
    ("edit", "holds"),
    [
        (lambda source: f"# A remark.\n{source}".replace("\n", "\r\n"), True),
        (lambda source: source + HOOK.format("policy", ", player", 0), True),
        (lambda source: source + HOOK.format("plies_left", "", "self.left"), False),
        (lambda source: source + HOOK.format("key", "", "self.left"), False),
        (
            lambda source: source.replace("1 if self.player else -1", "-1 if self.player else 1"),
            False,
        ),
        # No random game would show this one.
        (
            lambda source: source.replace("if take <= self.left", "if take <= self.left != 99"),
            False,
        ),
    ],
)
def test_an_edit_retires_it_unless_no_proof_can_rest_on_that(sticks, caplog, edit, holds):
    Path(sticks).write_bytes(edit(STICKS).encode())
    for _ in range(2):
        assert is_consulted(outplay.load(sticks)) == holds
    assert len([one for one in caplog.messages if "rules have changed" in one]) == (not holds)


def test_other_parameters_do_not_get_it_under_any_name(tmp_path, capsys, caplog):
    game = written(tmp_path, FOUR)
    made = book(capsys, f"{game}:columns=3")
    assert is_consulted(outplay.load(game, columns=3)) and not is_consulted(
        outplay.load(game, columns=2)
    )
    shutil.copy(made["book"], tmp_path / "game.columns=2.book")
    assert not is_consulted(outplay.load(game, columns=2))
    assert "it was made for columns=3" in caplog.text


def test_a_rare_change_to_data_retires_it_and_a_cache_does_not(tmp_path, capsys, caplog):
    source = STICKS.replace(
        "TAKES = [1, 2, 3]",
        "import json, pathlib\n\nTAKES = [1, 2, 3]\nSEEN = {}\n"
        "class Board:\n"
        "    barred = json.loads(pathlib.Path(__file__).with_suffix('.json').read_text())\n",
    ).replace("        return [take", "        SEEN[len(SEEN)] = 1\n        return [take")
    game = written(tmp_path, source.replace("<= self.left]", "<= self.left not in Board.barred]"))
    written(tmp_path, "[98]", "game.json")
    book(capsys, game)
    assert is_consulted(outplay.load(game)) and is_consulted(outplay.load(game))
    written(tmp_path, "[99]", "game.json")
    Path(game).write_text(Path(game).read_text() + "\n")
    assert not is_consulted(outplay.load(game))
    assert "barred has changed" in caplog.text


FAR = {
    "a method elsewhere": ("import far", "far.Rules().barred()"),
    "a module that a function imports": (
        "def barred():\n    import far\n    return far.BARRED",
        "barred()",
    ),
    "a file": ("import pathlib", "int(pathlib.Path(__file__).with_name('barred').read_text())"),
    "the environment": ("import os", "int(os.environ['BARRED'])"),
}


@pytest.mark.parametrize("place", FAR)
def test_a_rare_rule_that_is_kept_elsewhere_retires_it(tmp_path, capsys, monkeypatch, place):
    def bar(number):
        source = (
            f"BARRED = {number}\nclass Rules:\n    def barred(self):\n        return {number}\n"
        )
        written(library, source, "far.py")
        written(tmp_path, str(number), "barred")
        monkeypatch.setenv("BARRED", str(number))
        sys.modules.pop("far", None)
        linecache.clearcache()

    (library := tmp_path / "library").mkdir()
    monkeypatch.syspath_prepend(library)
    head, barred = FAR[place]
    source = STICKS.replace("TAKES = ", f"{head}\nTAKES = ")
    game = written(tmp_path, source.replace("<= self.left]", f"<= self.left != {barred}]"))
    bar(98)
    book(capsys, game)
    bar(98)
    assert is_consulted(outplay.load(game))
    bar(999)
    assert not is_consulted(outplay.load(game))
    sys.modules.pop("far", None)


@pytest.mark.parametrize("whole", [0, 2**20], ids=["read in parts", "checked whole"])
def test_a_damaged_or_cut_book_is_never_believed(tmp_path, capsys, caplog, monkeypatch, whole):
    monkeypatch.setattr(file, "_MOST_ENTRIES", 8)
    monkeypatch.setattr(file, "_CHECKED_WHOLE", whole)
    path = Path(book(capsys, game := written(tmp_path, STICKS))["book"])
    start, content, rng = outplay.load(game), path.read_bytes(), random.Random(0)
    ends = reference.retrograde(reference.reachable(start))
    flipped = [
        content[:at] + bytes([content[at] ^ 1 << rng.randrange(8)]) + content[at + 1 :]
        for at in range(len(content))
    ]
    noticed = 0
    for n, damaged in enumerate([*flipped, *(content[:at] for at in range(0, len(content), 7))]):
        path.write_bytes(damaged)
        try:
            found = Book(path)
        except InvalidInput:
            noticed += 1
            continue
        assert n < len(flipped)
        for position in (one for one in ends if one.result() is None):
            assert found(position) == (None if found.fault else expected(position, ends))
        noticed += bool(found.fault)
    assert noticed > len(content) / 2
    assert Engine().solve(start).plies == 11
    assert "damaged or cut short" in caplog.text


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_an_entry_that_contradicts_those_after_it_retires_the_book(sticks, caplog):
    def lengthen(name, data):
        return data[:-40] + data[-40:].replace(bytes([11]), bytes([13])) if name == "0" else data

    rewritten(Path(sticks).with_suffix(".book"), lengthen)
    assert Engine().solve(outplay.load(sticks)).plies == 11
    assert "contradicts the rules" in caplog.text


def test_a_newer_format_is_named(sticks, caplog):
    rewritten(
        Path(sticks).with_suffix(".book"),
        lambda _, data: data.replace(b'"version": 1', b'"version": 2'),
    )
    assert not is_consulted(outplay.load(sticks))
    assert "Upgrade outplay" in caplog.text


@pytest.mark.parametrize("name", ["fields", "hook", "text"])
def test_books_of_version_1_are_read_whole(name):
    start, engine = outplay.load(SAMPLES / f"{name}.py"), Engine()
    ends = reference.retrograde(reference.reachable(start))
    assert Book(SAMPLES / f"{name}.book").file.header["keys"][0] == name
    for position in (one for one in ends if one.result() is None):
        solution = engine.solve(position)
        assert engine.statistics.book
        assert (solution.margin, solution.plies) == expected(position, ends)


def test_an_estimate_never_outranks_the_move_that_the_book_has_proven():
    start, shipped, met = outplay.load("connect4"), Book(SHIPPED), set()
    for seed in range(60):
        *_, (_, _, position) = playouts.playout(start, random.Random(seed), 8)
        if position.result() is None:
            best, rows = shipped(position), Engine(memory="1MiB").analyse(position, nodes=3000)
            assert (rows[0].exact, rows[0].margin, rows[0].plies) == (True, *best)
            assert best.margin >= 0 or all(row.outcome == "loss" for row in rows)
            met |= {best.margin for row in rows if not row.exact}
    assert met == {-1, 0, 1}


def test_a_thousand_entries_of_the_shipped_book_are_bitbullys_scores():
    bitbully = pytest.importorskip("bitbully")
    start, shipped, peer = outplay.load("connect4"), Book(SHIPPED), bitbully.BitBully()
    assert SHIPPED.stat().st_size < 2_000_000 and not shipped.misfit(start)
    rng, checked = random.Random(0), set()
    while len(checked) < 1000:
        plies = list(playouts.playout(start, rng, rng.choice((4, 5, 6, 7, 8, 8, 8, 8))))
        if (position := plies[-1].position).result() is None and position not in checked:
            margin, left = shipped(position)
            score = margin * ((44 - len(plies) - (left or 0)) // 2)
            assert score == peer.mtdf(bitbully.Board([ply.move for ply in plies]))
            checked.add(position)


def test_one_of_openspiels_games_has_a_book_that_is_used(tmp_path, capsys):
    pytest.importorskip("pyspiel")
    name, path = "openspiel:mnk:m=2,n=3,k=2", tmp_path / "mnk.book"
    book(capsys, name, "--out", path)
    engine, start = Engine(book=path), outplay.load(name)
    for position in (start, outplay.replay(start, [0]), outplay.replay(start, [0, 1])):
        found = engine.solve(position)
        assert engine.statistics.book and found.plies == Engine(book=False).solve(position).plies
