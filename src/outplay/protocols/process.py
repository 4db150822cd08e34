"""Another program, spoken to in lines. Whatever it does, no wait outlasts the deadline."""

import codecs
import contextlib
import queue
import re
import subprocess
import threading
import time
from collections.abc import Sequence

from outplay.errors import InvalidInput, OutplayError, printable
from outplay.workers.process_tree import ProcessTree

_LONGEST_LINE = 10_000
_BACKLOG = 1000


class EngineFault(OutplayError):
    """An outside engine gave no legal move, and so loses the game.

    `reason` is `timeout`, `crash`, `illegal move`, `protocol error` or `resignation`.
    """

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message, reason)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[0])


class Process:
    """A running program. A thread serves each of its pipes, as any of them can block for good."""

    def __init__(self, command: Sequence[str], name: str) -> None:
        self.name = name
        try:
            self._tree = ProcessTree(
                command,
                leader=True,  # So that Ctrl-C is no crash.
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise InvalidInput(
                f"Cannot run {printable(command[0], 200)}: {error.strerror}."
            ) from None
        self._child = self._tree.root
        self._sent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._heard: queue.Queue[str | None] = queue.Queue(_BACKLOG)
        self._last_words = b""
        self._ending = threading.Lock()
        self.ended = False
        self.allow(0)
        self._threads = [
            threading.Thread(target=serve, daemon=True)
            for serve in (self._write, self._read, self._read_errors)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def running(self) -> bool:
        return not self.ended and self._child.poll() is None

    def allow(self, seconds: float) -> None:
        """Set the deadline for all that is read from now on."""
        self._allowed, self._deadline = seconds, time.monotonic() + seconds

    def send(self, text: str) -> None:
        self._sent.put(text.encode())

    def receive(self) -> str:
        """The next line, trimmed."""
        while not self.ended:
            left = self._deadline - time.monotonic()
            if left <= 0:
                raise self.fault(f"gave no answer in {self._allowed:g} s", "timeout")
            with contextlib.suppress(queue.Empty):
                line = self._heard.get(timeout=min(left, 0.1))
                if line is None:
                    break
                return line.strip()
        raise self.fault(self._how_it_ended(), "crash")

    def fault(self, what: str, reason: str = "protocol error") -> EngineFault:
        return EngineFault(f"{self.name} {what}.", reason)

    def end(self, farewell: str = "") -> None:
        """End the program and its children; with a farewell, it has a second to leave by itself."""
        with self._ending:
            if self.ended:
                return
            self.ended = True
            self._tree.census(now=True)
            self.send(farewell)
            self._sent.put(None)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(1 if farewell else 0)
            self._tree.kill()
            self._child.wait()

    def _how_it_ended(self) -> str:
        if self.ended:
            return "was closed"
        try:
            status = self._child.wait(0.5)
        except subprocess.TimeoutExpired:
            return "closed its output"
        self._threads[-1].join(0.5)
        said = self._last_words.decode(errors="replace").strip().splitlines()
        how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"{how}: {printable(said[-1].strip().rstrip('.'), 200)}" if said else how

    def _write(self) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError), self._child.stdin as pipe:
            while (data := self._sent.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _read(self) -> None:
        assert self._child.stdout
        decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        rest, after_return = "", False
        with self._child.stdout as pipe:
            while data := pipe.read(65536):
                # A line may end in CR alone, so one cannot wait to see whether LF follows.
                text = decoder.decode(data.removeprefix(b"\n") if after_return else data)
                after_return = data.endswith(b"\r")
                *lines, rest = re.split(r"\r\n?|\n", rest + text)
                rest = rest[:_LONGEST_LINE]
                for line in lines:
                    self._hear(line[:_LONGEST_LINE])
                self._tree.census()
        self._hear(None)

    def _hear(self, line: str | None) -> None:
        while not self.ended:
            with contextlib.suppress(queue.Full):
                return self._heard.put(line, timeout=0.1)

    def _read_errors(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            while data := pipe.read(65536):
                self._last_words = (self._last_words + data)[-1000:]
