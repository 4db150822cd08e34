"""Readers of lines for `solve_all`. Workers import them, so they cannot live in a test module."""

import os
from pathlib import Path

import outplay


def moves(start, line):
    return outplay.replay(start, line)


def signed(start, line):
    Path(os.environ["ARENA_PIDS"], str(os.getpid())).touch()
    return outplay.replay(start, line)
