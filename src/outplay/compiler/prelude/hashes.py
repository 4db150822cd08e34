"""The hashes of tuples and frozensets, as a 64-bit CPython works them out."""

from typing import Any

_WORD = 2**64 - 1
_MODULUS = 2**61 - 1
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261


def as_hash(word: int, for_minus_one: int) -> int:
    """No hash is -1, which in C means an error."""
    return for_minus_one if word == _WORD else (word ^ 2**63) - 2**63


def hash_of_int(number: Any) -> int:
    rest: int = abs(number) % _MODULUS
    return as_hash((-rest if number < 0 else rest) & _WORD, -2)


def hash_given(number: Any) -> int:
    """What Python makes of the answer of a `__hash__`."""
    return as_hash(number & _WORD, -2) if -(2**63) <= number < 2**63 else hash_of_int(number)


def hash_of_tuple(items: Any) -> int:
    word = _PRIME_5
    for item in items:
        word = word + (hash(item) & _WORD) * _PRIME_2 & _WORD
        word = ((word << 31 | word >> 33) & _WORD) * _PRIME_1 & _WORD
    return as_hash(word + (len(items) ^ _PRIME_5 ^ 3527539) & _WORD, 1546275796)


def hash_of_frozenset(members: Any) -> int:
    word = (len(members) + 1) * 1927868237 & _WORD
    for member in members:
        own = hash(member) & _WORD
        word ^= ((own ^ 89869747 ^ own << 16) & _WORD) * 3644798167 & _WORD
    word ^= word >> 11 ^ word >> 25
    return as_hash(word * 69069 + 907133923 & _WORD, 590923713)
