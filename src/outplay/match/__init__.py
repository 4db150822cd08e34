"""A game in progress, with a player in each seat."""

import random
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from outplay import notation
from outplay.engine import Engine
from outplay.engine.limits import check_seconds
from outplay.errors import GameError, IllegalMove, InvalidInput, OutOfTurn
from outplay.game import Move, Position, rules
from outplay.game.values import copy_of
from outplay.loading import GameSpec
from outplay.match.dice import Dice
from outplay.match.levels import Turn, choose
from outplay.match.players import HUMAN, LoadedPlayer, Player, PlayerSpec, load_player, read_player
from outplay.match.scoresheet import Result as Result
from outplay.match.scoresheet import Scoresheet

_HUMANS = (HUMAN, HUMAN)
"""As a default, it stands for a human in every seat, however many there are."""


class Match:
    """One game, with a player in each seat. Make it with `new_match`.

    It keeps copies of the positions and moves that it is given, and hands out copies. In a game of
    chance it makes each throw as soon as it is due, by its seed or else by the system's randomness.

    A saved game comes back as `Match(Scoresheet.of(start, moves, forfeit), game, players)`.
    """

    def __init__(
        self,
        start: Position | Scoresheet,
        game: GameSpec | None = None,
        players: Sequence[Player] = _HUMANS,
        seed: int | None = None,
        seconds: float | None = None,
        engine: Engine | None = None,
        *,
        auto: bool = False,
    ) -> None:
        sheet = start if isinstance(start, Scoresheet) else Scoresheet.of(start)
        players = (HUMAN,) * sheet.seats if players is _HUMANS else players
        if isinstance(players, str) or len(players) != sheet.seats:
            example = str((HUMAN, *["best"] * (sheet.seats - 1))).replace("'", '"')
            wanted = {1: "one player", 2: "two players"}.get(sheet.seats, f"{sheet.seats} players")
            raise InvalidInput(f"A match of this game takes {wanted}, such as {example}.")
        check_seconds(seconds)
        self._sheet = sheet if sheet.dice else sheet.with_dice(Dice.of(seed))
        self.game = game
        self.players = tuple(_seated(player, sheet.start) for player in players)
        self.seed = seed
        self.seconds = seconds
        self.engine = engine or Engine()
        self.auto = auto
        self._let_computers_move()

    def __getstate__(self) -> dict[str, Any]:
        """Code that was loaded from a file cannot be imported, so it is loaded again."""
        named = [one.spec if isinstance(one, LoadedPlayer) else one for one in self.players]
        return vars(self) | {"players": named}

    def __setstate__(self, state: dict[str, Any]) -> None:
        start = state["_sheet"].start
        vars(self).update(state, players=tuple(_seated(one, start) for one in state["players"]))

    @property
    def start(self) -> Position:
        return copy_of(self._sheet.start)

    @property
    def position(self) -> Position:
        return copy_of(self._sheet.position)

    @property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each move."""
        return tuple(map(copy_of, self._sheet.positions))

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves, and among them the throws."""
        return tuple(map(copy_of, self._sheet.history))

    @property
    def result(self) -> Result | None:
        """None while the game is on."""
        return self._sheet.result

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return self._sheet.turn

    @property
    def computer_to_move(self) -> bool:
        turn = self.turn
        return turn is not None and self.players[turn] != HUMAN

    def play(self, move: Move | str, player: int | None = None) -> None:
        """Make a move, or its notation, and then any replies of a computer.

        With `player`, the move is refused unless that seat is to move. A computer's seat takes a
        move only when `player` names it.
        """
        sheet = self._sheet
        if player is None and self.computer_to_move:
            raise OutOfTurn(f"It is the turn of {sheet.side(sheet.mover())}, a computer.")
        self._sheet = sheet.after(move, None if player is None else self._seat(player))
        self._let_computers_move()

    def think(self, *, stop: threading.Event | None = None) -> Move:
        """The move that the computer to move chooses. Nothing changes, so any thread may ask."""
        turn = self._sheet.mover()
        if self.players[turn] == HUMAN:
            raise OutOfTurn(f"It is the turn of {self._sheet.side(turn)}, a human.")
        return decide(self, self.players[turn], stop)[0]

    def step(self, *, stop: threading.Event | None = None) -> Move:
        """Let the computer to move make one move, and return it."""
        move = self.think(stop=stop)
        self._sheet = self._sheet.after(move)
        return move

    def hint(self, *, stop: threading.Event | None = None) -> Move:
        """The move that `best` would play here."""
        return decide(self, "best", stop)[0]

    def undo(self, player: int | None = None) -> None:
        """Go back to the last decision of a human, or of that seat.

        A human's resignation is taken back alone. Between computers, this takes back one move. A
        throw that is taken back will fall the same way again.
        """
        humans = [seat for seat, one in enumerate(self.players) if one == HUMAN]
        seats = (humans or range(len(self.players))) if player is None else [self._seat(player)]
        forfeit = self._sheet.forfeit
        self._sheet = self._sheet.undone(humans if forfeit and forfeit[0] in humans else seats)

    def resign(self, player: int) -> None:
        """End the game as a loss for that seat."""
        self.forfeit(player, "resignation")

    def forfeit(self, player: int, reason: str) -> None:
        """End the game as a loss for that seat, for a reason outside the rules."""
        self._sheet = self._sheet.forfeited(self._seat(player), reason)

    def _seat(self, player: int) -> int:
        if player not in range(count := len(self.players)):
            seats = {1: "0", 2: "0 (first) or 1 (second)"}.get(count, f"from 0 to {count - 1}")
            raise InvalidInput(f"A player is {seats}, not {player!r}.")
        return player

    def _let_computers_move(self) -> None:
        while self.auto and self.computer_to_move:
            self.step()


def sheet_of(match: Match) -> Scoresheet:
    """The game as it stands, as a value."""
    return match._sheet


def decide(match: Match, player: Player, stop: threading.Event | None) -> tuple[Move, bool]:
    """The move that this player would make for the side to move, and whether it rests on proof."""
    sheet, seed = sheet_of(match), match.seed
    mover = sheet.mover()
    # A generator for each move, so that a hint, an undo or a resumed game changes no choice.
    rng = random.Random(None if seed is None else f"{seed}/{len(sheet.history)}")
    turn = Turn(
        sheet.position, sheet.keys, match.engine, rng, seed is not None, match.seconds, stop
    )
    move, proven = choose(player, turn)
    try:
        return notation.read_move(sheet.position, move), proven
    except IllegalMove as error:
        raise GameError(f"The player function for {sheet.side(mover)}: {error}") from error


def _seated(player: Player | PlayerSpec, start: Position) -> Player:
    if callable(player) or isinstance(player, LoadedPlayer):
        return player
    return load_player(
        player if isinstance(player, PlayerSpec) else read_player(str(player)), start
    )


def new_match(
    game: str | Path | GameSpec | Position = "tictactoe",
    players: Sequence[Player] = _HUMANS,
    seed: int | None = None,
    *,
    auto: bool = True,
    moves: str | Iterable[Move | str] = (),
    start: Position | str | None = None,
    seconds: float | None = None,
    engine: Engine | None = None,
) -> Match:
    """Seat players, or else humans, at a game that is given by its name or as its start position.

    `start` is another position to begin from, or its text, and `moves` are played from there for
    any seat, throws too. Then, and after each `play`, computers move by themselves, unless `auto`
    is false and the caller paces them with `step`. `seconds` is the time that a computer takes for
    a move; with a `seed` it becomes a budget of nodes, so that the game repeats exactly.
    """
    spec, sheet = set_up(game, moves, start)
    return Match(sheet, spec, players, seed, seconds, engine, auto=auto)


def set_up(
    game: str | Path | GameSpec | Position,
    moves: str | Iterable[Move | str] = (),
    start: Position | str | None = None,
) -> tuple[GameSpec | None, Scoresheet]:
    """What `new_match` begins with, before any throw of its own."""
    if isinstance(game, str | Path):
        game = GameSpec.parse(str(game))
    spec, first = (game, game.start()) if isinstance(game, GameSpec) else (None, game)
    rules.check_position(first)
    if start is not None:
        first = notation.from_text(first, start) if isinstance(start, str) else start
    return spec, Scoresheet.of(first, moves)
