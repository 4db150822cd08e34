"""Only a leader on Unix is killed as a group, so the others go the way that Windows does."""

import subprocess
import sys

import psutil
import pytest

from benchmarks.cluster import wait_for
from outplay.workers.child import Child
from outplay.workers.process_tree import ProcessTree

SLEEP = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
START = f"import subprocess; print(subprocess.Popen({SLEEP}).pid, flush=True); input()"
THROUGH_ANOTHER = f"import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', {START!r}])"


def ends(process):
    def has_ended():
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended, 30)
    return has_ended()


def started(code, leader=False):
    command = [sys.executable, "-S", "-c", code]
    tree = ProcessTree(command, leader=leader, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    return tree, psutil.Process(int(tree.root.stdout.readline()))


def test_a_grandchild_is_ended():
    tree, sleeper = started(THROUGH_ANOTHER)
    with tree.root:
        tree.kill()
    assert ends(sleeper)


@pytest.mark.parametrize("leader", [False] if sys.platform == "win32" else [False, True])
def test_an_orphan_is_ended_if_it_was_seen_or_is_in_the_group(leader):
    tree, sleeper = started(START, leader)
    with tree.root:
        if not leader:
            tree.census()
        tree.root.stdin.write(b"\n")
    assert sleeper.is_running()
    tree.kill()
    assert ends(sleeper)


@pytest.mark.parametrize("gently", [True, False])
def test_what_a_child_has_started_ends_with_it(gently):
    child = Child()
    child.call(str, f"__import__('subprocess').Popen({SLEEP}).pid", timeout=50)
    sleeper = psutil.Process(child.call(eval, timeout=50))
    child.close(gently=gently)
    assert ends(sleeper)
