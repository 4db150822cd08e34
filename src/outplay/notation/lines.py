"""A line of moves, as people and other programs write one."""

import re
from collections.abc import Iterable, Mapping
from functools import reduce

from outplay.errors import GameOver, IllegalMove, InvalidInput, printable
from outplay.game import Move, Position, rules
from outplay.game.values import copy_of
from outplay.notation.moves import (
    MAX_TEXT,
    as_notation,
    find_move,
    move_texts,
    plain_text,
    read_move,
    spellings_of,
)

_REMARK = re.compile(r"(?<!\S)[#%](?!\S).*")
_MOVE_NUMBER = re.compile(r"(\d{1,4})(?:\.\.\.|[.…])")
_PASS = re.compile(r"pass|pa|ps|--", re.IGNORECASE)
_SQUARE = re.compile(r"[a-z][0-9]+", re.IGNORECASE)
_RESULT = re.compile(r"\*|1/2-1/2|½-½")
_SCORE = re.compile(r"[-+]\d+|(?!0-0)\d+[-:]\d+")


def read_moves(start: Position, moves: str | Iterable[Move | str]) -> list[Move]:
    """The moves of a line, given as a sequence or as text. An error names the move's number.

    In text, spaces, commas or semicolons part the moves, or they run together: `4453`, `f5d6`.
    It may number them, leave a forced pass out, and close with the result.
    """
    rules.check_position(start)
    if isinstance(moves, str):
        return _read_text(start, moves)
    position, line = start, []
    for number, move in enumerate(moves, 1):
        line.append(_read_numbered(position, move, number))
        position = rules.after(position, line[-1])
    return line


def _read_numbered(position: Position, move: Move | str, number: int) -> Move:
    try:
        return read_move(position, move)
    except IllegalMove as error:
        raise type(error)(f"Move {number}: {error}") from None


def _read_text(start: Position, text: str) -> list[Move]:
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"The moves are longer than {MAX_TEXT:,} characters, the limit.")
    given = words_of(start, text)
    words, alone = unnumbered(start, given)[::-1], len(given) == 1
    position, number, passes = start, 1, 0
    line: list[Move] = []
    while words:
        word, texts = words.pop(), move_texts(position)
        found, size = _whole(position, texts, word), len(word)
        if not texts and (closing := _PASS.match(word)):
            # Some programs close a game with passes.
            words += filter(None, [word[closing.end() :]])
            continue
        is_last = line and not words and word == given[-1]
        if not found and is_last and _is_result(start, position, word):
            break
        if not found:
            found, size = _first_of(position, texts, word, alone)
        if found:
            number, passes = number + 1, 0
        elif len(texts) == 1 and _pass_in(texts) and passes < rules.seats_of(start):
            found, size, passes = _pass_in(texts), 0, passes + 1
        elif not texts:
            raise GameOver(f"Move {number}: {printable(word)} comes after the end of the game.")
        else:
            found = [_read_numbered(position, as_notation(word[:size]), number)]
        line.append(copy_of(found[0]))
        position = rules.after(position, found[0])
        words += filter(None, [re.sub(r"^-(?=[a-zA-Z])", "", word[size:]) if size else word])
    return line


def unnumbered(start: Position, words: list[str]) -> list[str]:
    """Without the moves' numbers, unless the game's moves have dots."""
    if not any(map(_MOVE_NUMBER.match, words)):
        return words
    texts = move_texts(start).values()
    if any("." in text for text in texts):
        return words
    # `4453.` and `4.4.5` must not vanish as numbers, where the moves are digits too.
    digits = any(map(str.isdigit, texts))
    moves: list[str] = []
    last, has_moved = 0, False
    for word in words:
        number = _MOVE_NUMBER.match(word)
        step = int(number[1]) - last if number else 0
        in_turn = has_moved and step in (1, 2) if last else step == 1 and not moves
        if number and (in_turn or not digits):
            last, word, has_moved = int(number[1]), word[number.end() :], False
        if word:
            moves.append(word)
            has_moved = True
    return words if digits and not moves else moves


def _whole(position: Position, texts: Mapping[Move, str], word: str) -> list[Move]:
    """The move that is the word, with or without a verdict such as `?!`."""
    if len(word) >= 200:
        return []
    found, bare = find_move(position, texts, word), word.rstrip("!?")
    return found if found or bare in (word, "") else find_move(position, texts, bare)


def _pass_in(texts: Mapping[Move, str]) -> list[Move]:
    return [move for move, text in texts.items() if text.lower() == "pass"][:1]


def _first_of(
    position: Position, texts: Mapping[Move, str], word: str, alone: bool
) -> tuple[list[Move], int]:
    """The first of the moves that run together in a word, if it is legal, and its length."""
    if (written := _PASS.match(word)) and _pass_in(texts):
        return _pass_in(texts), written.end()
    others = [text for text in texts.values() if text.lower() != "pass"]
    # All the digits are the square's: h16 off the board must not be read as h1 and then 6.
    if all(map(_SQUARE.fullmatch, others)) and (written := _SQUARE.match(word)):
        return _whole(position, texts, written[0]), written.end()
    widths = {len(text) for text in texts.values()}
    # Among separate words, an illegal "12" must not be read as 1 and then 2.
    if alone or len(widths) == 1:
        spellings = spellings_of(position, texts)
        for size in range(min(len(word), max(widths, default=0)), 0, -1):
            if (plain := plain_text(word[:size])) in spellings:
                return [spellings[plain]], size
    is_run = len(widths) == 1 and word.isalnum() and not word.isalpha()
    return [], min(widths) if is_run else len(word)


def _is_result(start: Position, position: Position, word: str) -> bool:
    """Whether a last word is `1-0`, `33-31` or `+2`, and could not be a move that is illegal."""
    if _RESULT.fullmatch(word):
        return True
    if not _SCORE.fullmatch(word):
        return False
    texts = [*move_texts(start).values(), *move_texts(position).values()]
    if word[0] in "+-":
        return bool(rules.hook(start, "move_text")) and all(text[:1].isalnum() for text in texts)
    if rules.hook(start, "move_text") and all(text[:1].isalpha() for text in texts):
        return True
    return not move_texts(position) and word in ("1-0", "0-1")


def words_of(start: Position, text: str) -> list[str]:
    """A line of moves, cut at its separators. `2,2 1,3` is two moves, by row and column."""
    text = _REMARK.sub("", text)
    words = re.findall(r"[^\s,;\ufeff]+", text)
    pairs = re.findall(r"[^\s;\ufeff]+", text)
    if not pairs or not all(re.fullmatch(r"\(?\d+,\d+\)?", pair) for pair in pairs):
        return words
    texts = move_texts(start)
    if not (found := find_move(start, texts, pairs[0])):
        return words
    if len(pairs) == 1 and (first := find_move(start, texts, words[0])):
        child, one = rules.after(start, first[0]), texts[found[0]]
        if find_move(child, move_texts(child), words[1]):
            raise InvalidInput(
                f"{pairs[0]} could be one move or two. Write {one} or {' '.join(words)}."
            )
    return pairs


def replay(start: Position, moves: str | Iterable[Move | str]) -> Position:
    """The position after these moves, given in the game's notation or as a sequence."""
    line = read_moves(start, moves)
    return reduce(rules.after, line, start) if line else copy_of(start)
