"""Learning itself: what it learns is true, and a run repeats, stops and resumes exactly."""

import math
import threading
from contextlib import closing
from pathlib import Path

import numpy
import pytest

import outplay
from outplay import Engine, GameError, InvalidInput
from outplay.engine.model import parts_of
from outplay.game import rules
from outplay.learning import checkpoint, schedule, selfplay, session, trainer, weights
from outplay.learning.checkpoint import Goal
from outplay.learning.crew import Crew
from outplay.learning.games import Batch, Manner, SelfPlayer
from outplay.learning.plan import Habits, plan_for
from outplay.search.primitives import Halt
from tests.learning import holding
from tests.learning.networks import random_model, unfinished_positions

START = outplay.load("tictactoe")
SAMPLES = Path(__file__).parent / "samples"


def learned(start=START, **options):
    return parts_of(outplay.learn(start, **options))


def kept_share(policy, start):
    """How often the move that looks best at a glance keeps the result."""
    engine, exact = Engine([policy]), Engine(model=False)
    cases = [(one, exact.solve(one).margin) for one in unfinished_positions(start, 40)]
    moves = [(one, engine.best_move(one, depth=1), margin) for one, margin in cases if margin >= 0]
    return sum(exact.solve(rules.after(p, move)).margin == -m for p, move, m in moves) / len(moves)


def test_a_model_learns_what_the_solver_knows():
    model = outplay.learn(START, games=100_000)
    assert kept_share(model, START) > 0.93 > 0.7 > kept_share(outplay.learn(START, games=1), START)
    won, lost = (outplay.replay(START, line) for line in ("b2 b1", "b1 b2 b3"))
    assert model.chance(model(won, 0)) > 0.8 and model.chance(model(lost, 0)) < 0.2


def test_the_seed_and_the_games_settle_the_model_whatever_the_threads():
    first = learned(games=1500, seed=3, threads=1)
    assert first == learned(games=1500, seed=3, threads=3) and first.learned.games == 1500
    assert first.weights != learned(games=1500, seed=4).weights


def test_a_timed_run_is_repeated_by_its_games():
    first = learned(seconds=0.3)
    assert first == learned(games=first.learned.games)


def test_a_finished_run_goes_on_as_if_it_had_never_ended(tmp_path):
    learned(games=500, seed=1, resume=tmp_path / "run")
    assert learned(games=1500, resume=tmp_path / "run") == learned(games=1500, seed=1)
    with pytest.raises(InvalidInput, match="seed 1, not 2"):
        learned(games=1600, seed=2, resume=tmp_path / "run")
    with pytest.raises(InvalidInput, match="run does not fit Kalah"):
        learned(outplay.load("kalah"), games=1600, resume=tmp_path / "run")


@pytest.mark.parametrize("batches", [11, 12, 40])
def test_a_run_that_is_stopped_within_a_round_loses_nothing(tmp_path, batches):
    class Stopping(Crew):
        left = batches

        def play(self, policies, batch):
            self.left -= 1
            if not self.left:
                raise Halt
            return super().play(policies, batch)

    with closing(Stopping(START, 2)) as crew, pytest.raises(Halt):
        session.carry_out(session.begin(START, 0), Goal(None, 600), crew, tmp_path / "run", print)
    assert checkpoint.is_unfinished(tmp_path / "run")
    assert learned(resume=tmp_path / "run") == learned(games=600)
    assert not checkpoint.is_unfinished(tmp_path / "run")


def test_a_checkpoint_of_version_1_resumes(tmp_path):
    (tmp_path / "run").write_bytes((SAMPLES / "v1.checkpoint").read_bytes())
    run, goal = checkpoint.load(tmp_path / "run")
    assert (run.counts.games, run.seed, goal) == (100, 7, (None, 100))
    assert outplay.learn(START, games=200, resume=tmp_path / "run").games == 200


def test_a_new_run_can_begin_with_a_models_weights():
    model = outplay.learn(START, games=1000)
    assert parts_of(session.begin(START, 0, model).player).weights == parts_of(model).weights


def test_only_the_last_samples_are_held(monkeypatch, tmp_path):
    monkeypatch.setattr(trainer, "_SAMPLE_BYTES", 16 * 500)
    learned(games=300, resume=tmp_path / "run")
    run, _ = checkpoint.load(tmp_path / "run")
    assert run.trainer.added > 1500 and len(run.trainer.dump()["samples"]) == 16 * 500
    assert learned(games=600, resume=tmp_path / "run") == learned(games=600)


def test_rounds_end_at_round_numbers():
    games, ends = 0, set()
    while games < 5_000_000:
        games += schedule.games_in_round(games, 1 + games // 10**6, Habits(8, 60, 0, 32))
        ends.add(games)
    assert ends >= {n * 10**power for n in range(10, 50) for power in range(1, 6)}


def test_a_step_follows_the_gradient_that_numpy_finds():
    """With one sample and squares of 1, a parameter moves by its slope, all but exactly."""
    design = plan_for(START).design
    own = trainer.Trainer(design, [], 0)
    own.begin_with(parts_of(random_model(START, size=60)).weights)
    active, wanted = [0, 3, 7, 12], 0.5
    own.add(numpy.array([sum(1 << n for n in active), selfplay.tag_of(wanted, 1, 1)]).tobytes())

    def parameters():
        return numpy.frombuffer(own.dump()["parameters"], "f").reshape(-1, design.width)

    before = parameters()
    rows = numpy.frombuffer(own.weights(), "h").reshape(2, design.bank, -1)[1]
    units, head = numpy.clip(rows[active].sum(0) / 181, 0, 1), rows[design.heads[4]] / 128
    error = math.tanh(units**2 @ head) - wanted
    assert own.train(0, 1, 1, 0.01, 1) == pytest.approx(error**2, abs=1e-4)
    slopes = {3: 2 * error * head * units * (units < 1), design.heads[4]: error * units**2, 4: 0}
    for row, slope in slopes.items():
        share, at = 512 * slope * numpy.ones(design.width), own._numbers["both", row]
        step = -0.01 * share / numpy.sqrt(0.995 + 0.005 * share**2)
        assert parameters()[at] - before[at] == pytest.approx(step, abs=2e-3)


@pytest.mark.parametrize("depth", [1, 2])
def test_self_play_is_the_same_in_python(depth):
    start = outplay.load("kalah:pits=3,seeds=2")
    model = random_model(start)
    manner = Manner(depth, 3, 0.1, 0.7, 4.0, parts_of(model).design.words)
    batch = Batch(5, range(6), manner, ((1, 0), (1, 0)))
    native, python = (
        SelfPlayer(start, threading.Event(), backend).play([model] * 2, batch)
        for backend in ("native", "python")
    )
    assert native == python and native.plies > 20


def test_a_game_that_never_ends_is_broken_off():
    class Circle(holding.NamedTuple):
        place: int = 0

        def turn(self):
            return self.place % 2

        def moves(self):
            return [1, 3]

        def play(self, move):
            return Circle((self.place + move) % 10)

        def result(self):
            return None

    assert abs(outplay.learn(Circle(), games=20)(Circle(), 0)) < 0.5


def test_a_fault_that_only_self_play_reaches_is_the_games(tmp_path):
    class Faulty(holding.InAList):
        def put(self, cell):
            self.cells[cell] = self.player
            if self.cells[:4] == [0, 1, 1, 0] and self.cells[4:8] == [1, 0, 0, 1]:
                raise ValueError("no such board")

    with pytest.raises(GameError, match=r"test_runs.py:\d+: ValueError: no such board"):
        outplay.learn(Faulty(), games=50_000)


def test_an_easyai_game_learns_and_plays_by_its_model():
    from easyAI.games import Nim

    from outplay.adapters.easyai import adapt

    start = adapt(Nim(piles=(2, 3, 4)))
    model = outplay.learn(start, games=3000)
    native, python = (Engine([model], backend=one) for one in ("native", "python"))
    values = [
        {row.move: row.value for row in one.analyse(start, depth=2)} for one in (native, python)
    ]
    assert values[0] == values[1] and native.statistics.backend == "native"
    assert native.best_move(start, depth=1) == Engine().solve(start).move


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seconds": 0}, "more than 0"),
        ({"seconds": "9"}, "more than 0"),
        ({"games": 0.5}, "games must be a whole number"),
        ({"games": 9, "threads": 0}, "threads must be a whole number"),
        ({"games": 9, "seed": -1}, "seed must be a whole number"),
        ({"games": 9, "resume": "no/such/folder/run"}, "Cannot write"),
    ],
)
def test_bad_limits_are_named(options, words):
    with pytest.raises(InvalidInput, match=words):
        outplay.learn(START, **options)


def test_a_finished_game_cannot_be_learned():
    with pytest.raises(InvalidInput, match="over at its start"):
        outplay.learn(outplay.replay(START, "a1 b1 a2 b2 a3"), games=9)


def test_fitted_weights_find_which_policies_tell_and_which_way():
    start = outplay.load("kalah")

    def handicap(position, player):
        return -position.leads(player)[0]

    def noise(position, player):
        return (position.mine % 7 - 3, 0)

    terms = weights.terms_of([(handicap, 1), (noise, 1)], start)
    assert [term.name for term in terms] == ["handicap", "noise[0]", "noise[1]"]
    with closing(Crew(start, 2)) as crew:
        fitted = weights.fit(start, terms, Goal(None, 1500), 0, crew, print)
    telling, idle, silent = fitted.weights
    assert telling < -5 * abs(idle) and silent == 0 and fitted.score > 0.9
