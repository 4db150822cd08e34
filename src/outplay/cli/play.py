"""`outplay play`."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

from outplay import notation
from outplay.cli import options
from outplay.cli.options import argument, option
from outplay.cli.output import print_json
from outplay.errors import InvalidInput
from outplay.match import Match, new_match, sheet_of
from outplay.match.players import HUMAN, Player, read_player
from outplay.terminal import sit_at
from outplay.terminal.local import LocalTable, show_to_engines

_SPECS = (
    "human, easy, medium, hard, best, best@depth=2, aim:win, aim:draw, aim:lose, aim:70/20/10, "
    "bots.py:function, policies:mine.py:centre=2 or gtp:COMMAND"
)


Game = Annotated[
    str | None,
    argument("[GAME]", "tictactoe (the default), connect4:columns=9,rows=5, my_game.py and so on."),
]
First = Annotated[
    str | None, option("--first SPEC", f"Who moves first: {_SPECS}. The default is human.")
]
Second = Annotated[
    str | None,
    option("--second SPEC", "Who moves second. The default is best, or you against a computer."),
]
Resume = Annotated[Path | None, option("--resume FILE", "Go on with the game in this record.")]
Number = Annotated[int | None, option("--number N", "Which of the record's games, from 1.")]
Save = Annotated[Path | None, option("--save FILE", "Write the record after every move.")]
Seconds = Annotated[
    float | None, option("--seconds S", "A computer's time for a move. The default is 1.")
]
Json = Annotated[bool, option("--json", "Print each game as JSON, and the dialogue on stderr.")]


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
        seats, saved = _default_seats(first, second), ("", "")
        base = new_match(game or "tictactoe", moves=moves, start=position)
    else:
        from outplay import records

        base = records.resume(record := records.load(resume, number=number), game=game)
        saved = "" if first else record.names[0], "" if second else record.names[1]
        seats = first or str(base.players[0]), second or str(base.players[1])

    with ExitStack() as stack:
        seconds = base.seconds if seconds is None else seconds
        players = [_opened(seat, seconds, stack) for seat in seats]
        seed = base.seed if seed is None else seed
        match = Match(sheet_of(base), base.game, players, seed, seconds)
        show_to_engines(match)
        names = [read_player(seat).name or saved[n] for n, seat in enumerate(seats)]
        table = LocalTable(match, opening=() if resume else match.history, names=names)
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
        second = "best" if read_player(first).spec == HUMAN else HUMAN
    return first, second


def _opened(player: str, seconds: float | None, engines: ExitStack) -> Player:
    if read_player(player).kind != "outside":
        return player  # The protocols are slow to import, and the first move should not wait.
    from outplay.protocols.outside import opened

    return opened(player, seconds, engines)


def _print_games(table: LocalTable) -> None:
    for match in (*table.finished, table.match):
        ending = {
            name: getattr(match.result, name, None) for name in ("winner", "margin", "reason")
        }
        moves = notation.line_texts(match.start, match.history)
        print_json({"game": str(match.game), "moves": moves, **ending})
