"""Players and policies for the arena's tests, well behaved and not."""

import os
import random
import signal
import time
from pathlib import Path


def chatty(position):
    print("thinking", flush=True)
    return random.choice(list(position.moves()))


def hangs(position):
    Path(os.environ["ARENA_PIDS"], str(os.getpid())).touch()
    time.sleep(600)


def exits(position):
    os._exit(3)


def is_killed(position):
    os.kill(os.getpid(), signal.SIGKILL)


def cheats(position):
    return next(cell for cell in range(9) if cell not in position.moves())


def raises(position):
    return 1 / 0


def asks(position):
    return input()


def fails_as_second(position):
    if position.turn() == 1:
        os._exit(1)
    return min(position.moves())


def corner(position, player):
    return position[player] >> 8 & 1


def side(position, player):
    return position[player] >> 5 & 1


def stuck(position, player):
    time.sleep(600)
    return 0


def slow(position, player):
    time.sleep(0.08)
    return 0
