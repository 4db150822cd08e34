"""outplay's side of the two protocols."""

import random
from types import SimpleNamespace

import psutil
import pytest

import outplay
from outplay.protocols import stopwatch
from outplay.protocols.gomocup_engine import GomocupEngine
from outplay.protocols.gtp_engine import GtpEngine
from outplay.protocols.player import ClockedPlayer
from outplay.records.othello import BOARD


class FirstMove:
    """Stands in for the search, and notes the time that it is allowed."""

    def __init__(self):
        self.allowed = []
        self.spent = []
        self.positions = []
        self.prepared = []

    def prepare(self, position):
        self.prepared.append(type(position))

    def limit_memory(self, size):
        pass

    def move(self, position, allowed, watch):
        self.spent.append(watch.spent)
        self.allowed.append(allowed)
        self.positions.append(position)
        return next(iter(position.moves()))


def gtp(script, brain=None):
    answers = list(GtpEngine(brain or FirstMove(), BOARD).answers(script.split(";")))
    assert all(answer.endswith("\n\n") and "\n\n" not in answer[:-2] for answer in answers)
    return [answer.rstrip() for answer in answers]


def gomocup(script, brain=None):
    answers = list(GomocupEngine(brain or FirstMove()).answers(script.split(";")))
    assert all(answer.count("\n") == 1 for answer in answers)
    return [answer.rstrip() for answer in answers]


def plays(moves):
    return "".join(f"play {'bw'[n % 2]} {move};" for n, move in enumerate(moves.split()))


def test_gtp_has_every_command_that_the_protocol_requires():
    required = "protocol_version name version known_command list_commands quit boardsize "
    required += "clear_board komi play genmove"
    assert set(required.split()) <= set(gtp("list_commands")[0].split())
    assert gtp("known_command play;known_command fly") == ["= true", "= false"]


def test_gtp_numbers_comments_and_control_codes():
    script = "# hello;;  \r\n;7\tprotocol_version # why\r\n;na\x07me;8 fly;9;quit;name"
    expected = ["=7 2", "= outplay", "?8 unknown command", "?9 unknown command", "="]
    assert gtp(script) == expected


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("play b a1", "? illegal move"),
        ("play w f5", "? illegal move"),
        ("play b pass", "? illegal move"),
        ("play b", "? syntax error"),
        ("play red f5", "? syntax error"),
        ("play b ff", "? syntax error"),
        ("boardsize 10", "? unacceptable size"),
        ("set_game Go", "? unsupported game"),
        ("undo", "? cannot undo"),
        ("final_score", "? cannot score"),
        ("genmove w", "? it is black's turn"),
        ("reg_genmove b", "= D3"),
    ],
)
def test_a_refused_gtp_command_changes_nothing(command, answer):
    before, given, after = gtp(f"showboard;{command};showboard")
    assert (given, after) == (answer, before)


def test_gtp_takes_a_forced_pass_told_asked_or_left_out():
    opening = plays("f5 f6 d3 g5 h5 h4 f7 h6")
    ways = ["play b pass;play w c5", "genmove b;play w c5", "play w c5", "play w a1;play w c5"]
    boards = {gtp(f"{opening}{way};showboard")[-1] for way in ways}
    assert len(boards) == 1 and "5 . . O O O O O O" in boards.pop()
    assert gtp(opening + "genmove b")[-1] == "= pass"
    assert gtp(opening + "genmove w")[-1] not in ("= pass", "? it is black's turn")
    assert gtp(opening + "play w c5;undo;undo;play w h6")[-1] == "="


def test_gtp_scores_a_finished_game_and_then_passes():
    script = plays("f5 d6 c5 f4 e7 f6 g5 e6 e3") + "final_score;genmove w;play b pass"
    assert gtp(script)[-3:] == ["= B+64", "= pass", "="]


@pytest.mark.parametrize(
    ("clock", "least", "most"),
    [
        ("time_settings 0 5 1", 5, 5),
        ("time_settings 0 30 10", 3, 3),
        ("time_settings 300 0 0", 5, 15),
        ("time_settings 300 0 0;time_left b 3 0", 0.05, 0.2),
        ("time_settings 300 30 5;time_left b 4 2", 2, 2),
    ],
)
def test_gtp_shares_out_its_clock(clock, least, most):
    brain = FirstMove()
    gtp(f"{clock};genmove b", brain)
    assert least <= brain.allowed[0] <= most


@pytest.mark.parametrize("clock", ["name", "time_settings 0 1 0", "time_settings 0 0 0"])
def test_gtp_without_a_limit(clock):
    brain = FirstMove()
    gtp(f"{clock};genmove b", brain)
    assert brain.allowed == [None]


def test_a_gomocup_game():
    script = "START 20\r\n;INFO folder c:\\x;BEGIN;turn 1,0;TAKEBACK 2,0;TURN 0,0;RESTART;TURN 0,0"
    expected = ["OK", "0,0", "2,0", "OK", "ERROR 0,0 is taken.", "OK", "1,0"]
    assert gomocup(script + ";END;ABOUT") == expected


def test_a_gomocup_board_comes_in_any_order_and_for_either_side():
    brain = FirstMove()
    gomocup("START 5;BOARD;4,0,2;0,1,2;2,2,1;DONE;RESTART;BOARD;1,0,2;3,3,1;DONE", brain)
    assert list(map(outplay.position_text, brain.positions)) == [
        "....X/X..../..O../...../.....",
        ".O.../...../...../...X./.....",
    ]


def test_under_rule_1_an_overline_is_no_win():
    stones = [f"{x},0,2" for x in range(6)] + [f"{x},{x % 2 + 5},1" for x in range(5)]
    board = f"BOARD;{';'.join(stones)};DONE"
    assert gomocup(f"START 9;INFO rule 1;{board}")[-1] == "6,0"
    assert gomocup(f"START 9;INFO rule 0;{board}")[-1].startswith("ERROR The game is over")


@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("BEGIN", "ERROR There is no board"),
        ("START 99", "ERROR gomoku: size must be from 5 to 20"),
        ("START x", "ERROR Give the board's size"),
        ("RECTSTART 8,6;TURN 7,5", "0,0"),
        ("RECTSTART 8,6;TURN 5,7", "ERROR 5,7 is off the board"),
        ("START 15;INFO rule 4;BEGIN", "ERROR Only rules 0 and 1"),
        ("START 15;BOARD;1,1,3;DONE", "ERROR"),
        ("START 15;SWAP2BOARD;7,7;DONE", "UNKNOWN SWAP2BOARD"),
        ("DANCE", "UNKNOWN"),
        ("ABOUT", 'name="outplay", version="'),
    ],
)
def test_gomocup_answers(script, answer):
    assert gomocup(script)[-1].startswith(answer)


@pytest.mark.parametrize(
    ("info", "least", "most"),
    [
        ("timeout_turn 5000;INFO timeout_match 0", 5, 5),
        ("timeout_turn 0", 0, 0),
        ("timeout_turn 30000;INFO timeout_match 180000", 3, 10),
        ("timeout_turn 30000;INFO timeout_match 180000;INFO time_left 2000", 0.03, 0.2),
        ("timeout_turn 800;INFO time_left 2147483647", 0.8, 0.8),
    ],
)
def test_gomocup_shares_out_its_clock(info, least, most):
    brain = FirstMove()
    gomocup(f"INFO {info};START 20;BEGIN", brain)
    assert least <= brain.allowed[0] <= most


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when a test adds to `now`."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(stopwatch, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("engine", "script"),
    [
        (GomocupEngine, "INFO rule 0;START 9;BOARD;4,4,2;DONE;TURN 5,5"),
        (lambda brain, spent: GtpEngine(brain, BOARD, spent), "clear_board;genmove b;genmove w"),
    ],
)
def test_a_move_is_charged_all_time_since_the_last_but_the_waits_for_input(clock, engine, script):
    def slowly():
        for line in script.split(";"):
            clock.now += 100
            yield line

    def prepare(position):
        clock.now += 1

    brain = FirstMove()
    brain.prepare = prepare
    list(engine(brain, spent=2).answers(slowly()))
    assert brain.spent == [3, 0]


def test_a_slow_start_comes_out_of_the_match_clock_and_leaves_the_move_its_share(clock):
    brain = FirstMove()
    script = "START 20;INFO timeout_match 32000;BEGIN;TURN 5,5"
    list(GomocupEngine(brain, spent=5).answers(script.split(";")))
    assert brain.allowed == [5 + 1, 1]


def test_gtps_own_clock_is_charged_for_a_slow_start(clock):
    brain = FirstMove()
    script = "time_settings 0 10 2;genmove b;genmove w;genmove b"
    list(GtpEngine(brain, BOARD, spent=4).answers(script.split(";")))
    assert brain.allowed == [5, 5, 6]


@pytest.mark.parametrize(
    ("script", "exact"),
    [
        ("START 9;INFO timeout_turn 9;INFO rule 1;INFO x 1;END", True),
        ("INFO rule 0;START 9;END", False),
        ("START 9", False),
    ],
)
def test_start_is_answered_first_and_only_the_rule_in_force_is_compiled(script, exact):
    brain = FirstMove()
    answers = GomocupEngine(brain).answers(script.split(";"))
    assert (next(answers), brain.prepared) == ("OK\n", [])
    assert not list(answers)
    game = outplay.load("gomoku", size=9, **({"exact": True} if exact else {}))
    assert brain.prepared == [type(game)]


def test_the_brain_wins_at_once_within_a_memory_limit_and_reports_one_too_small():
    stones = [f"{x},3,1" for x in range(4)] + [f"{x},1,2" for x in range(4)]
    board = f"BOARD;{';'.join(stones)};DONE"
    roomy = psutil.Process().memory_info().rss + 300_000_000
    script = f"START 5;INFO max_memory 1000000;{board};INFO max_memory {roomy};{board}"
    _, refusal, move = gomocup(script, ClockedPlayer(seconds=0.1))
    assert (refusal[:30], move) == ("ERROR max_memory is too small:", "4,3")


@pytest.mark.parametrize(
    ("speak", "commands"),
    [
        (gtp, "play genmove boardsize set_game undo time_left time_settings komi showboard 3"),
        (gomocup, "START RECTSTART TURN BEGIN BOARD DONE TAKEBACK PLAY INFO 1,1,1 2,2,2"),
    ],
)
def test_no_command_stops_an_engine(speak, commands):
    rng = random.Random(0)
    words = "b w f5 d3 pass gomoku othello 0 1 5 8 -1 1,1 2,3 9,9 ٣ ß \0 rule time_left"
    lines = [
        " ".join([rng.choice(commands.split()), *rng.choices(words.split(), k=rng.randrange(4))])
        for _ in range(3000)
    ]
    assert "outplay" in speak(";".join([*lines, "DONE", "name" if speak is gtp else "ABOUT"]))[-1]
