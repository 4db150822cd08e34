"""The only module that knows iroh: QUIC between public keys, with encryption and NAT traversal.

What its Python binding (1.2.0) needs of us:
- A cancelled read loses bytes, so a stream is never read again after one.
- `watch_addr` can abort the process, and `online()` never returns without a relay.
- A peer chooses its close reason, so the text of a connection's errors is never shown.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from outplay.errors import InvalidInput, printable
from outplay.peer.invitation import MAX_ADDRESSES, Address, Invitation, Route
from outplay.peer.messages import PeerError

ALPN = b"outplay"
"""It holds no version: that is in the first message, where a mismatch can be explained."""

_RELAY_SECONDS = 8
_WINDOW = 256 * 1024

MISSING = (
    "Playing over the network needs outplay's peer extra. In outplay's source folder, run: "
    'pip install ".[peer]" (this is outplay[peer]: iroh 1.2.0). iroh has builds for '
    "Linux on x86-64 and ARM64, Windows on x86-64 and macOS on Apple silicon."
)


class LinkLost(Exception):
    """The connection is gone, or was never made. Another may work."""


def require() -> Any:
    """iroh, or else an error that says what to install."""
    try:
        import iroh
    except (ImportError, OSError):
        raise PeerError(MISSING) from None
    return iroh


@contextmanager
def _may_drop() -> Iterator[None]:
    try:
        yield
    except require().IrohError:
        raise LinkLost from None


class Stream:
    """Bytes to and from one peer, whose key the transport has proven."""

    def __init__(self, connection: Any, stream: Any) -> None:
        self.key: bytes = connection.remote_id().to_bytes()
        self._connection = connection
        self._send, self._receive = stream.send(), stream.recv()

    @property
    def relayed(self) -> bool:
        return any(path.is_selected and path.is_relay for path in self._connection.paths())

    async def read(self, most: int) -> bytes:
        with _may_drop():
            data: bytes = await self._receive.read(most)
        if not data:
            raise LinkLost
        return data

    async def write(self, data: bytes) -> None:
        with _may_drop():
            await self._send.write_all(data)

    async def closed(self) -> None:
        await self._connection.closed()

    def close(self) -> None:
        """At once: what has not arrived yet never will."""
        self._connection.close(0, b"")


class Endpoint:
    """This side's sockets and key."""

    def __init__(self, endpoint: Any, route: Route) -> None:
        self._endpoint = endpoint
        self._route = route
        self.key: bytes = endpoint.id().to_bytes()
        self.sockets = tuple(Address.parse(text) for text in endpoint.bound_sockets())

    @staticmethod
    async def open(key: bytes, route: Route, sockets: Sequence[Address] = ()) -> "Endpoint":
        """Bind these sockets, at most one of each IP version. For the other, iroh picks."""
        iroh = require()
        builder = iroh.EndpointBuilder()
        if route.mode == "public":
            builder.apply_n0()
        else:
            builder.apply_minimal()
            builder.relay_mode(_relay_mode(route))
        builder.secret_key(key)
        builder.alpns([ALPN])
        try:
            for address in sockets:
                builder.bind_addr(str(address))
            return Endpoint(await builder.bind(), route)
        except iroh.IrohError:
            raise PeerError(
                f"Cannot listen on {sockets[0] if sockets else 'any UDP port'}: it is in use, or "
                "it is not this machine's. Choose another with --bind."
            ) from None

    async def whereabouts(self) -> tuple[Route, tuple[Address, ...]]:
        """How to be reached. The route names no relay if none answered."""
        if self._route.mode != "direct":
            with suppress(TimeoutError):
                await asyncio.wait_for(self._endpoint.online(), _RELAY_SECONDS)
        known = self._endpoint.addr()
        addresses = [Address.parse(text) for text in known.direct_addresses()]
        addresses.sort(key=lambda address: address.ip.version)
        return Route(self._route.mode, known.relay_url() or ""), tuple(addresses[:MAX_ADDRESSES])

    async def dial(self, invitation: Invitation) -> Stream:
        iroh = require()
        try:
            host = iroh.EndpointId.from_bytes(invitation.key)
        except iroh.IrohError:
            raise InvalidInput("The code was not made by outplay.") from None
        relay = None if self._route.mode == "direct" else self._route.relay or None
        addresses = [str(address) for address in invitation.addresses]
        with _may_drop():
            target = iroh.EndpointAddr(host, relay, addresses)
            connection = _limited(await self._endpoint.connect(target, ALPN))
            return Stream(connection, await connection.open_bi())

    async def next_caller(self) -> Any:
        """Someone who is dialling, to be passed to `pick_up`. None once closed."""
        return await self._endpoint.accept_next()

    async def pick_up(self, caller: Any) -> Stream:
        with _may_drop():
            connection = _limited(await (await caller.accept()).connect())
            return Stream(connection, await connection.accept_bi())

    async def close(self) -> None:
        with suppress(LinkLost), _may_drop():
            await self._endpoint.close()


def _relay_mode(route: Route) -> Any:
    iroh = require()
    if route.mode == "direct":
        return iroh.RelayMode.disabled()
    try:
        return iroh.RelayMode.custom_from_urls([route.relay])
    except iroh.IrohError:
        raise InvalidInput(f'"{printable(route.relay)}" is not a relay\'s URL.') from None


def _limited(connection: Any) -> Any:
    """Bound what a peer can make us hold unread."""
    connection.set_receive_window(_WINDOW)
    connection.set_max_concurrent_uni_streams(0)
    connection.set_max_concurrent_bi_streams(1)
    return connection
