"""The README's chart: how many times as fast as each peer."""

import matplotlib

matplotlib.use("svg")

from matplotlib import pyplot

_COLOURS = {"BitBully": "#2f6fb3", "OpenSpiel": "#2f9e77", "easyAI": "#d0802a"}


def draw(comparisons, path):
    rows = [row for row in comparisons if row.peer in _COLOURS]
    pyplot.rcParams.update({"svg.hashsalt": "outplay", "svg.fonttype": "none", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(7.6, 0.27 * len(rows) + 0.8), layout="constrained")
    speeds = [row.theirs / row.ours for row in rows]
    colours = [_COLOURS[row.peer] for row in rows]
    bars = axes.barh([row.task for row in rows], [s - 1 for s in speeds], left=1, color=colours)
    labels = [f"{s:,.{int(s < 100)}f}× {row.peer}" for s, row in zip(speeds, rows, strict=True)]
    axes.bar_label(bars, labels, padding=4)
    axes.set(xscale="log", xlim=(min(1, *speeds), max(speeds) * 12))
    axes.set_xlabel("outplay's speed as a multiple of the peer's, one thread each")
    axes.xaxis.set_major_formatter("{x:,.0f}×")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
