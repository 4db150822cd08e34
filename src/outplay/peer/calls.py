"""The handshake, from either end, and what each end does when a link drops.

    guest   hello   the protocol's version, and the code's secret
    host    offer   the game, its parameters, its fingerprint and the seats
    guest   ready   the same terms, met from its own copy of the rules
    host    start   only now is the code used up and the guest's key pinned

The guest always dials, so only the host has to be reachable. Every call begins this way, so
coming back after an outage or a kill takes no other path than the first call did.
"""

import asyncio
import secrets
from typing import Any

from outplay.peer.invitation import Invitation
from outplay.peer.link import Link, TurnedAway, converse
from outplay.peer.messages import VERSION, Hello, Offer, PeerError, Ready, Refused, Start
from outplay.peer.session import Session
from outplay.peer.transport import Endpoint, LinkLost

DIAL_SECONDS = {"direct": 3.0, "public": 7.0, "relay": 7.0}
"""A new attempt beats waiting, as QUIC doubles its pause after each packet lost."""
KNOCK_SECONDS = {"direct": 8.0, "public": 14.0, "relay": 14.0}
"""After this long, a host that was never reached is called absent."""
SEATING_SECONDS = 30.0
"""The guest has to load the game between `offer` and `ready`."""
MAX_CALLERS = 16
_PAUSE_SECONDS = 0.3

RECONNECTING = "Reconnecting…"


class Host:
    """Answers calls for as long as the session lasts."""

    def __init__(self, endpoint: Endpoint, session: Session, leaving: asyncio.Event) -> None:
        self._endpoint, self._session, self._leaving = endpoint, session, leaving
        self._seated: asyncio.Task[Any] | None = None

    async def run(self) -> None:
        calls: list[asyncio.Task[None]] = []
        while (caller := await self._endpoint.next_caller()) is not None:
            calls = [call for call in calls if not call.done() and call is not self._seated]
            # The oldest gives way, so that callers who say nothing cannot keep the guest out.
            if len(calls) >= MAX_CALLERS:
                calls.pop(0).cancel()
            calls.append(asyncio.create_task(self._answer(caller)))

    async def _answer(self, caller: Any) -> None:
        session, this = self._session, asyncio.current_task()
        try:
            link = Link(await asyncio.wait_for(self._endpoint.pick_up(caller), SEATING_SECONDS))
        except (LinkLost, TimeoutError):
            return
        try:
            sent = await self._seat(link)
            await converse(link, session, sent, self._leaving)
        except LinkLost:
            pass
        except Refused as refusal:
            who = "your friend's message" if self._seated is this else "a caller"
            session.tell(f"Refused {who}: {refusal}")
            await link.refuse(refusal)
        except TurnedAway as error:
            if link.stream.key == session.saved.guest_key:
                session.end(error)
            else:
                session.tell(str(error))
        except Exception as error:
            session.end(error)
        finally:
            link.stream.close()
            if self._seated is this:
                self._seated = None
                session.report(connected=False, status=RECONNECTING)

    async def _seat(self, link: Link) -> int:
        session, saved = self._session, self._session.saved
        hello = await link.expect(Hello)
        if not secrets.compare_digest(bytes.fromhex(hello.secret), saved.invitation.secret):
            raise Refused("wrong-code", "The code is not this game's.")
        self._require_free_seat(link)
        await link.send(Offer(saved.terms, saved.seating.person))
        ready = await link.expect(Ready, SEATING_SECONDS)
        self._require_free_seat(link)
        if ready.terms != saved.terms:
            raise Refused("other-rules", "The guest's game, rules or seats are not the host's.")
        session.meet(ready.person, ready.seen, ready.digest, link.stream.key)
        # The guest has given its old link up, even if this end has not noticed yet.
        earlier, self._seated = self._seated, asyncio.current_task()
        if earlier:
            earlier.cancel()
            await asyncio.wait([earlier])
        await link.send(Start(*session.seen()))
        return ready.seen

    def _require_free_seat(self, link: Link) -> None:
        if self._session.saved.guest_key not in (None, link.stream.key):
            raise Refused(
                "code-used", "This code has been used. The one who used it can add --resume."
            )


async def knock(endpoint: Endpoint, invitation: Invitation) -> tuple[Link, Offer]:
    """Call a host for the first time, and hear its offer."""
    loop, mode = asyncio.get_running_loop(), invitation.route.mode
    deadline = loop.time() + KNOCK_SECONDS[mode]
    while (left := deadline - loop.time()) > 0:
        try:
            return await _greet(endpoint, invitation, min(left, DIAL_SECONDS[mode]))
        except LinkLost:
            await asyncio.sleep(_PAUSE_SECONDS)
    places = ", ".join(map(str, invitation.addresses))
    hint = f" With --direct, this machine must be able to reach {places}." * (mode == "direct")
    raise PeerError(
        f"The host did not answer within {KNOCK_SECONDS[mode]:g} s. "
        f"Is `outplay host` still running, and is this its latest code?{hint}"
    )


async def _greet(endpoint: Endpoint, invitation: Invitation, seconds: float) -> tuple[Link, Offer]:
    try:
        link = Link(await asyncio.wait_for(endpoint.dial(invitation), seconds))
    except TimeoutError:
        raise LinkLost from None
    try:
        await link.send(Hello(VERSION, invitation.secret.hex()))
        return link, await link.expect(Offer)
    except BaseException as error:
        if isinstance(error, Refused):
            await link.refuse(error)
        link.stream.close()
        raise


async def visit(
    endpoint: Endpoint, session: Session, leaving: asyncio.Event, call: tuple[Link, Offer] | None
) -> None:
    """The guest's part: go on from a call that is under way, if any, and redial when it drops."""
    invitation = session.saved.invitation
    while not (session.now.ended or leaving.is_set()):
        try:
            call = call or await _greet(endpoint, invitation, DIAL_SECONDS[invitation.route.mode])
            await _stay(*call, session, leaving)
        except LinkLost:
            pass
        session.report(connected=False, status=RECONNECTING)
        call = None
        await asyncio.sleep(_PAUSE_SECONDS)


async def _stay(link: Link, offer: Offer, session: Session, leaving: asyncio.Event) -> None:
    saved = session.saved
    try:
        if offer.terms != saved.terms:
            raise Refused("other-rules", "The host's game, rules or seats have changed.")
        await link.send(Ready(saved.terms, saved.seating.person, *session.seen()))
        start = await link.expect(Start)
        session.meet(offer.person, start.seen, start.digest)
        await converse(link, session, start.seen, leaving)
    except Refused as refusal:
        # A host that is dialled again would only send the same thing again.
        await link.refuse(refusal)
        raise PeerError(f"Refused the host's message: {refusal}") from None
    finally:
        link.stream.close()
