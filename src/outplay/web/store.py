"""Matches in SQLite. A change is committed before anybody hears of it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from pydantic import TypeAdapter, ValidationError

from outplay.errors import InvalidInput
from outplay.game.moves import Stored
from outplay.web.catalogue import Setup
from outplay.web.limits import HttpError

SCHEMA_VERSION = 2
"""Version 1 had two seats and no dice. Its matches are read as they are."""
_APPLICATION = int.from_bytes(b"oply")

Role: TypeAlias = Literal["host", "guest", "guest2", "guest3", "guest4", "guest5"]
"""The host made the match, and each guest took a seat that the host offered."""

GUESTS: tuple[Role, ...] = get_args(Role)[1:]


@dataclass(frozen=True)
class StoredSeat:
    player: str
    name: str = ""
    holder: Role = "host"
    points: float = 0
    """From the earlier rounds."""


@dataclass(frozen=True)
class Offer:
    """A request that waits for the others' consent."""

    kind: Literal["undo", "rematch"]
    by: Role


@dataclass(frozen=True)
class Standing:
    """What a list of matches shows, kept so that the list need not replay each."""

    sides: tuple[str, ...]
    turn: int | None
    payoffs: tuple[int | float, ...] = ()
    """With the `reason`, the result."""
    reason: str = ""


@dataclass(frozen=True)
class StoredSeries:
    """All that is kept about a match and its rematches."""

    id: str
    setup: Setup
    seats: tuple[StoredSeat, ...]
    keys: dict[Role, str]
    """The SHA-256 of each token."""
    invite: str | None = None
    """The secret that claims the guest's seat, until it is used."""
    offer: Offer | None = None
    paused: bool = False
    round: int = 1
    revision: int = 0
    board_revision: int = 0
    """The revision at which the board last changed. A request from before it is stale."""
    opening: tuple[Stored, ...] = ()
    more_invites: dict[Role, str] = field(default_factory=dict)
    """Those of the further guests."""
    agreed: tuple[Role, ...] = ()
    """Those who have accepted the offer, while another has yet to."""
    dice: str = ""
    """The secret behind this round's throws. It never leaves the server."""
    standing: Standing | None = None
    """Version 1 has none."""
    done: dict[Role, str] = field(default_factory=dict)
    """The idempotency key of each one's last action."""
    notes: tuple[str, ...] = ()
    """Those of the record that it was opened from."""

    @property
    def invites(self) -> dict[Role, str]:
        """Those that have not been used."""
        first: dict[Role, str] = {"guest": self.invite} if self.invite else {}
        return first | self.more_invites


_STORED = TypeAdapter(StoredSeries)


class Store:
    """The database, held by one server at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise InvalidInput(f"Cannot make the database {path}: {error.strerror}.") from None
        with self._explaining(str(path)):
            self._database = sqlite3.connect(path, timeout=1, isolation_level=None)
            try:
                self._open()
            except BaseException:
                self.close()
                raise

    def _open(self) -> None:
        run = self._database.execute
        # Open matches are also in memory, so a second server would undo the first one's moves.
        run("PRAGMA locking_mode = EXCLUSIVE")
        (application,), (version,) = *run("PRAGMA application_id"), *run("PRAGMA user_version")
        new = not application and not run("SELECT 1 FROM sqlite_master").fetchone()
        if not new and application != _APPLICATION:
            raise InvalidInput(f"{self._path} is another program's database. Give another --db.")
        if not new and not 1 <= version <= SCHEMA_VERSION:
            raise InvalidInput(
                f"{self._path} has schema version {version}, and this outplay reads up to "
                f"version {SCHEMA_VERSION}. Upgrade outplay, or give another --db."
            )
        if run("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self._damage(str(self._path))
        # A commit is then one write to the log, short enough for the event loop. It survives the
        # death of the process, and a power cut can cost the last moves but not the database.
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = NORMAL")
        self._database.executescript(
            f"""BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS matches (
                id TEXT PRIMARY KEY, changed TEXT NOT NULL, sitting TEXT NOT NULL
            );
            PRAGMA application_id = {_APPLICATION};
            PRAGMA user_version = {SCHEMA_VERSION};
            COMMIT;"""
        )

    def save(self, stored: StoredSeries) -> None:
        with self._explaining():
            self._database.execute(
                "INSERT INTO matches VALUES (?, datetime('now'), ?) ON CONFLICT (id) "
                "DO UPDATE SET changed = excluded.changed, sitting = excluded.sitting",
                (stored.id, _STORED.dump_json(stored).decode()),
            )

    def load(self, id: str) -> StoredSeries | None:
        with self._explaining():
            query = "SELECT CAST(sitting AS BLOB) FROM matches WHERE id = ?"
            row = self._database.execute(query, (id,)).fetchone()
        try:
            return _STORED.validate_json(row[0]) if row else None
        except ValidationError:
            raise HttpError(500, "This match is damaged in the server's database.") from None

    def add_standing(self, id: str, standing: Standing) -> None:
        """It is no change to the match, which keeps its age."""
        if stored := self.load(id):
            text = _STORED.dump_json(replace(stored, standing=standing)).decode()
            with self._explaining():
                self._database.execute("UPDATE matches SET sitting = ? WHERE id = ?", (text, id))

    def changed(self, id: str) -> datetime:
        with self._explaining():
            query = "SELECT changed FROM matches WHERE id = ?"
            (text,) = self._database.execute(query, (id,)).fetchone()
        return datetime.fromisoformat(text).replace(tzinfo=UTC)

    def unchanged_for(self, days: float) -> list[str]:
        with self._explaining():
            query = "SELECT id FROM matches WHERE julianday('now') - julianday(changed) >= ?"
            return [id for (id,) in self._database.execute(query, (days,))]

    def delete(self, id: str) -> None:
        with self._explaining():
            self._database.execute("DELETE FROM matches WHERE id = ?", (id,))

    def close(self) -> None:
        """This moves the log into the file, which then holds everything."""
        self._database.close()

    @contextmanager
    def _explaining(self, name: str = "The server's database") -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damage(name) from None
            if code == sqlite3.SQLITE_BUSY:
                problem = "is in use, most likely by another outplay serve. Give another --db."
            elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                problem = (
                    "cannot be written: the disk is full or failing. Nothing was changed. "
                    "Free some space and try again."
                )
            else:
                problem = f"cannot be used: {error}."
            raise HttpError(507, f"{name} {problem}") from None

    @staticmethod
    def _damage(name: str) -> HttpError:
        return HttpError(
            500, f"{name} is damaged, or is no database. Restore a copy, or give another --db."
        )
