import pytest

import outplay

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import evaluate_bots, minimax  # noqa: E402

from outplay.adapters.openspiel import Bot, adapt  # noqa: E402


def solve(position):
    return outplay.Engine(memory="8MiB").solve(position)


@pytest.mark.parametrize(
    "name",
    [
        "tic_tac_toe",
        "nim(pile_sizes=1;2;3)",
        "nim(pile_sizes=1;2;4)",
        "clobber(rows=2,columns=4)",
        "dots_and_boxes(num_rows=1,num_cols=2)",
        "misere(game=hex(board_size=2))",
    ],
)
@pytest.mark.parametrize("key", [None, str])
def test_the_solved_value_is_that_of_openspiels_own_search(name, key):
    value, _ = minimax.alpha_beta_search(pyspiel.load_game(name), maximizing_player_id=0)
    assert solve(adapt(name, key=key)).margin == value


def test_the_value_at_a_depth_is_that_of_openspiels_own_search():
    def evaluate(state, player):
        noise = sum(n * action**2 for n, action in enumerate(state.history(), 1)) % 17 / 32
        return -noise if player else noise

    game = pyspiel.load_game("mancala")
    value, _ = minimax.alpha_beta_search(
        game, value_function=lambda state: evaluate(state, 0), maximum_depth=4
    )
    assert outplay.Engine(memory="1MiB").analyse(adapt(game, evaluate), depth=4)[0].value == value


def test_a_state_is_copied_and_moves_are_actions():
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    for action in (0, 3, 1, 4):
        state.apply_action(action)
    position = adapt(state)
    state.apply_action(8)
    assert (solve(position).move, solve(position).plies) == (2, 1)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("kuhn_poker", "kuhn_poker: it has hidden information"),
        ("phantom_ttt", "hidden information"),
        ("matrix_rps", "do not take turns"),
        ("tic_tac_to", "Did you mean tic_tac_toe"),
    ],
)
def test_other_games_are_refused_by_name(name, reason):
    for load in (adapt, lambda name: outplay.load(f"openspiel:{name}")):
        with pytest.raises(outplay.InvalidInput, match=reason):
            load(name)


def test_a_game_is_named_with_its_parameters():
    assert outplay.perft(outplay.load("openspiel:connect_four:columns=5,rows=4"), 2) == 25
    assert outplay.perft(outplay.load("openspiel:go:board_size=3,komi=0.5"), 1) == 10
    with pytest.raises(outplay.InvalidInput, match="more than 6 players"):
        outplay.load("openspiel:pig:players=7")


@pytest.mark.parametrize("name", ["tic_tac_toe", "chess", "othello", "mancala"])
def test_a_position_comes_back_from_its_text(name):
    match = outplay.new_match(f"openspiel:{name}", ("easy", "easy"), seed=1, auto=False)
    for _ in range(4):
        match.step()
    assert outplay.from_text(match.start, outplay.position_text(match.position)) == match.position


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("key", [None, str])
def test_the_bot_beats_a_random_one_in_openspiels_own_loop(seat, key):
    import numpy

    game, bot, total = pyspiel.load_game("tic_tac_toe"), Bot(key=key, depth=4, seed=0), 0
    for seed in range(4):
        bots = [pyspiel.make_uniform_random_bot(1 - seat, seed)]
        bots.insert(seat, bot)
        if seed % 2:
            returns = pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        else:
            returns = evaluate_bots.evaluate_bots(game.new_initial_state(), bots, numpy.random)
        total += returns[seat]
    assert total >= 2
