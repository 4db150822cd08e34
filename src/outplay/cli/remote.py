"""What `host` and `join` share: their options, and seating a session at a front end."""

import logging
import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any

from outplay import records
from outplay.cli.options import option
from outplay.cli.output import print_json
from outplay.errors import InvalidInput, OutplayError
from outplay.game import Move
from outplay.loading import GameSpec, names_code
from outplay.match import Match
from outplay.match.players import HUMAN
from outplay.peer import scripted, terms
from outplay.peer.invitation import Address, Route, relay_url
from outplay.peer.ledger import HOST
from outplay.peer.messages import PeerError
from outplay.peer.opening import Options
from outplay.peer.saved import SIDES
from outplay.peer.session import Session, Snapshot
from outplay.terminal import TableState, sit_at
from outplay.terminal.table import Listener

Player = Annotated[
    str | None, option("--player SPEC", "Who plays here: human (the default), a level or an aim.")
]
Name = Annotated[str | None, option("--name NAME", "What your friend sees you as.")]
Hints = Annotated[
    bool, option("--hints", "Agree to hints and the coach. They are on if both sides do.")
]
Direct = Annotated[bool, option("--direct", "Use no relay and no directory: for a LAN or a VPN.")]
Relay = Annotated[str | None, option("--relay URL", "Use this iroh relay and no other.")]
Bind = Annotated[
    str | None, option("--bind ADDRESS", "Listen only on this IP address, UDP port, or IP:PORT.")
]
Resume = Annotated[bool, option("--resume", "Go on with the last game.")]
StateFile = Annotated[
    Path | None, option("--state FILE", "Keep the session in this file, for --resume.")
]
Save = Annotated[Path | None, option("--save FILE", "On leaving, write the game's record.")]
Wait = Annotated[float, option("--wait S", "Give up on a lost friend after this long.")]

_log = logging.getLogger("outplay")


def seating_of(**given: Any) -> dict[str, Any]:
    """Those that were given, as the rest stay as they were on resuming."""
    return {key: value for key, value in given.items() if value is not None and value is not False}


def options_of(
    game: str | None,
    seating: dict[str, Any],
    direct: bool,
    relay: str | None,
    bind: str | None,
    resume: bool,
    state: Path | None,
    wait: float,
) -> Options:
    if direct and relay is not None:
        raise InvalidInput("--direct uses no relay. Give --direct or --relay, not both.")
    if not wait >= 1:
        raise InvalidInput(f"--wait must be at least 1 second, not {wait:g}.")
    route = (
        Route("direct") if direct else None if relay is None else Route("relay", relay_url(relay))
    )
    address = None if bind is None else Address.parse(bind)
    return Options(game, seating, route, address, resume, state, wait)


def play(
    opening: AbstractContextManager[Session],
    options: Options,
    *,
    as_json: bool,
    plain: bool,
    save: Path | None,
    welcome: Callable[[Session], None] | None = None,
) -> None:
    """Open a session, play in it until it ends, and say how to go on if there is more to play."""
    session = None
    try:
        with opening as session:
            if welcome:
                welcome(session)
            if as_json:
                for event in scripted.follow(session):
                    print_json(event)
            elif _await_friend(session):
                sit_at(RemoteTable(session), plain=plain)
            cut_off = session.now.ended
    finally:
        if session and session.now.friend:
            _see_off(session, options, as_json, save)
    if cut_off and not session.now.sheet.result:
        raise session.fault or PeerError(cut_off)
    if session.fault and not isinstance(session.fault, OutplayError):
        raise session.fault


def _await_friend(session: Session) -> bool:
    def watcher(_now: Snapshot, message: str) -> None:
        if message:
            _log.warning(message)

    session.watch(watcher)
    try:
        # In short waits, because on Windows a long one does not hear Ctrl-C.
        while not (session.now.friend or session.now.ended):
            session.wait(lambda now: now.friend, 0.5)
        return session.now.friend is not None
    finally:
        session.unwatch(watcher)


def _see_off(session: Session, options: Options, as_json: bool, save: Path | None) -> None:
    now, saved = session.now, session.saved
    if as_json:
        print_json(scripted.summary(now))
    words = ["outplay", "host" if saved.side == HOST else "join", "--resume"]
    if names_code(saved.terms.game) and options.game:
        words += ["--game"] * (saved.side != HOST) + [options.game]
    command = shlex.join(words + (["--state", str(options.state)] if options.state else []))
    if not now.sheet.result:
        _log.info("The game is saved. Both of you can go on with it, here with: %s", command)
    elif not now.delivered:
        _log.warning("Your friend may not have the end of the game. To send it: %s", command)
    if save:
        match = Match(now.sheet, GameSpec(saved.terms.game, saved.terms.parameters))
        names = now.by_seat(saved.seating.name or SIDES[saved.side].title(), now.friend_name)
        records.save(records.record_of(match, names), save)


class RemoteTable:
    """A session, as the terminal's `Table`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._listener: Listener | None = None
        self._shown: TableState | None = None

    @property
    def engine_help(self) -> bool:
        return self._session.now.hints

    def open(self, listener: Listener) -> None:
        self._listener = listener
        self._session.watch(self._show)

    def _show(self, now: Snapshot, message: str) -> None:
        saved = self._session.saved
        human = saved.seating.player == HUMAN
        friend = now.friend_name + " (computer)" * bool(now.friend and now.friend.computer)
        names = now.by_seat("You" if human else f"Computer ({saved.seating.player})", friend)
        state = TableState(
            now.series,
            mine=(now.seat,) if human else (),
            names=names,
            title=terms.title(saved.terms),
            status=now.ended or now.status,
            seat=now.seat,
            closed=now.ended is not None,
        )
        if self._listener and (message or state != self._shown):
            self._shown = state
            self._listener(state, message)

    def play(self, move: Move) -> None:
        self._require_a_human()
        self._session.play(move)

    def undo(self) -> None:
        self._require_a_human()
        self._session.take_back()

    def resign(self) -> None:
        self._session.resign()

    def rematch(self) -> None:
        self._session.rematch()

    def answer(self, yes: bool) -> None:
        self._session.answer(yes)

    def close(self) -> None:
        """The screen is done. Taking leave of the friend can be slow, so it comes afterwards."""
        self._listener = None

    def _require_a_human(self) -> None:
        if self._session.saved.seating.player != HUMAN:
            raise InvalidInput("A computer plays this seat.")
