"""Compares programs in another process, since wrong native code can crash or never end."""

import multiprocessing
import signal
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from tests.compiler.fuzzer.comparing import Verdict, compare
from tests.compiler.fuzzer.writing import Program

_PROGRAMS_A_PROCESS = 300
"""Machine code is never unloaded, so a process is replaced from time to time."""
_MOST_BYTES = 3 << 30


class Worker:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._process = None
        self._served = 0

    def compare(self, program: Program) -> Verdict:
        if self._served >= _PROGRAMS_A_PROCESS:
            self.close()
        if self._process is None:
            self._start()
        self._served += 1
        try:
            self._pipe.send(program)
            if self._pipe.poll(self._seconds):
                return self._pipe.recv()
            verdict = Verdict("hang", f"of over {self._seconds:g} s")
        except (EOFError, OSError):
            self._process.join()
            verdict = Verdict("crash", f"with exit code {self._process.exitcode}")
        self.close()
        return verdict

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
        self._process, self._served = None, 0

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(other_end,), daemon=True)
        self._process.start()
        other_end.close()
        self._pipe.recv()  # Starting up is not part of a program's time.


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A shrunk program may have lost the `% 5` that kept a list short.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    pipe.send(None)
    with suppress(EOFError):
        while True:
            program = pipe.recv()
            try:
                verdict = compare(program)
            except Exception:
                verdict = Verdict("bad program", python=traceback.format_exc(limit=-2))
            pipe.send(verdict)
