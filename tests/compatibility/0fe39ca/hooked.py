"""A user's game that names one of a built-in game's hooks."""

from outplay.games import connect4


def game():
    start = connect4.game(columns=5, rows=4)()
    assert start.frame()
    return start
