"""`outplay play`."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from outplay import notation
from outplay.cli import options
from outplay.cli.output import print_json
from outplay.errors import InvalidInput
from outplay.loading import find_maker
from outplay.match import Match, new_match
from outplay.players import HUMAN, Player
from outplay.terminal import sit_at
from outplay.terminal.local import LocalTable

_SPECS = "human, easy, medium, hard, best, aim:win, aim:draw, aim:lose or aim:70/20/10"


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


Game = Annotated[
    str | None,
    typer.Argument(
        metavar="[GAME]",
        help="tictactoe (the default), connect4:columns=9,rows=5, my_game.py and so on.",
    ),
]
First = Annotated[
    str | None, _option("--first", "SPEC", f"Who moves first: {_SPECS}. The default is human.")
]
Second = Annotated[
    str | None,
    _option(
        "--second", "SPEC", "Who moves second. The default is best, or you against a computer."
    ),
]
Resume = Annotated[Path | None, _option("--resume", "FILE", "Go on with the game in this record.")]
Number = Annotated[int | None, _option("--number", "N", "Which of the record's games, from 1.")]
Save = Annotated[Path | None, _option("--save", "FILE", "Write the record after every move.")]
Seconds = Annotated[
    float | None, _option("--seconds", "S", "A computer's time for a move. The default is 1.")
]
Json = Annotated[
    bool, typer.Option("--json", help="Print each game as JSON, and the dialogue on stderr.")
]


def command(
    game: Game = None,
    first: First = None,
    second: Second = None,
    moves: options.Moves = "",
    position: options.Start = None,
    resume: Resume = None,
    number: Number = None,
    save: Save = None,
    seconds: Seconds = None,
    seed: options.Seed = None,
    plain: options.Plain = False,
    as_json: Json = False,
) -> None:
    """Play a game. On a terminal the board opens; through a pipe it is a dialogue of lines."""
    if resume is None and number is not None:
        raise InvalidInput("--number picks a game from a record, so it needs --resume.")
    if resume is not None and (moves or position is not None):
        raise InvalidInput("--resume gives the position. Leave out --moves and --position.")
    if resume is None:
        seats: Sequence[Player] = _default_seats(first, second)
        base = new_match(game or "tictactoe", moves=moves, start=position)
    else:
        from outplay import records

        base = records.resume(records.load(resume, number=number), game=game)
        seats = first or base.players[0], second or base.players[1]

    with ExitStack() as stack:
        seconds = base.seconds if seconds is None else seconds
        players = [_player(seat, seconds, stack) for seat in seats]
        seed = base.seed if seed is None else seed
        match = _reseated(base, players, seed, seconds)
        _introduce(match)
        table = LocalTable(match, opening=() if resume else match.history, welcome=_introduce)
        if save is not None:
            same = resume is not None and number is None and resume.resolve() == save.resolve()
            table.save(save, replace=same, keep_saving=True)
        if as_json:
            stack.callback(_print_games, table)
            stack.enter_context(redirect_stdout(sys.stderr))
        sit_at(table, plain=plain or as_json)
    if table.fault:
        raise table.fault


def _default_seats(first: str | None, second: str | None) -> tuple[str, str]:
    first = HUMAN if first is None else first
    if second is None:
        second = "best" if first.strip().lower() == HUMAN else HUMAN
    return first, second


def _player(spec: Player, seconds: float | None, stack: ExitStack) -> Player:
    """A level as it is, or an outside engine, or the function that `bots.py:greedy` names."""
    if callable(spec) or ":" not in spec or spec.strip().lower().startswith("aim"):
        return spec
    from outplay import protocols

    if protocols.is_outside(spec):
        return stack.enter_context(protocols.OutsideEngine(spec, seconds or 1.0))
    return find_maker(spec)


def _reseated(
    base: Match, players: Sequence[Player], seed: int | None, seconds: float | None
) -> Match:
    match = new_match(base.start, players, seed, auto=False, moves=base.history, seconds=seconds)
    match.game = base.game
    if base.result and base.result.winner is not None and not match.result:
        match.forfeit(1 - base.result.winner, base.result.reason)
    return match


def _introduce(match: Match) -> None:
    """An outside engine must be shown each game before its first move."""
    for player in match.players:
        if follow := getattr(player, "follow", None):
            follow(match)


def _print_games(table: LocalTable) -> None:
    for match in (*table.finished, table.match):
        ending = {
            name: getattr(match.result, name, None) for name in ("winner", "margin", "reason")
        }
        moves = notation.line_texts(match.start, match.history)
        print_json({"game": str(match.game), "moves": moves, **ending})
