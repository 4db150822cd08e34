"""A run as a picture: its Elo and its loss against the games played."""

from collections.abc import Sequence
from pathlib import Path

from outplay.arena.plot import INK, drawing
from outplay.learning.run import Milestone


def save_plot(milestones: Sequence[Milestone], title: str, path: Path) -> None:
    games, seconds, loss, elo = zip(*milestones, strict=True)
    heading = f"{title}: {games[-1]:,} games in {seconds[-1] / 60:.1f} minutes"
    labels = "Elo over the untrained player", "Loss: the mean squared error"
    with drawing(heading, (10, 3.6), path) as both:
        for axes, values, label in zip(both, (elo, loss), labels, strict=True):
            axes.plot(games, values, color=INK, marker=".")
            axes.set(xscale="log", xlabel="Games", ylabel=label)
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.xaxis.set_minor_formatter("")
            axes.set_ylim(bottom=min(0, *values))
            axes.spines[["top", "right"]].set_visible(False)
