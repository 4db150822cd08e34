"""A game teaches itself an evaluation, by playing against itself."""

from contextlib import closing
from pathlib import Path

from outplay.engine.model import Model
from outplay.files.writing import check_writable
from outplay.game import Position


def learn(
    start: Position,
    *,
    seconds: float | None = None,
    games: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    resume: str | Path | Model | None = None,
) -> Model:
    """A model of the game that begins there, after so many seconds or games, or ten minutes.

    It uses all cores, or so many `threads`. The same `seed` and `games` give the same model.

    `resume` is a file in which the run is kept: if it is there, the run goes on from it, and the
    limits count from the run's beginning. Or it is a model, whose weights a new run begins with.
    """
    # Imported only here, so that playing a game does not wait for it.
    from outplay.learning import session
    from outplay.learning.crew import Crew, thread_count

    goal, count = session.read_goal(seconds, games), thread_count(threads)
    path = None if resume is None or isinstance(resume, Model) else Path(resume).expanduser()
    if path:
        check_writable(path)
    if path and path.exists():
        run, usual = session.resume(start, seed, path)
    else:
        run = session.begin(start, seed, resume if isinstance(resume, Model) else None)
        usual = session.USUAL_GOAL
    with closing(Crew(start, count)) as crew:
        return session.carry_out(run, goal or usual, crew, path, lambda milestone: None)[0]
