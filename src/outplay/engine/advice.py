"""When to tell a game's author that it should learn."""

from outplay.engine.model_files import model_for
from outplay.engine.stand_ins import has_stand_in, is_interpreted
from outplay.files.reading import short_name
from outplay.game import Position, rules
from outplay.game.origins import last_loaded

_FEW_PLAYOUTS = 5000
"""A second, for each legal move."""


def advice_to_learn(position: Position, playouts: float) -> str | None:
    """For a game with no evaluation, if so many playouts a second are few."""
    is_opaque = is_interpreted(position) and not has_stand_in(position)
    if is_opaque or playouts >= _FEW_PLAYOUTS * len(rules.legal_moves(position)):
        return None
    if rules.default_policies(position) or model_for(position):
        return None
    loaded = last_loaded(type(position))
    name = f"{loaded.name}:{loaded.parameters}".rstrip(":") if loaded else "my_game.py"
    return (
        f"{type(position).__name__} has no evaluation, and its random games are too slow to play "
        f"well by. Let it teach itself: outplay learn {short_name(name)}"
    )
