"""`outplay review FILE`"""

from dataclasses import asdict
from typing import Annotated, Any

from outplay import coach, notation, records
from outplay.cli.opening import record_in
from outplay.cli.options import Json, Memory, Nodes, Seconds, Threads, UseBook, argument, option
from outplay.cli.output import print_json, print_table, progress
from outplay.engine import Engine
from outplay.match import Match
from outplay.match.scoresheet import fields_of
from outplay.match.words import listed, result_words, step_text
from outplay.records.record import seats_in

_Offer = tuple[coach.MoveValue, ...]


def command(
    file: Annotated[str, argument("FILE", "A saved game, or - for stdin.")],
    game: Annotated[
        str | None, option("--game GAME", "Read the file as this game, or my_game.py.")
    ] = None,
    number: Annotated[
        int | None, option("--number N", "Which of the file's games, from 1.")
    ] = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = 1,
    memory: Memory = "256MiB",
    book: UseBook = True,
    as_json: Json = False,
) -> None:
    """Show what each move of a saved game was worth, and where the game turned.

    FILE is outplay's own record, SGF, GGF, PGN, .wtb, .psq, .obf, an Othello transcript or
    Connect Four digits. With --game, it may be any game's moves or position.
    """
    record = record_in(file, game, number)
    engine = Engine(threads=threads, memory=memory, book=book)
    match = records.resume(record, game=game)
    with progress("Reviewing", total=len(match.history) + 1) as bar:
        review = coach.review(
            match.start, match.history, engine, seconds=seconds, nodes=nodes, progress=bar.update
        )
        offer: _Offer = ()
        if match.result is None:
            offer = coach.move_values(match.position, engine, seconds=seconds, nodes=nodes)
    sides = notation.view_of(match.start).players
    names = [
        name or side for name, side in zip(seats_in(record, len(sides))[1], sides, strict=True)
    ]
    if as_json:
        print_json(_fields(match, names, review, offer))
    else:
        _print(match, names, review, offer)


def _value(value: coach.MoveValue) -> dict[str, Any]:
    fields = {**vars(value), "move": value.text, "words": value.words}
    del fields["text"], fields["alone"]
    return fields


def _fields(match: Match, names: list[str], review: coach.Review, offer: _Offer) -> dict[str, Any]:
    return {
        "game": str(match.game),
        "players": names,
        "start": notation.position_text(match.start),
        "moves": [
            {
                "number": step.number,
                "player": step.player,
                **_value(step.played),
                "verdict": step.verdict,
                "hastens_loss": step.hastens_loss,
                **(
                    {"luck": step.luck, "cost": step.cost}
                    if step.luck is not None or step.cost
                    else {}
                ),
                "better": step.better and _value(step.better),
            }
            for step in review.steps
        ],
        "decisive": review.decisive and review.decisive.number,
        "graph": [asdict(point) for point in review.graph],
        "result": match.result and fields_of(match.result),
        "next": _value(offer[0]) if offer else None,
    }


def _print(match: Match, names: list[str], review: coach.Review, offer: _Offer) -> None:
    print(f"{match.game}: {' against '.join(names) if len(names) == 2 else listed(names)}\n")
    if review.steps:
        rows = (
            (
                f"{s.number}.",
                names[s.player],
                step_text(s.played.text, s.luck is not None),
                s.played.words,
                s.mark,
            )
            for s in review.steps
        )
        print_table(rows, align=">")
        print()
        for step in review.mistakes:
            print(f"Move {step.number}, {names[step.player]}: {review.words_for(step)}")
        print("" if review.mistakes else "No mistake was found.\n")
        if luck := review.luck_words(names):
            print("\n".join(luck), end="\n\n")
    if (result := match.result) is None:
        print(f"{names[match.turn or 0]} is to move. Best is {offer[0].text}: {offer[0].words}.")
    else:
        print(result_words(result, names))
