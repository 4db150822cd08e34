"""Keeps a second run from writing a file that one is already writing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from outplay.errors import InvalidInput, printable


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Raises `InvalidInput` if another holds the lock. A process that dies lets go of it."""
    import filelock

    # A lock on the file itself would, on Windows, keep everyone from reading it.
    real = path.resolve()
    beside = real.with_name(f".{real.name}.outplay-lock")
    lock = filelock.FileLock(beside, timeout=0, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InvalidInput(f"Another run is writing {printable(str(path), 200)}.") from None
    except (OSError, NotImplementedError):
        pass  # Some network file systems have no locks.
    try:
        yield
    finally:
        if lock.is_locked:
            with suppress(OSError):  # Windows refuses, and there `release` removes it.
                beside.unlink()
            lock.release()
