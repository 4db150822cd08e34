"""`outplay study`."""

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from outplay.cli import options
from outplay.cli.options import argument, option
from outplay.cli.output import print_json, print_table, progress
from outplay.engine.limits import Limits, whole_number
from outplay.errors import InvalidInput, printable
from outplay.files.reading import short_name
from outplay.files.writing import check_writable, write_text
from outplay.studying import running
from outplay.studying.findings import Evidence, Finding, findings_of
from outplay.studying.page import page_of

_SECONDS = 50
_NAMED = ("seats", "thinking", "openings")
"""The topics with several figures."""

_Studied = Sequence[tuple[Evidence, list[Finding]]]


def command(
    names: Annotated[
        list[str], argument("GAME...", "A game, or variants to compare: mnk:k=3 mnk:k=4.")
    ],
    seconds: Annotated[
        float | None, option("--seconds S", f"Play for this long. The default is {_SECONDS}.")
    ] = None,
    games: Annotated[
        int | None,
        option("--games N", "Play so many between equals, and others in proportion. It repeats."),
    ] = None,
    nodes: Annotated[
        int | None, option("--nodes N", "The positions that a careful player searches for a move.")
    ] = None,
    seed: Annotated[int, option("--seed N", "Another seed gives other games.")] = 0,
    html: Annotated[Path | None, option("--html FILE", "Write a page with plots too.")] = None,
    memory: Annotated[str, option("--memory SIZE", "The most memory for solving.")] = "256MiB",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Tell a game's designer whether it is fair, how long and deep it is, and how much is luck."""
    limits = Limits.read(None, seconds, nodes, None)
    games = None if games is None else whole_number("--games", games, 1, 10**6)
    if html:
        if html.suffix.lower() not in (".html", ".htm"):
            raise InvalidInput(f"A page's name ends in .html, and {short_name(html)} does not.")
        check_writable(html)
    with progress("Studying", detail=lambda: f"{bar.done:,} games") as bar:
        variants = running.study(
            names,
            seconds=limits.seconds or (None if games else _SECONDS),
            games=games,
            nodes=limits.nodes,
            seed=seed,
            memory=memory,
            workers=workers,
            scheduler=scheduler,
            report=bar.advance,
        )
    studied = [(evidence, findings_of(evidence)) for evidence in variants]
    if as_json:
        for evidence, findings in studied:
            print_json(_fields(evidence, findings))
    else:
        _print(studied)
    if html:
        write_text(html, page_of(studied, _method(variants)))


def _method(variants: Sequence[Evidence]) -> str:
    played = [game for evidence in variants for game in evidence.played]
    nodes = " or ".join(f"{n:,}" for n in sorted({game.nodes for game in played}))
    careful = f" A careful player is the computer, searching about {nodes} positions a move."
    return f"From {len(played):,} games.{careful * bool(played)} In brackets are 95% intervals."


def _fields(evidence: Evidence, findings: list[Finding]) -> dict[str, Any]:
    found = {
        one.topic.replace(" ", "_"): {"words": one.words, "measures": [*map(asdict, one.measures)]}
        for one in findings
    }
    told = {"game": evidence.name, "sides": evidence.sides, "chance": evidence.form.has_chance}
    return {**told, "games": len(evidence.played), **found}


def _print(studied: _Studied) -> None:
    width = min(100, shutil.get_terminal_size().columns)
    for evidence, findings in studied:
        print(f"{evidence.name}\n")
        for one in findings:
            head = f"  {one.topic.capitalize():<14}"
            words = printable(one.words, 2000)
            print(
                textwrap.fill(
                    words, max(40, width), initial_indent=head, subsequent_indent=" " * len(head)
                )
            )
        print()
    if len(studied) > 1:
        print_table([["", *(evidence.name for evidence, _ in studied)], *_side_by_side(studied)])
        print()
    print(textwrap.fill(_method([evidence for evidence, _ in studied]), width))


def _side_by_side(studied: _Studied) -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for column, (_, findings) in enumerate(studied):
        for one in findings:
            for number, measure in enumerate(one.measures):
                label, text = measure.label, measure.text
                if one.topic == "seats":
                    label = f"seat {number + 1}"
                elif one.topic == "openings":
                    label, text = ("best", "worst")[number], f"{printable(label, 16)}: {text}"
                name = f"{one.topic}, {label}" if one.topic in _NAMED else one.topic
                rows.setdefault(name, [""] * len(studied))[column] = text
    topics = [one.topic for _, findings in studied for one in findings]
    order = sorted(rows, key=lambda name: topics.index(name.partition(",")[0]))
    return [[name, *rows[name]] for name in order]
