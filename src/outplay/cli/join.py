"""`outplay join`."""

import sys
from typing import Annotated

from outplay.cli import remote
from outplay.cli.options import Json, Plain, Seconds, Seed, argument, option
from outplay.errors import InvalidInput
from outplay.files.stdin import read_line
from outplay.peer import opening
from outplay.peer.invitation import CutShort, Invitation, read_code


def command(
    code: Annotated[
        list[str] | None,
        argument("[CODE]", "What `outplay host` printed. Left out, it is asked for."),
    ] = None,
    game: Annotated[
        str | None, option("--game FILE", "Your copy of a game that is not built in.")
    ] = None,
    name: remote.Name = None,
    player: remote.Player = None,
    seconds: Seconds = None,
    seed: Seed = None,
    hints: remote.Hints = False,
    direct: remote.Direct = False,
    relay: remote.Relay = None,
    bind: remote.Bind = None,
    resume: remote.Resume = False,
    state: remote.StateFile = None,
    save: remote.Save = None,
    wait: remote.Wait = opening.WAIT_SECONDS,
    plain: Plain = False,
    as_json: Json = False,
) -> None:
    """Accept a friend's invitation.

    Unless --direct or --relay is given, this uses the relays that the host chose, if any.
    """
    words = list(code or ())
    if game is None and len(words) > 1 and words[-1].lower().endswith(".py"):
        game = words.pop()
    seating = remote.seating_of(name=name, player=player, hints=hints, seed=seed, seconds=seconds)
    options = remote.options_of(game, seating, direct, relay, bind, resume, state, wait)
    invitation = read_code(" ".join(words)) if words else None if resume else _ask()
    if sys.stderr.isatty():
        print("Calling the host…", file=sys.stderr, flush=True)
    session = opening.join(invitation, options)
    remote.play(session, options, as_json=as_json, plain=plain, save=save)


def _ask() -> Invitation:
    """Read lines until they hold a whole code, which a mail program may have wrapped."""
    if sys.stdin and sys.stdin.isatty():
        print("Paste the code, then press Enter:", file=sys.stderr, flush=True)
    text = ""
    while (line := read_line()) is not None and (line.strip() or not text):
        text += line.strip()
        if text.lower().endswith("outplay join"):
            continue
        try:
            return read_code(text)
        except CutShort:
            continue
        except InvalidInput:
            if text:
                raise
    if not text:
        raise InvalidInput("No code was given. Run: outplay join CODE")
    return read_code(text)
