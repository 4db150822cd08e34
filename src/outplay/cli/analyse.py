"""`outplay analyse`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from outplay import coach, notation
from outplay.cli import options
from outplay.cli.options import option
from outplay.cli.output import print_json, print_table, progress, work_of, work_words
from outplay.coach import explain
from outplay.coach.values import signed
from outplay.engine import Engine, policies_for
from outplay.errors import InvalidInput, printable
from outplay.files.writing import write_text
from outplay.game import Position, rules
from outplay.match.players import load_policies, read_policies
from outplay.results import Analysis, Statistics
from outplay.terminal.plain import board_text

_EXPLAIN_DEPTH = 4
_TREE_DEPTH = 2
_LINE_SHOWN = 8

Depth = Annotated[int | None, option("--depth N", "Look exactly this many moves ahead.")]
Perspective = Annotated[
    str | None, option("--perspective SIDE", "Give values for first or second.")
]
Policies = Annotated[
    list[str] | None,
    option(
        "--policy FILE:NAME[=WEIGHT]",
        "Evaluate with this function, not the game's own. Repeat to add more.",
    ),
]
Explain = Annotated[bool, option("--explain", "Show each policy's share, and what pruning saved.")]
Tree = Annotated[Path | None, option("--tree FILE", "Write the tree as Graphviz DOT; - is stdout.")]


def command(
    game: options.Game = "tictactoe",
    moves: options.Moves = "",
    position: options.Start = None,
    depth: Depth = None,
    seconds: options.Seconds = None,
    nodes: options.Nodes = None,
    perspective: Perspective = None,
    policy: Policies = None,
    explained: Explain = False,
    tree: Tree = None,
    threads: options.Threads = 1,
    memory: options.Memory = "256MiB",
    book: options.UseBook = True,
    as_json: options.Json = False,
) -> None:
    """Show what each legal move is worth, best first. With no limit it takes a second."""
    start = options.position_of(game, position, moves)
    engine = Engine(load_policies(read_policies(policy or ()), start), threads, memory, book=book)
    side = _side(start, perspective)
    if (explained or tree) and (seconds, nodes) != (None, None):
        raise InvalidInput("--explain and --tree search to a --depth, not for seconds or nodes.")
    if str(tree) == "-" and (explained or as_json):
        raise InvalidInput("--tree - takes all of stdout. With --explain or --json, name a file.")
    if explained:
        rules.require_duel(start, "--explain")
    if depth is None and (explained or tree):
        depth = _TREE_DEPTH if tree else _EXPLAIN_DEPTH
    if tree and depth is not None:
        from outplay.coach.tree import search_tree, to_dot

        dot = to_dot(search_tree(engine, start, depth, side), notation.view_of(start).players[side])
        if str(tree) == "-":
            print(dot, end="")
            return
        write_text(tree, dot)
    with progress("Analysing", detail=lambda: work_of(engine)):
        analysis = engine.analyse(
            start, perspective=side, depth=depth, seconds=seconds, nodes=nodes
        )
        report, searched = _report(engine, analysis), engine.statistics
        if explained and depth:
            for fields, row in zip(report["moves"], analysis, strict=True):
                fields["shares"] = list(map(asdict, explain.shares_of(engine, analysis, row)))
            report["pruning"] = asdict(explain.pruning(engine, start, depth, side))
    if as_json:
        print_json(report)
    else:
        _print(start, report, searched)
        if explained and not policies_for(engine, start, depth):
            print("This game has no policy, so the horizon is worth 0. Add one with --policy.")


def _side(position: Position, given: str | None) -> int:
    if given is None:
        return rules.turn_of(position)
    names = notation.view_of(position).players
    sides = {name.lower(): seat for seat, name in enumerate(names)}
    sides |= {"first": 0, "second": 1, "0": 0, "1": 1}
    if given.strip().lower() not in sides:
        raise InvalidInput(f'--perspective is first or second, not "{printable(given)}".')
    return sides[given.strip().lower()]


def _report(engine: Engine, analysis: Analysis) -> dict[str, Any]:
    position, work = analysis.position, engine.statistics
    moves = [
        {
            "move": value.text,
            "words": value.words,
            "exact": row.exact,
            **{name: getattr(value, name) for name in ("outcome", "margin", "plies", "estimate")},
            "chance": value.chance,
            "line": notation.line_texts(position, row.line),
        }
        for row, value in zip(analysis, coach.values_of(analysis), strict=True)
    ]
    return {
        "position": notation.position_text(position),
        "turn": rules.turn_of(position),
        "perspective": analysis.perspective,
        "moves": moves,
        "depth": work.depth,
        "nodes": work.nodes,
        "seconds": round(work.seconds, 6),
        "book": work.book,
    }


def _print(position: Position, report: dict[str, Any], searched: Statistics) -> None:
    view = notation.view_of(position)
    mover, side = (printable(view.players[report[key]]) for key in ("turn", "perspective"))
    print(f"{board_text(view)}\n\n{mover} to {'throw' if rules.is_throw(position) else 'move'}.\n")
    explained = max((row.get("shares", []) for row in report["moves"]), key=len)
    policies = [
        share["policy"] + (f" ×{share['weight']:g}" if share["weight"] != 1 else "")
        for share in explained
    ]
    table = [["move", f"for {side}", *policies, "line"]]
    for row in report["moves"]:
        shares = [signed(share["value"]) for share in row.get("shares", ())]
        line = " ".join(row["line"][:_LINE_SHOWN]) + " ..." * (len(row["line"]) > _LINE_SHOWN)
        table.append([row["move"], row["words"], *(shares or [""] * len(policies)), line])
    print_table(
        ([printable(cell, 200) for cell in row] for row in table), "<<" + ">" * len(policies)
    )
    depth = f", to depth {report['depth']}" if report["depth"] else ""
    print(f"\n{work_words(searched)}{depth}")
    if work := report.get("pruning"):
        about = "about " * work["extrapolated"]
        print(
            f"To find the best move: {work['with_pruning']:,} nodes with pruning, "
            f"{about}{work['without_pruning']:,} without."
        )
