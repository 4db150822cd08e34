import subprocess
import sys

import pytest

from outplay.errors import InvalidInput
from outplay.files.locking import locked

HOLD = """
import pathlib, sys
from outplay.files.locking import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""


def test_a_lock_holds_against_another_process_until_its_own_is_killed(tmp_path):
    path = tmp_path / "out"
    command = [sys.executable, "-c", HOLD, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        for _ in range(2):  # A refusal must not break the lock.
            with pytest.raises(InvalidInput, match="Another run is writing"), locked(path):
                pass
        holder.kill()
    with locked(path):
        pass
    assert not list(tmp_path.iterdir())
