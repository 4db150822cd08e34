"""What outlives the process: one JSON file for each session, replaced whole at every change.

It holds this side's private key, so only its owner may read it.
"""

import dataclasses
import json
import os
import secrets
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from outplay.engine.limits import check_seconds
from outplay.errors import InvalidInput, printable
from outplay.files.reading import read_bytes
from outplay.files.writing import write_whole
from outplay.match.players import HUMAN, read_level
from outplay.peer import messages
from outplay.peer.invitation import MODES, Address, Invitation, Route, read_code, relay_url
from outplay.peer.ledger import GUEST, HOST
from outplay.peer.messages import Action, PeerError, Person, Terms

FORMAT = "outplay-peer"
VERSION = 1
MAX_BYTES = 32_000_000
SIDES = {HOST: "host", GUEST: "guest"}


@dataclass(frozen=True)
class Seating:
    """Who plays on this side."""

    name: str = ""
    player: str = HUMAN
    hints: bool = False
    seed: int | None = None
    seconds: float | None = None

    def checked(self) -> "Seating":
        check_seconds(self.seconds)
        name, player = messages.clean_name(self.name), str(read_level(self.player))
        return dataclasses.replace(self, name=name, player=player)

    @property
    def person(self) -> Person:
        return Person(self.name, self.player != HUMAN, self.hints)


@dataclass
class Saved:
    side: int
    key: bytes
    invitation: Invitation
    route: Route
    sockets: tuple[Address, ...]
    terms: Terms
    seating: Seating
    friend: Person | None = None
    """None until the two have sat down together."""
    guest_key: bytes | None = None
    """The host pins the key of its first guest."""
    mine: list[Action] = field(default_factory=list)
    theirs: list[Action] = field(default_factory=list)
    confirmed: int = 0
    """How many of `mine` the friend is known to have saved."""


def to_text(saved: Saved) -> str:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "side": SIDES[saved.side],
        "key": saved.key.hex(),
        "code": saved.invitation.code,
        "route": dataclasses.asdict(saved.route),
        "sockets": [str(address) for address in saved.sockets],
        "terms": dataclasses.asdict(saved.terms),
        "seating": dataclasses.asdict(saved.seating),
        "friend": saved.friend and dataclasses.asdict(saved.friend),
        "guest_key": saved.guest_key and saved.guest_key.hex(),
        "mine": [messages.to_json(action) for action in saved.mine],
        "theirs": [messages.to_json(action) for action in saved.theirs],
        "confirmed": saved.confirmed,
    }
    return json.dumps({**data, "checksum": _checksum(data)}) + "\n"


def _checksum(data: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(data, sort_keys=True).encode())


def from_text(content: bytes) -> Saved:
    if len(content) > MAX_BYTES:
        raise InvalidInput(f"It is larger than {MAX_BYTES:,} bytes, the limit.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InvalidInput("It is not a session saved by `outplay host` or `outplay join`.")
    if data.get("version") != VERSION:
        raise InvalidInput("It was saved by another release of outplay.")
    try:
        if data.pop("checksum") == _checksum(data):
            return _read(data)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError, PeerError):
        pass
    raise InvalidInput("It was edited or damaged, so it may no longer match your friend's.")


def _read(data: dict[str, Any]) -> Saved:
    route = Route(**data["route"])
    saved = Saved(
        {name: side for side, name in SIDES.items()}[data["side"]],
        bytes.fromhex(data["key"]),
        read_code(data["code"]),
        Route(route.mode, route.relay and relay_url(route.relay)),
        tuple(map(Address.parse, data["sockets"])),
        messages.read_fields(Terms, data["terms"]),
        Seating(**data["seating"]).checked(),
        data["friend"] and messages.read_fields(Person, data["friend"]),
        data["guest_key"] and bytes.fromhex(data["guest_key"]),
        _actions(data["mine"]),
        _actions(data["theirs"]),
        int(data["confirmed"]),
    )
    if len(saved.key) != 32 or route.mode not in MODES or saved.confirmed > len(saved.mine):
        raise ValueError
    return saved


def _actions(listed: list[Any]) -> list[Action]:
    actions = [entry for entry in map(messages.from_json, listed) if isinstance(entry, Action)]
    if [action.number for action in actions] != list(range(1, len(listed) + 1)):
        raise ValueError
    return actions


def default_folder() -> Path:
    return Path(os.environ.get("OUTPLAY_STATE") or platformdirs.user_state_dir("outplay")) / "peer"


class SessionFile:
    """A session's file, held against any other process: two writers would fork its history."""

    def __init__(self, path: Path) -> None:
        import filelock

        self.path = path.expanduser().resolve()
        self._shown = printable(str(path), 200)
        if self.path.exists() and not self.path.is_file():
            raise InvalidInput(f"{self._shown} is not a file.")
        self._lock = filelock.FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
        except filelock.Timeout:
            raise InvalidInput(f"Another outplay is playing the game in {self._shown}.") from None
        except OSError as error:
            raise InvalidInput(f"Cannot write {self._shown}: {error.strerror}.") from None

    @staticmethod
    def new(side: int, path: Path | None) -> "SessionFile":
        file = SessionFile(path or default_folder() / f"{SIDES[side]}-{secrets.token_hex(6)}.json")
        if file.path.exists():
            file.close()
            raise InvalidInput(f"{file._shown} exists. Add --resume, or name another file.")
        return file

    @staticmethod
    def existing(
        side: int, path: Path | None, wanted: Callable[[Saved], bool] | None = None
    ) -> "SessionFile":
        """The file that is named, or else the one that this side wrote last."""
        if path:
            _load(path.expanduser())
            return SessionFile(path)
        paths = default_folder().glob(f"{SIDES[side]}-*.json")
        for found in sorted(paths, key=lambda entry: entry.stat().st_mtime_ns, reverse=True):
            try:
                if wanted and not wanted(_load(found)):
                    continue
            except InvalidInput:
                continue
            return SessionFile(found)
        which = "with this code" if wanted else f"as the {SIDES[side]}"
        raise InvalidInput(f"There is no game {which} to resume. Leave out --resume to begin one.")

    def read(self) -> Saved:
        return _load(self.path)

    def write(self, saved: Saved) -> None:
        """On the disk when this returns. A failure or a kill leaves the old content whole."""
        try:
            write_whole(self.path, to_text(saved).encode(), mode=0o600)
        except OSError as error:
            raise PeerError(f"Cannot save the game in {self._shown}: {error.strerror}.") from None

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()


def _load(path: Path) -> Saved:
    content = read_bytes(path, MAX_BYTES)
    try:
        return from_text(content)
    except InvalidInput as error:
        raise InvalidInput(f"Cannot resume from {printable(str(path), 200)}: {error}") from None
