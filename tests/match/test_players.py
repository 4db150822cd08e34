from collections import Counter

import pytest

import outplay
from outplay import Engine, InvalidInput, new_match, records
from outplay.loading import MODEL, GameSpec
from outplay.match.players import read_level, read_player
from tests import reference

START = outplay.load("tictactoe")
SOLVE = reference.solver()
OPEN = [position for position in reference.reachable(START) if position.result() is None]


def choice(player, position, seed=None, engine=None):
    return new_match(position, (player, player), seed, auto=False, engine=engine).think()


def outcome(position, move):
    return SOLVE(position.play(move))[0] * (-1 if position.turn() else 1)


def test_best_keeps_the_result_and_the_distance_in_every_position():
    """So from either seat, against every line, it never loses and takes the quickest win."""
    engine = Engine()
    for position in OPEN:
        margin, plies = SOLVE(position)
        after = SOLVE(position.play(choice("best", position, engine=engine)))
        assert after[0] == margin and (margin == 0 or after[1] == plies - 1), position


@pytest.mark.parametrize(("player", "order"), [("aim:draw", (0, 1, -1)), ("aim:lose", (-1, 0, 1))])
def test_an_aim_takes_the_nearest_outcome_on_offer(player, order):
    engine = Engine()
    for position in OPEN[::9]:
        offered = {outcome(position, move) for move in position.moves()}
        wanted = next(one for one in order if one in offered)
        assert outcome(position, choice(player, position, engine=engine)) == wanted, position


def test_odds_draw_the_aim_anew_for_each_move():
    position = next(p for p in OPEN if len({outcome(p, move) for move in p.moves()}) == 3)
    counts = Counter(
        outcome(position, choice("aim:70/20/10", position, seed)) for seed in range(300)
    )
    assert 185 < counts[1] < 235 and 40 < counts[0] < 80 and 15 < counts[-1] < 45


@pytest.mark.parametrize("player", ["easy", "best", "aim:draw"])
def test_a_computer_varies_among_equal_moves(player):
    position = outplay.replay(START, "b2 a1")
    assert len({choice(player, position, seed) for seed in range(40)}) == 7


@pytest.mark.parametrize("game", ["tictactoe", "connect4"])
def test_a_seed_repeats_a_game_and_another_seed_gives_another(game):
    def history(seed):
        return new_match(game, ("hard", "best"), seed, seconds=0.02).history

    assert history(1) == history(1) != history(2)


def test_each_level_throws_away_fewer_results_than_the_one_below_and_none_misses_a_win_in_one():
    slips = Counter()
    for n, position in enumerate(OPEN[::7]):
        best = max(outcome(position, move) for move in position.moves())
        for level in ("easy", "medium", "hard"):
            move = choice(level, position, n)
            slips[level] += outcome(position, move) < best
            if level != "easy" and SOLVE(position)[1] == 1 and best == 1:
                assert position.play(move).result()
    assert slips["easy"] > 3 * slips["medium"] > 9 * slips["hard"] > 0


def test_best_wins_a_game_that_can_circle_instead_of_repeating():
    match = new_match("examples/three_mens_morris.py", ("best", "best"), seed=1, seconds=3)
    assert (match.result.winner, len(match.history)) == (0, 9)


def test_a_spec_is_read_as_typed_and_a_bad_one_is_named():
    assert [str(read_player(spec)) for spec in (" Best ", "AIM: 70 / 20 / 10")] == [
        "best",
        "aim:70/20/10",
    ]
    for spec, message in (
        ("hrad", "Did you mean hard"),
        ("aim:0/0/0", "not all zero"),
        ("aim:1/2", "three odds"),
    ):
        with pytest.raises(InvalidInput, match=message):
            read_player(spec)


BOTS = """
def last(position): return max(position.moves())
def corner(position, player): return position[player] & 1
def edge(position, player): return position[player] >> 1 & 1
"""


@pytest.mark.parametrize(
    ("player", "move"),
    [
        ("bots.py:last", 8),
        ("policies:bots.py:corner@depth=1", 0),
        ("Bot = Policies: bots.py:corner, edge=2 @ depth=1", 1),
    ],
)
def test_a_match_seats_the_local_users_code(player, move, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)
    match = new_match(players=(player, "human"))
    assert (match.history, match.engine.policies) == ((move,), ())
    assert records.record_of(match).players == ("human", "human")


def test_a_players_own_limits_replace_the_matchs_and_are_kept_in_its_record():
    match = new_match(
        "connect4", (" Best @ Depth = 2", "aim:lose@nodes=1e3"), auto=False, seconds=999
    )
    match.step()
    assert (match.engine.statistics.depth, match.engine.statistics.method) == (2, "alphabeta")
    match.step()
    assert match.engine.statistics.nodes < 1100
    text = records.to_text(match)
    assert records.from_text(text).players == ("best@depth=2", "aim:lose@nodes=1000")


@pytest.mark.parametrize(
    "player",
    ["bots.py:last", "os:getcwd", "policies:own", "policies:bots.py:f", "gtp:ls", "a=best"],
)
def test_no_text_from_outside_names_code(player):
    with pytest.raises(InvalidInput, match="Unknown player"):
        read_level(player)
    record = records.Record(GameSpec("tictactoe"), players=("human", player))
    with pytest.raises(InvalidInput, match="Unknown player"):
        records.resume(record)


def test_a_program_is_seated_only_where_it_will_be_closed():
    with pytest.raises(InvalidInput, match="open_match"):
        new_match("reversi", ("human", "gtp:ls"))


def test_a_clock_caps_a_players_own_limits():
    capped = [
        str(read_level(text).within(2)) for text in ("hard", "best@depth=9", "best@seconds=1")
    ]
    assert capped == ["hard", "best@depth=9,seconds=2", "best@seconds=1"]


def test_a_path_or_a_module_that_looks_like_more_is_still_a_function(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("lr=0.1", "u@x=1"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bots.py").write_text(BOTS)
        assert new_match(players=(f"{folder}/bots.py:last", "human")).history == (8,)
    kinds = [read_player(text).kind for text in ("policy:greedy", "policy:own", "policy:a.py:f")]
    assert kinds == ["function", "policies", "policies"]


@pytest.mark.parametrize(
    ("text", "file", "weight"),
    [
        ("learned:hex.size=9.model", "hex.size=9.model", 1),
        ("policies:own, Learned: hex.size=9.model = 0.5", "hex.size=9.model", 0.5),
        ("policies:learned:9", "9", 1),
    ],
)
def test_a_models_file_may_have_a_parameter_in_its_name(text, file, weight):
    assert read_player(text).policies[-1] == (MODEL + file, weight)
