import json
import random
import re
import statistics

import pytest

from outplay.cli import main
from outplay.studying import measures
from tests.bookmaking.making import STICKS, written


def study(capsys, *arguments):
    assert main(["study", *map(str, arguments), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def first(report, topic):
    return report[topic]["measures"][0]


def test_it_finds_what_is_known(capsys):
    drawn, won, pig = study(capsys, "tictactoe", "mnk:k=3", "pig", "--games", 8, "--nodes", 20_000)
    assert drawn["perfect_play"]["words"] == "The game is a draw."
    assert (first(drawn, "draws")["value"], first(drawn, "length")["value"]) == (1, 9)
    assert (first(drawn, "choices")["value"], first(drawn, "luck")["high"]) == (5, 0)
    assert won["perfect_play"]["words"] == "X, who begins, wins in 5."
    assert first(won, "seats")["value"] == 1 and first(won, "decided")["value"] == 0
    assert "best: b2, c2, b3 and c3 (wins in 5)" in won["openings"]["words"]
    assert first(pig, "perfect_play")["value"] == pytest.approx(0.530593, abs=1e-6)
    assert first(pig, "seats")["low"] < 0.53 < first(pig, "seats")["high"]
    assert [one["label"] for one in pig["openings"]["measures"]] == ["roll", "hold"]


COIN = """
from typing import NamedTuple
from outplay import hooks

class Coin(NamedTuple):
    ply: int = 0
    heads: int = 0

    @hooks.chance
    def toss(self):
        return [(0, 1), (1, 3)] if self.ply == 1 else None

    @hooks.move_text
    def name(self, move):
        return f"<b>{move}"

    def turn(self):
        return 0

    def moves(self):
        return [5, 6]

    def play(self, move):
        return Coin(self.ply + 1, move % 5)

    def result(self):
        return None if self.ply < 2 else 1 if self.heads else -1
"""


def test_a_game_that_is_all_luck_is_seen_to_be_and_its_page_holds_only_text(tmp_path, capsys):
    page = tmp_path / "coin.html"
    (report,) = study(
        capsys, written(tmp_path, COIN), "--games", 200, "--nodes", 100, "--html", page
    )
    assert (
        first(report, "luck")["value"] == pytest.approx(1)
        and first(report, "thinking")["value"] == 0.5
    )
    assert first(report, "seats")["low"] < 0.75 < first(report, "seats")["high"]
    text = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;5" in text and text.count("<svg") >= 8
    assert not re.search(r"<b>|<script|src=|href=|url\(", text)


def test_it_repeats_with_any_number_of_workers_and_takes_any_seats(capsys):
    games = ("rolit:size=4", "peg:triangle=true", "--games", 4, "--nodes", 4000)
    reports = study(capsys, *games, "--workers", 1)
    assert reports == study(capsys, *games, "--workers", 2)
    assert sum(one["value"] for one in reports[0]["seats"]["measures"]) == pytest.approx(1)
    assert reports[1]["perfect_play"]["words"].endswith("scores 1 in 13.")


def test_variants_stand_side_by_side_and_no_games_are_no_fault(tmp_path, capsys):
    assert main(["study", "nim", written(tmp_path, STICKS), "--games", "4"]) == 0
    assert re.search(r"\nseats, seat 1 +100% \(.*\) +100% \(", capsys.readouterr().out)
    assert main(["study", "chess", "--seconds", "0.01", "--html", str(tmp_path / "a.html")]) == 0
    assert "Too few games" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("pig --seconds 0", "more than 0"),
        ("pig --games 0", "--games must be"),
        ("pig --html pig.py", "ends in .html"),
        ("pig:players=7", "from 2 to 6"),
        ("pig " * 9, "1 to 8 games"),
    ],
)
def test_bad_arguments_are_named(capsys, arguments, words):
    assert main(["study", *arguments.split()]) == 2
    assert words in capsys.readouterr().err


def test_the_intervals_hold_the_truth_about_95_times_in_100():
    rng, held = random.Random(0), []
    for _ in range(1000):
        found = (
            (measures.share("", [rng.random() < 0.3 for _ in range(40)]), 0.3),
            (measures.mean("", [rng.gauss(0, 1) for _ in range(8)]), 0),
        )
        held.append([one.low <= truth <= one.high for one, truth in found])
    assert [*map(statistics.fmean, zip(*held, strict=True))] == pytest.approx([0.95] * 2, abs=0.025)
