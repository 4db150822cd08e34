"""Real `outplay` processes in network namespaces of their own, for the tests and the trials.

iroh searches for a router by multicast whenever it binds, even to 127.0.0.1 with relays off. So
nothing here runs it on the machine's own network.
"""

import json
import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import outplay
from outplay.game import rules

PATIENCE = 90


class Namespace:
    """A network with only loopback in it. It is gone once its processes are."""

    def __init__(self):
        root = os.geteuid() == 0
        self._holder = subprocess.Popen(
            ["unshare", "-n" if root else "-rn", "sh", "-c", "ip link set lo up && echo && cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        if not self._holder.stdout.readline():
            raise OSError(self._holder.communicate()[1].decode().strip())
        self.pid = self._holder.pid
        as_user = [] if root else ["-U", "--preserve-credentials"]
        self.prefix = ["nsenter", "-t", str(self.pid), "-n", *as_user]
        self._processes = []

    def run(self, script):
        command = [*self.prefix, "sh", "-ec", script]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def python(self, *arguments, state=None, cwd=None):
        environment = os.environ | ({"OUTPLAY_STATE": str(state)} if state else {})
        command = [*self.prefix, sys.executable, *map(str, arguments)]
        self._processes.append(Process(command, environment, cwd))
        return self._processes[-1]

    def outplay(self, *arguments, state, cwd=None):
        return self.python("-m", "outplay", *arguments, "--direct", state=state, cwd=cwd)

    def close(self):
        for process in self._processes:
            process.kill()
        self._holder.communicate()


class Process:
    """A child whose output is gathered as it comes."""

    def __init__(self, command, environment, cwd):
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=cwd, bufsize=0
        )
        self.lines, self._errors = [], []
        self._open = 2
        self._news = threading.Condition()
        for stream, lines in ((self.child.stdout, self.lines), (self.child.stderr, self._errors)):
            threading.Thread(target=self._gather, args=(stream, lines), daemon=True).start()

    def _gather(self, stream, lines):
        with stream:
            for line in stream:
                with self._news:
                    lines.append(line.decode())
                    self._news.notify_all()
        with self._news:
            self._open -= 1
            self._news.notify_all()

    @property
    def output(self):
        return "".join(self.lines)

    @property
    def errors(self):
        return "".join(self._errors)

    @property
    def events(self):
        return [json.loads(line) for line in self.lines if line.endswith("\n")]

    @property
    def moves(self):
        """The game as this process has reported it so far, or None before it is seated."""
        moves = None
        for event in self.events:
            if event["event"] == "start":
                moves = list(event["history"])
            elif event["event"] == "move":
                moves.append(event["move"])
            elif event["event"] == "undone":
                del moves[event["ply"] :]
        return moves

    def until(self, condition):
        with self._news:
            self._news.wait_for(lambda: condition() or not self._open, PATIENCE)
            found = condition()
        assert found, f"It did not happen.\n{self.output[-3000:]}\n{self.errors[-3000:]}"
        return found

    def event(self, kind, nth=1):
        def found():
            return [event for event in self.events if event["event"] == kind][nth - 1 : nth]

        return self.until(found)[0]

    def reaches(self, plies):
        self.until(lambda: self.moves is not None and len(self.moves) >= plies)

    def says(self, text):
        self.until(lambda: text in self.output)

    def type(self, *lines):
        self.child.stdin.write("".join(f"{line}\n" for line in lines).encode())
        return self

    def finish(self):
        """End the input, and give the exit status."""
        self.child.stdin.close()
        self.until(lambda: not self._open)
        assert "Traceback" not in self.errors, self.errors
        return self.child.wait(PATIENCE)

    def kill(self):
        self.child.kill()
        self.child.wait()
        self.child.stdin.close()
        self.until(lambda: not self._open)


def random_game(game, seed):
    """A whole game as (seat, notation) for each move, and its result."""
    rng, match, plies = random.Random(seed), outplay.new_match(game), []
    while not match.result:
        move = rng.choice(rules.legal_moves(match.position))
        plies.append((match.turn, outplay.move_text(match.position, move)))
        match.play(move)
    return plies, match.result.margin


class Mock:
    """A peer that sends whatever bytes it is given, over the real transport."""

    def __init__(self, namespace):
        self._process = namespace.python(Path(__file__).with_name("mock.py"))

    def _ask(self, *order):
        count = len(self._process.lines)
        self._process.type(json.dumps(order))
        return json.loads(self._process.until(lambda: self._process.lines[count:])[0])

    def dial(self, code, identity=1):
        return self._ask("dial", code, identity)

    def listen(self):
        """Its code."""
        return self._ask("listen")

    def pick_up(self):
        return self._ask("pick_up")

    def send(self, message):
        data = message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"
        self._ask("send", data.hex())

    def hear(self, kind):
        """The next message of this type. A refusal or the link's end (None) comes instead."""
        return self._ask("hear", kind)

    def hang_up(self, reason=b""):
        self._ask("hang_up", reason.hex())
