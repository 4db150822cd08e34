import psutil
import pytest

from benchmarks.cluster import wait_for


class Processes:
    """Those that signed in by making a file named for their id."""

    def __init__(self, folder):
        self.folder = folder

    def seen(self):
        return [int(path.name) for path in self.folder.iterdir()]

    def wait_until_gone(self, *others):
        assert self.seen()
        wait_for(lambda: not any(map(_running, [*self.seen(), *others])), 60)


def _running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def processes(tmp_path, monkeypatch):
    folder = tmp_path / "pids"
    folder.mkdir()
    monkeypatch.setenv("ARENA_PIDS", str(folder))
    return Processes(folder)
