"""How long the compiler takes: cold beside the last release, warm beside `import outplay`."""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import Absent
from outplay.games import BUILT_IN

RELEASE = "0fe39ca"
ROOT = Path(__file__).parents[1]
DRAFTS = ("oware.py", "fullchess.py", "quoridor.py", "quoridor.py:size=5,walls=3")

PREPARE = """
import sys, time
begun = time.perf_counter()
import outplay
imported = time.perf_counter() - begun
start, begun = outplay.load(sys.argv[1]), time.perf_counter()
backend = outplay.Engine(backend=sys.argv[2]).prepare(start)
print(backend, imported, time.perf_counter() - begun)
"""

GROWING = """
import random
from typing import NamedTuple

CHANCE = random.Random(1)
{definitions}

class Game(NamedTuple):
    word: str = ""
    number: int = 0

    def turn(self):
        return len(self.word) % 2

    def moves(self):
        return range(8)

    def play(self, move):
        return Game(self.word + "abcdefgh"[move], (self.number * 8 + move + 1) % 2**24)

    def result(self):
        return 1 if {test} else 0 if len(self.word) == 9 else None
"""


@contextmanager
def release():
    """The folder of the last release's source."""
    done = subprocess.run(["git", "archive", RELEASE, "src"], cwd=ROOT, capture_output=True)
    if done.returncode:
        raise Absent(f"this clone lacks the commit {RELEASE}")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder) / "src"


def prepare(game, cache, source=ROOT / "src", backend="native"):
    """In a new process: the back end, and the seconds of the import and of `prepare`."""
    environment = os.environ | {"OUTPLAY_CACHE": str(cache), "PYTHONPATH": str(source)}
    command = [sys.executable, "-c", PREPARE, str(game), backend]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    found, imported, prepared = done.stdout.split()
    return found, float(imported), float(prepared)


def cold(game, source=ROOT / "src"):
    with tempfile.TemporaryDirectory() as cache:
        backend, _, seconds = prepare(game, cache, source)
    return backend, seconds


def compile_bytecode(*folders):
    subprocess.run([sys.executable, "-m", "compileall", "-q", *folders], check=True)


def games():
    return {name: name for name in BUILT_IN} | {
        name: ROOT / "examples" / "drafts" / name for name in DRAFTS
    }


def as_the_release_needs(game, folder):
    """It left chess to Python for one line, which is rewritten for its sake."""
    if Path(game).name != "fullchess.py":
        return game
    text = game.read_text(encoding="utf-8").replace("range(1, 5) if", "[1, 2, 3, 4] if")
    (edited := folder / game.name).write_text(text, encoding="utf-8")
    return edited


def cold_starts(share):
    with release() as old:
        compile_bytecode(old, ROOT / "src")
        released = (old / "outplay/games/__init__.py").read_text(encoding="utf-8")
        for name, game in games().items():
            if name in BUILT_IN and f'"{name}"' not in released:
                backend, seconds = cold(game)
                yield f"Cold, {name:28}{seconds:6.2f} s {backend}"
                continue
            edited, rounds = as_the_release_needs(game, old), 3 if name in BUILT_IN else 1
            runs = [(cold(game), cold(edited, old)) for _ in range(max(1, int(rounds * share)))]
            (ours, now), (theirs, then) = (min(side) for side in zip(*runs, strict=True))
            yield (
                f"Cold, {name:28}{now:6.2f} s {ours}, the release {then:5.2f} s {theirs}: "
                f"{now / then:.2f}× the time"
            )


def warm_starts(share):
    compile_bytecode(ROOT / "src")
    for name, game in games().items():
        with tempfile.TemporaryDirectory() as cache:
            prepare(game, cache)
            backend = "auto" if prepare(game, cache, backend="auto")[0] == "native" else "native"
            runs = [
                prepare(game, cache, backend=backend)[1:] for _ in range(max(1, int(5 * share)))
            ]
        imported, prepared = map(statistics.median, zip(*runs, strict=True))
        yield f"Warm, {name:28}{prepared:6.3f} s: {prepared / imported:.2f}× the import's time"


def growth(share):
    """A constant ten times the size, and helpers that would double the code at each level."""
    word = '"".join(CHANCE.choices("abcdefgh", k=CHANCE.randint(4, 7)))'
    tables = {
        "words in a set": (f"frozenset({word} for _ in range({{}}))", "self.word in TABLE"),
        "keys in a dict": (
            "{{CHANCE.getrandbits(24): n % 9 for n in range({})}}",
            "TABLE.get(self.number) == 3",
        ),
    }
    helpers = "def helper0(x):\n    return x * 7 % 1009\n" + "".join(
        f"def helper{n + 1}(x):\n    return (helper{n}(x) + helper{n}(x + {n + 1})) % 1013\n"
        for n in range(10)
    )
    with tempfile.TemporaryDirectory() as folder:

        def seconds(definitions, test):
            path = Path(folder) / "growing.py"
            path.write_text(GROWING.format(definitions=definitions, test=test))
            backend, took = cold(path)
            assert backend == "native"
            return took

        for name, (table, test) in tables.items():
            times = [seconds(f"TABLE = {table.format(n)}", test) for n in (400, 4000, 40_000)]
            yield "Cold, 400, 4,000 and 40,000 {}: {:.2f}, {:.2f} and {:.2f} s".format(name, *times)
        took = seconds(helpers, "helper10(self.number) == 3")
        yield f"Cold, helpers ten deep that each call the last twice: {took:.2f} s"
