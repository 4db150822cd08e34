"""`outplay serve`."""

from pathlib import Path
from typing import Annotated

import typer

from outplay.cli.options import argument, option
from outplay.web.addresses import Site
from outplay.web.server import serve


def command(
    games: Annotated[
        list[str] | None, argument("[GAME_FILE]...", "Games of your own, to offer as well.")
    ] = None,
    host: Annotated[
        str, option("--host", "The address to listen on. 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    db: Annotated[
        Path | None, option("--db", "Where matches are kept. By default, in your data directory.")
    ] = None,
    url: Annotated[
        str | None, option("--url", "The server's address behind a proxy or a port mapping.")
    ] = None,
    prune: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="DAYS", help="First delete the matches that ended this many days ago."
        ),
    ] = None,
) -> None:
    """Play in a browser."""
    serve(
        games or (),
        host=host,
        port=port,
        database=db,
        url=url,
        ready=_announce,
        prune=prune,
        pruned=lambda count: print(f"Deleted {count:,} finished match{'es' * (count != 1)}."),
    )


def _announce(site: Site) -> None:
    shared = site.shared_url()
    others = f"Other devices: {shared}" if shared else "To let other devices in, add --host 0.0.0.0"
    print(f"Play at {site.own_url}\n{others}\nCtrl-C stops the server.", flush=True)
