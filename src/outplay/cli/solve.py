"""`outplay solve`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from outplay import notation
from outplay.cli import options
from outplay.cli.options import option
from outplay.cli.output import print_json, progress, work_of, work_words
from outplay.coach.values import solution_words
from outplay.engine import Engine, has_chances
from outplay.engine.choosing import require_solvable
from outplay.engine.limits import Limits
from outplay.errors import InvalidInput, Unsolved, printable
from outplay.game import Position, rules
from outplay.loading import GameSpec
from outplay.match.scoresheet import result_from
from outplay.match.words import result_words
from outplay.results import Solution

File = Annotated[Path | None, option("--file FILE", "Solve a position from each line; - is stdin.")]


def command(
    game: options.Game = "tictactoe",
    moves: options.Moves = "",
    position: options.Start = None,
    file: File = None,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    threads: options.Threads = 1,
    memory: options.Memory = "256MiB",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    book: options.UseBook = True,
    as_json: options.Json = False,
) -> None:
    """Find a position's exact value for the side to move, and a best move.

    The exit status is 1 if a limit leaves a position unsolved.
    """
    Limits.read(None, seconds, nodes, None)
    engine = Engine(threads=threads, memory=memory, book=book)
    if file is not None:
        if moves or position is not None:
            raise InvalidInput("--file gives the positions. Leave out --moves and --position.")
        settings = {"seconds": seconds, "nodes": nodes, "threads": threads, "memory": memory}
        spread = {"workers": workers, "scheduler": scheduler, "out": out, "book": book}
        _solve_file(GameSpec.parse(game), file, as_json, settings | spread)
        return
    if (workers, scheduler, out) != (None, None, None):
        raise InvalidInput("--workers, --scheduler and --out go with --file. Try --threads.")
    start = options.position_of(game, position, moves)
    try:
        with progress("Solving", detail=lambda: work_of(engine)):
            solution = engine.solve(start, seconds=seconds, nodes=nodes)
    except Unsolved as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    work = engine.statistics
    if as_json:
        text = moves.strip() if position is None else notation.position_text(start)
        print_json(_fields(text, start, solution, work.nodes, work.seconds))
    else:
        print(_sentence(start, solution, has_chances(engine, start)))
        if rules.result_of(start) is None:
            print(work_words(work))


def _solve_file(game: GameSpec, file: Path, as_json: bool, settings: dict[str, Any]) -> None:
    from outplay.arena.solving import solve_all
    from outplay.records.problems import load_problems, read_problem

    require_solvable(game.start())
    with progress("Reading"):
        problems = load_problems(game.start(), file)
    lines = [text for text, _ in problems]
    width, unsolved = min(max(map(len, lines)), 70), 0
    settings = settings | {"positions": [position for _, position in problems]}
    with (
        progress("Solving", len(lines)) as bar,
        closing(solve_all(game, lines, read_problem, **settings)) as results,
    ):
        for (text, position), solved in zip(problems, results, strict=True):
            if as_json:
                print_json(_fields(text, position, solved.solution, solved.nodes, solved.seconds))
            else:
                shown = printable(text, 500)
                print(f"{shown:<{width}}  {_sentence(position, solved.solution)}", flush=True)
            unsolved += solved.solution is None
            bar.advance()
    if unsolved:
        print(f"{unsolved:,} of {len(lines):,} not solved within the limit.", file=sys.stderr)
        raise typer.Exit(1)


def _fields(
    text: str, position: Position, solution: Solution | None, nodes: int, seconds: float
) -> dict[str, Any]:
    move = None
    if solution and rules.has_choice(position):
        move = notation.move_text(position, solution.move)
    return {
        "position": text,
        **{name: getattr(solution, name, None) for name in ("outcome", "margin", "plies")},
        "expected": solution and solution.expected,
        "move": move,
        "nodes": nodes,
        "seconds": round(seconds, 6),
    }


def _sentence(position: Position, solution: Solution | None, has_chances: bool = False) -> str:
    if solution is None:
        return "Not solved."
    names, mover = notation.view_of(position).players, rules.turn_of(position)
    if payoffs := rules.payoffs_of(position):
        return f"The game is over. {result_words(result_from(payoffs), [*map(printable, names)])}"
    words = solution_words(solution, rules.form_of(position), has_chances)
    if rules.is_throw(position):
        return f"{printable(names[mover])}, to throw, {words}."
    move = printable(notation.move_text(position, solution.move))
    return f"{printable(names[mover])}, to move, {words}. Best move: {move}"
