"""What the built-in games share: walking a bitboard, and reading parameters and boards."""

from collections.abc import Iterable, Iterator


def bits_of(board: int) -> Iterator[int]:
    """The numbers of the set bits, lowest first."""
    while board:
        yield (board & -board).bit_length() - 1
        board &= board - 1


def board_of(bits: Iterable[int]) -> int:
    """The bitboard with these bits set."""
    return sum(1 << bit for bit in set(bits))


def require(name: str, value: int, least: int, most: int) -> None:
    """Refuse a parameter that is out of range."""
    if not least <= value <= most:
        shown = f", not {value}" if abs(value) < 10**9 else ""
        raise ValueError(f"{name} must be from {least} to {most}{shown}.")


def marks_of(first: int, second: int, bits: Iterable[int]) -> str:
    """An X, an O or a dot for each of the bits."""
    return "".join("X" if first >> bit & 1 else "O" if second >> bit & 1 else "." for bit in bits)


def in_rows(marks: str, columns: int) -> str:
    """The marks with a slash between the rows."""
    return "/".join(marks[start : start + columns] for start in range(0, len(marks), columns))


def plain_marks(text: str) -> str:
    """A typed board in capitals, with dots for its empty cells and nothing between its rows."""
    return "".join(text.upper().replace("/", "").replace("-", ".").split())


def read_boards(marks: str, bits: Iterable[int]) -> tuple[int, int]:
    """The bitboards of X and O, from a plain mark for each of the bits."""
    places = list(bits)
    if len(marks) != len(places) or set(marks) - set("XO."):
        raise ValueError(f"it needs {len(places)} cells, each X, O or .")
    cells = list(zip(places, marks, strict=True))
    first, second = (board_of(bit for bit, mark in cells if mark == side) for side in "XO")
    return first, second


def read_side(mark: str) -> int:
    """The player whom a plain mark names."""
    if mark not in ("X", "O"):
        raise ValueError("it must end with the side to move, X or O")
    return "XO".index(mark)


def read_alternating(text: str, bits: Iterable[int]) -> tuple[int, int]:
    """The bitboards of the side to move and the other, where X starts and each move adds a mark."""
    first, second = read_boards(plain_marks(text), bits)
    lead = first.bit_count() - second.bit_count()
    if lead not in (0, 1):
        raise ValueError("X has as many marks as O, or one more")
    return (second, first) if lead else (first, second)


def weighed(weights: tuple[float, ...], terms: tuple[float, ...]) -> float:
    total = 0.0
    for weight, term in zip(weights, terms, strict=True):
        total += weight * term
    return total
