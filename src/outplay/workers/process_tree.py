"""Starts a program so that it can be ended together with all that it starts, on any system."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

_CENSUS_GAP = 1.0


class ProcessTree:
    """A process and its descendants. A `leader` has a process group, which Ctrl-C does not reach.

    A descendant is found through its parent, so it must be seen by a `census` while that lives.
    Where the system can kill a group, a leader's orphans are ended even if they were never seen.
    """

    def __init__(self, command: Sequence[str], *, leader: bool, **options: Any) -> None:
        self.root: subprocess.Popen[bytes] = subprocess.Popen(
            command,
            start_new_session=leader,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) if leader else 0,
            **options,
        )
        self._leader = leader
        self._members: list[psutil.Process] = []
        with suppress(psutil.Error):
            self._members.append(psutil.Process(self.root.pid))
        self._next_census = 0.0
        self._lock = threading.Lock()

    def census(self, *, now: bool = False) -> None:
        """Note the descendants. That lists every process, so it is done at most once a second."""
        with self._lock:
            if now or time.monotonic() >= self._next_census:
                self._members = _with_descendants(self._members)
                self._next_census = time.monotonic() + _CENSUS_GAP

    def kill(self) -> None:
        """Any thread may, any number of times."""
        with self._lock:
            members, self._members = _with_descendants(self._members), []
            # Only once, as the group's number is free for another when it has ended.
            if self._leader and sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self.root.pid, signal.SIGKILL)
            self._leader = False
            with suppress(OSError):
                self.root.kill()
            _kill(members)


def kill_descendants() -> None:
    """Those of this process."""
    _kill(psutil.Process().children(recursive=True))


def _with_descendants(processes: list[psutil.Process]) -> list[psutil.Process]:
    """Those that still run, parents first. psutil knows one whose number has been used again."""
    found: list[psutil.Process] = []
    for process in processes:
        with suppress(psutil.Error):
            if process not in found and process.is_running():
                found += [process, *process.children(recursive=True)]
    return found


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
