"""The players of an arena, each under a name of its own."""

from collections.abc import Sequence
from dataclasses import replace

from outplay.errors import InvalidInput, printable
from outplay.match.players import HUMAN, MoveLimits, PlayerSpec, read_player

MAX_PLAYERS = 32


def read_entrants(texts: Sequence[str], limits: MoveLimits) -> tuple[PlayerSpec, ...]:
    """`limits` serve those that state none."""
    if not 2 <= len(texts) <= MAX_PLAYERS:
        raise InvalidInput(
            f"An arena takes 2 to {MAX_PLAYERS} players, not {len(texts)}. "
            "Try: outplay arena tictactoe best medium easy"
        )
    entrants: dict[str, PlayerSpec] = {}
    for text in texts:
        try:
            player = read_player(text)
        except InvalidInput as error:
            raise InvalidInput(str(error).replace(f"from: {HUMAN}, ", "from: ")) from None
        if player.spec == HUMAN:
            raise InvalidInput("An arena is for computers. To take a seat, use outplay play.")
        name = given = player.name or printable(player.text)
        copy = 1
        while name in entrants:
            copy += 1
            name = f"{given} ({copy})"
        entrants[name] = replace(player, name=name, limits=player.limits or limits)
    return tuple(entrants.values())
