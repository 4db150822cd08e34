"""The figures as SVG paths in a cell of 100 units about the origin, so that they need no font."""

_FOOT = "M-27 38v-5q0-6 6-6h42q6 0 6 6v5z"

FIGURES: dict[str, tuple[str, str]] = {
    "pawn": (
        "M-23 38v-4q0-6 6-9q11-7 11-24h-8q0-6 8-9a13 13 0 1 1 12 0q8 3 8 9h-8"
        "q0 17 11 24q6 3 6 9v4z",
        "",
    ),
    "knight": (
        "M-19 27q1-12 11-20q7-6 7-13q-6 5-14 6l-7 7q-5 2-9-2q-4-4-1-9l12-19q2-4 7-6l1-10l9 8"
        f"q29 2 26 58z{_FOOT}",
        "M-14-18l1-1M5-22q12 10 11 38",
    ),
    "bishop": (
        "M-15 27q5-5 5-11q-9-5-9-16q0-14 16-28a6 6 0 1 1 6 0q16 14 16 28q0 11-9 16q0 6 5 11z"
        + _FOOT,
        "M0-13v16M-7-5h14M-7 17h14",
    ),
    "rook": (
        f"M-19 27l4-36l-8-7v-18h11v8h7v-8h10v8h7v-8h11v18l-8 7l4 36z{_FOOT}",
        "M-12-9h24",
    ),
    "queen": (
        "M-21 27l-11-43a5 5 0 1 1 3-1l14 20l-1-29a5 5 0 1 1 3-1l10 27h6l10-27a5 5 0 1 1 3 1"
        f"l-1 29l14-20a5 5 0 1 1 3 1l-11 43z{_FOOT}",
        "M-18 18q18-5 36 0",
    ),
    "king": (
        "M-20 27q0-7-7-15q-11-14-2-23q10-8 25 1v-14h-8v-8h8v-8h8v8h8v8h-8v14q15-9 25-1q9 9-2 23"
        f"q-7 8-7 15z{_FOOT}",
        "M0-6v20M-17 19q17-5 34 0",
    ),
}
"""Each one's outline, and the lines that are drawn inside it."""

CROWN = "M-17 13l-4-24l12 10l9-16l9 16l12-10l-4 24z"
