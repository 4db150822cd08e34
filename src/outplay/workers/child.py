"""An object that lives in a process of its own, so that it can be killed whatever it is doing.

`multiprocessing` will not do here: it runs the caller's main script again, and a Dask worker,
being a daemon, may not use it. A child ends when its input closes, so none outlives its parent.
"""

import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NoReturn

from outplay.errors import OutplayError
from outplay.game import rules
from outplay.workers.process_tree import ProcessTree, kill_descendants

_GRACE = 3.0
"""The seconds that a child gets to end its own children."""

_Message = tuple[str, Any]


class Died(OutplayError):
    """The process ended without an answer."""


class TimedOut(OutplayError):
    """The process gave no sign of life in time, and was killed."""


class Child:
    """A process that makes one object and then runs functions on it, one at a time.

    What it starts ends with it. A `leader` has a process group of its own, so Ctrl-C reaches none
    of them. With `idle`, it ends by itself after that many seconds without a call.
    """

    def __init__(self, *, leader: bool = False, idle: float | None = None) -> None:
        self.warnings: list[str] = []
        self._replies: queue.SimpleQueue[_Message] = queue.SimpleQueue()
        # A fixed hash seed keeps the order of a set of strings, and so a game, the same everywhere.
        environment = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "0"}
        self._tree = ProcessTree(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({idle})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
            leader=leader,
        )
        self._process = self._tree.root
        assert self._process.stdin and self._process.stdout
        self._input = self._process.stdin
        self._reader = threading.Thread(target=self._read, args=[self._process.stdout], daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    def call(self, what: Callable[..., object], *args: object, timeout: float | None) -> Any:
        """`send`, and wait for the `answer`."""
        self.send(what, *args)
        return self.answer(timeout)

    def send(self, what: Callable[..., object] | None, *args: object) -> None:
        """The first function makes the object, and each later one is called with it and the `args`.

        The object's `close()` is called at the end, from another thread. None sets the event that
        the running call gets from `stopping`.
        """
        request = pickle.dumps((what, args))
        with suppress(OSError, ValueError):  # If it has gone, the reader says how.
            self._input.write(request)
            self._input.flush()

    def answer(self, timeout: float | None, progress: Callable[..., None] | None = None) -> Any:
        """What the function returns. Each `pulse` goes to `progress`, and renews the timeout."""
        while True:
            try:
                kind, value = self._replies.get(timeout=timeout)
            except queue.Empty:
                self.close(gently=False)
                raise TimedOut(f"no answer in {timeout:g} s") from None
            if kind == "answer":
                return value
            if kind == "error":
                raise value
            if kind == "pulse" and progress:
                progress(*value)
            if kind == "warning":
                self.warnings.append(value)
            if kind == "ended":
                self._replies.put((kind, value))
                raise Died(_cause(value))

    def log_warnings(self) -> None:
        while self.warnings:
            logging.getLogger("outplay").warning("%s", self.warnings.pop(0))

    def close(self, *, gently: bool = True) -> None:
        """End the process. Any thread may, and a call that is waiting then raises `Died`."""
        if not gently:
            self._tree.kill()
        with suppress(OSError):
            self._input.close()
        self._reader.join(_GRACE if gently else 0)
        self._tree.kill()
        self._process.wait()

    def _read(self, output: IO[bytes]) -> None:
        with output, suppress(Exception):
            while True:
                self._replies.put(pickle.load(output))
                self._tree.census()
        self._tree.kill()
        self._replies.put(("ended", self._process.wait()))


def _cause(status: int) -> str:
    with suppress(ValueError):
        if status < 0:
            return f"its process was ended by {signal.Signals(-status).name}"
    return f"its process exited with status {status}"


class _Channel(logging.Handler):
    """The child's end of the pipes. It also carries the child's warnings to the parent."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._writing = threading.Lock()
        # A user's print() or input() must not touch the pipes.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def send(self, kind: str, value: object) -> None:
        message = pickle.dumps((kind, value))
        with self._writing, suppress(OSError):
            self._output.write(message)
            self._output.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send("warning", record.getMessage())


_channel: _Channel | None = None
_stop = threading.Event()


def stopping() -> threading.Event:
    """In a child, an event that is set once the parent has no use for this call's answer."""
    return _stop


def pulse(*news: object) -> None:
    """In a child, tell the parent that the running call is making progress."""
    if _channel:
        _channel.send("pulse", news)


def serve(idle: float | None) -> NoReturn:
    """A child's whole life."""
    global _channel
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _channel = channel = _Channel()
    logging.getLogger("outplay").addHandler(channel)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    served: list[Any] = []

    def end() -> NoReturn:
        with suppress(Exception):
            served[0].close()
        with suppress(Exception):
            kill_descendants()
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    def listen() -> None:
        global _stop
        try:
            while True:
                if (request := pickle.load(channel.input))[0] is None:
                    _stop.set()
                else:
                    _stop = threading.Event()
                    requests.put(request)
        except Exception as error:
            channel.send("error", rules.explain(error))
        end()

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            what, args = requests.get(timeout=idle)
        except queue.Empty:
            end()
        try:
            answer = what(*served, *args)
            channel.send("answer", answer if served else None)
            served = served or [answer]
        except BaseException as error:
            # Only the public errors are sure to unpickle, whatever the parent has loaded.
            kinds = [kind for kind in type(error).__mro__ if kind.__module__ == "outplay.errors"]
            channel.send("error", kinds[0](str(error)) if kinds else rules.explain(error))
