import pickle
import shlex
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import outplay
from outplay.protocols import EngineFault, OutsideEngine, is_outside, open_match

GRHINO = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
GAMES = {"gtp": "reversi", "gomocup": "gomoku"}


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "a log"
    path.touch()
    return path


def scripted(protocol, log, *answers):
    script = Path(__file__).with_name("scripted.py")
    return f"{protocol}:" + shlex.join(
        [sys.executable, "-S", str(script), protocol, str(log), *answers]
    )


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def still_running(log):
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if str(log) in (process.info["cmdline"] or ())
    ]


def test_gtp_is_told_the_opening_and_each_move_once(log):
    players = (scripted("gtp", log, "c3", "C4"), "human")
    with open_match("reversi", players, moves="f5 d6", seconds=2.5) as match:
        match.play("d3")
        assert match.position == outplay.replay(match.start, "f5 d6 c3 d3 c4")
        assert match.players[0].name == "Scripted"
    assert log.read_text().splitlines() == [
        *("name", "set_game Othello", "boardsize 8", "clear_board", "time_settings 0 3 1"),
        *("play black F5", "play white D6", "genmove black", "play white D3", "genmove black"),
        "quit",
    ]
    assert not still_running(log)


def test_edax_is_given_its_time_for_a_move_as_the_main_time(log, monkeypatch):
    monkeypatch.setenv("ENGINE_NAME", "Edax")
    with open_match("reversi", (scripted("gtp", log, "f5"), "human"), seconds=2):
        assert "time_settings 2 2 1" in log.read_text().splitlines()


def test_gomoku_over_gtp_counts_rows_upwards_and_skips_i(log):
    with open_match("gomoku", ("human", scripted("gtp", log, "J1")), moves="i1") as match:
        assert match.history == (8, 14 * 15 + 8)
    assert "play black J15" in log.read_text()


def test_after_an_undo_the_board_is_set_up_again(log):
    with open_match("reversi", ("human", scripted("gtp", log, "d6", "c5"))) as match:
        match.play("f5")
        match.undo()
        match.play("d3")
        assert match.position == outplay.replay(match.start, "d3 c5")
    assert log.read_text().count("clear_board") == 2


def test_gomocup_gets_the_board_and_then_turns(log):
    players = (scripted("gomocup", log, "3,0", "SUGGEST 4,0", "4,0"), "human")
    with open_match("gomoku:size=20,exact=true", players, moves="b1 c5", seconds=0.5) as match:
        match.play("a2")
        assert match.position == outplay.replay(match.start, "b1 c5 d1 a2 e1")
    assert [line for line in log.read_text().splitlines() if "time_left" not in line] == [
        *("START 20", "INFO timeout_turn 500", "INFO timeout_match 0", "INFO rule 1"),
        *("BOARD", "1,0,1", "2,4,2", "DONE", "TURN 0,1", "PLAY 4,0", "END"),
    ]


def test_a_brain_without_restart_is_run_again(log):
    with OutsideEngine(scripted("gomocup", log, "7,7")) as player:
        for _ in range(2):
            match = outplay.new_match("gomoku", (player, "human"), auto=False)
            player.follow(match)
            assert match.step() == 7 * 15 + 7
    assert log.read_text().splitlines().count("START 15") == 2


@pytest.mark.parametrize(
    ("protocol", "answer", "reason", "message"),
    [
        ("gtp", "hang", "timeout", "no answer in 1 s"),
        ("gtp", "flood", "timeout", "no answer"),
        ("gtp", "die", "crash", r"status 1: out of \?\[31mmemory"),
        ("gtp", "a1", "illegal move", "a1"),
        ("gtp", "pass", "illegal move", "pass"),
        ("gtp", "Z99", "illegal move", "off the board"),
        ("gtp", "hello", "protocol error", "not a vertex"),
        ("gtp", "? tired", "protocol error", "tired"),
        ("gtp", "resign", "resignation", "Scripted resigned"),
        ("gomocup", "endless", "timeout", "no answer"),
        ("gomocup", "die", "crash", "status 1"),
        ("gomocup", "-1,3", "illegal move", "off the board"),
        ("gomocup", "ERROR no room", "protocol error", "no room"),
    ],
)
def test_a_fault_is_named_and_the_engine_is_ended(log, protocol, answer, reason, message):
    patience = 1 if reason == "timeout" else 60
    with OutsideEngine(scripted(protocol, log, answer), patience=patience) as player:
        match = outplay.new_match(GAMES[protocol], (player, "human"), auto=False)
        player.follow(match)
        with pytest.raises(EngineFault, match=message) as caught:
            match.step()
        assert pickle.loads(pickle.dumps(caught.value)).reason == reason
        assert (match.history, still_running(log)) == ((), [])


def test_an_engine_plays_again_after_a_fault(log):
    with OutsideEngine(scripted("gomocup", log, "7,7")) as player:
        taken = outplay.new_match("gomoku", ("human", player), auto=False, moves="h8")
        player.follow(taken)
        with pytest.raises(EngineFault, match="h8 is taken"):
            taken.step()
        free = outplay.new_match("gomoku", ("human", player), auto=False, moves="a1")
        player.follow(free)
        assert free.step() == 7 * 15 + 7


def test_closing_ends_a_wait_and_the_engines_children(log, monkeypatch):
    # As on Windows, there is no process group to find the child by.
    monkeypatch.setattr("outplay.workers.process_tree.sys", SimpleNamespace(platform="win32"))
    player = OutsideEngine(scripted("gtp", log, "fork"), patience=120)
    match = outplay.new_match("reversi", (player, "human"), auto=False)
    player.follow(match)
    with ThreadPoolExecutor() as pool, player:
        waiting = pool.submit(match.step)
        wait_for(lambda: log.read_text()[-2:-1].isdigit() and "genmove" in log.read_text())
        child = psutil.Process(int(log.read_text().split()[-1]))
    assert isinstance(waiting.exception(), EngineFault)

    def gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(gone)


@pytest.mark.parametrize(
    ("game", "spec", "message"),
    [
        ("reversi", "gtp:no-such-engine", "no such program"),
        ("reversi", "gtp: ", "needs its command"),
        ("reversi", "gtp:'open", "No closing quotation"),
        ("connect4", "gtp:cat", "no other game"),
        ("gomoku:exact=true", "gtp:cat", "exactly five"),
        ("reversi", "gomocup:cat", "no other game"),
    ],
)
def test_the_users_mistake_is_no_forfeit(game, spec, message):
    with pytest.raises(outplay.InvalidInput, match=message), open_match(game, (spec, "human")):
        pass


def test_only_the_two_prefixes_name_an_outside_engine():
    players = ["gtp:x", "Gomocup:x", "gtp", "aim:win", print]
    assert list(map(is_outside, players)) == [True, True, False, False, False]


@pytest.mark.skipif(not GRHINO, reason="GRhino is not installed")
def test_grhino_plays_whole_games_with_passes():
    passes = set()
    with OutsideEngine(f"gtp:{GRHINO} -m 1 -e 2 -w 2") as grhino:
        for seed in range(8):
            players = (grhino, "easy") if seed % 2 else ("easy", grhino)
            opening = "f5 f6 d3 g5 h5 h4 f7 h6 pass" if seed < 2 else ""
            match = outplay.new_match("reversi", players, seed, auto=False, moves=opening)
            grhino.follow(match)
            while not match.result:
                mover = players[match.turn]
                passes |= {mover} if match.step() == 64 else set()
            assert match.result.reason == "rules"
    assert "easy" in passes


@pytest.mark.parametrize(
    ("protocol", "game"),
    [("gtp", "reversi"), ("gtp", "gomoku:size=9"), ("gomocup", "gomoku:size=9,exact=true")],
)
def test_our_own_engine_can_take_a_seat(protocol, game):
    command = [
        sys.executable,
        "-m",
        "outplay",
        "engine",
        "--protocol",
        protocol,
        "--player",
        "easy",
    ]
    with OutsideEngine(f"{protocol}:{shlex.join(command)}", patience=200) as player:
        for players in ((player, "easy"), ("easy", player)):
            match = outplay.new_match(game, players, seed=1, auto=False)
            player.follow(match)
            while not match.result:
                match.step()
            assert match.result.reason == "rules"
