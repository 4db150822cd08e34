"""The node signature: a count that changes only if a search or a built-in game has."""

import outplay

OPENINGS = {"connect4": "44444", "reversi": "f5d6", "kalah": "3", "ultimate": "e5"}


def nodes():
    """The nodes of a search to depth 8 in each of four games, and of one Connect Four solution."""
    total = 0
    for name, moves in OPENINGS.items():
        engine = outplay.Engine(backend="native", book=False)
        engine.best_move(outplay.replay(outplay.load(name), moves), depth=8)
        total += engine.statistics.nodes
    engine.solve(outplay.replay(outplay.load("connect4"), "32751571231557"))
    return total + engine.statistics.nodes


def report(share):
    yield f"Node signature: {nodes():,}"
