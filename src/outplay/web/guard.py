"""The checks that every request passes before any route sees it."""

import time
from collections import OrderedDict

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outplay import records
from outplay.web.addresses import Site, name_in
from outplay.web.limits import MAX_MESSAGE, HttpError, LoadLimits

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_MAKING = ("/api/matches", "/api/records")
_MAKING_COST = 10
_ADDRESSES_KEPT = 10_000


class Guard:
    def __init__(self, app: ASGIApp, site: Site, limits: LoadLimits) -> None:
        self._app = app
        self._site = site
        self._limits = limits
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        try:
            self._check(scope, Headers(scope=scope))
        except HttpError as refusal:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            wait = {"retry-after": "1"} if refusal.status == 429 else None
            answer = JSONResponse({"detail": str(refusal)}, refusal.status, wait)
            return await answer(scope, receive, with_headers)
        await self._app(scope, receive, with_headers)

    def _check(self, scope: Scope, headers: Headers) -> None:
        host, origin, path = headers.get("host", "").lower(), headers.get("origin"), scope["path"]
        if not self._site.answers_to(name_in(host)):
            raise HttpError(
                400, "This server does not answer to that name. Start it with --url to add one."
            )
        api = path.startswith("/api/")
        foreign = api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or origin not in (None, f"http://{host}", self._site.url):
            raise HttpError(403, "Requests from other sites are refused.")
        limit = records.MAX_BYTES if path == "/api/records" else MAX_MESSAGE
        if "transfer-encoding" in headers:
            raise HttpError(411, "Send the body with a Content-Length.")
        if int(headers.get("content-length", 0)) > limit:
            raise HttpError(413, f"That is more than {limit:,} bytes, the limit.")
        if api:
            self._charge((scope.get("client") or [""])[0], _MAKING_COST if path in _MAKING else 1)

    def _charge(self, address: str, cost: int) -> None:
        """A token bucket for each address."""
        now, limits = time.monotonic(), self._limits
        left, then = self._allowances.pop(address, (limits.burst, now))
        left = min(limits.burst, left + (now - then) * limits.rate)
        self._allowances[address] = (left - cost if left >= cost else left, now)
        if len(self._allowances) > _ADDRESSES_KEPT:
            self._allowances.popitem(last=False)
        if left < cost:
            raise HttpError(429, "Too many requests. Wait a second and try again.")
