"""Alpha-beta beside easyAI, and tree search beside OpenSpiel."""

import statistics
from pathlib import Path

import easyAI
import pyspiel

import outplay
from benchmarks.measuring import Comparison, Stopwatch
from benchmarks.strength import PEERS, search

OPENINGS = ("", "44", "4453", "326")
DEPTH = 7
DRAFTS = {
    "oware.py": "oware",
    "draughts.py": "checkers",
    "fullchess.py": "chess",
    "go.py": "go(board_size=7,komi=7.5)",
    "morris.py": "nine_mens_morris",
    "quoridor.py:size=5,walls=3": "quoridor(board_size=5,wall_count=3)",
}


def centre(position, player):
    """The lead in discs in the middle column, which both engines evaluate by."""
    lead = (position.mine >> 21 & 63).bit_count() - (position.theirs >> 21 & 63).bit_count()
    return lead if player == position.turn() else -lead


def easyai_game(moves):
    """easyAI's own Connect Four, with that evaluation."""
    from easyAI.games.ConnectFour import ConnectFour

    class Centred(ConnectFour):
        def scoring(self):
            if self.lose():
                return -100
            middle = list(self.board[:, 3])
            return middle.count(self.current_player) - middle.count(self.opponent_index)

    game = Centred([None, None])
    for move in moves:
        game.play_move(int(move) - 1)
    return game


def depth_seven(share):
    start, engine = outplay.load("connect4"), outplay.Engine([centre], backend="native")
    engine.best_move(start, depth=DEPTH)
    ours, theirs = 0.0, Stopwatch()
    for moves in OPENINGS[: max(1, int(len(OPENINGS) * share))]:
        position, game, peer = (
            outplay.replay(start, moves),
            easyai_game(moves),
            easyAI.Negamax(DEPTH),
        )
        with theirs:
            peer(game)
        watches = [Stopwatch() for _ in range(5)]
        for watch in watches:
            engine.clear()
            with watch:
                engine.best_move(position, depth=DEPTH)
        ours += statistics.median(watch.seconds for watch in watches)
        assert engine.analyse(position, depth=DEPTH)[0].value == round(peer.alpha), moves
    yield Comparison(f"Alpha-beta, Connect Four, depth {DEPTH}", "easyAI", ours, theirs.seconds)


def beside_open_spiel(name, start, peer, seconds):
    engine = outplay.Engine(method="playouts", backend="native")
    engine.best_move(start, seconds=seconds)
    ours, theirs = Stopwatch(), Stopwatch()
    with ours:
        engine.best_move(start, seconds=seconds)
    assert engine.statistics.backend == "native", name
    state = pyspiel.load_game(peer).new_initial_state()
    with theirs:
        root = search(state, 1, seconds=seconds)
    rates = engine.statistics.simulations / ours.seconds, root.explore_count / theirs.seconds
    note = "({:,.0f} and {:,.0f} simulations/s)".format(*rates)
    times = (1e5 / rate for rate in rates)
    return Comparison(f"Tree search, {name}, 100,000 playouts", "OpenSpiel", *times, note)


def tree_search(share):
    for name, peer in PEERS.items():
        yield beside_open_spiel(name, outplay.load(name), peer, 2 * share)


def drafts(share):
    """Games that were written with no thought for the compiler."""
    ratios = []
    for game, peer in DRAFTS.items():
        start = outplay.load(f"{Path(__file__).parents[1]}/examples/drafts/{game}")
        yield (row := beside_open_spiel(game.partition(".")[0], start, peer, 2 * share))
        ratios.append(row.theirs / row.ours)
    yield f"The drafts' geometric mean: {statistics.geometric_mean(ratios):.3g}× the speed"
