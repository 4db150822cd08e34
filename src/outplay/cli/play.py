"""`outplay play`."""

import sys
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from outplay import notation
from outplay.cli import options
from outplay.cli.options import argument, option
from outplay.cli.output import print_json
from outplay.errors import InvalidInput
from outplay.game.rules import require_duel
from outplay.loading import GameSpec, find_maker, settings_of
from outplay.match import Match, set_up, sheet_of
from outplay.match.players import HUMAN, Player, is_outside, read_player, split_players
from outplay.match.scoresheet import Scoresheet, fields_of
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
Players = Annotated[
    str | None, option("--players SPECS", "A player for each seat, in order: human,best,hard.")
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
    players: Players = None,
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
        spec, sheet = _set_up(game or "tictactoe", moves, position)
        count = sheet.seats if players is None else len(split_players(players))
        if spec and count != sheet.seats and _takes_players(spec):
            fitted = GameSpec(spec.name, {**spec.parameters, "players": count})
            spec, sheet = _set_up(str(fitted), moves, position)
        given = _given(first, second, players, sheet.seats)
        seats, saved = _with_defaults(given), [""] * sheet.seats
    else:
        from outplay import records
        from outplay.cli.opening import record_in
        from outplay.records.record import seats_in

        record = record_in(resume, game, number)
        base = records.resume(record if seed is None else replace(record, seed=seed), game=game)
        spec, sheet, seed = base.game, sheet_of(base), base.seed
        seconds = base.seconds if seconds is None else seconds
        given = _given(first, second, players, sheet.seats)
        seats = [new or str(old) for new, old in zip(given, base.players, strict=True)]
        saved = [
            "" if new else old
            for new, old in zip(given, seats_in(record, sheet.seats)[1], strict=True)
        ]

    if any(map(is_outside, (read_player(seat).spec for seat in seats))):
        require_duel(sheet.start, "An outside engine")
    with ExitStack() as stack:
        match = Match(sheet, spec, [_opened(seat, seconds, stack) for seat in seats], seed, seconds)
        show_to_engines(match)
        names = [read_player(seat).name or saved[n] for n, seat in enumerate(seats)]
        table = LocalTable(match, opening=() if resume else sheet.history, names=names)
        if save is not None:
            same = resume is not None and number is None and resume.resolve() == save.resolve()
            # Saving does not write these formats, so it would put another in the file's place.
            same = same and save.suffix.lower() not in (".ggf", ".pgn", ".wtb")
            table.save(save, replace=same, keep_saving=True)
        if as_json:
            stack.callback(_print_games, table)
            stack.enter_context(redirect_stdout(sys.stderr))
        sit_at(table, plain=plain or as_json)
    if table.fault:
        raise table.fault


def _takes_players(spec: GameSpec) -> bool:
    """Whether it has a parameter `players` that was left out."""
    return "players" in settings_of(find_maker(spec.name)) and "players" not in spec.parameters


def _set_up(game: str, moves: str, position: str | None) -> tuple[GameSpec | None, Scoresheet]:
    try:
        return set_up(game, moves, position)
    except InvalidInput as error:
        from outplay.cli.opening import pasted

        match = pasted(game, position, moves, error)
        return match.game, sheet_of(match)


def _given(
    first: str | None, second: str | None, players: str | None, seats: int
) -> list[str | None]:
    """By seat."""
    if players is None:
        if second is not None and seats == 1:
            raise InvalidInput("This game has one player. Leave out --second.")
        return [first, second, *[None] * seats][:seats]
    if (first, second) != (None, None):
        raise InvalidInput("--players names every seat. Leave out --first and --second.")
    if len(named := split_players(players)) != seats:
        example = ",".join([HUMAN, *["best"] * (seats - 1)])
        raise InvalidInput(
            f"--players names {len(named)}, and this game has {seats}: --players {example}. "
            "If a parameter of the game changes that, set it too."
        )
    return [*named]


def _with_defaults(given: list[str | None]) -> list[str]:
    """The first free seat is a human's, unless one before it is. The others go to best."""
    seats: list[str] = []
    for player in given:
        has_human = any(read_player(seat).spec == HUMAN for seat in seats)
        seats.append(player if player is not None else "best" if has_human else HUMAN)
    return seats


def _opened(player: str, seconds: float | None, engines: ExitStack) -> Player:
    if read_player(player).kind != "outside":
        return player  # The protocols are slow to import, and the first move should not wait.
    from outplay.protocols.outside import opened

    return opened(player, seconds, engines)


def _print_games(table: LocalTable) -> None:
    for match in (*table.finished, table.match):
        result = match.result
        ending = fields_of(result) if result else dict.fromkeys(("winner", "margin", "reason"))
        moves = notation.line_texts(match.start, match.history)
        print_json({"game": str(match.game), "moves": moves, **ending})
