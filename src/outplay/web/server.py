"""Puts the app together and serves it."""

import asyncio
import gc
import mimetypes
import socket
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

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


def default_database() -> Path:
    return platformdirs.user_data_path("outplay", appauthor=False) / "matches.sqlite3"


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    usual = 409 if isinstance(error, GameOver | NotNow) else 422
    status, message = error.status if isinstance(error, HttpError) else usual, str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))
        message = f"{printable(place)}: {first['msg']}."
    headers = {"www-authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": message}, status, headers)


def make_app(lobby: Lobby, site: Site) -> Guard:
    app = FastAPI(
        title="outplay",
        summary="Matches of two-player games, with computer players and a coach.",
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
) -> None:
    """Serve until interrupted. `ready` is called once the port is open."""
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
        ready(site)
        asyncio.run(_Server(config, lobby).serve([listener]))


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, lobby: Lobby) -> None:
        super().__init__(config)
        self._lobby = lobby

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that no request is left waiting for a search.
        self._lobby.close()
        await super().shutdown(sockets)
