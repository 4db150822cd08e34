"""How commands print: JSON lines, plain tables, and progress on a terminal."""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from outplay.engine import Engine
from outplay.results import Statistics

_PATIENCE = 0.4
"""Work that ends within this many seconds shows no progress at all."""


def print_json(fields: Mapping[str, Any]) -> None:
    """One object on one line, flushed so that a reader down a pipe has it at once."""
    print(json.dumps(fields, allow_nan=False), flush=True)


def print_table(rows: Iterable[Sequence[object]], align: str = "") -> None:
    """Rows in columns. `align` has a `<` or a `>` for each column; the default is `<`."""
    table = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = zip(row, align.ljust(len(widths), "<"), widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


class Progress:
    """How far some work has come. Any thread may set or advance it."""

    def __init__(self, total: int | None) -> None:
        self.done = 0
        self.total = total

    def advance(self, steps: int = 1) -> None:
        self.done += steps

    def update(self, done: int, total: int) -> None:
        self.done, self.total = done, total


@contextmanager
def progress(
    label: str, total: int | None = None, *, detail: Callable[[], str] | None = None
) -> Iterator[Progress]:
    """Show a spinner, or a bar towards `total`, on stderr if that is a terminal.

    `detail` is asked a few times a second, from another thread, for text to put beside it.
    """
    work, ended = Progress(total), threading.Event()
    painter = threading.Thread(target=_paint, args=(label, work, detail, ended), daemon=True)
    if sys.stderr.isatty():
        painter.start()
    try:
        yield work
    finally:
        ended.set()
        if painter.ident:
            painter.join()


def _paint(
    label: str, work: Progress, detail: Callable[[], str] | None, ended: threading.Event
) -> None:
    if ended.wait(_PATIENCE):
        return
    from rich import progress as bars
    from rich.console import Console

    columns: list[bars.ProgressColumn] = [bars.SpinnerColumn()]
    columns.append(bars.TextColumn("{task.description}", markup=False))
    if work.total is not None:
        columns += [bars.BarColumn(24), bars.MofNCompleteColumn()]
    columns += [bars.TimeElapsedColumn(), bars.TextColumn("{task.fields[detail]}", markup=False)]
    display = bars.Progress(
        *columns,
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=False,
        # Results that go to a file or a pipe must not be drawn into the terminal instead.
        redirect_stdout=sys.stdout.isatty(),
    )
    task = display.add_task(label, detail="")
    with display:
        while not ended.is_set():
            text = detail() if detail else ""
            display.update(task, completed=work.done, total=work.total, detail=text, refresh=True)
            ended.wait(0.1)


def work_of(engine: Engine) -> str:
    """A running search's work, as a `detail` of `progress`."""
    work = engine.statistics
    return f"{work.nodes:,} nodes" + (f", depth {work.depth}" if work.depth else "")


def work_words(work: Statistics) -> str:
    """What a finished search has cost."""
    return "From the book." if work.book else f"{work.nodes:,} nodes in {work.seconds:.2f} s"
