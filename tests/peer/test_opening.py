"""Two real processes, over the real transport."""

import textwrap

import pytest

import outplay
from outplay import records
from outplay.peer.invitation import read_code
from tests.peer.harness import random_game

STICKS = """\
from typing import NamedTuple

class Sticks(NamedTuple):
    sticks: int = 7
    player: int = 0
    def turn(self): return self.player
    def moves(self): return [(take, 0) for take in (1, 2) if take <= self.sticks]
    def play(self, move): return Sticks(self.sticks - move[0], 1 - self.player)
    def result(self): return None if self.sticks else 1 if self.player else -1
"""


def code_of(process):
    if "--json" in process.child.args:
        return process.event("invitation")["code"]
    process.says("Waiting")
    return read_code(process.output).code


def ending(*processes):
    """The moves and the result, which must be the same on both sides."""
    assert [process.finish() for process in processes] == [0, 0], [p.errors for p in processes]
    first, second = (process.events[-1] for process in processes)
    assert first == second and first["delivered"]
    return first["moves"], first["result"]


def test_two_best_players_draw_at_tic_tac_toe(host, join):
    first = host("--player", "best", "--json")
    second = join(code_of(first), "--player", "best", "--json")
    moves, result = ending(first, second)
    assert "code" in first.events[0]
    assert (
        len(moves) == 9 and result == 0 == outplay.replay(outplay.load("tictactoe"), moves).result()
    )


@pytest.mark.parametrize("game", ["connect4:columns=5,rows=4", "kalah"])
def test_a_typed_game_ends_as_the_rules_say(host, join, game):
    plies, margin = random_game(game, seed=3)
    second = host(game, "--second", "--json").type(*(text for seat, text in plies if seat))
    first = join(*textwrap.wrap(code_of(second), 20), "--json")
    first.type("nonsense", *(text for seat, text in plies if not seat))
    assert ending(first, second) == ([text for _, text in plies], margin)
    assert "not a legal move" in first.event("error")["text"]


def test_a_game_of_ones_own_needs_the_same_file_on_both_sides(host, join, tmp_path):
    (tmp_path / "sticks.py").write_text(STICKS)
    (tmp_path / "mine.py").write_text(STICKS, newline="\r\n")
    (tmp_path / "other.py").write_text(STICKS.replace("(1, 2)", "(1, 3)"))
    first = host(tmp_path / "sticks.py", "--player", "easy", "--json")
    code = code_of(first)
    for arguments, words in (([], "--game sticks.py"), (["--game", "other.py"], "other-rules")):
        guest = join(code, *arguments, cwd=tmp_path)
        assert guest.finish() == 2 and words in guest.errors
    assert not list(tmp_path.glob("guest/peer/*.json"))
    second = join(code, "--game", tmp_path / "mine.py", "--player", "easy", "--json")
    moves, result = ending(first, second)
    assert sum(int(move[0]) for move in moves) == 7 and result == (1 if len(moves) % 2 else -1)
    again = host("--resume")
    assert again.finish() == 2 and "name its rules again" in again.errors


def test_either_side_can_be_killed_with_no_move_lost(host, join):
    first = host("--json").type("b2")
    code = code_of(first)
    second = join(code, "--json")
    second.reaches(1)
    first.kill()
    second.type("a1").reaches(2)
    second.kill()
    first = host("--resume", "--json")
    assert code_of(first) == code and first.event("start")["history"] == ["b2"]
    stranger = join(code, home="stranger")
    assert stranger.finish() == 2 and "code-used" in stranger.errors
    second = join("--resume", "--json").type("b1", "resign")
    first.type("c3", "c1")
    assert ending(first, second) == (["b2", "a1", "c3", "b1", "c1"], 1)
    assert first.events[-1]["reason"] == "resignation"


def test_a_silent_link_is_noticed_and_redialled(host, join):
    first = host("--json").type("b2")
    second = join(code_of(first), "--json")
    second.reaches(1)
    first.kill()
    second.event("disconnected")
    second.type("resign")
    assert ending(host("--resume", "--json"), second) == (["b2"], 1)


def test_one_who_leaves_in_mid_game_can_come_back(host, join):
    first = host("--json").type("b2")
    second = join("--json", "--name", "South")
    second.type("outplay join", *textwrap.wrap(code_of(first), 60), "quit")
    assert second.finish() == 0 and "outplay join --resume" in second.errors
    assert first.finish() == 2 and "South has left" in first.errors
    assert first.events[-1]["result"] is None
    first = host("--resume", "--json")
    second = join(code_of(first), "--resume", "--json").type("resign")
    assert ending(first, second) == (["b2"], 1)


def test_a_lost_friend_is_given_up_on(host, join):
    first = host("--json")
    second = join(code_of(first), "--json")
    second.event("connected")
    second.kill()
    first.kill()
    first = host("--resume", "--json", "--wait", "1")
    first.event("end")
    assert first.finish() == 2 and "out of reach for 1 s" in first.errors


def test_an_absent_host_is_named_before_the_transport_would_give_up(host, join):
    first = host("--json")
    code = code_of(first)
    first.kill()
    second = join(code)
    assert second.finish() == 2
    assert second.errors.startswith("The host did not answer within 8 s.")


def test_a_port_in_use_is_named(host):
    first = host("--json", "--bind", "127.0.0.1:4433")
    assert str(read_code(code_of(first)).addresses[0]) == "127.0.0.1:4433"
    second = host("--bind", "127.0.0.1:4433")
    assert second.finish() == 2 and "Cannot listen on 127.0.0.1:4433" in second.errors


def test_a_computer_declines_a_take_back(host, join):
    first = host("--json").type("b2", "undo", "resign")
    second = join(code_of(first), "--player", "easy", "--name", "South", "--json")
    moves, result = ending(first, second)
    assert (len(moves), result) == (2, -1)
    declined = f"South declined your request to take back 2 moves: b2 {moves[1]}."
    assert first.event("notice")["text"] == declined


def test_the_dialogue_plays_a_take_back_and_a_rematch_through_pipes(host, join, tmp_path):
    first = host("--name", "North", "--hints", "--save", tmp_path / "north.json")
    second = join(code_of(first), "--name", "South", "--save", tmp_path / "south.json")
    first.type("hint", "a3", "undo", "a1", "b1", "c1", "rematch", "a1", "resign")
    second.type("b3", "yes", "a2", "b2", "rematch", "b2", "c3")
    assert [first.finish(), second.finish()] == [0, 0], first.errors + second.errors
    assert "South agreed." in first.output and "X wins" in first.output
    assert "Hint:" not in first.output
    assert "North asks to take back 2 moves: a3 b3. Agree?" in second.output
    north, south = (records.load(tmp_path / name) for name in ("north.json", "south.json"))
    assert north == south
    assert (north.moves, north.names) == (("b2", "a1", "c3"), ("South", "North"))
    assert north.result == outplay.Result(0, 1, "resignation")


def test_hints_are_on_when_both_agree(host, join):
    first = host("--hints").type("a1", "b1", "hint", "c1")
    second = join(code_of(first), "--hints").type("a2", "c3")
    assert [first.finish(), second.finish()] == [0, 0]
    assert "Hint: c1" in first.output and "X wins" in second.output
