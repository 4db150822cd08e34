"""Value iteration, expectiminimax and tree search, beside plain ways to the same values."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import pytest

import outplay
from outplay import Engine, GameError, InvalidInput, Unsolved, hooks
from outplay.checking import check
from tests import dice

BACKENDS = pytest.mark.parametrize("backend", ["native", "python"])
SIZE = 12
KINDS = {
    "wins": (2, (1, -1, -1, 0, 1)),
    "margins": (2, (3, -1, -7, 0, 2.5)),
    "alone": (1, ((3,), (-1,), (0,), (10,))),
}


def for_the_mover(found, node, value):
    return -value if found.movers[node] else value


@BACKENDS
@pytest.mark.parametrize("kind", KINDS)
def test_solved_values_are_those_of_the_best_pair_of_strategies(backend, kind):
    seats, results = KINDS[kind]
    found = dice.tables(kind, 150 if backend == "native" else 40, SIZE, results, seats=seats)
    game, engine = dice.game_of(found, seats), Engine(backend=backend, memory="4MiB")
    for first in found.starts:
        nodes, values, chosen = (
            range(first, first + SIZE),
            dice.exact_values(found, first, SIZE),
            {},
        )
        for node in nodes:
            solution = engine.solve(game(node))
            assert solution.expected == pytest.approx(
                for_the_mover(found, node, values[node]), abs=1e-8
            )
            assert (solution.outcome, solution.margin, solution.plies) == (None, None, None)
            if solution.move is not None:
                chosen[node] = found.edges[node][solution.move]
        # Its moves must also cash the values in, and not go round among equal ones.
        assert list(dice.played_out(found, nodes, chosen)) == pytest.approx(
            [*values.values()], abs=1e-5
        )
    assert engine.statistics.backend == backend


@BACKENDS
def test_a_circle_does_not_keep_a_value_that_it_had_on_the_way(backend):
    edges = (0, 1), (4, 2), (0, 3), (5,), (), ()
    weights = (), (1, 1), (1, 1), (), (), ()
    found = dice.Tables(edges, weights, (0,) * 6, (None,) * 4 + (1, -1), (0,) * 6, (0,))
    solution = Engine(backend=backend).solve(dice.game_of(found)())
    assert (solution.expected, solution.move) == (pytest.approx(1 / 3, abs=1e-7), 1)


def test_a_rare_way_out_of_a_circle_is_followed_to_its_end():
    found = dice.Tables(((0, 1), ()), ((99_999, 1), ()), (0, 0), (None, 1), (0, 0), (0,))
    assert Engine(backend="native").solve(dice.game_of(found)()).expected == pytest.approx(
        1, abs=1e-8
    )


@BACKENDS
@pytest.mark.parametrize("kind", [*KINDS, "three"])
def test_a_search_to_a_depth_gives_plain_expectiminimax(backend, kind):
    seats, results = KINDS.get(kind, (3, ((1, 0, 0), (0, 5, 5), (2, 2, 2), (0, 1, 0), (0, 0, 9))))
    found = dice.tables(kind, 40, 20, results, seats=seats)
    # The first graph is the start, which must show ends as large as the policy's values.
    found = found._replace(edges=((17, 18, 19), *found.edges[1:]), weights=((), *found.weights[1:]))
    found = found._replace(results=(*found.results[:17], *[results[0]] * 3, *found.results[20:]))
    game, rng = dice.game_of(found, seats), random.Random(0)
    for guessing in (0, 1) if seats <= 2 else (0,):
        engine = Engine([game.guess] * guessing, backend=backend, memory="1MiB")
        for node in rng.sample([n for n, edges in enumerate(found.edges) if edges], 120):
            depth, mover = rng.randint(1, 7), found.movers[node]
            player = rng.randrange(2) if seats == 2 else mover
            values = [
                dice.expectiminimax(found, child, depth - 1, player, guessing)
                for child in found.edges[node]
            ]
            rows = engine.analyse(game(node), depth=depth, perspective=player)
            assert [row.value for row in sorted(rows, key=lambda row: row.move)] == pytest.approx(
                values, abs=1e-7
            )
            if not found.weights[node]:
                move = engine.best_move(game(node), depth=depth, perspective=player)
                best = (max if player == mover else min)(values)
                assert values[move] == pytest.approx(best, abs=1e-7)


def test_pruning_saves_work():
    def lead(position, player):
        return (position.scores[player] - position.scores[1 - player]) / 10

    engine, start = Engine([lead], backend="python"), outplay.load("pig", goal=10)
    engine.analyse(start, depth=9)
    every_move = engine.statistics.nodes
    engine.best_move(start, depth=9)
    assert engine.statistics.nodes < every_move < sum(outplay.perft(start, n) for n in range(10))


@pytest.mark.parametrize(("game", "wins"), [("pig", 0.530593), ("ur:pieces=2", 0.518573)])
def test_published_values(game, wins):
    """Neller and Presser's for Pig, and RoyalUr.net's for Ur."""
    assert (1 + Engine().solve(outplay.load(game)).expected) / 2 == pytest.approx(wins, abs=1e-6)


def test_a_graph_is_kept_from_one_search_to_the_next():
    engine, start = Engine(), outplay.load("pig", goal=60)
    with pytest.raises(Unsolved, match="after 5,000 nodes"):
        engine.solve(start, nodes=5000)
    for _ in range(10_000):
        try:
            solution = engine.solve(start, seconds=0.004)
            break
        except Unsolved:
            continue
    assert solution.expected == pytest.approx(Engine().solve(start).expected, abs=1e-9)
    rows = engine.analyse(outplay.replay(start, "roll 6 roll 6 roll 6 roll 6 roll 6"), seconds=60)
    assert [(row.move, row.exact, row.outcome) for row in rows] == [
        (0, True, None),
        (-1, True, None),
    ]
    assert rows[0].chance == (1 + rows[0].value) / 2


def test_a_game_too_large_is_refused_with_the_reason():
    with pytest.raises(Unsolved, match="do not fit in the engine's memory"):
        Engine(memory="4MiB").solve(outplay.load("pig"))


@BACKENDS
@pytest.mark.parametrize("seats", [2, 3, 6])
def test_tree_search_finds_each_seats_best_move(backend, seats):
    alone = tuple(tuple(int(n == seat) for n in range(seats)) for seat in range(seats))
    results = (1, -1) if seats == 2 else alone
    found = dice.tables(seats, 12, 9, results, seats=seats, cycles=False, luck=0.5)

    def shares(node):
        """Each seat's chance, and whether that rests on no player's whim."""
        if not found.edges[node]:
            return alone[results.index(found.results[node])], True
        below, sure = zip(*map(shares, found.edges[node]), strict=True)
        if weights := found.weights[node]:
            each = zip(*below, strict=True)
            return tuple(
                sum(map(math.prod, zip(one, weights, strict=True))) / sum(weights) for one in each
            ), all(sure)
        best = max(below, key=lambda one: one[found.movers[node]])
        rivals = {one for one in below if one[found.movers[node]] > best[found.movers[node]] - 0.2}
        return best, all(sure) and len(rivals) == 1

    game, engine, judged = dice.game_of(found, seats), Engine(method="mcts", backend=backend), 0
    for node, edges in enumerate(found.edges):
        if len(set(edges)) > 1 and not found.weights[node] and shares(node)[1]:
            row, judged = engine.analyse(game(node), nodes=12_000)[0], judged + 1
            assert shares(edges[row.move])[0] == shares(node)[0]
            assert row.chance == pytest.approx(shares(node)[0][found.movers[node]], abs=0.08)
    assert judged >= 5


WEIGHTS = (1, 2.5, 0, 0.001, 30, 7)


class Loaded(NamedTuple):
    """One throw, which the first player wins only on the face that is named."""

    wanted: int = 0
    face: int = -1
    waits: int = 0

    @hooks.chance
    def die(self):
        return dict(enumerate(WEIGHTS)) if self.waits <= 0 else None

    def turn(self):
        return 0

    def moves(self):
        return [9]

    def play(self, move):
        return Loaded(self.wanted, -1 if self.waits > 0 else move, self.waits - 1)

    def result(self):
        return None if self.face < 0 else 1 if self.face == self.wanted else -1


@pytest.mark.parametrize("memory", ["1KiB", "64MiB"])
def test_a_million_sampled_throws_fit_their_weights(memory):
    """With a small tree they are thrown in playouts, and else in the tree."""
    engine, waits = Engine(method="playouts", memory=memory), 1 if memory == "64MiB" else 1001
    for face, weight in enumerate(WEIGHTS if waits == 1 else WEIGHTS[:2]):
        (row,) = engine.analyse(
            Loaded(face, waits=waits), nodes=(3 + waits) * 10**6 // (1 + waits // 100)
        )
        count, odds = engine.statistics.simulations, weight / sum(WEIGHTS)
        assert count >= 90_000
        assert abs(row.chance - odds) <= 4 * math.sqrt(odds * (1 - odds) / count) + 1e-12


def one_throw(throws, result=1, seats=2):
    class Faulty(NamedTuple):
        ply: int = 0

        @hooks.seats
        def count(self):
            return seats

        @hooks.chance
        def die(self):
            return throws if self.ply == 1 else ()

        def turn(self):
            return 0

        def moves(self):
            return [0, 1]

        def play(self, move):
            return Faulty(self.ply + 1)

        def result(self):
            return result if self.ply == 3 else None

    return Faulty()


FAIR = ((0, 1), (1, 1))
FAULTS = {
    "negative": (one_throw(((0, 2), (1, -1))), "the weight -1"),
    "NaN": (one_throw(((0, 1.0), (1, math.nan))), "the weight nan"),
    "infinite": (one_throw(((0, 1.0), (1, math.inf))), "the weight inf"),
    "zero in sum": (one_throw(((0, 0), (1, 0))), "sum to 0"),
    "too short": (one_throw(FAIR, (1, 0), 3), "each seat, which makes 3"),
    "too long": (one_throw(FAIR, (1, 0), 1), "each seat, which makes 1"),
    "a margin": (one_throw(FAIR, 1, 3), "each seat, which makes 3"),
    "a tuple": (one_throw(FAIR, (1, 0)), "whose @hooks.seats is not 2"),
    "a NaN payoff": (one_throw(FAIR, (1, math.nan, 0), 3), "Each is a number"),
}


@BACKENDS
@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_weight_or_result_is_refused_by_a_search(backend, fault):
    start, words = FAULTS[fault]
    engine = Engine(backend=backend)
    for limits in ({"nodes": 5000}, {"depth": 4}):
        with pytest.raises(GameError, match=words):
            engine.best_move(start, **limits)


@pytest.mark.parametrize(
    ("start", "words"),
    [
        *FAULTS.values(),
        (one_throw((1, 2)), "(move, weight) pairs"),
        (one_throw(((0, "1"),)), "weight '1'"),
    ],
)
def test_check_names_it(start, words):
    (problem,) = check(start, seconds=1, backend="python").problems
    assert words in problem.message and problem.shortest


@pytest.mark.parametrize("seats", [0, 7, 2.0, True, None])
def test_a_wrong_number_of_seats_is_named(seats):
    with pytest.raises(GameError, match="from 1 to 6"):
        Engine().best_move(one_throw(FAIR, seats=seats))


class TwoDice:
    """It changes itself, lists a sum many times, and throws again on a 2, which changes nothing."""

    def __init__(self, players=2, weight=1):
        self.totals, self.player, self.weight, self.throwing = [0] * players, 0, weight, False

    @hooks.seats
    def players(self):
        return len(self.totals)

    @hooks.chance
    def dice(self):
        if self.throwing:
            return [(a + b, self.weight) for a in range(1, 4) for b in range(1, 4)]

    def turn(self):
        return self.player

    def moves(self):
        return ["throw", "three"]

    def play(self, move):
        if move == "throw":
            self.throwing = True
        elif move != 2:
            self.totals[self.player] += 3 if move == "three" else move
            self.player, self.throwing = (self.player + 1) % len(self.totals), False

    def result(self):
        if max(self.totals) < 9:
            return None
        if len(self.totals) == 2:
            return 1 if self.totals[0] >= 9 else -1
        return [int(total >= 9) for total in self.totals]


def test_an_ordinary_class_compiles_for_each_number_of_players(caplog):
    native, python = Engine(backend="native"), Engine(backend="python")
    for players in (2, 3, 1, 2):
        start = TwoDice(players)
        rows = [engine.analyse(start, depth=8) for engine in (native, python)]
        assert [row.value for row in rows[0]] == pytest.approx([row.value for row in rows[1]])
        assert native.statistics.backend == "native"
        thrown = native.analyse(outplay.replay(start, "throw"), nodes=20_000)
        assert sorted(row.move for row in thrown) == [2, 3, 4, 5, 6]
    assert native.solve(start).expected == pytest.approx(python.solve(start).expected)
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


class LongDie(TwoDice):
    """Its hook becomes a real function before the position is seen to need wider fields."""

    @hooks.chance
    def dice(self):
        if self.throwing:
            return dict.fromkeys(range(1, 7), 1)


def test_a_long_chance_hook_reads_the_position_as_it_is_finally_laid_out(caplog):
    native, python = Engine(backend="native"), Engine(backend="python")
    assert native.solve(LongDie()).expected == pytest.approx(python.solve(LongDie()).expected)
    assert native.statistics.backend == "native" and "in Python" not in caplog.text


def test_weights_may_be_fractions():
    exact = Engine().solve(TwoDice(weight=Fraction(1, 9)))
    assert exact.expected == pytest.approx(Engine().solve(TwoDice()).expected)


def test_nobody_chooses_a_throw():
    with pytest.raises(InvalidInput, match="is a throw"):
        Engine().best_move(outplay.load("ur"))


def test_three_players_are_not_solved_and_the_reason_is_given():
    with pytest.raises(InvalidInput, match="3 players has no exact value"):
        Engine().solve(outplay.load("rolit"))


def best_finish(found, node):
    """Breadth first: the highest payoff, and the fewest moves to it."""
    distances = {node: 0}
    for at in (waiting := [node]):
        for child in found.edges[at]:
            if child not in distances:
                distances[child] = distances[at] + 1
                waiting.append(child)
    ends = [(found.results[n][0], -plies) for n, plies in distances.items() if not found.edges[n]]
    return (max(ends)[0], -max(ends)[1]) if ends else (0, None)


@BACKENDS
@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("payoffs", [(1,), (0,), (-3, -1, 0, 2), (-2.5, -1e-3, 0, 0.1, 999_999)])
def test_a_puzzle_is_solved_for_the_best_result_by_the_shortest_way(backend, cycles, payoffs):
    graphs = 25 if backend == "native" else 1 if cycles else 8
    found = dice.tables(1, graphs, 16, [(one,) for one in payoffs], seats=1, cycles=cycles, luck=0)
    game, engine = dice.game_of(found, 1), Engine(backend=backend, memory="4MiB")
    for node in (n for n, edges in enumerate(found.edges) if edges):
        solution, (payoff, plies) = engine.solve(game(node)), best_finish(found, node)
        assert (solution.margin, solution.plies, solution.expected) == (payoff, plies, payoff)
        after = best_finish(found, found.edges[node][solution.move])
        assert after == (payoff, plies and plies - 1)
        if node % 8 == 0:
            rows = engine.analyse(game(node), seconds=60)
            assert (rows[0].margin, rows[0].plies) == (payoff, plies)
            for row in rows:
                score, left = best_finish(found, found.edges[node][row.move])
                assert (row.margin, row.plies) == (score, None if left is None else left + 1)


class Fifteen(NamedTuple):
    tiles: tuple[int, ...] = (*range(1, 16), 0)

    @hooks.seats
    def alone(self):
        return 1

    def turn(self):
        return 0

    def moves(self):
        gap = self.tiles.index(0)
        return [n for n in range(16) if abs(n // 4 - gap // 4) + abs(n % 4 - gap % 4) == 1]

    def play(self, place):
        tile = self.tiles[place]
        return Fifteen(tuple(0 if one == tile else one or tile for one in self.tiles))

    def result(self):
        return (1,) if self.tiles == (*range(1, 16), 0) else None


def test_a_near_end_is_found_in_a_puzzle_far_too_large_to_list():
    position = Fifteen()
    for place in (14, 10, 9, 5, 6, 2, 3, 7, 11):
        position = position.play(place)
    solution = Engine(memory="32MiB").solve(position, nodes=20_000_000)
    assert (solution.margin, solution.plies) == (1, 9)


def test_pigs_rules_are_openspiels():
    pyspiel, rng = pytest.importorskip("pyspiel"), random.Random(0)
    seen = Counter()
    for players, _ in itertools.product((2, 3), range(40)):
        theirs = pyspiel.load_game(
            "pig", {"players": players, "horizon": 10**6}
        ).new_initial_state()
        ours = outplay.load("pig", players=players)
        while not theirs.is_terminal():
            assert ours.result() is None
            if theirs.is_chance_node():
                assert [
                    (face - 1, weight / 6) for face, weight in ours.die()
                ] == theirs.chance_outcomes()
                action = rng.randrange(6)
                ours = ours.play(action + 1)
            else:
                assert not ours.die() and ours.turn() == theirs.current_player()
                assert [move + 1 for move in ours.moves()] == theirs.legal_actions()
                seen[len(ours.moves())] += 1
                action = rng.choice([*theirs.legal_actions(), theirs.legal_actions()[0]])
                ours = ours.play(action - 1)
            theirs.apply_action(action)
        payoffs = ours.result() if players > 2 else (ours.result(), -ours.result())
        assert [one > 0 for one in payoffs] == [one > 0 for one in theirs.returns()]
    assert seen[1] == 80
