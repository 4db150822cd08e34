"""Which game is played: the host states the terms, and the guest meets them from its own files."""

import re

from outplay import loading, notation
from outplay.errors import InvalidInput, OutplayError, UnknownGame, printable
from outplay.game import Position
from outplay.game.fingerprint import fingerprint
from outplay.game.rules import require_duel
from outplay.loading import GameSpec, names_code
from outplay.peer.messages import Offer, Person, Refused, Terms, decode, encode


def propose(game: str, host_seat: int) -> tuple[Terms, Position]:
    """The terms for a game that the local user names, and its start."""
    spec = GameSpec.parse(game)
    maker = loading.find_maker(spec.name)
    start = loading.start_of(maker, spec.name, spec.parameters)
    _require_duel(start)
    rules = fingerprint(spec.name, maker, start, stored=notation.stored_moves)
    terms = Terms(_public_name(spec.name), spec.parameters, rules, host_seat)
    try:
        # With the longest name that a person may have, in the characters that take most room.
        offer = decode(encode(Offer(terms, Person("\U0001f600" * 48))))
    except Refused:
        raise InvalidInput(f"The parameters of {terms.game} are too long to send.") from None
    assert isinstance(offer, Offer)
    return offer.terms, start


def _require_duel(start: Position) -> None:
    """Whichever side made the throws could choose them."""
    require_duel(start, "The peer link", "To play it with friends, use outplay serve.")


def _public_name(name: str) -> str:
    """The friend is told a file's name, and not the folder that it is in."""
    return loading.built_in_name(name) or re.split(r"[/\\]", name)[-1]


def title(terms: Terms) -> str:
    return printable(str(GameSpec(terms.game, terms.parameters)), 200)


def meet(terms: Terms, game: str | None) -> Position:
    """The start of the game in the terms, if this side has the same rules.

    The terms can only pick a registered game. Any other is `game`, the local user's word.
    """
    own = None if game is None else GameSpec.parse(game)
    maker = _registered(terms) if own is None else loading.find_maker(own.name)
    given = own.parameters if own else {}
    agreed = {**loading.parameters_of(maker), **terms.parameters}
    if any(agreed.get(key) != value for key, value in given.items()):
        raise Refused("other-rules", f"The game is {title(terms)}, with other parameters.")
    for key, value in terms.parameters.items():
        if own and isinstance(value, str) and key not in given:
            raise Refused(
                "unknown-game",
                f"The game is {title(terms)}. A text is not passed to a game of your own unless "
                f"you give it yourself, as in {terms.game}:{printable(key)}={printable(value)}",
            )
    try:
        start = loading.start_of(maker, terms.game, terms.parameters)
    except OutplayError as error:
        raise Refused("other-rules", f"Cannot set up {title(terms)}: {error}") from None
    _require_duel(start)
    name = own.name if own else ""
    if terms.rules != fingerprint(name, maker, start, stored=notation.stored_moves):
        cure = "the same file" if names_code(terms.game) else "the same release of it"
        raise Refused(
            "other-rules", f"The two copies of {title(terms)} differ. Both sides need {cure}."
        )
    return start


def _registered(terms: Terms) -> loading.Maker:
    if not names_code(terms.game):
        try:
            return loading.registered_maker(terms.game)
        except UnknownGame:
            pass
    raise Refused(
        "unknown-game",
        f"The game is {terms.game}, and no code is ever sent. "
        f"The guest needs a copy, and names it with --game {terms.game}",
    )
