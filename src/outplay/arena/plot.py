"""An arena's result as a picture: the ratings, beside the sequential test or the pairings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from outplay.arena.sequential import BOUND, SequentialTest
from outplay.arena.standings import Standings
from outplay.errors import InvalidInput, printable, require
from outplay.files.writing import check_writable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf")
INK, _FAINT = "#1f5fa8", "#888888"


def check_plot(path: Path) -> None:
    """Find out before the games, not after them, that the picture cannot be made."""
    name = printable(str(path), 200)
    if path.suffix.lower() not in _FORMATS:
        raise InvalidInput(f"A plot's name ends in .png, .svg or .pdf, and {name} does not.")
    check_writable(path)
    require("matplotlib", "plot")


@contextmanager
def drawing(title: str, size: tuple[float, float], path: Path) -> Iterator[Sequence["Axes"]]:
    """Two axes side by side, which are saved at the end."""
    import matplotlib
    from matplotlib.figure import Figure

    # A name is text, even with two dollar signs in it.
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=size, layout="constrained")
        figure.suptitle(title)
        yield list(figure.subplots(1, 2))
        figure.savefig(path.expanduser(), dpi=110)


def save_plot(standings: Standings, title: str, path: Path) -> None:
    players = len(standings.names)
    size = (max(10, 5 + 0.7 * players), max(3.6, 1.8 + 0.45 * players))
    with drawing(f"{title}: {standings.games:,} games", size, path) as (left, right):
        _ratings(left, standings)
        if standings.test:
            _test(right, standings.test)
        else:
            _pairings(right, standings)


def _short(name: str) -> str:
    return name if len(name) <= 24 else f"…{name[-23:]}"


def _ratings(axes: "Axes", standings: Standings) -> None:
    ranking = standings.ranking()
    ends = [x for _, rating in ranking for x in vars(rating).values() if x is not None]
    margin = max(10, (max(ends) - min(ends)) / 8)
    left, right = min(ends) - margin, max(ends) + margin
    for row, (_, rating) in enumerate(ranking):
        for end, edge, arrow in ((rating.low, left, "<"), (rating.high, right, ">")):
            reach = edge if end is None else end
            style = {"marker": arrow, "linestyle": ":"} if end is None else {"marker": "|"}
            axes.plot([rating.elo, reach], [row, row], color=INK, markevery=[1])[0].set(**style)
        axes.plot(rating.elo, row, "o", color=INK)
        label = f"{round(rating.elo):+d}" if round(rating.elo) else "0"
        axes.annotate(label, (rating.elo, row), (0, 7), textcoords="offset points", ha="center")
    axes.axvline(0, color=_FAINT, linewidth=0.6, linestyle="--", zorder=0)
    axes.set_yticks(range(len(ranking)), [_short(name) for name, _ in ranking])
    axes.set_ylim(len(ranking) - 0.5, -0.6)
    axes.set_xlabel(f"Elo above {_short(standings.names[-1])}, with 95% intervals")
    axes.spines[["top", "right"]].set_visible(False)


def _pairings(axes: "Axes", standings: Standings) -> None:
    names = [name for name, _ in standings.ranking()]
    scores = [[standings.tally(a, b).score if a != b else 0.5 for b in names] for a in names]
    axes.imshow(scores, cmap="RdBu", vmin=-0.1, vmax=1.1, aspect="auto")
    for row, line in enumerate(scores):
        for column, score in enumerate(line):
            if row != column:
                ink = "white" if abs(score - 0.5) > 0.35 else "black"
                axes.text(column, row, f"{score:.0%}", ha="center", va="center", color=ink)
    labels = [_short(name) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), labels)
    axes.set_xlabel("The row's share of the points against the column")


def _test(axes: "Axes", test: SequentialTest) -> None:
    axes.plot(range(0, 2 * len(test.path), 2), test.path, color=INK)
    verdicts = (f"passed: more than {test.low:g} Elo", f"failed: less than {test.high:g} Elo")
    for bound, words in zip((BOUND, -BOUND), verdicts, strict=True):
        axes.axhline(bound, color=_FAINT, linestyle="--", linewidth=0.8)
        axes.annotate(words, (0, bound), (2, 4), textcoords="offset points")
    axes.set_ylim(-1.3 * BOUND, 1.3 * BOUND)
    axes.set_xlabel("Games")
    axes.set_ylabel("Log-likelihood ratio")
    axes.spines[["top", "right"]].set_visible(False)
