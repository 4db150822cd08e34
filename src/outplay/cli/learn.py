"""`outplay learn`."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from outplay.arena.plot import check_plot
from outplay.arena.ratings import Rating, elo_text, interval_text
from outplay.arena.standings import Tally
from outplay.cli import options
from outplay.cli.options import option
from outplay.cli.output import print_json, print_table, progress
from outplay.engine.model import Model
from outplay.engine.model_files import place_for
from outplay.engine.runner import own_policies
from outplay.errors import InvalidInput, printable
from outplay.files.reading import read_bytes, short_name
from outplay.files.writing import check_writable
from outplay.game import Position, rules
from outplay.learning import checkpoint, session, verdict, weights
from outplay.learning.checkpoint import Goal
from outplay.learning.crew import ClusterCrew, Crew, thread_count
from outplay.learning.plot import save_plot
from outplay.learning.run import Counts, Milestone, Run
from outplay.loading import GameSpec
from outplay.match.players import load_policies, read_policies

_ROW = "{:>8}  {:>12}  {:>7}  {:>6}"
_WEIGHTS_GOAL = Goal(60, None)


def command(
    game: options.Game,
    minutes: Annotated[
        float | None, option("--minutes M", "Learn for this long. The default is 10.")
    ] = None,
    games: Annotated[
        int | None, option("--games N", "Learn from this many games, rounded up a little.")
    ] = None,
    seed: Annotated[
        int | None, option("--seed N", "With the same --games, a seed gives the same model.")
    ] = None,
    out: Annotated[
        Path | None, option("--out FILE", "Save the model here, for the player learned:FILE.")
    ] = None,
    resume: Annotated[
        bool, option("--resume", "Go on with the last run. The limits count from its beginning.")
    ] = False,
    tested: Annotated[
        bool, option("--test/--no-test", "Play the model against best. Skip it only with --out.")
    ] = True,
    picture: Annotated[
        Path | None, option("--plot FILE", "Draw the run, as .png, .svg or .pdf.")
    ] = None,
    fitting: Annotated[
        bool, option("--weights", "Make no model, but fit the weights of policies, for a minute.")
    ] = False,
    policy: Annotated[
        list[str] | None,
        option("--policy FILE:NAME", "With --weights: fit this, not the game's own. Repeat it."),
    ] = None,
    workers: Annotated[
        int | None, option("--workers N", "Cores to use. The default is all of them.")
    ] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Let a game teach itself an evaluation from its rules alone.

    The model then plays against best. If it is stronger, best, hints and the coach use it.
    """
    if minutes is not None and not 0 < minutes < 1e7:
        raise InvalidInput(f"--minutes must be more than 0, not {minutes:g}.")
    goal = session.read_goal(minutes and 60 * minutes, games)
    threads = thread_count(workers, scheduler)
    spec = GameSpec.parse(game)
    start = spec.start()
    if fitting:
        if out or resume or picture or scheduler:
            raise InvalidInput("--weights takes no --out, --resume, --plot or --scheduler.")
        _fit_weights(start, policy or [], goal or _WEIGHTS_GOAL, seed, threads, as_json)
        return
    if policy:
        raise InvalidInput("--policy goes with --weights. A model needs no policy.")
    if picture:
        check_plot(picture)
    home, is_used = _home_of(start, out)
    if is_used and not tested:
        raise InvalidInput("best uses no model untested. With --no-test, give another --out FILE.")

    kept = home.with_name(f"{home.name}.checkpoint")
    with progress("Looking at the game"):
        run, goal = _run_from(kept, home, start, seed, goal, resume)
    crew = ClusterCrew(start, spec, scheduler) if scheduler is not None else Crew(start, threads)
    try:
        with closing(crew):
            model, last = _learn(run, goal, crew, kept, as_json)
        milestones = [*(one for one in run.milestones if one.games < last.games), last]
        if picture:
            save_plot(milestones, printable(str(spec), 200), picture)
        saved = home.with_name(f"{home.name}.candidate") if is_used else home
        model.save(saved)
        judged = _judge(game, start, saved, run, workers, scheduler) if tested else None
    except KeyboardInterrupt:
        print("Interrupted. Add --resume to the same command to go on.", file=sys.stderr)
        raise
    if is_used := is_used and bool(judged and judged.is_stronger):
        saved = saved.replace(home)
    if as_json:
        print_json(_summary(run, saved, is_used, judged))
    else:
        _print_ending(run, saved, is_used, judged)


def _home_of(start: Position, out: Path | None) -> tuple[Path, bool]:
    """Where the model goes, and whether `best` will find it there."""
    usual = place_for(start)
    if out is None and usual is None:
        raise InvalidInput("This game has no file to keep a model beside. Give --out FILE.")
    home = Path(out or usual or "").expanduser().resolve()
    if home == usual:
        home.parent.mkdir(parents=True, exist_ok=True)
    check_writable(home)
    if out and home.is_file() and read_bytes(home, 1) not in (b"", b"PK"):
        raise InvalidInput(f"{short_name(home)} is not a model, so it is not replaced.")
    return home, home == usual


def _run_from(
    kept: Path, home: Path, start: Position, seed: int | None, goal: Goal | None, resume: bool
) -> tuple[Run, Goal]:
    if resume and kept.exists():
        run, earlier = session.resume(start, seed, kept)
        if (goal or earlier).is_met(run.counts):
            reached = f"{run.counts.seconds / 60:.1f} minutes and {run.counts.games:,} games"
            print(f"The run has had {reached}. To learn more, ask for more.", file=sys.stderr)
        return run, goal or earlier
    if resume and not home.exists():
        raise InvalidInput(f"There is no {short_name(kept)} to resume. Leave out --resume.")
    if not resume and checkpoint.is_unfinished(kept):
        raise InvalidInput(
            f"{short_name(kept)} holds a run that has not ended. Add --resume, or delete that file."
        )
    return session.begin(
        start, seed, Model.load(home) if resume else None
    ), goal or session.USUAL_GOAL


def _learn(run: Run, goal: Goal, crew: Crew, kept: Path, as_json: bool) -> tuple[Model, Milestone]:
    shown = -1.0

    def report(milestone: Milestone, is_last: bool = False) -> None:
        nonlocal shown
        games, seconds, loss, elo = milestone
        if as_json:
            print_json(
                {"games": games, "seconds": round(seconds, 1), "loss": loss, "elo": round(elo)}
            )
        elif is_last or seconds >= shown + 1:
            print(
                _ROW.format(_clock(seconds), f"{games:,}", f"{loss:.4f}", elo_text(elo)), flush=True
            )
            shown = seconds

    if not as_json:
        symmetries = f", {1 + len(run.plan.images)} symmetries" * bool(run.plan.images)
        print(f"{run.plan.design.inputs:,} inputs{symmetries}. Elo is over the untrained player.\n")
        print(_ROW.format("time", "games", "loss", "Elo"), flush=True)
    with progress("Learning", detail=lambda: _so_far(run.counts, goal)):
        model, last = session.carry_out(run, goal, crew, kept, report)
    if not run.milestones or run.milestones[-1].games < last.games or as_json:
        report(last, is_last=True)
    return model, last


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _so_far(counts: Counts, goal: Goal) -> str:
    games = f"{counts.games:,}" + (f" of {goal.games:,}" if goal.games else "")
    left = f", {_clock(max(0, goal.seconds - counts.seconds))} to go" if goal.seconds else ""
    return f"{games} games, loss {counts.loss:.4f}{left}"


def _judge(
    game: str, start: Position, model: Path, run: Run, workers: int | None, scheduler: str | None
) -> verdict.Verdict:
    tallies = [Tally(0, 0, 0)]
    patience = max(20, run.counts.seconds / 5)
    with progress("Playing against best", detail=lambda: _record(tallies[-1])):
        plies, is_lucky = run.plan.habits.plies, rules.form_of(start).has_chance
        return verdict.judge(
            game, model, plies, is_lucky, patience, workers, scheduler, tallies.append
        )


def _record(tally: Tally) -> str:
    return f"won {tally.wins}, drew {tally.draws}, lost {tally.losses}"


def _rated(score: float, rating: Rating) -> str:
    return f"{score:.0%}, or {elo_text(rating.elo)} Elo (95% interval: {interval_text(rating)})"


def _print_ending(run: Run, saved: Path, is_used: bool, judged: verdict.Verdict | None) -> None:
    print(f"\nThe same model again: --seed {run.seed} --games {run.counts.games}")
    if judged:
        print(
            f"Against best with {judged.rival}, at {judged.seconds:g} s a move, "
            f"it {_record(judged.tally)}: {_rated(judged.tally.score, judged.rating)}."
        )
    if is_used:
        print(f"It is stronger, so best, hints and the coach now use it: {short_name(saved)}")
        return
    if judged and not judged.is_stronger:
        print("That does not show it to be stronger. To learn on, add --resume and more --minutes.")
    print(f"best stays as it was. The model is the player learned:{short_name(saved)}")


def _summary(
    run: Run, saved: Path, is_used: bool, judged: verdict.Verdict | None
) -> dict[str, Any]:
    return {
        "model": str(saved),
        "games": run.counts.games,
        "seed": run.seed,
        "in_use": is_used,
        "verdict": judged
        and {
            "rival": judged.rival,
            "seconds": judged.seconds,
            **vars(judged.tally),
            **vars(judged.rating),
            "stronger": judged.is_stronger,
        },
    }


def _fit_weights(
    start: Position, named: list[str], goal: Goal, seed: int | None, threads: int, as_json: bool
) -> None:
    session.check_start(start)
    rules.require_duel(start, "--weights", "Leave it out to learn a model.")
    given = read_policies(named)
    terms = weights.terms_of(load_policies(given, start) or own_policies(start), start)
    seen = [Counts()]
    seed, crew = session.read_seed(seed), Crew(start, threads)
    with closing(crew), progress("Fitting", detail=lambda: _so_far(seen[-1], goal)):
        work = partial(weights.fit, start, terms, goal, seed, crew, seen.append)
        fitted = session.shielded(work, crew.stop)
    pairs = list(zip(terms, fitted.weights, strict=True))
    if as_json:
        found = [{"policy": term.name, "weight": weight} for term, weight in pairs]
        print_json(
            {"weights": found, "games": fitted.games, "score": fitted.score, **vars(fitted.rating)}
        )
        return
    rows = [(printable(term.name), f"{term.weight:g}", f"{weight:g}") for term, weight in pairs]
    print_table([("policy", "was", "fitted"), *rows], "<>>")
    print(f"\nThe same weights again: --seed {seed} --games {fitted.games}")
    print(f"Against the old ones at equal depth they score {_rated(fitted.score, fitted.rating)}.")
    if (fitted.rating.low or 0) <= 0:
        print("That does not show them to be stronger.")
    elif len(given) == len(terms):
        parts = (
            f"{part.partition('=')[0]}={weight:g}"
            for part, weight in zip(named, fitted.weights, strict=True)
        )
        print(f"As a player: {printable('policies:' + ','.join(parts), 2000)}")
