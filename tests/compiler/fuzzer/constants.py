"""The source of a module's constants, with keys that programs are likely to look up."""

from random import Random

EDGES = (0, 1, -1, 2, 3, -3, 7, 63, 64, 255, 2**31, -(2**31), 2**63 - 1, 2**63, -(2**63), 2**64 - 1)


def constant(rng: Random, kind: str) -> str:
    """A constant of this type. A list or tuple has at least three items."""
    is_large = kind.count("_") == 1 and kind.startswith(("set", "dict")) and rng.random() < 0.06
    if kind.endswith("link") and rng.random() < 0.5:
        kind += "ed"  # No None in the table, though there may be one in the key that is asked for.
    if is_large:
        return _literal(rng, kind, rng.randint(200, 400), spread=40)
    return _literal(rng, kind, rng.randint(3, 16 if "link" in kind else 7), spread=3)


def _literal(rng: Random, kind: str, size: int, spread: int) -> str:
    head, _, inner = kind.partition("_")

    def one(kind: str = inner) -> str:
        # Even a large table has many keys from the narrow range that programs ask for.
        return _literal(rng, kind, rng.randint(1, 3), rng.choice((3, spread, spread)))

    def several() -> str:
        return "".join(f"{one()}, " for _ in range(size))

    def word() -> str:
        return "".join(rng.choices("XO.", k=rng.randint(1, 2 if spread == 3 else 7)))

    return {
        "int": lambda: str(rng.choice(EDGES if rng.random() < 0.05 else range(-4, 12))),
        "small": lambda: str(rng.randrange(spread + 1)),
        "far": lambda: str(rng.randrange(spread**2 // 2) * 1000000007 - 5),
        "bool": lambda: str(rng.random() < 0.5),
        "float": lambda: str(rng.randint(-20, 20) / 8),
        "str": lambda: repr(word()),
        "pair": lambda: f"({rng.randrange(spread)}, {rng.randrange(spread)})",
        "link": lambda: f"({one('opt_pair')}, {one('pair')})",
        "linked": lambda: f"({one('pair')}, {one('pair')})",
        "point": lambda: f"Point({one('int')}, {one('int')})",
        "square": lambda: f"Square({rng.randrange(spread)}, {rng.randrange(spread)})",
        "colour": lambda: f"Colour({rng.randrange(3)})",
        "opt": lambda: "None" if rng.random() < 0.3 else one(),
        "range": lambda: f"range({one('small')}, 7, {rng.randint(1, 3)})",
        "object": lambda: f"SimpleNamespace(first={one()}, second={one()})",
        "list": lambda: f"[{several()}]",
        "tuple": lambda: f"({several()})",
        "set": lambda: f"{{{several()}}}",
        "frozen": lambda: f"frozenset({{{several()}}})",
        "dict": lambda: "{" + ", ".join(f"{one()}: {one('int')}" for _ in range(size)) + "}",
    }[head]()
