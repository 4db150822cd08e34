import math
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from outplay import Cell, Label, Piece, View, from_text, grid, load, new_match, replay, view_of
from outplay.games import BUILT_IN
from outplay.view import svg
from outplay.view.notes import Note

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))


def drawn(view, **options):
    return ElementTree.fromstring(svg.render(view, **options))


def of_class(root, name):
    return [part for part in root.iter() if name in part.get("class", "").split()]


@pytest.mark.parametrize("game", [*BUILT_IN, *EXAMPLES], ids=lambda game: Path(game).name)
def test_every_cell_and_piece_of_a_game_is_drawn_inside_the_picture(game):
    match, rng = new_match(game), random.Random(1)
    while not match.result:
        match.play(rng.choice(list(view_of(match.position).paths)))
    for position in (*match.positions[::7], match.position):
        view = view_of(position)
        root = drawn(view, clickable=True)
        left, top, width, height = map(float, root.get("viewBox").split())
        cells = of_class(root, "cell")
        assert [cell.get("aria-label").split()[0] for cell in cells] == [
            cell.name.split()[0] for cell in view.cells
        ]
        for cell in cells:
            assert left + 50 <= float(cell.get("data-x")) <= left + width - 50
            assert top + 50 <= float(cell.get("data-y")) <= top + height - 50
        pieces = [int(piece.get("data-piece")) for piece in of_class(root, "piece")]
        held = {n for n, cell in enumerate(view.cells) if cell.piece or cell.text}
        assert sorted(pieces) == sorted(held - {n for one in view.regions or () for n in one[1:]})
        assert bool(of_class(root, "winning")) == bool(view.winning)


def test_a_straight_win_is_struck_through_and_any_other_is_ringed():
    (line,) = of_class(drawn(view_of(replay(load("tictactoe"), "a1 a2 b1 b2 c1"))), "winning")
    assert line.get("d") == "M28 50L272 50"
    two_lines = replay(load("tictactoe"), "b1 b2 c1 c2 a2 b3 a3 c3 a1")
    assert len(of_class(drawn(view_of(two_lines)), "winning")) == 5


def test_a_games_text_stays_text():
    text = '"><script>&\x00\ud800'
    cells = (Cell(text, 0, 0, Piece(text, 0)), Cell(text, 1, 0, text=text))
    board = View(cells, players=(text, text), labels=(Label(text, 0, -1),), theme=text)
    for view in (board, View(caption=text)):
        root = drawn(view, clickable=True, footer=[text], notes=[])
        assert not [part for part in root.iter() if "script" in part.tag]
        assert '"><script>&' in "".join(root.itertext())


def test_moves_that_end_on_one_cell_have_their_notes_apart():
    notes = [Note((start, 1), "draws", "D", "draw", True) for start in (3, 4, 5)]
    badges = [note[0].attrib for note in of_class(drawn(grid([0] * 9, 3), notes=notes), "note")]
    assert len({(badge["x"], badge["y"]) for badge in badges}) == 3


def test_a_picture_tells_a_screen_reader_what_is_on_it():
    root = drawn(view_of(replay(load("tictactoe"), "b2 a1")))
    assert (root.get("role"), root.get("aria-label")) == ("img", "Board: a1 O, b2 X")


def test_a_board_of_text_keeps_its_lines():
    root = drawn(View(caption=" x | o\n---+---"))
    assert list(root.itertext()) == [" x | o", "---+---"]


def test_a_won_small_board_is_one_large_mark_and_three_are_struck_through():
    rows = ["XXXXXXXXX", *["." * 9] * 3, "OOO......", *["." * 9] * 4]
    root = drawn(view_of(from_text(load("ultimate"), "/".join(rows) + " 0 O")))
    marks = [region[1].get("class") for region in of_class(root, "region")]
    assert marks == ["cross player0"] * 3 + ["ring player1"] and len(of_class(root, "piece")) == 4
    (line,) = of_class(root, "winning")
    assert line.get("d") == "M128 150L872 150"


@pytest.mark.parametrize("number", [0, 1, 13, 60])
def test_every_seed_lies_in_its_pit_and_stays_where_it_lay(number):
    def seeds(count):
        pit = drawn(View((Cell("pit", 0, 0, shape="circle", seeds=count),)))
        assert of_class(pit, "count")[0].text == str(count)
        return [(float(seed.get("cx")), float(seed.get("cy"))) for seed in of_class(pit, "seed")]

    assert seeds(number) == seeds(200)[:number] and len(seeds(number)) == number
    assert all(math.dist(place, (50, 50)) < 38 for place in seeds(number))


def test_a_long_label_keeps_clear_of_its_cell():
    view = View((Cell("a", 0, 0), Cell("z", 15, 0)), labels=(Label("Seventeenth", -1, 0),))
    ((label,),) = of_class(drawn(view), "labels")
    assert float(label.get("x")) + len(label.text) * 0.3 * float(label.get("font-size")) < 0
