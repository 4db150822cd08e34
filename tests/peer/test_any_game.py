"""Moves that are no ints, on the wire."""

from pathlib import Path

import pytest

from outplay import notation
from outplay.peer import terms
from outplay.peer.ledger import GUEST, HOST, Ledger
from outplay.peer.messages import Play, Refused, decode, encode
from tests.varied import write_game


def test_both_sides_agree_on_a_game_of_any_moves(varied):
    file, _ = varied
    agreed, start = terms.propose(f"{file}:komi=2.5", 0)
    sides = Ledger(start, 0, HOST), Ledger(terms.meet(agreed, file), 0, GUEST)
    for ply in range(4):
        mover, other = sides[ply % 2], sides[1 - ply % 2]
        move = notation.stored_moves(mover.agreed.series.sheet.position).values()[-1]
        other.receive(decode(encode(mover.act(Play, ply=ply + 1, move=move))))
    assert [side.agreed.series.sheet.result.margin for side in sides] == [-0.5, -0.5]


def test_a_copy_that_writes_its_moves_in_another_way_is_refused(tmp_path):
    file = Path(write_game(tmp_path, "object"))
    source = "from outplay import hooks\n" + file.read_text()
    hook = "\n    @hooks.move_text\n    def text(self, move): return str({})\n"
    file.write_text(source + hook.format("move.cell"))
    agreed, _ = terms.propose(str(file), 0)
    file.write_text(source + hook.format("3 - move.cell"))
    with pytest.raises(Refused, match="differ"):
        terms.meet(agreed, str(file))
