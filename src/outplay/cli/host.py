"""`outplay host`."""

from typing import Annotated

from outplay.cli import remote
from outplay.cli.options import Json, Plain, Seconds, Seed, argument, option
from outplay.cli.output import print_json
from outplay.loading import names_code
from outplay.peer import opening, terms
from outplay.peer.session import Session


def command(
    game: Annotated[
        str | None,
        argument("[GAME]", "tictactoe (the default), connect4:columns=9,rows=5, or my_game.py."),
    ] = None,
    second: Annotated[bool, option("--second", "Let your friend move first.")] = False,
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
    """Invite a friend to play over the network, with a code to paste into a message.

    Unless --direct or --relay is given, this contacts the public relays and the directory that
    iroh's makers run. They see addresses, and never the game.
    """
    seating = remote.seating_of(name=name, player=player, hints=hints, seed=seed, seconds=seconds)
    options = remote.options_of(game, seating, direct, relay, bind, resume, state, wait)

    def welcome(session: Session) -> None:
        saved = session.saved
        code, title = saved.invitation.code, terms.title(saved.terms)
        if as_json:
            print_json({"event": "invitation", "code": code, "game": title})
            return
        if saved.friend:
            line = f"Resuming {title}. If your friend has left too, they run:"
        else:
            line = f"To play {title} with you, your friend runs:"
        flags = " --resume" * bool(saved.friend)
        if names_code(saved.terms.game):
            flags += f" --game {saved.terms.game}"
        print(f"{line}\n\n    outplay join {code}{flags}\n", flush=True)
        if not saved.friend:
            print("The code seats one person. Waiting… (Ctrl-C to stop)", flush=True)

    session = opening.host(options, seat=int(second))
    remote.play(session, options, as_json=as_json, plain=plain, save=save, welcome=welcome)
