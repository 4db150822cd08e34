"""Who holds which seat of a stored match: tokens and invites."""

import hashlib
import secrets
from typing import Any

from outplay.match.players import HUMAN
from outplay.web.limits import HttpError
from outplay.web.store import Role, StoredSeries


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def token_for(invite: str, claim: str | None) -> str:
    """A guest's. The same claim gives the same token, so a lost answer can be given again."""
    return new_secret() if claim is None else key_of(f"{invite}/{claim}")[:40]


def key_of(token: str) -> str:
    """What is stored in a token's place."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def holder_of(stored: StoredSeries, token: str) -> Role | None:
    keys = stored.keys.items()
    return next((role for role, key in keys if secrets.compare_digest(key, key_of(token))), None)


def role_of(stored: StoredSeries, token: str) -> Role:
    if role := holder_of(stored, token):
        return role
    raise HttpError(403, "You are watching this match. Only its players can do that.")


def seats_of(stored: StoredSeries, *roles: str) -> list[int]:
    """Those that people in these roles play."""
    seats = enumerate(stored.seats)
    return [number for number, seat in seats if seat.holder in roles and seat.player == HUMAN]


def invited_by(stored: StoredSeries, invite: str) -> Role:
    for role, own in stored.invites.items():
        if secrets.compare_digest(key_of(own), key_of(invite)):
            return role
    raise HttpError(403, "This invite is wrong or has been used, but you can watch.")


def invite_for(stored: StoredSeries, role: Role, seat: int | None) -> str:
    invites, holders = stored.invites, enumerate(one.holder for one in stored.seats)
    free = [holder for number, holder in holders if holder in invites and seat in (None, number)]
    if not free:
        problem = "This match has no free seat." if seat is None else "That seat is not free."
        raise HttpError(409, problem)
    require_host(role)
    return invites[free[0]]


def require_host(role: Role) -> None:
    if role != "host":
        raise HttpError(403, "Only the host can invite.")


def invite_fields(invites: dict[Role, str]) -> dict[str, Any]:
    """As `StoredSeries` has them."""
    more = {role: invite for role, invite in invites.items() if role != "guest"}
    return {"invite": invites.get("guest"), "more_invites": more}
