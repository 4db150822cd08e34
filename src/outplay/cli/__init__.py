"""The `outplay` command. `outplay NAME` imports only `outplay.cli.NAME` and runs its `command`."""

import codecs
import gc
import importlib
import io
import logging
import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from outplay import __version__
from outplay.errors import InvalidInput, OutplayError, printable, suggestion

COMMANDS = {
    "play": "Play a game, against the computer or another person.",
    "games": "List the games and their parameters.",
    "solve": "Find a position's exact value and a best move.",
    "analyse": "Show what each legal move is worth.",
    "review": "Show where a saved game turned.",
    "perft": "Count the positions at each depth.",
    "new": "Start a game of your own from a template.",
    "check": "Test a game's rules and hooks.",
    "learn": "Let a game teach itself to play well.",
    "book": "Solve a whole game, or its opening, into a book.",
    "study": "Tell a game's designer whether it is fair, deep and lucky.",
    "serve": "Play in a browser.",
    "host": "Invite a friend to play over the network.",
    "join": "Accept a friend's invitation.",
    "arena": "Run a tournament and rate the players.",
    "engine": "Speak GTP or the Gomocup protocol to another program.",
}
_SPELLINGS = {"analyze": "analyse"}
_SIGNS = {"×": "x", "±": "+/-", "≈": "~", "·": "-", "½": "1/2"}

BAD_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    codecs.register_error("outplay", _nearest_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="outplay")
    try:
        with _log_on_stderr():
            status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except OutplayError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            name = f"{printable(str(error.filename), 200)}: " if error.filename else ""
            print(f"{name}{error.strerror or error}", file=sys.stderr)
        _drop_unwritable_output()
        return 1
    return status


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """For what the output's encoding lacks. `?` is the last resort, as it also marks a mistake."""
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    return _SIGNS.get(char) or bare or "?", error.start + 1


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(arguments: list[str]) -> int:
    if not arguments:
        from outplay.terminal import has_screen

        if has_screen():
            return _run("menu", [])
    given, *rest = arguments or ["--help"]
    if given == "help" and rest:
        given, rest = rest[0], ["--help"]
    name = _SPELLINGS.get(given.lower(), given.lower())
    if name in COMMANDS:
        return _run(name, rest)
    if name in ("--version", "-v"):
        print(f"outplay {__version__}")
    elif name in ("--help", "-h", "help"):
        print(_help())
    else:
        raise InvalidInput(f'Unknown command "{printable(given)}". {_offer(name)}')
    return 0


def _offer(name: str) -> str:
    from outplay.games import BUILT_IN

    if name.partition(":")[0] in BUILT_IN or name.endswith(".py"):
        return f"To play it: outplay play {printable(name)}"
    return suggestion(name, [*COMMANDS, "--help", "--version"])


def _help() -> str:
    commands = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    return (
        "Usage: outplay [COMMAND] [ARGUMENTS]...\n\n"
        "  Play, solve and study games. With no command, a menu opens.\n\n"
        f"Commands:\n{commands}\n\n"
        "Options:\n"
        "  --version   Show the version.\n"
        "  -h, --help  Show this, or after a command, its options."
    )


def _run(name: str, arguments: list[str]) -> int:
    import typer

    command = importlib.import_module(f"outplay.cli.{name}").command
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(context_settings={"help_option_names": ["-h", "--help"]})(command)
    parser = typer.main.get_command(app)
    gc.freeze()  # What is imported stays, so no collection need walk it, not even the one at exit.
    try:
        parser.main(arguments, prog_name=f"outplay {name}")
    except SystemExit as end:
        if isinstance(end.code, str):
            raise
        return end.code or 0
    return 0


class _Stderr(logging.Handler):
    """Writes to whatever stderr is at the time, so a message lands above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)


@contextmanager
def _log_on_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("outplay"), _Stderr()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
