"""`outplay book`."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from outplay import notation
from outplay.bookmaking import listing, opening, whole
from outplay.bookmaking.order import Order
from outplay.bookmaking.solvers import ClusterSolvers, LocalSolvers
from outplay.cli import options
from outplay.cli.options import option
from outplay.cli.output import print_json, progress
from outplay.coach.values import solution_words
from outplay.engine.books import Book
from outplay.engine.books.file import FORMAT
from outplay.engine.books.finding import book_for, place_for
from outplay.engine.choosing import require_solvable
from outplay.engine.limits import MAX_THREADS, read_memory, whole_number
from outplay.errors import InvalidInput, printable
from outplay.files.reading import short_name
from outplay.files.writing import check_writable, remove_drafts
from outplay.game import MAX_PLIES, Position, consistency, rules
from outplay.loading import GameSpec
from outplay.results import Solution
from outplay.workers.processes import machine_memory, worker_count

_MEMORY = 2**31


def command(
    game: options.Game,
    plies: Annotated[
        int | None, option("--plies N", "Solve only the opening, to this many moves.")
    ] = None,
    follow: Annotated[
        int | None,
        option(
            "--follow NODES", "Past --plies, follow best play until this small a search will do."
        ),
    ] = None,
    out: Annotated[
        Path | None, option("--out FILE", "Save the book here, for Engine(book=FILE).")
    ] = None,
    csv: Annotated[
        Path | None, option("--csv FILE", "Write every position's value here; - is stdout.")
    ] = None,
    puzzles: Annotated[
        int | None, option("--puzzles N", "List the positions with just one move that wins in N.")
    ] = None,
    memory: Annotated[
        str | None, option("--memory SIZE", "The most memory to use. The default is 2GiB.")
    ] = None,
    workers: Annotated[
        int | None, option("--workers N", "Cores to use. The default is all of them.")
    ] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Solve a whole game, or its opening, into a book that best, hints and the coach then use.

    A run that is interrupted goes on where it was. A book that is up to date is not made again.
    """
    plies = None if plies is None else whole_number("--plies", plies, 0, MAX_PLIES)
    follow = None if follow is None else whole_number("--follow", follow, 1, 10**12)
    puzzles = None if puzzles is None else whole_number("--puzzles", puzzles, 1, 10**9)
    if plies is None and (follow or scheduler is not None):
        raise InvalidInput("--follow and --scheduler go with --plies.")
    if str(csv) == "-" and (as_json or puzzles):
        raise InvalidInput("--csv - leaves no room for --json or --puzzles. Give it a file.")
    if csv and str(csv) != "-":
        check_writable(csv)
        if not listing.may_replace(csv) or (out and out.resolve() == csv.resolve()):
            raise InvalidInput(f"{short_name(csv)} is not a table. Give --csv a file of its own.")
    room = min(_MEMORY, machine_memory() // 2) if memory is None else read_memory(memory)
    threads = min(MAX_THREADS, worker_count(workers, scheduler, 0))
    spec = GameSpec.parse(game)
    start = spec.start()
    consistency.check_game(start)
    if rules.result_of(start) is not None:
        raise InvalidInput("The game is over at its start, so there is nothing to solve.")

    require_solvable(start)
    if plies is not None:
        rules.require_duel(start, "--plies", "Leave it out to solve the whole game.")
    if puzzles and rules.hook(start, "chance"):
        raise InvalidInput("--puzzles lists forced wins, which a game of chance does not have.")

    path, is_used = _home_of(start, out)
    order = Order(start, path, room, threads, plies, follow)
    book = _sound_book_at(path, start)
    lists = bool(csv or puzzles)
    if not out and not (book and _will_do(book, order, lists)):
        book = book_for(start) or book
    if not (book and _will_do(book, order, lists)):
        _make(order, spec, scheduler, book)
        book = Book(path)
    if lists and book.plies != plies:
        extent = _extent(book) or " of the game"
        print(f"This lists the book's positions: all those{extent}.", file=sys.stderr)
    if csv:
        with progress("Writing", book.positions) as bar:
            listing.write_csv(book, start, csv, bar.advance)
    if puzzles:
        _print_puzzles(book, start, puzzles, as_json)
    if str(csv) != "-":
        _print_summary(book, start, is_used, as_json)


def _home_of(start: Position, out: Path | None) -> tuple[Path, bool]:
    """Where the book goes, and whether the engine will find it there."""
    usual = place_for(start)
    if out is None and usual is None:
        raise InvalidInput("This game has no file to keep a book beside. Give --out FILE.")
    home = Path(out or usual or "").expanduser().resolve()
    if home == usual:
        home.parent.mkdir(parents=True, exist_ok=True)
    check_writable(home)
    if home != usual and home.exists() and not FORMAT.may_begin(home):
        raise InvalidInput(f"{short_name(home)} is not a book, so it is not replaced.")
    return home, home == usual


def _sound_book_at(path: Path, start: Position) -> Book | None:
    with suppress(InvalidInput):
        (book := Book(path)).file.check()
        return None if book.misfit(start) else book
    return None


def _will_do(book: Book, order: Order, lists: bool) -> bool:
    """A deeper one is never replaced. One that is only to be listed need not be whole."""
    if order.plies is None:
        return book.plies is None or lists
    return book.depth > order.plies or (
        book.plies == order.plies and order.follow in (None, book.follow)
    )


def _make(order: Order, spec: GameSpec, scheduler: str | None, earlier: Book | None) -> None:
    for path in (order.path, order.beside("checkpoint")):
        remove_drafts(path)
    try:
        with progress("Solving", detail=lambda: order.status()):
            if order.plies is None:
                whole.make(order)
                return
            local = scheduler is None
            solvers = LocalSolvers(order) if local else ClusterSolvers(order, spec, scheduler or "")
            with closing(solvers):
                opening.make(order, solvers, earlier)
    except KeyboardInterrupt:
        is_kept = any(order.beside(kind).exists() for kind in ("checkpoint", "journal"))
        words = "The same command goes on from what is saved." if is_kept else "Nothing is saved."
        print(f"Interrupted. {words}", file=sys.stderr)
        raise


def _print_puzzles(book: Book, start: Position, plies: int, as_json: bool) -> None:
    count = 0
    with progress("Looking for puzzles", book.positions) as bar:
        for puzzle in listing.puzzles(book, start, plies, bar.advance):
            count += 1
            if as_json:
                print_json(puzzle._asdict())
            else:
                print(f"{printable(puzzle.position, 2000)}  {printable(puzzle.move)}", flush=True)
    if not as_json:
        found = {0: "No position has", 1: "1 position has"}.get(count, f"{count:,} positions have")
        print(f"{found} just one move that wins in {plies}.\n")


def _print_summary(book: Book, start: Position, is_used: bool, as_json: bool) -> None:
    ending, size = book(start), book.path.stat().st_size
    assert ending
    form = book.margins.form
    found = (
        Solution(None, None, None, None, ending.margin)
        if form.has_chance
        else ending.solution(None)
    )
    if as_json:
        value = {name: getattr(found, name) for name in ("outcome", "margin", "plies", "expected")}
        value |= {} if book.plies is None else {"within": book.plies}
        print_json({"positions": book.positions, **value, "book": str(book.path), "bytes": size})
        return
    counted = f"{book.positions:,} position{'s' * (book.positions > 1)}{_extent(book)}"
    mover = printable(notation.view_of(start).players[rules.turn_of(start)])
    words = solution_words(found, form, book.margins.largest == 1)
    print(f"{counted}. {mover}, to {'throw' if rules.is_throw(start) else 'move'}, {words}.")
    print(f"The book is {book.name} ({size:,} bytes).", end=" ")
    print(
        "best, hints and the coach use it."
        if is_used
        else f"Give it as Engine(book={book.name!r})."
    )


def _extent(book: Book) -> str:
    return "" if book.plies is None else f" within {book.plies} move{'s' * (book.plies != 1)}"
