"""A worker process: it runs one job at a time for the server that started it.

Messages are pickles on standard input and output, each after its length. The first is the
catalogue; then comes a job, or None to stop the job at hand. A worker ends with its input, so it
cannot outlive a server that is killed.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import struct
import sys
import threading
from typing import Any, BinaryIO

from outplay import rules
from outplay.engine import Engine
from outplay.errors import OutplayError
from outplay.web.jobs import Bench

LENGTH = struct.Struct("!I")
TABLE = "64MiB"
_TRIAL_MEMORY = 2 << 30


def packed(message: Any) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def _listen(source: BinaryIO, inbox: "queue.SimpleQueue[tuple[Any, threading.Event]]") -> None:
    stop = threading.Event()
    try:
        while True:
            message = pickle.loads(source.read(*LENGTH.unpack(source.read(LENGTH.size))))
            if message is None:
                stop.set()
            else:
                stop = threading.Event()
                inbox.put((message, stop))
    finally:
        os._exit(0)


def _step_back(trials: bool) -> None:
    """A search leaves the processor to the server, and a trial leaves it the memory."""
    if sys.platform == "win32":
        return
    import resource

    with contextlib.suppress(OSError, ValueError):
        if trials:
            resource.setrlimit(resource.RLIMIT_DATA, (_TRIAL_MEMORY, _TRIAL_MEMORY))
        else:
            os.nice(10)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="%(message)s")
    _step_back(trials="--trials" in sys.argv)
    # A game's own print() or input() must not reach the pipes.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(kind: str, content: Any) -> None:
        try:
            sink.write(packed((kind, content)))
            sink.flush()
        except BrokenPipeError:
            os._exit(0)

    inbox: queue.SimpleQueue[tuple[Any, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, inbox), daemon=True).start()
    catalogue, _ = inbox.get()
    engine = Engine(memory=TABLE)
    send("done", None)
    while True:
        (job, arguments), stop = inbox.get()
        bench = Bench(catalogue, engine, stop, lambda *done: send("progress", done))
        try:
            with rules.blaming_the_game():
                send("done", job(bench, *arguments))
        except OutplayError as error:
            send("failed", str(error))


if __name__ == "__main__":
    main()
