"""The thread that the network runs on, and the sockets that each side opens."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from outplay.errors import InvalidInput
from outplay.peer.invitation import Address, Invitation, Route
from outplay.peer.messages import PeerError
from outplay.peer.saved import Saved
from outplay.peer.transport import Endpoint

_Value = TypeVar("_Value")


class Network:
    """An event loop on its own thread, so that no screen or search holds up a heartbeat."""

    def __init__(self) -> None:
        self.leaving = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="network", daemon=True)
        self._endpoint: Endpoint | None = None

    def __enter__(self) -> "Network":
        self._thread.start()
        return self

    def call(self, work: Coroutine[Any, Any, _Value]) -> _Value:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def start(self, work: Coroutine[Any, Any, None], failed: Callable[[Exception], None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                failed(error)

        asyncio.run_coroutine_threadsafe(guarded(), self._loop)

    def open(self, key: bytes, route: Route, choices: list[tuple[Address, ...]]) -> Endpoint:
        """An endpoint on the first set of sockets that can be had."""
        for sockets in choices[:-1]:
            with suppress(PeerError):
                self._endpoint = self.call(Endpoint.open(key, route, sockets))
                return self._endpoint
        self._endpoint = self.call(Endpoint.open(key, route, choices[-1]))
        return self._endpoint

    def leave(self) -> None:
        self._loop.call_soon_threadsafe(self.leaving.set)

    async def _shut_down(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._endpoint:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._endpoint.close(), 0.3)

    def __exit__(self, *_: object) -> None:
        self.call(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def _pair(bind: Address) -> list[tuple[Address, ...]]:
    """Sockets to try for one address. Left alone, iroh opens the other IP version to everyone."""
    if bind.ip.is_unspecified:
        other = Address.parse(f"[::]:{bind.port}" if bind.ip.version == 4 else str(bind.port))
    else:
        other = Address.parse("::1" if bind.ip.version == 4 else "127.0.0.1")
    # The second choice is for a machine without IPv6.
    return [(bind, other), (bind,)]


def host_sockets(saved: Saved, bind: Address | None) -> list[tuple[Address, ...]]:
    # The guest will dial the ports in its code, so a host that comes back takes them again.
    again = bind is None or (not bind.port and bind.ip in [old.ip for old in saved.sockets])
    if saved.sockets and again:
        return [saved.sockets, saved.sockets[:1], *[()] * (saved.route.mode != "direct")]
    return _pair(bind) if bind else [()]


def guest_sockets(
    invitation: Invitation, route: Route, bind: Address | None
) -> list[tuple[Address, ...]]:
    if route.mode == "direct" and not invitation.addresses:
        raise InvalidInput("The code has no address to call without a relay. Leave out --direct.")
    if route.mode == "direct" and all(address.ip.is_loopback for address in invitation.addresses):
        bind = bind or Address.parse("127.0.0.1")
    return _pair(bind) if bind else [()]
