"""Sets a game up from what a browser sent. Each public function is run as a trial."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from outplay import notation, records
from outplay.errors import InvalidInput
from outplay.game.moves import Stored
from outplay.loading import GameSpec
from outplay.match.words import listed
from outplay.records.formats import is_record, read_as
from outplay.records.reading import MAX_GUESSED, is_about_picking, is_slip
from outplay.records.record import Record, forfeit_of, noted, seats_in
from outplay.web import boards
from outplay.web.catalogue import Catalogue, Setup
from outplay.web.jobs import JobContext
from outplay.web.limits import (
    MAX_CAPTION,
    MAX_CELLS,
    MAX_OPENING,
    MAX_SECONDS,
    HttpError,
    blaming,
)
from outplay.web.schemas import Game


@dataclass(frozen=True)
class Opened:
    setup: Setup
    notes: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def game(context: JobContext, name: str, under_way: bool) -> Game:
    return boards.game_of(context.catalogue, name, under_way)


def sides(context: JobContext, setup: Setup) -> tuple[str, ...]:
    with blaming("parameters"):
        return tuple(notation.view_of(context.catalogue.sheet(setup).start).players)


def wished(context: JobContext, setup: Setup, moves: str) -> Opened:
    """The start or the moves may be a whole record, as on the command line."""
    catalogue, text = context.catalogue, setup.start or moves
    try:
        return Opened(_checked(catalogue, setup, moves))
    except HttpError as refusal:
        if refusal.field == "parameters" or (setup.start and moves) or not is_record(text):
            raise
        with blaming(refusal.field):
            record = _read_as(catalogue, text, None, setup)
    return _opened(catalogue, replace(record, seconds=setup.seconds, result=None))


def record(context: JobContext, data: bytes, number: int | None, chosen: Setup | None) -> Opened:
    """A text that names no game is read as the chosen one, or else as the only one it fits."""
    catalogue = context.catalogue
    if chosen is None or is_record(data):
        return _opened(catalogue, records.from_text(data, number=number))
    try:
        found = _read_as(catalogue, data, number, chosen)
    except InvalidInput as refusal:
        found = _of_another_game(catalogue, data, number, catalogue.title(chosen.game), refusal)
    title = catalogue.title(found.game.name)
    return _opened(catalogue, noted(found, f"The text names no game, and is read as {title}."))


def _read_as(catalogue: Catalogue, data: str | bytes, number: int | None, setup: Setup) -> Record:
    start = catalogue.start(setup.game, setup.parameters)
    return read_as(data, GameSpec(setup.game, setup.parameters), start, number=number)


def _of_another_game(
    catalogue: Catalogue, data: bytes, number: int | None, chosen: str, refusal: InvalidInput
) -> Record:
    try:
        return records.from_text(data, number=number)
    except InvalidInput as error:
        refusals = refusal, error
    if several := [one for one in refusals if is_about_picking(one)]:
        raise several[0]
    fitting = []
    for name in filter(catalogue.is_shipped, catalogue.names()) if len(data) < MAX_GUESSED else ():
        with suppress(InvalidInput):
            fitting.append(_read_as(catalogue, data, number, Setup(name)))
    if len(fitting) == 1 and (fitting[0].start or not any(map(is_slip, refusals))):
        return fitting[0]
    titles = listed([catalogue.title(one.game.name) for one in fitting])
    advice = f"It fits {titles}" if fitting else "If it is of another game"
    raise InvalidInput(f"As {chosen}: {refusal}\n{advice}: choose the game, and read it again.")


def _opened(catalogue: Catalogue, record: Record) -> Opened:
    # The record of a user's game holds its path, of which only the file's name is looked up.
    game = PureWindowsPath(record.game.name).name
    game = game if game in catalogue.own else record.game.name.lower()
    catalogue.check(game, record.game.parameters)
    seconds = min(record.seconds or 1, MAX_SECONDS)
    setup = Setup(game, dict(record.game.parameters), record.start, seconds=seconds)
    setup = _checked(catalogue, setup, record.moves)
    sheet = catalogue.sheet(setup)
    if forfeit := None if sheet.result else forfeit_of(record):
        sheet.forfeited(*forfeit)
    return Opened(replace(setup, forfeit=forfeit), record.notes, *seats_in(record, sheet.seats))


def _checked(catalogue: Catalogue, setup: Setup, moves: str | tuple[Stored, ...]) -> Setup:
    """The setup with its moves read, if the game can be built and drawn within the limits."""
    with blaming("parameters"):
        catalogue.start(setup.game, setup.parameters)
    with blaming("start"):
        start = catalogue.sheet(setup).start
    with blaming("moves"):
        given = moves if isinstance(moves, str) else map(notation.as_notation, moves)
        line = notation.read_moves(start, given)
        if len(line) > MAX_OPENING:
            problem = f"The game has more than {MAX_OPENING:,} moves, this server's limit."
            raise InvalidInput(problem)
        text = None if setup.start is None else notation.position_text(start)
        setup = replace(setup, start=text, moves=notation.stored_line(start, line))
        view = notation.view_of(catalogue.sheet(setup).position)
    if len(view.cells) > MAX_CELLS or len(view.caption) > MAX_CAPTION:
        limit = f"{MAX_CELLS:,} cells, or {MAX_CAPTION:,} characters of text"
        raise HttpError(
            422, f"The board is too large. This server's limit is {limit}.", "parameters"
        )
    return setup
