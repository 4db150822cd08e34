"""Where a game's native time goes. Random games run in a build that says where it is."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from outplay.compiler.compilation import BuildSpec, Code, Compilation
from outplay.compiler.errors import Outgrown
from outplay.compiler.primitives import Packed, Work, kernel
from outplay.compiler.runtime.build import Site
from outplay.compiler.runtime.calling import Faulted
from outplay.game import Policy, Position
from outplay.game.rules import seats_of
from outplay.search import bindings, comparison, evaluation
from outplay.search.primitives import COMMON, SEED
from outplay.search.randomness import below

_QUESTIONS = ("moves", "play", "result", "turn")
_LONGEST_GAME = 400
_PAUSE = 0.0003

Samples: TypeAlias = Counter[tuple[str, Site | None]]
"""How often each function was found running, and for which question. None stands for the work of
passing positions and moves between the search and the game."""


def _entry(questions: bindings.Questions) -> Callable[..., int]:
    moves, play, result, turn = (questions[name] for name in _QUESTIONS)
    evaluate = questions.get("evaluate")

    @kernel
    def play_games(work: Work, start: Packed, games: int) -> int:
        for _ in range(games):
            position = start
            for _ in range(_LONGEST_GAME):
                if result(position) is not None or (count := moves(work, position, 0)) == 0:
                    break
                player = turn(position)
                if evaluate is not None:
                    work.counters[SEED] ^= evaluate(work, position, player) & 1
                position = play(position, work.moves[below(work, count)])
        return 0

    return play_games


def profile(start: Position, policies: Sequence[Policy], seconds: float) -> Samples:
    """Each question is asked once a position. Raises `Unsupported` if that does not compile."""
    compilation = Compilation()
    while True:
        asked = bindings.questions_of(start)
        functions = {name: asked[name] for name in _QUESTIONS}
        if policies:
            functions["evaluate"] = evaluation.evaluation_of(policies, type(start), seats_of(start))
        functions["entry"] = _entry(functions)
        storage = {**COMMON, **evaluation.storage_of(policies)}
        trial = partial(comparison.trial, policies)
        request = BuildSpec(functions, storage, trial, lambda: None, profiled=True)
        try:
            return _sample(compilation.code_for(request, start), start, seconds)
        except Outgrown:
            continue


def _sample(code: Code, start: Position, seconds: float) -> Samples:
    context, packed = code.context(), code.build.pack(start)
    assert packed is not None
    samples, done = Counter[tuple[int, int]](), threading.Event()

    def watch() -> None:
        while not done.wait(_PAUSE):
            samples[context.whereabouts()] += 1

    watcher, games, begun = threading.Thread(target=watch), 1, time.thread_time()
    watcher.start()
    try:
        while (spent := time.thread_time() - begun) < seconds:
            context.call("entry", packed, games)
            games *= 2 if spent < seconds / 8 else 1
    except Faulted as faulted:
        code.recover(faulted, Work(code.storage))
    finally:
        done.set()
        watcher.join()
    found: Samples = Counter()
    for (asked, running), count in samples.items():
        if asked and running:
            question, site = code.build.sites[asked - 1], code.build.sites[running - 1]
            is_own = site.place.file != question.place.file
            found[question.name.removeprefix("list_"), site if is_own else None] += count
    return found
