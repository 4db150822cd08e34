"""The API's requests and answers. Their docstrings are the OpenAPI descriptions."""

import operator
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
)

from outplay.coach.steps import Point
from outplay.game.moves import Stored
from outplay.game.payoffs import MAX_SEATS
from outplay.match import Result
from outplay.web.catalogue import Parameter
from outplay.web.jobs import Step, Value
from outplay.web.limits import MAX_LISTED, MAX_NAME, MAX_SECONDS
from outplay.web.store import Offer, Role


def tidy_name(name: str) -> str:
    """A name on one line, with no control codes."""
    kept = (" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return " ".join("".join(kept).split())[:MAX_NAME]


Name: TypeAlias = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(tidy_name)]
Reader: TypeAlias = Literal[Role, "watcher"]
Takes: TypeAlias = Annotated[tuple[int, ...], Field(exclude_if=operator.not_)]
Numbers: TypeAlias = StrictInt | tuple[StrictInt, ...]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewSeat(_Request):
    """`player` is `human`, `hard`, `best@depth=2` and so on. `invite` keeps it for a guest."""

    player: str = Field(default="human", max_length=60)
    name: Name = ""
    invite: bool = False


class Variant(_Request):
    """A game with its parameters."""

    game: str = Field("tictactoe", max_length=200)
    parameters: dict[str, StrictBool | Numbers | StrictFloat] = {}


class NewMatch(Variant):
    """`start` is a position's text, and `moves` are played from it, in the game's notation.

    `seats` has one for each of the game's. Without it, all are human.
    """

    seats: tuple[NewSeat, ...] = Field((), max_length=MAX_SEATS)
    start: str | None = Field(None, min_length=1)
    moves: str = ""
    seconds: float = Field(1, gt=0, le=MAX_SECONDS)
    paused: bool = False


class Join(_Request):
    """`invite` is the secret in the invite link.

    `claim` is a random secret of your own. With it, asking again gives the same seat and token.
    """

    invite: str = Field(max_length=100)
    name: Name = ""
    claim: str | None = Field(None, min_length=16, max_length=100)


class NewInvite(_Request):
    """`seat` is a guest's."""

    seat: StrictInt


class HeldSeat(_Request):
    """A match, and a token for it."""

    id: str = Field(max_length=100)
    token: str = Field(max_length=100)


class HeldSeats(_Request):
    seats: tuple[HeldSeat, ...] = Field(max_length=MAX_LISTED)


class Action(_Request):
    """`revision` is that of the state you saw. If the board has changed since, nothing is done."""

    revision: StrictInt


class Play(Action):
    """`move` is a move's notation, or the move itself."""

    move: Annotated[str, Field(max_length=200)] | Numbers


class Resign(Action):
    """`seat` defaults to yours, or if you hold several, to the one that is to move."""

    seat: Literal[0, 1, 2, 3, 4, 5] | None = None


class Answer(Action):
    """The answer to the other side's offer. `revision` must be the latest."""

    accept: bool


class Pause(_Request):
    paused: bool


@dataclass(frozen=True)
class Game:
    """A game on offer, with its parameters' defaults and a picture."""

    name: str
    title: str
    description: str
    parameters: dict[str, Parameter]
    sides: tuple[str, ...]
    start: str
    svg: str


@dataclass(frozen=True)
class LegalMove:
    """`move` is an int, a list of ints or a text. `path` has the SVG's `data-cell`s to click.

    `takes` is there if further cells go with the move.
    """

    move: Stored
    text: str
    path: tuple[int, ...]
    takes: Takes = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Hint(LegalMove):
    """`proven` is false if the move is the best by an estimate only."""

    proven: bool


@dataclass(frozen=True)
class Played:
    """A move, or if it was `thrown`, a throw."""

    text: str
    seat: int
    path: tuple[int, ...]
    thrown: bool = False
    takes: Takes = ()


@dataclass(frozen=True)
class Board:
    """The position after `ply` moves. `values` is filled only by the coach.

    If the board turns, `svg` shows it from the seat `facing`, and `turned_svg` from the other.
    """

    ply: int
    position: str
    svg: str
    caption: str
    moves: tuple[LegalMove, ...]
    values: tuple[Value, ...]
    facing: int | None = None
    turned_svg: str = ""


@dataclass(frozen=True)
class SeatState:
    """`holder` is the role whose token acts for the seat. `score` counts all rounds."""

    side: str
    icon: str
    player: str
    name: str
    holder: Role
    vacant: bool
    score: float
    invited: bool = False
    """Whether an invite to it is open. A vacant seat with none has been left."""


@dataclass(frozen=True)
class Words:
    """The result, the open offer and an offer just declined, each as a sentence or else empty."""

    result: str
    offer: str
    declined: str


@dataclass(frozen=True)
class State:
    """A match as anybody may see it. `fault` says why a computer could not move."""

    id: str
    revision: int
    round: int
    game: str
    title: str
    parameters: dict[str, Parameter]
    seats: tuple[SeatState, ...]
    board: Board
    history: tuple[Played, ...]
    turn: int | None
    result: Result | None
    offer: Offer | None
    paused: bool
    thinking: bool
    fault: str
    words: dict[Reader, Words]
    agreed: tuple[Role, ...] = ()
    """Those who have accepted the offer, while another has yet to."""
    payoffs: tuple[float, ...] | None = None
    """By seat, once the game is over."""
    start: str | None = None
    """The position that it began from, unless that is the usual one."""
    notes: tuple[str, ...] = ()
    """If it was opened from a record: what was left aside, and what had to be inferred."""


@dataclass(frozen=True)
class Opponent:
    """Another seat. It is `here` if the same token acts for it."""

    player: str
    name: str
    vacant: bool
    invited: bool
    here: bool


@dataclass(frozen=True)
class Summary:
    """A match in a list. `status` says whose move it is or how it ended, for that `role`."""

    id: str
    role: Role
    title: str
    side: str
    opponents: tuple[Opponent, ...]
    status: str
    your_move: bool
    over: bool
    changed: datetime


@dataclass(frozen=True)
class Seated:
    """Keep `token`: it is shown only this once."""

    token: str
    role: Role
    state: State


@dataclass(frozen=True)
class Invite:
    """`local` is true if the link works only on the server's own machine."""

    url: str
    qr: str
    local: bool


@dataclass(frozen=True)
class Review:
    """Ask again until `ready`. `graph` has the first player's value at each ply, in -1..1."""

    ready: bool
    progress: float
    steps: tuple[Step, ...] = ()
    graph: tuple[Point, ...] = ()
    decisive: int | None = None
    """The number of the move that decided the game, from 1."""
    luck: tuple[str, ...] = ()
    """In a game of chance, a sentence for each seat on its throws and its mistakes."""


@dataclass(frozen=True)
class RecordFormat:
    name: str
    title: str
    extension: str


@dataclass(frozen=True)
class Sharing:
    url: str
    formats: tuple[RecordFormat, ...]


@dataclass(frozen=True)
class Problem:
    """Why a request was refused, in one line for a person."""

    detail: str
    field: str | None = None
    """The part of the request that is to blame, if one is: `moves`, `parameters`, `seats.1`."""
