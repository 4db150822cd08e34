"""Puts the app together and serves it."""

import asyncio
import gc
import mimetypes
import re
import signal
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import platformdirs
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from outplay import __version__
from outplay.errors import GameOver, InvalidInput, OutplayError, printable
from outplay.match.series import NotNow
from outplay.web import api
from outplay.web.addresses import Site, public_url
from outplay.web.catalogue import Catalogue
from outplay.web.guard import Guard
from outplay.web.limits import HttpError, LoadLimits
from outplay.web.lobby import Lobby
from outplay.web.store import Store

_STATIC = Path(__file__).parent / "static"
_PROBLEMS = {"missing": "is missing", "extra_forbidden": "is not part of this request"}


def default_database() -> Path:
    return platformdirs.user_data_path("outplay", appauthor=False) / "matches.sqlite3"


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    usual = 409 if isinstance(error, GameOver | NotNow) else 422
    if isinstance(error, RequestValidationError):
        error = _in_plain_words(error.errors()[0])
    status, field = (error.status, error.field) if isinstance(error, HttpError) else (usual, "")
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    return JSONResponse(
        {"detail": str(error)} | ({"field": field} if field else {}), status, headers
    )


def _in_plain_words(error: Mapping[str, Any]) -> HttpError:
    """Pydantic's place ends with the branch of a union that it tried, which names no field."""
    place = [printable(str(part)) for part in error["loc"][1:] or error["loc"]]
    problem = re.sub(r"^\w+ should", "should", error["msg"])
    if error["type"] == "json_invalid":
        return HttpError(422, "The request's body is not JSON.")
    if place[0] == "parameters" and place[1:]:
        place, problem = place[:2], "should be a number, true or false, or a list of whole numbers"
    elif place[0] == "move" and place[1:]:
        place, problem = place[:1], "should be a short text, or one or more whole numbers"
    problem = _PROBLEMS.get(error["type"], problem)
    field = ".".join(place[: 2 if place[0] == "seats" else 1])
    return HttpError(422, f"{place[-1]} {problem}.", field)


def make_app(lobby: Lobby, site: Site) -> Guard:
    app = FastAPI(
        title="outplay",
        summary="Matches of board games, with computer players and a coach.",
        version=__version__,
        openapi_url="/api/openapi.json",
        # These two pages would load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={OutplayError: _refusal, RequestValidationError: _refusal},
    )
    app.include_router(api.playing_routes(lobby))
    app.include_router(api.watching_routes(lobby, site))
    app.include_router(api.seating_routes(lobby, site))
    app.include_router(api.lobby_routes(lobby))
    # Windows can have another type on record, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def home() -> FileResponse:
        return FileResponse(_STATIC / "home.html")

    @app.get("/m/{id}", include_in_schema=False)
    async def match() -> FileResponse:
        return FileResponse(_STATIC / "match.html")

    return Guard(app, site, lobby.limits)


def _listen(host: str, port: int) -> socket.socket:
    both = host == "::" and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=both
        )
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InvalidInput(
            f"Cannot listen on {printable(host)}, port {port}: {cause}. "
            "Give another --host or --port."
        ) from None
    # Connections inherit this. Without it an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    games: Iterable[str] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    database: Path | None = None,
    url: str | None = None,
    limits: LoadLimits | None = None,
    ready: Callable[[Site], None] = lambda site: None,
    prune: float | None = None,
    pruned: Callable[[int], None] = lambda count: None,
) -> None:
    """Serve until interrupted. `ready` is called once the port is open.

    With `prune`, the matches that ended that many days ago are first deleted, and `pruned` is told
    how many.
    """
    url = None if url is None else public_url(url)
    host = host.strip().strip("[]") or "127.0.0.1"
    catalogue = Catalogue.of(games)
    path = (database or default_database()).expanduser()
    with _listen(host, port) as listener, closing(Store(path)) as store:
        site = Site(host, listener.getsockname()[1], url)
        lobby = Lobby(catalogue, store, limits or LoadLimits())
        config = uvicorn.Config(
            make_app(lobby, site),
            lifespan="off",
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=url is not None,
            ws_max_size=1024,
            ws_per_message_deflate=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        # A full collection stalls every match, so make it short and rare.
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)

        async def run() -> None:
            if prune is not None:
                pruned(await lobby.prune(prune))
            await _Server(config, lobby, store, lambda: ready(site)).serve([listener])

        asyncio.run(run())


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, lobby: Lobby, store: Store, ready: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._lobby, self._store, self._ready = lobby, store, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # A closed terminal stops the server in good order too, unless nohup says to go on.
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            with suppress(ValueError):  # This is not the main thread.
                signal.signal(signal.SIGHUP, self.handle_exit)
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that no request is left waiting for a search.
        self._lobby.close()
        await super().shutdown(sockets)
        # Uvicorn next raises the signal again, and SIGTERM then ends the process on the spot.
        self._store.close()
