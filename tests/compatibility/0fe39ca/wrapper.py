"""A user's game that builds on a built-in one."""

from outplay.games import connect4


def game():
    return connect4.game(columns=5, rows=4)
