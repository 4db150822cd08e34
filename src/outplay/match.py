"""A game in progress: seats, turns, validation, history and undo. Every front end drives this."""

import random
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from outplay import consistency, notation, rules
from outplay.engine import Engine
from outplay.errors import GameError, GameOver, IllegalMove, InvalidInput, OutOfTurn
from outplay.game import Move, Position
from outplay.loading import GameSpec
from outplay.players import HUMAN, Player, Turn, choose, read_player

MAX_GAME = 10_000
"""Endless play is a draw: a game that is still on after this many moves is one."""


@dataclass(frozen=True)
class Result:
    """How a match ended."""

    winner: int | None
    margin: int
    """The first player's margin."""
    reason: str
    """`rules`, `repetition`, `length`, `resignation`, or the reason given for a forfeit."""


class Match:
    """One game between two seats. Make it with `new_match`."""

    def __init__(
        self,
        start: Position,
        game: GameSpec | None,
        players: tuple[Player, Player],
        seed: int | None,
        seconds: float | None,
        engine: Engine,
    ) -> None:
        self.start = start
        self.game = game
        self.players = players
        self.seed = seed
        self.seconds = seconds
        self.engine = engine
        self.auto = False
        self._positions = [start]
        self._moves: list[Move] = []
        self._result = self._judge(start, 1, 0)

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each move."""
        return tuple(self._positions)

    @property
    def history(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    @property
    def result(self) -> Result | None:
        """None while the game is on."""
        return self._result

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return None if self._result else rules.turn_of(self.position)

    @property
    def computer_to_move(self) -> bool:
        turn = self.turn
        return turn is not None and self.players[turn] != HUMAN

    def play(self, move: Move | str, player: int | None = None) -> None:
        """Make a move, or its notation, and then any replies of a computer.

        With `player`, the move is refused unless that seat is to move. A computer's seat takes a
        move only when `player` names it.
        """
        turn = self._turn()
        if player is not None and _seat(player) != turn:
            raise OutOfTurn(f"It is {self._name(turn)}'s turn, not {self._name(player)}'s.")
        if player is None and self.computer_to_move:
            raise OutOfTurn(f"It is the turn of {self._name(turn)}, a computer.")
        self._push(notation.read_move(self.position, move))
        self._let_computers_move()

    def think(self, *, stop: threading.Event | None = None) -> Move:
        """The move that the computer to move chooses. Nothing changes, so any thread may ask."""
        turn = self._turn()
        if not self.computer_to_move:
            raise OutOfTurn(f"It is the turn of {self._name(turn)}, a human.")
        position = self.position
        move = self._choose(self.players[turn], stop)
        try:
            return notation.read_move(position, move)
        except IllegalMove as error:
            raise GameError(f"The player function for {self._name(turn)}: {error}") from error

    def step(self, *, stop: threading.Event | None = None) -> Move:
        """Let the computer to move make one move, and return it."""
        move = self.think(stop=stop)
        self._push(move)
        return move

    def hint(self, *, stop: threading.Event | None = None) -> Move:
        """The move that `best` would play here."""
        self._turn()
        return notation.read_move(self.position, self._choose("best", stop))

    def undo(self, player: int | None = None) -> None:
        """Go back to the last decision of a human, or of that seat.

        A resignation is a decision too. Between two computers, this takes back one move.
        """
        humans = [seat for seat in (0, 1) if self.players[seat] == HUMAN]
        seats = (humans or [0, 1]) if player is None else [_seat(player)]
        if self._result and self._result != self._judge_now():
            self._result = None
            if self._turn() in seats:
                return
        decisions = [n for n in range(len(self._moves)) if self._mover(n) in seats]
        if not decisions:
            raise InvalidInput("There is no move to undo.")
        del self._moves[decisions[-1] :], self._positions[decisions[-1] + 1 :]
        self._result = None

    def resign(self, player: int) -> None:
        """End the game as a loss for that seat."""
        self.forfeit(player, "resignation")

    def forfeit(self, player: int, reason: str) -> None:
        """End the game as a loss for that seat, for a reason outside the rules."""
        self._turn()
        winner = 1 - _seat(player)
        self._result = Result(winner, 1 if winner == 0 else -1, reason)

    def _turn(self) -> int:
        turn = self.turn
        if turn is None:
            raise GameOver("The game is over, so no move can be played.")
        return turn

    def _mover(self, ply: int) -> int:
        return rules.turn_of(self._positions[ply])

    def _name(self, seat: int) -> str:
        return notation.view_of(self.position).players[seat]

    def _choose(self, player: Player, stop: threading.Event | None) -> Move | str:
        # A generator for each move, so that a hint, an undo or a resumed game changes no choice.
        chance = random.Random(None if self.seed is None else f"{self.seed}/{len(self._moves)}")
        turn = Turn(self.positions, self.engine, chance, self.seed is not None, self.seconds, stop)
        return choose(player, turn)

    def _push(self, move: Move) -> None:
        position = consistency.after(self.position, move)
        result = self._judge(position, self._positions.count(position) + 1, len(self._positions))
        self._positions.append(position)
        self._moves.append(move)
        self._result = result

    def _judge_now(self) -> Result | None:
        return self._judge(self.position, self._positions.count(self.position), len(self._moves))

    @staticmethod
    def _judge(position: Position, occurrences: int, plies: int) -> Result | None:
        margin = rules.result_of(position)
        if margin is not None:
            return Result(None if margin == 0 else int(margin < 0), margin, "rules")
        if occurrences >= 3:
            return Result(None, 0, "repetition")
        return Result(None, 0, "length") if plies >= MAX_GAME else None

    def _let_computers_move(self) -> None:
        while self.auto and self.computer_to_move:
            self.step()


def _seat(player: int) -> int:
    if player not in (0, 1):
        raise InvalidInput(f"A player is 0 (first) or 1 (second), not {player!r}.")
    return player


def new_match(
    game: str | Path | GameSpec | Position = "tictactoe",
    players: Sequence[Player] = (HUMAN, HUMAN),
    seed: int | None = None,
    *,
    auto: bool = True,
    moves: str | Iterable[Move | str] = (),
    start: Position | str | None = None,
    seconds: float | None = None,
    engine: Engine | None = None,
) -> Match:
    """Seat two players at a game, given by its name or as its start position.

    `start` is another position to begin from, or its text, and `moves` are played from there for
    either seat. Then, and after each `play`, computers move by themselves, unless `auto` is false
    and the caller paces them with `step`. `seconds` is the time that a computer takes for a move;
    with a `seed` it becomes a budget of nodes, so that the game repeats exactly.
    """
    if isinstance(players, str) or len(players) != 2:
        raise InvalidInput('A match takes two players, such as ("human", "best").')
    seats = (read_player(players[0]), read_player(players[1]))
    if seconds is not None and not 0 < seconds < float("inf"):
        raise InvalidInput(f"seconds must be more than 0, not {seconds!r}.")
    if isinstance(game, str | Path):
        game = GameSpec.parse(str(game))
    spec, first = (game, game.start()) if isinstance(game, GameSpec) else (None, game)
    rules.check_position(first)
    if start is not None:
        first = notation.from_text(first, start) if isinstance(start, str) else start
        rules.check_position(first)
    consistency.check_for_chance(first)

    match = Match(first, spec, seats, seed, seconds, engine or Engine())
    for number, move in enumerate(notation.read_moves(first, moves), 1):
        if match.result:
            raise GameOver(f"Move {number}: the game is already drawn by {match.result.reason}.")
        match._push(move)
    match.auto = auto
    match._let_computers_move()
    return match
