"""Compares many random programs, compiled and in Python, and shrinks those that differ."""

import argparse
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.compiler.fuzzer.comparing import Verdict, report
from tests.compiler.fuzzer.shrinking import shrink
from tests.compiler.fuzzer.worker import Worker
from tests.compiler.fuzzer.writing import subjects_of, write


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.compiler.fuzzer", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=500, help="how many seeds to try")
    add("--first", type=int, default=0, help="the first seed")
    add("--seeds", type=int, nargs="+", help="try just these seeds")
    add("--subject", help="try only the seeds that have this subject, such as games")
    add("--jobs", type=int, default=1, help="how many processes to compile in")
    add("--seconds", type=float, default=60, help="a program that takes longer has hung")
    add("--no-shrink", action="store_true", help="print failing programs as they were written")
    add("--stop", action="store_true", help="stop at the first failure")
    add("--show", action="store_true", help="print the programs and run nothing")
    return parser.parse_args(arguments)


def run(seeds: list[int], options: argparse.Namespace) -> dict[int, Verdict]:
    verdicts, waiting = {}, iter(seeds)
    lock, stopped = threading.Lock(), threading.Event()

    def next_seed() -> int | None:
        with lock:
            return None if stopped.is_set() else next(waiting, None)

    def job() -> None:
        with closing(Worker(options.seconds)) as worker:
            for seed in iter(next_seed, None):
                program = write(seed)
                verdict = verdicts[seed] = worker.compare(program)
                if verdict.is_failure:
                    if options.stop:
                        stopped.set()
                    if not options.no_shrink and verdict.kind != "hang":
                        print(f"seed {seed}: {verdict.kind}, shrinking", file=sys.stderr)
                        program, verdict = shrink(program, verdict, worker.compare)
                    print(f"=== seed {seed}: {report(program, verdict)}\n", flush=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            for future in [pool.submit(job) for _ in range(options.jobs)]:
                future.result()
        except KeyboardInterrupt:
            print("Finishing the programs in hand.", file=sys.stderr)
        finally:
            stopped.set()
    return dict(sorted(verdicts.items()))


def summary(verdicts: dict[int, Verdict]) -> str:
    kinds = Counter(verdict.kind for verdict in verdicts.values())
    lines = []
    for kind in dict.fromkeys(["native", "fell back", "differs", *kinds]):
        lines.append(f"{kind}: {kinds[kind]} ({kinds[kind] / max(1, len(verdicts)):.0%})")
        groups = {}
        for seed, verdict in verdicts.items():
            if verdict.kind == kind != "native":
                groups.setdefault(verdict.detail, []).append(seed)
        for detail, seeds in sorted(groups.items(), key=lambda group: -len(group[1]))[:20]:
            shown = " ".join(map(str, seeds[:3] if kind == "fell back" else seeds))
            lines.append(f"  {len(seeds):5} {detail} (seeds {shown})")
    tried = Counter(name for seed in verdicts for name in subjects_of(seed) or ["plain"])
    native = [
        subjects_of(seed) or ["plain"] for seed in verdicts if verdicts[seed].kind == "native"
    ]
    shares = (
        f"{name} {sum(name in one for one in native)}/{n}" for name, n in sorted(tried.items())
    )
    return "\n".join([*lines, f"native by subject: {', '.join(shares)}"])


def main(arguments: list[str] | None = None) -> int:
    options = parse(arguments)
    seeds = options.seeds or list(range(options.first, options.first + options.programs))
    if options.subject:
        seeds = [seed for seed in seeds if options.subject in subjects_of(seed)]
    if options.show:
        print("\n".join(f"# seed {seed}\n{write(seed).source}" for seed in seeds))
        return 0
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="outplay-fuzzer-") as folder:
        os.environ["OUTPLAY_CACHE"] = folder
        verdicts = run(seeds, options)
    print(f"{len(verdicts)} programs in {time.monotonic() - start:.0f} s\n{summary(verdicts)}")
    return int(any(verdict.is_failure for verdict in verdicts.values()))


if __name__ == "__main__":
    sys.exit(main())
