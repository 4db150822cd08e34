"""`outplay check`."""

import dataclasses
import itertools
from typing import Annotated

import typer

from outplay.checking import Problem, Report, check
from outplay.cli.options import Game, Json, option
from outplay.cli.output import print_json, progress
from outplay.errors import printable
from outplay.loading import load
from outplay.match.words import listed

_SHOWN_MOVES = 120
_LEAST_SHARE = 0.01


def command(
    game: Game,
    games: Annotated[int, option("--games N", "The most random games to play.")] = 200,
    seconds: Annotated[
        float, option("--seconds S", "About how long to look, in processor time, compiling aside.")
    ] = 8,
    seed: Annotated[int, option("--seed N", "Play other random games.")] = 0,
    as_json: Json = False,
) -> None:
    """Test a game's rules, notation, view and hooks, and tell how fast it runs.

    Each problem comes with the shortest moves that were found to show it. The exit status is 1 if
    there is any.
    """
    start = load(game)
    with progress("Checking"):
        report = check(start, games=games, seconds=seconds, seed=seed)
    if as_json:
        print_json({"game": game, "ok": not report.problems, **dataclasses.asdict(report)})
    else:
        sections = (_summary, _time, _notes, _unjudged, _problems, _verdict)
        print("\n\n".join(paragraph for section in sections for paragraph in section(report)))
    if report.problems:
        raise typer.Exit(1)


def _summary(report: Report) -> list[str]:
    if report.backend is None:
        return []
    *wins, drawn = report.results
    ends = f"the seats won {listed(list(map(str, wins)))}, and {drawn} had no one winner"
    if len(wins) <= 2:
        ends = f"the first player won {wins[0]}, the second {wins[-1]}, and {drawn} were drawn"
        ends = ends if len(wins) == 2 else f"{wins[0]} scored above 0"
    speeds = ", ".join(f"{speed:,.0f} {name}" for name, speed in report.speeds.items())
    lines = [
        f"Checked:   {report.positions:,} positions, and {report.solved:,} solved exactly",
        f"Games:     {report.games} at random, of {report.plies:.0f} moves on average: {ends}",
        f"Back end:  {report.backend}" + (f". {report.cause}" if report.cause else ""),
        *([f"Speed:     {speeds} (positions a processor second)"] if speeds else []),
    ]
    return ["\n".join(lines)]


def _time(report: Report) -> list[str]:
    lines = []
    for method, group in itertools.groupby(report.shares, lambda one: one.method):
        shares = list(group)
        total = sum(one.share for one in shares)
        lines.append(f"{f'{total:.0%}' if total >= _LEAST_SHARE else '<1%':>6}  {method}")
        for one in shares:
            if one.share >= _LEAST_SHARE:
                where = f" ({one.place})" if one.place else ""
                lines.append(f"{one.share:12.0%}  {printable(one.function + where)}")
    heading = "Native time in random games, by method and helper:"
    return ["\n".join([heading, *lines])] if lines else []


def _notes(report: Report) -> list[str]:
    return [f"Note ({note.kind}): {note.message}" for note in report.notes]


def _unjudged(report: Report) -> list[str]:
    lines = [f"Too little seen to judge {one.kind}: {one.message}." for one in report.unjudged]
    return ["\n".join([*lines, "More --seconds or --games may help."])] if lines else []


def _problems(report: Report) -> list[str]:
    return list(map(_paragraph, report.problems))


def _paragraph(problem: Problem) -> str:
    moves = " ".join(problem.moves[:_SHOWN_MOVES])
    if len(problem.moves) > _SHOWN_MOVES:
        moves += f" and {len(problem.moves) - _SHOWN_MOVES} more, which --json lists"
    where = f"After: {moves}" if moves else "At the start."
    return f"Problem ({problem.kind}): {problem.message}\n{where}"


def _verdict(report: Report) -> list[str]:
    count = len(report.problems)
    found = f"{count or 'No'} problem{'' if count == 1 else 's'} found."
    if not report.backend:
        return [f"{found} Mend it, then check again for the rest."]
    return [found + " Not all was judged: see above." * bool(report.unjudged)]
