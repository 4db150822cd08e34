import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

from benchmarks.cluster import wait_for
from outplay.arena.tournament import plan, play
from outplay.errors import InvalidInput

PLAYERS = Path(__file__).with_name("players.py")
FAKE = "gtp:" + shlex.join([sys.executable, str(Path(__file__).with_name("gtp_fake.py"))])


def games_of(player, game="tictactoe", rounds=1, limits=None, **options):
    event = plan(game, [f"it={player}", "easy"], limits or {"depth": 1}, **options)
    return list(play(event, rounds, workers=1))


def assert_forfeited(games, reason, words):
    assert [(game.players[1 - game.winner], game.reason) for game in games] == [("it", reason)] * 2
    assert all(words in game.fault for game in games)


@pytest.mark.parametrize(
    ("name", "reason", "words"),
    [
        ("exits", "crash", "status 3"),
        ("is_killed", "crash", "SIGKILL"),
        ("cheats", "illegal move", "is not a legal move"),
        ("raises", "error", "players.py:33: ZeroDivisionError"),
        ("asks", "error", "EOFError"),
    ],
)
def test_a_function_that_dies_cheats_or_raises_forfeits(name, reason, words):
    assert_forfeited(games_of(f"{PLAYERS}:{name}"), reason, words)


def test_a_function_that_hangs_forfeits_and_is_killed(processes):
    assert_forfeited(games_of(f"{PLAYERS}:hangs", timeout=1), "timeout", "no answer in 1 s")
    processes.wait_until_gone()


def test_a_policy_that_hangs_forfeits():
    assert_forfeited(games_of(f"policies:{PLAYERS}:stuck", timeout=0.5), "timeout", "no answer")


def test_a_search_that_is_only_slow_may_outlast_the_timeout():
    # The first move takes 72 evaluations, so some six seconds.
    event = plan(
        "tictactoe", [f"policies:{PLAYERS}:slow", "easy"], {"depth": 2}, plies=0, timeout=2
    )
    games = play(event, 1, workers=2)
    assert next(games).reason == "rules"
    games.close()


def test_a_player_plays_on_after_a_forfeit():
    games = games_of(f"{PLAYERS}:fails_as_second", rounds=2)
    assert [game.reason for game in games] == ["rules", "crash"] * 2


def test_what_a_function_prints_stays_out_of_the_results(capfd):
    assert {game.reason for game in games_of(f"{PLAYERS}:chatty")} == {"rules"}
    printed = capfd.readouterr()
    assert printed.out == "" and "thinking" in printed.err


@pytest.mark.parametrize(("weights", "first"), [("corner=3,side", "c3"), ("corner,side=3", "c2")])
def test_policies_choose_the_move_by_their_weights(weights, first):
    assert games_of(f"policies:{PLAYERS}:{weights}", plies=0)[0].moves[0] == first


@pytest.mark.parametrize(
    ("act", "reason", "words"),
    [("hang", "timeout", "no answer"), ("die", "crash", "status 4"), ("d4", "illegal move", "")],
)
def test_an_outside_engine_that_hangs_dies_or_cheats_forfeits(processes, act, reason, words):
    timeout = 1 if act == "hang" else 60
    games = games_of(f"{FAKE} {act}@seconds=0.1", "reversi", plies=0, timeout=timeout)
    assert_forfeited(games, reason, words)
    processes.wait_until_gone()


def test_resigning_is_a_loss_and_no_fault(processes):
    games = games_of(f"{FAKE} resign", "reversi", plies=0)
    assert [(g.winner, g.reason, g.fault) for g in games] == [
        (n, "resignation", None) for n in (1, 0)
    ]


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (f"{PLAYERS}:cheets", "Did you mean cheats"),
        (f"{PLAYERS}:corner", "For a policy, write policies:"),
        (f"policies:{PLAYERS}:cheats", r"not a policy, which takes \(position, player\)"),
        ("missing.py:bot", "Cannot read missing.py"),
        ("no_such_module:bot", "No module named"),
        ("gtp:./no-such-program", "no such program"),
        (f"{FAKE} d4", "and no other game"),
    ],
)
def test_a_slip_of_the_users_is_an_error_and_no_forfeit(player, words):
    with pytest.raises(InvalidInput, match=words):
        plan("tictactoe", [player, "easy"])


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_an_arena_that_is_stopped(processes, sign):
    arguments = ["reversi", f"{PLAYERS}:hangs", f"{FAKE} hang", "--timeout=500", "--plies=0"]
    command = [sys.executable, "-m", "outplay", "arena", *arguments, "--workers=2"]
    # A shell's background job ignores SIGINT, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as arena:
        try:
            # A worker with a hung function and an idle engine, and one with a hung engine.
            wait_for(lambda: len(psutil.Process(arena.pid).children(recursive=True)) == 5)
            family = [child.pid for child in psutil.Process(arena.pid).children(recursive=True)]
            wait_for(lambda: len(set(family) & set(processes.seen())) == 3)
            arena.send_signal(sign)
            said = arena.communicate(timeout=60)[1]
        finally:
            arena.kill()
    processes.wait_until_gone(*family)
    assert "Traceback" not in said
    assert arena.returncode == (130 if sign == signal.SIGINT else -sign)
