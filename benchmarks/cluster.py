"""Games a second on a Dask cluster of two workers, against one: `python benchmarks/cluster.py`.

The scheduler and the workers are real processes on loopback. The same seeded arena is played on
each cluster, in turns, and timed from connecting to the last game. It needs two idle cores.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from outplay.arena import tournament

TARGET = 1.7

# With its dashboard off, Dask still serves health pages, by default on every interface.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(folder: Path, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    with (folder / "dask.log").open("ab") as log:
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(ready: Callable[[], object], seconds: float = 120) -> None:
    end = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > end:
            raise TimeoutError(f"Not ready after {seconds} s.")
        time.sleep(0.05)


@contextmanager
def cluster(workers: int) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """A scheduler's address, and its process followed by those of its one-thread workers."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        card = folder / "scheduler.json"

        def address() -> str:
            with suppress(OSError, ValueError):
                return str(json.loads(card.read_text())["address"])
            return ""

        scheduler = dask(folder, "scheduler", "--port", "0", "--scheduler-file", str(card))
        processes = [stack.enter_context(scheduler)]
        wait_for(address)
        worker = ("worker", address(), "--nthreads", "1", "--no-nanny", "--local-directory", name)
        processes += [stack.enter_context(dask(folder, *worker)) for _ in range(workers)]
        with Client(address(), set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address(), processes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="connect4")
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--seconds", type=float, default=15, help="for one run on one worker")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    event = tournament.plan(options.game, ["best", "best"], {"nodes": options.nodes}, seed=1)

    # This fills the compiler's cache, and finds how many games take the time that is wanted.
    warming = tournament.play(event, 10_000, workers=1)
    next(warming), next(warming)
    began, count = time.perf_counter(), 0
    while time.perf_counter() - began < 2:
        next(warming)
        count += 1
    rounds = max(2, round(options.seconds * count / (time.perf_counter() - began) / 2))
    warming.close()

    rates: dict[int, list[float]] = {1: [], 2: []}
    results = set()
    for _ in range(options.repeats):
        for workers, seen in rates.items():
            with cluster(workers) as (address, _):
                began = time.perf_counter()
                games = tuple(tournament.play(event, rounds, scheduler=address))
                seen.append(len(games) / (time.perf_counter() - began))
            results.add(games)
            print(f"{workers} worker(s): {len(games)} games, {seen[-1]:.2f} a second", flush=True)
    ratio = statistics.median(rates[2]) / statistics.median(rates[1])
    print(f"{options.game}, best against best, {options.nodes:,} nodes a move")
    print(f"Two workers give {ratio:.2f}× the games a second of one (target {TARGET}×).")
    print(f"Every run gave the same games: {'yes' if len(results) == 1 else 'NO'}.")
    return 0 if ratio >= TARGET and len(results) == 1 else 1


if __name__ == "__main__":
    sys.exit(main())
