"""Makes books as a user does, and the small games that they are made of."""

import json
import random
from pathlib import Path

from outplay import cli

FOUR = """\
from typing import NamedTuple


def game(columns=4, rows=4):
    height = rows + 1

    class Four(NamedTuple):
        mine: int = 0
        both: int = 0

        def turn(self):
            return self.both.bit_count() & 1

        def moves(self):
            return [c for c in range(columns) if not self.both >> c * height + rows - 1 & 1]

        def play(self, column):
            return Four(self.mine ^ self.both, self.both | self.both + (1 << column * height))

        def result(self):
            theirs = self.mine ^ self.both
            for step in (1, height - 1, height, height + 1):
                pairs = theirs & theirs >> step
                if pairs & pairs >> 2 * step:
                    return 1 if self.turn() else -1
            return 0 if self.both.bit_count() == columns * rows else None

    return Four
"""

STICKS = """\
from typing import NamedTuple

from outplay import hooks

TAKES = [1, 2, 3]


class Sticks(NamedTuple):
    left: int = 21
    player: int = 0

    def turn(self):
        return self.player

    def moves(self):
        return [take for take in TAKES if take <= self.left]

    def play(self, take):
        return Sticks(self.left - take, 1 - self.player)

    def result(self):
        return None if self.left else 1 if self.player else -1
"""

GRAPH = """\
from typing import NamedTuple

EDGES, MOVERS, RESULTS = {tables}


class Graph(NamedTuple):
    node: int = 0

    def turn(self):
        return MOVERS[self.node]

    def moves(self):
        return range(len(EDGES[self.node]))

    def play(self, move):
        return Graph(EDGES[self.node][move])

    def result(self):
        return RESULTS[self.node]
"""


def in_python(source):
    """The same game, in rules that do not compile."""
    head, turn, rest = source.partition("def turn(self):\n")
    indent = rest[: len(rest) - len(rest.lstrip())]
    return f"{head}{turn}{indent}id(self)\n{rest}"


def written(folder, source, name="game.py"):
    (path := Path(folder) / name).write_text(source)
    return str(path)


def graph_source(seed, size, margins, cycles):
    """Whose turn it is belongs to the node, so some turns are extra."""
    rng, edges, results = random.Random(seed), [], []
    for node in range(size):
        over = node > size - 5 or (node > 20 and rng.random() < 0.15)
        ahead = range(size) if cycles else range(node + 1, min(size, node + 20))
        edges.append(() if over else tuple(rng.choices(ahead, k=rng.randint(2, 4))))
        results.append(rng.choice(margins) if over else None)
    movers = tuple(rng.randrange(2) for _ in range(size))
    return GRAPH.format(tables=(tuple(edges), movers, tuple(results)))


def book(capsys, *arguments):
    """What `outplay book --json` says."""
    status = cli.main(["book", "--memory", "256MiB", *map(str, arguments), "--json"])
    out, err = capsys.readouterr()
    assert status == 0, err
    return json.loads(out.splitlines()[-1]) | {"err": err}


def refusal(capsys, *arguments):
    assert cli.main(["book", *map(str, arguments)]) == 2
    return capsys.readouterr().err


def expected(position, ends):
    """As a book has it."""
    margin, plies = ends[position]
    return -margin if position.turn() else margin, plies if margin else None
