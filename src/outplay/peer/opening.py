"""Hosting, joining and resuming: each gives a running session, and sees it off afterwards."""

import asyncio
import dataclasses
import logging
import secrets
from collections.abc import Coroutine, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from outplay.errors import InvalidInput, OutplayError
from outplay.game import Position
from outplay.loading import GameSpec, names_code
from outplay.match.players import HUMAN
from outplay.peer import calls, link, terms, transport
from outplay.peer.computer import Computer
from outplay.peer.invitation import Address, Invitation, Route
from outplay.peer.ledger import GUEST, HOST
from outplay.peer.messages import PeerError, Refused
from outplay.peer.network import Network, guest_sockets, host_sockets
from outplay.peer.saved import SIDES, Saved, Seating, SessionFile
from outplay.peer.session import Session
from outplay.peer.transport import Endpoint

WAIT_SECONDS = 600.0
DELIVERY_SECONDS = 45.0
"""How long one who leaves a finished game stays to see its last move arrive."""
FAREWELL_SECONDS = 2.0

_log = logging.getLogger("outplay")


@dataclass(frozen=True)
class Options:
    """The local user's wishes. On resuming, what is left out stays as it was."""

    game: str | None = None
    seating: Mapping[str, Any] = field(default_factory=dict)
    route: Route | None = None
    bind: Address | None = None
    resume: bool = False
    state: Path | None = None
    wait: float = WAIT_SECONDS
    """Seconds without the friend before giving up."""

    def seat(self, earlier: Seating | None = None) -> Seating:
        return dataclasses.replace(earlier or Seating(), **self.seating).checked()


@contextmanager
def host(options: Options, seat: int = 0) -> Iterator[Session]:
    """A session that a friend can join with its invitation."""
    transport.require()
    with ExitStack() as stack:
        if options.resume:
            file = stack.enter_context(closing(SessionFile.existing(HOST, options.state)))
            saved, start = _reopen(file, HOST, options)
        else:
            seating = options.seat()
            agreed, start = terms.propose(options.game or "tictactoe", seat)
            file = stack.enter_context(closing(SessionFile.new(HOST, options.state)))
            route = options.route or Route("public")
            draft = Invitation(bytes(32), secrets.token_bytes(16), route, ())
            saved = Saved(HOST, secrets.token_bytes(32), draft, route, (), agreed, seating)
        network = stack.enter_context(Network())
        endpoint = network.open(saved.key, saved.route, host_sockets(saved, options.bind))
        saved.sockets = endpoint.sockets
        invitation = _invite(network, endpoint, saved)
        if options.resume and not set(saved.invitation.addresses) & set(invitation.addresses):
            _log.warning("This machine's address has changed, so there is a new code.")
        saved.invitation = invitation
        file.write(saved)
        session = Session(saved, file, start)
        work = calls.Host(endpoint, session, network.leaving).run()
        yield stack.enter_context(_running(network, session, work, options.wait))


@contextmanager
def join(invitation: Invitation | None, options: Options) -> Iterator[Session]:
    """A session with the host of an invitation. On resuming, one is not needed."""
    transport.require()
    with ExitStack() as stack:
        call = None
        if options.resume or invitation is None:
            file, saved, start = _rejoin(stack, invitation, options)
            network = stack.enter_context(Network())
            choices = guest_sockets(saved.invitation, saved.route, options.bind)
            endpoint = network.open(saved.key, saved.route, choices)
        else:
            seating, key = options.seat(), secrets.token_bytes(32)
            route = options.route or invitation.route
            file = stack.enter_context(closing(SessionFile.new(GUEST, options.state)))
            network = stack.enter_context(Network())
            endpoint = network.open(key, route, guest_sockets(invitation, route, options.bind))
            line, offer = call = network.call(calls.knock(endpoint, invitation))
            try:
                start = terms.meet(offer.terms, options.game)
            except OutplayError as error:
                # Any other error may name this machine's files, which are not the host's business.
                vague = Refused("unknown-game", "The guest could not load its copy of the game.")
                network.call(line.refuse(error if isinstance(error, Refused) else vague))
                raise
            saved = Saved(GUEST, key, invitation, route, (), offer.terms, seating)
        # The host is about to pin our key, so it has to be on the disk first.
        file.write(saved)
        session = Session(saved, file, start)
        work = calls.visit(endpoint, session, network.leaving, call)
        stack.enter_context(_running(network, session, work, options.wait))
        if call and not session.wait(lambda now: now.friend).friend:
            if isinstance(session.fault, link.TurnedAway):
                file.discard()
            raise session.fault or PeerError(session.now.ended)
        yield session


def _rejoin(
    stack: ExitStack, invitation: Invitation | None, options: Options
) -> tuple[SessionFile, Saved, Position]:
    def is_ours(saved: Saved) -> bool:
        return invitation is None or invitation.key == saved.invitation.key

    found = SessionFile.existing(GUEST, options.state, is_ours if invitation else None)
    saved, start = _reopen(stack.enter_context(closing(found)), GUEST, options)
    if not is_ours(saved):
        raise InvalidInput("The saved game is not the one that this code invites to.")
    if invitation:
        if saved.route == saved.invitation.route:
            saved.route = options.route or invitation.route
        saved.invitation = invitation
    return found, saved, start


def _reopen(file: SessionFile, side: int, options: Options) -> tuple[Saved, Position]:
    saved = file.read()
    if saved.side != side:
        command = "host" if saved.side == HOST else "join"
        raise InvalidInput(f"This is the {SIDES[saved.side]}'s game. Use `outplay {command}`.")
    saved.seating, saved.route = options.seat(saved.seating), options.route or saved.route
    game = options.game
    if game is None and names_code(saved.terms.game):
        way = terms.title(saved.terms) if side == HOST else f"--game {terms.title(saved.terms)}"
        raise InvalidInput(f"A saved game may not load code, so name its rules again: {way}")
    try:
        return saved, terms.meet(saved.terms, game)
    except Refused:
        name = GameSpec.parse(game).name if game else "the installed game"
        raise InvalidInput(
            f"The saved game is {terms.title(saved.terms)}, and {name} does not have the rules "
            "that it began with."
        ) from None


def _invite(network: Network, endpoint: Endpoint, saved: Saved) -> Invitation:
    route, addresses = network.call(endpoint.whereabouts())
    if route.mode != "direct" and not route.relay:
        _log.warning("No relay answered, so only a friend on this network may be able to join.")
    # A guest elsewhere that dialled a loopback address would only be calling itself.
    addresses = tuple(place for place in addresses if not place.ip.is_loopback) or addresses
    route = Route(route.mode, saved.route.relay or route.relay)
    return Invitation(endpoint.key, saved.invitation.secret, route, addresses)


@contextmanager
def _running(
    network: Network, session: Session, work: Coroutine[Any, Any, None], wait: float
) -> Iterator[Session]:
    if session.now.friend:
        session.report(connected=False, status=calls.RECONNECTING)
    network.start(work, session.end)
    network.start(_give_up(session, wait), session.end)
    computer = Computer(session) if session.saved.seating.player != HUMAN else None
    try:
        yield session
        _see_delivered(session, min(wait, DELIVERY_SECONDS))
    finally:
        if session.now.connected:
            network.leave()
            session.tell("")
            session.wait(lambda now: not now.connected, link.PARTING_SECONDS)
        session.end("You have left.")
        if computer:
            computer.dismiss()


def _see_delivered(session: Session, seconds: float) -> None:
    """Stay a moment, so that the friend has our last action and hears that we have theirs."""
    now = session.wait(lambda now: now.connected and now.delivered, FAREWELL_SECONDS)
    if now.sheet.result and not now.delivered and not now.ended:
        _log.info("Waiting up to %g s for the end of the game to reach your friend…", seconds)
        session.wait(lambda now: now.delivered, seconds)


async def _give_up(session: Session, seconds: float) -> None:
    """End the session once the friend has been away that long. A first guest may take any time."""
    loop = asyncio.get_running_loop()
    last = loop.time()
    while loop.time() - last <= seconds:
        await asyncio.sleep(min(seconds / 4, 1))
        if session.now.connected or not (session.now.friend or session.saved.side == GUEST):
            last = loop.time()
    raise PeerError(f"{session.now.friend_name} has been out of reach for {seconds:g} s.")
