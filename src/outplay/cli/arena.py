"""`outplay arena`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from outplay.arena import plot, referee, tournament
from outplay.arena.ratings import elo_text, interval_text
from outplay.arena.sequential import BOUND, RISK, SequentialTest
from outplay.arena.standings import Standings
from outplay.cli import options
from outplay.cli.options import argument, option
from outplay.cli.output import print_json, print_table, progress
from outplay.errors import printable
from outplay.match.players import read_limits

_RECORD = "{0.wins}-{0.draws}-{0.losses}"
_GAMES = 100
_GAMES_OF_A_TEST = 20_000


def command(
    game: options.Game,
    players: Annotated[
        list[str],
        argument(
            "PLAYER...",
            "easy, medium, hard, best, best@nodes=1000, bots.py:function, "
            "policies:mine.py:first,second=2, gtp:COMMAND or gomocup:COMMAND. "
            "NAME= in front gives it a name.",
        ),
    ],
    games: Annotated[
        int | None,
        option(
            "--games N",
            f"Games between each two players: {_GAMES}, or with --sprt up to {_GAMES_OF_A_TEST:,}.",
        ),
    ] = None,
    nodes: options.Nodes = None,
    seconds: options.Seconds = None,
    depth: Annotated[
        int | None, option("--depth N", "Limit each search to this many moves ahead.")
    ] = None,
    sprt: Annotated[
        str | None,
        option(
            "--sprt LOW,HIGH",
            "Stop once it is clear whether the first player gains LOW or HIGH Elo on the "
            "second, as in 0,20.",
        ),
    ] = None,
    plies: Annotated[
        int | None, option("--plies N", "Open each game with this many random moves.")
    ] = None,
    openings: Annotated[
        Path | None, option("--openings FILE", "Take the openings from here, one a line.")
    ] = None,
    seed: Annotated[int, option("--seed N", "Another seed gives other games.")] = 0,
    timeout: Annotated[
        float, option("--timeout S", "A player that hangs for this long forfeits.")
    ] = 10,
    memory: options.Memory = "64MiB",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    picture: Annotated[
        Path | None, option("--plot FILE", "Draw the result, as .png, .svg or .pdf.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Run a round robin and rate the players, in Elo above the last one named.

    Each opening is played from both seats. With no limit given, a search takes 20,000 positions.
    """
    test = None if sprt is None else SequentialTest.parse(sprt)
    usual = _GAMES_OF_A_TEST if test else _GAMES
    rounds = tournament.rounds_for(usual if games is None else games)
    if picture:
        plot.check_plot(picture)
    limits = read_limits(depth, seconds, nodes)
    event = tournament.plan(
        game,
        players,
        limits,
        seed=seed,
        plies=plies,
        book=openings,
        memory=memory,
        timeout=timeout,
        out=out,
    )
    standings = Standings(event.names, test)
    played = tournament.play(event, rounds, workers=workers, scheduler=scheduler, out=out)
    total, said, interrupted = rounds * len(event.round), set[tuple[str, str]](), False
    try:
        with closing(played), progress("Playing", total, detail=lambda: _live(standings)) as bar:
            for one in played:
                _report_forfeit(one, said)
                standings.add(one)
                bar.advance()
                if standings.decided:
                    break
    except KeyboardInterrupt:
        interrupted = True
        resume = "Run the same command to resume." if out else "With --out FILE a run can resume."
        print(f"Interrupted. {resume}", file=sys.stderr)
    title = printable(str(event.job.game), 200)
    if as_json:
        print_json({"game": str(event.job.game), "interrupted": interrupted, **standings.summary()})
    elif standings.games:
        _print(title, event, standings)
    if picture and standings.games:
        plot.save_plot(standings, title, picture)
    if interrupted:
        raise KeyboardInterrupt


def _live(standings: Standings) -> str:
    if standings.test:
        return f"LLR {standings.test.path[-1]:+.2f} of ±{BOUND:.2f}"
    name = max(standings.names, key=lambda name: standings.tally(name).score)
    score = standings.tally(name).score
    return f"{printable(name, 20)} leads with {score:.0%}" if score > 0.5 else ""


def _report_forfeit(game: referee.PlayedGame, said: set[tuple[str, str]]) -> None:
    """Only the first of each kind: a broken player would fill the screen."""
    loser = game.players[game.winner == 0]
    if game.fault is not None and (loser, game.reason) not in said:
        said.add((loser, game.reason))
        line = f"{loser} forfeits game {game.number} ({game.reason}): {game.fault}"
        print(printable(line, 600), file=sys.stderr)


def _print(title: str, event: tournament.Tournament, standings: Standings) -> None:
    limits = ", ".join(f"{name}={value}" for name, value in event.limits.items())
    opened = f"{len(event.book):,} given" if event.book else f"{event.plies} random moves"
    print(f"{title}: {standings.games:,} games; {limits}; openings: {opened}\n")
    rows = [("Player", "Elo", "95% interval", "Score", "Won", "Drawn", "Lost")]
    for name, rating in standings.ranking():
        tally = standings.tally(name)
        interval = "anchor" if name == standings.names[-1] else interval_text(rating)
        counts = (f"{tally.wins}", f"{tally.draws}", f"{tally.losses}")
        rows.append((name, elo_text(rating.elo), interval, f"{tally.score:.1%}", *counts))
    print_table(rows, "<>>>>>>")
    if len(standings.names) > 2:
        print("\nWon-drawn-lost, the row against the column:")
        names = [name for name, _ in standings.ranking()]
        cross = [["", *map(str, range(1, len(names) + 1))]]
        for place, a in enumerate(names, 1):
            cells = ["." if a == b else _RECORD.format(standings.tally(a, b)) for b in names]
            cross.append([f"{place} {a}", *cells])
        print_table(cross, "<" + ">" * len(names))
    print(f"\nThe first seat scored {standings.first_seat().score:.1%}.")
    anchor = standings.names[-1]
    if len(standings.names) > 2 and standings.tally(anchor).score in (0, 1):
        print(f"{anchor} is too far from the rest to rate them well. Name a closer player last.")
    if standings.distinct_games < 0.8 * standings.games:
        print(
            f"Only {standings.distinct_games:,} of the games differ. More --plies vary them more."
        )
    for (name, reason), count in sorted(standings.forfeits.items()):
        print(printable(f"{name} forfeited {count:,} (reason: {reason}).", 200))
    if standings.test:
        print(_verdict(standings.test, *standings.names))


def _verdict(test: SequentialTest, new: str, old: str) -> str:
    words = {
        "passed": f"{new} gains more than {test.low:g} Elo on {old}",
        "failed": f"{new} gains less than {test.high:g} Elo on {old}",
        "undecided": f"it takes more --games to tell {test.low:g} Elo from {test.high:g}",
    }
    evidence = f"LLR {test.path[-1]:+.2f} of ±{BOUND:.2f}, {RISK:.0%} risk"
    return f"Test {test.verdict}: {words[test.verdict]} ({evidence})."
