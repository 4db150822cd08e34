"""The routes. Each finds the match, names who asks, and hands over to the room.

They are all `async`, which keeps them on the event loop's thread, as `Room` requires.
"""

import asyncio
import contextlib
import json
import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import segno
from fastapi import (
    APIRouter,
    Depends,
    Header,
    Query,
    Request,
    Response,
    WebSocket,
    WebSocketDisconnect,
)
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from outplay import records
from outplay.errors import InvalidInput, printable, suggestion
from outplay.web import schemas, seating
from outplay.web.addresses import Site
from outplay.web.limits import HttpError
from outplay.web.lobby import Lobby
from outplay.web.room import Room
from outplay.web.sitting import Sitting
from outplay.web.store import Role

HEARTBEAT = 20
"""The state is sent again after this many quiet seconds, so a client can tell a dead connection."""
BEAT = 3
"""Or, for one that asks for `beats`, an empty text after this many."""

_Route = TypeVar("_Route", bound=Callable[..., Any])
_BEARER = HTTPBearer(auto_error=False, description="The token from making or joining the match.")
Token = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
_REPEAT = (
    "Any text. If it is that of your last action, the answer is the state and nothing is done."
)
Key = Annotated[str | None, Header(alias="Idempotency-Key", max_length=100, description=_REPEAT)]
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def _router() -> APIRouter:
    problem = {"model": schemas.Problem, "description": "Refused; nothing was changed."}
    return APIRouter(
        prefix="/api",
        responses={"4XX": problem, "5XX": problem},
        generate_unique_id_function=lambda route: route.name,
    )


def _state(room: Room) -> Response:
    return Response(room.json, media_type="application/json")


def _link(site: Site, request: Request, id: str) -> str:
    host = request.headers["host"]
    return f"{site.shared_url(host) or f'http://{host}'}/m/{id}"


def _token(token: Token) -> str:
    if token is None:
        raise HttpError(401, "This takes a seat's token, as Authorization: Bearer TOKEN.")
    return token.credentials


async def _seated(lobby: Lobby, id: str, token: Token) -> tuple[Room, Role]:
    room = await lobby.room(id)
    return room, seating.role_of(room.sitting.stored, _token(token))


def lobby_routes(lobby: Lobby) -> APIRouter:
    api = _router()

    @api.get("/games")
    async def games() -> list[schemas.Game]:
        """The games that a match may name."""
        return await lobby.games()

    @api.get("/games/{name}/rules")
    async def rules(name: str) -> tuple[str, ...]:
        """How a game is played, by paragraph. It is empty if the game does not say."""
        return lobby.catalogue.rules(name)

    @api.post("/sides")
    async def sides(variant: schemas.Variant) -> tuple[str, ...]:
        """The names of a game's seats. Its parameters may change how many there are."""
        return await lobby.sides(variant)

    @api.post("/matches", status_code=201)
    async def create(wish: schemas.NewMatch) -> schemas.Seated:
        """Make a match. The token acts for every seat but the invited ones."""
        return await lobby.create(wish)

    @api.post("/records", status_code=201, openapi_extra={"requestBody": {"content": _FILE}})
    async def open_record(
        request: Request,
        number: int | None = None,
        game: Annotated[str | None, Query(max_length=200)] = None,
        parameters: str = "{}",
    ) -> schemas.Seated:
        """Make a match from a record in any format. `number` picks a game from several.

        Moves or a position that name no game are first read as those of `game`, with `parameters`.
        """
        try:
            variant = (
                schemas.Variant(game=game, parameters=json.loads(parameters)) if game else None
            )
        except (ValueError, RecursionError):
            problem = 'parameters should be JSON that gives numbers, such as {"columns": 8}.'
            raise HttpError(422, problem, "parameters") from None
        return await lobby.open_record(await request.body(), number, variant)

    @api.post("/summaries")
    async def summaries(held: schemas.HeldSeats) -> list[schemas.Summary]:
        """How your matches stand. One that is gone, or whose seat is not yours, is left out."""
        return await lobby.summaries(held.seats)

    @api.delete("/matches/{id}", status_code=204)
    async def leave(id: str, token: Token) -> None:
        """Give up your seat, and any game that is on. The last to do so deletes the match."""
        await lobby.leave(id, _token(token))

    return api


def seating_routes(lobby: Lobby, site: Site) -> APIRouter:
    api = _router()

    @api.get("/matches/{id}/invite")
    async def invite(
        id: str, token: Token, request: Request, seat: int | None = None
    ) -> schemas.Invite:
        """The link that seats a guest, and its QR code as SVG. `seat` picks among the free ones."""
        room, role = await _seated(lobby, id, token)
        secret = seating.invite_for(room.sitting.stored, role, seat)
        url = f"{_link(site, request, id)}#invite={secret}"
        code = segno.make_qr(url).svg_inline(omitsize=True, light="#fff")
        return schemas.Invite(url, code, local=site.shared_url(request.headers["host"]) is None)

    @api.post("/matches/{id}/invite", response_model=schemas.State)
    async def invite_again(
        id: str, token: Token, wish: schemas.NewInvite, key: Key = None
    ) -> Response:
        """Make a new invite for a seat. Its guest keeps the seat until that is used."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.invite_again, wish.seat, seating.new_secret())
        return _state(room)

    @api.post("/matches/{id}/join")
    async def join(id: str, wish: schemas.Join) -> schemas.Seated:
        """Take the invited seat. An invite works once, or with a `claim` for one guest."""
        room, token = await lobby.room(id), seating.token_for(wish.invite, wish.claim)
        role = await room.join(wish.invite, token, wish.name)
        return schemas.Seated(token, role, room.state)

    return api


def playing_routes(lobby: Lobby) -> APIRouter:
    api = _router()

    def action(name: str) -> Callable[[_Route], _Route]:
        return api.post(f"/matches/{{id}}/{name}", response_model=schemas.State)

    @action("move")
    async def move(id: str, token: Token, wish: schemas.Play, key: Key = None) -> Response:
        """Play a move. It is stored before this answers; a computer's reply comes later."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.play, wish.revision, wish.move)
        return _state(room)

    @action("undo")
    async def undo(id: str, token: Token, wish: schemas.Action, key: Key = None) -> Response:
        """Take back your last move, or your resignation. With a guest, this makes an offer."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.propose, wish.revision, "undo")
        return _state(room)

    @action("rematch")
    async def rematch(id: str, token: Token, wish: schemas.Action, key: Key = None) -> Response:
        """Play again with the seats changed. If there is a guest, this makes an offer."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.propose, wish.revision, "rematch")
        return _state(room)

    @action("answer")
    async def answer(id: str, token: Token, wish: schemas.Answer, key: Key = None) -> Response:
        """Accept or decline the other side's offer, or withdraw your own by declining it."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.answer, wish.revision, wish.accept)
        return _state(room)

    @action("resign")
    async def resign(id: str, token: Token, wish: schemas.Resign, key: Key = None) -> Response:
        """Give up the game."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.resign, wish.revision, wish.seat)
        return _state(room)

    @action("pause")
    async def pause(id: str, token: Token, wish: schemas.Pause, key: Key = None) -> Response:
        """Pause a game of computers alone, or let them go on."""
        room = await lobby.room(id)
        await room.act(_token(token), key, Sitting.pause, wish.paused)
        return _state(room)

    @action("step")
    async def step(id: str, token: Token, wish: schemas.Action) -> Response:
        """Let a paused computer make one move, or try again after a `fault`."""
        room, _ = await _seated(lobby, id, token)
        room.step(wish.revision)
        return _state(room)

    @api.get("/matches/{id}/hint")
    async def hint(id: str, token: Token) -> schemas.Hint:
        """The move that `best` would play for you."""
        room, role = await _seated(lobby, id, token)
        return await room.hint(role)

    return api


def watching_routes(lobby: Lobby, site: Site) -> APIRouter:
    api = _router()

    @api.get("/matches/{id}", response_model=schemas.State)
    async def state(id: str) -> Response:
        """The match as it stands. The WebSocket at `live` below this path sends each change."""
        return _state(await lobby.room(id))

    @api.get("/matches/{id}/boards/{ply}")
    async def board(id: str, ply: int, coach: bool = False) -> schemas.Board:
        """The board after `ply` moves; with `coach`, each legal move's value too."""
        return await (await lobby.room(id)).board(ply, coach)

    @api.get("/matches/{id}/review")
    async def review(id: str) -> schemas.Review:
        """The coach's review of a finished game. It answers within a second, ready or not."""
        room = await lobby.room(id)
        if room.state.result is None:
            raise HttpError(409, "A review must wait until the game is over.")
        advice = room.advice
        found = await advice.review(patience=0.5)
        if found is None:
            return schemas.Review(False, advice.progress)
        return schemas.Review(True, 1, found.steps, found.graph, found.decisive, found.luck)

    @api.get("/matches/{id}/sharing")
    async def sharing(id: str, request: Request) -> schemas.Sharing:
        """The link for watching, and the formats that can hold this game."""
        match = (await lobby.room(id)).match
        formats = tuple(
            schemas.RecordFormat(name, records.FORMATS[name].title, records.FORMATS[name].extension)
            for name in records.formats_for(match)
        )
        return schemas.Sharing(_link(site, request, id), formats)

    @api.get("/matches/{id}/record", response_class=Response, responses={200: {"content": _FILE}})
    async def record(id: str, name: Annotated[str, Query(alias="format")] = "outplay") -> Response:
        """The game as a file."""
        room = await lobby.room(id)
        if name not in records.FORMATS:
            offer = suggestion(name, records.FORMATS)
            raise InvalidInput(f'Unknown format "{printable(name)}". {offer}')
        names = [seat.name for seat in room.state.seats]
        text = records.to_text(records.record_of(room.match, names), name)
        stem = re.sub(r"[^a-z0-9]+", "-", room.state.title.lower()).strip("-")
        file = f"{stem}-{id}-{room.state.round}{records.FORMATS[name].extension}"
        headers = {"content-disposition": f'attachment; filename="{file}"'}
        return Response(text, media_type="application/octet-stream", headers=headers)

    @api.websocket("/matches/{id}/live")
    async def live(id: str, socket: WebSocket, beats: bool = False) -> None:
        await socket.accept()
        try:
            room, limits = await lobby.room(id), lobby.limits
            if len(room.watchers) >= limits.watchers or lobby.sockets >= limits.sockets:
                raise HttpError(503, "Too many are watching. Try again later.")
        except HttpError as refusal:
            reason = str(refusal).encode()[:120].decode(errors="ignore")
            return await socket.close(4000 + refusal.status, reason)
        changed = asyncio.Event()
        room.watchers.add(changed)
        telling = asyncio.create_task(_tell(socket, room, changed, beats))
        try:
            if (await socket.receive())["type"] == "websocket.receive":
                await socket.close(1008, "This socket only tells. Act with POST.")
        finally:
            telling.cancel()
            room.watchers.discard(changed)

    return api


async def _tell(socket: WebSocket, room: Room, changed: asyncio.Event, beats: bool) -> None:
    """Send only the latest state, so nothing piles up for a slow reader."""
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        changed.set()
        while not room.closed:
            text = room.json if changed.is_set() or not beats else ""
            changed.clear()
            await socket.send_text(text)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(BEAT if beats else HEARTBEAT):
                    await changed.wait()
        await socket.close(1012)  # Connecting again tells whether it is gone for good.
