"""A study as one HTML page, which needs no script and no other file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from outplay.studying.findings import Evidence, Finding
from outplay.studying.measures import Measure

_COLOURS = ("#2f7fdc", "#e07a1f", "#2aa35c", "#a160e0", "#e0483a", "#14aab4", "#a08a10", "#888888")
_WIDTH, _LEFT, _RIGHT, _ROW, _BARS = 640, 170, 490, 26, 24

_STYLE = """
:root { color-scheme: light dark; font: 100%/1.5 system-ui, sans-serif; }
body { max-width: 44rem; margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2rem 0 0.4rem; padding-top: 1rem; border-top: 1px solid #8884; font-size: 1.2rem; }
h2::first-letter { text-transform: uppercase; }
p { margin: 0.4rem 0; }
i { display: inline-block; width: 0.7em; height: 0.7em; margin-right: 0.4em; border-radius: 50%; }
svg { display: block; width: 100%; margin: 0.6rem 0; fill: currentcolor; font-size: 13px; }
footer { margin-top: 2.5rem; font-size: 0.9rem; opacity: 0.8; }
"""


def page_of(studied: Sequence[tuple[Evidence, list[Finding]]], method: str) -> str:
    title = escape(f"A study of {', '.join(evidence.name for evidence, _ in studied)}")
    topics = dict.fromkeys(one.topic for _, findings in studied for one in findings)
    sections = "\n".join(part for topic in topics for part in _section(topic, studied))
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<main>\n<h1>{title}</h1>\n"
        f"{sections}\n</main>\n<footer>{escape(method)}</footer>\n</html>\n"
    )


def _section(topic: str, studied: Sequence[tuple[Evidence, list[Finding]]]) -> Iterator[str]:
    yield f"<h2>{topic}</h2>"
    rows: list[tuple[Measure, float | None, str]] = []
    for (evidence, findings), colour in zip(studied, _COLOURS, strict=False):
        name = f'<i style="background: {colour}"></i><b>{escape(evidence.name)}</b> '
        for finding in (one for one in findings if one.topic == topic):
            yield f"<p>{name * (len(studied) > 1)}{escape(finding.words)}</p>"
            rows += [(measure, finding.even, colour) for measure in finding.measures]
    for is_share in (True, False):
        if alike := [row for row in rows if row[0].is_share == is_share]:
            yield _intervals(alike)
    lengths = [[game.moves for game in evidence.of_kind("even")] for evidence, _ in studied]
    if topic == "length" and any(lengths):
        yield _histogram(lengths)


def _svg(height: float, label: str, parts: list[str]) -> str:
    head = f'viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(label)}"'
    return f"<svg {head}>{''.join(parts)}</svg>"


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int = 1) -> str:
    return (
        f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'
    )


def _intervals(rows: Sequence[tuple[Measure, float | None, str]]) -> str:
    """A dot for each figure, a bar for its interval, and a tick where it would favour nobody."""
    first = rows[0][0]
    ends = [end for one, *_ in rows for end in (one.low, one.value, one.high) if end is not None]
    low, high = (0, 1) if first.is_share else (min(0, *ends), max(0, *ends))

    def x(value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (value - low) / (high - low or 1)

    bottom, parts = _ROW * len(rows), []
    for value in (low, (low + high) / 2, high):
        parts += [
            _line(x(value), 0, x(value), bottom, "#8884"),
            _text(x(value), bottom + 10, first.number(value)),
        ]
    for number, (one, even, colour) in enumerate(rows):
        y = _ROW * (number + 0.5)
        if even is not None:
            parts.append(_line(x(even), y - 10, x(even), y + 10, "#888", 2))
        if one.low is not None and one.high is not None:
            parts.append(_line(x(one.low), y, x(one.high), y, f"{colour}77", 8))
        parts.append(f'<circle cx="{x(one.value):.1f}" cy="{y}" r="5" fill="{colour}"/>')
        parts += [
            _text(_LEFT - 12, y, one.label[:24], "end"),
            _text(_RIGHT + 12, y, one.text, "start"),
        ]
    return _svg(bottom + 22, "; ".join(f"{one.label}: {one.text}" for one, *_ in rows), parts)


def _histogram(lengths: Sequence[Sequence[int]]) -> str:
    """The share of each variant's games by their length."""
    step = max(length for one in lengths for length in one) // _BARS + 1
    counts = [Counter(length // step for length in one) for one in lengths]
    shares = [{bar: n / one.total() for bar, n in one.items()} for one in counts]
    tallest, slot = max(n for one in shares for n in one.values()), (_WIDTH - 40) / _BARS
    width, parts = (slot - 2) / len(lengths), [_line(20, 100, _WIDTH - 20, 100, "#888")]
    for number, (one, colour) in enumerate(zip(shares, _COLOURS, strict=False)):
        for bar, share in one.items():
            left, height = 20 + bar * slot + number * width, 96 * share / tallest
            size = f'width="{width:.1f}" height="{height:.1f}"'
            parts.append(f'<rect x="{left:.1f}" y="{100 - height:.1f}" {size} fill="{colour}"/>')
    parts += [_text(20 + (bar + 0.5) * slot, 111, str(bar * step)) for bar in range(0, _BARS, 4)]
    parts.append(_text(_WIDTH - 20, 111, "moves", "end"))
    return _svg(124, "How many games had each length", parts)
