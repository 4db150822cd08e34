"""Matches, records and the coach, in games of any class and with any move."""

import pickle

import pytest

import outplay
from outplay import Engine, coach, new_match, records
from outplay.coach import tree
from outplay.game.values import same
from outplay.match.words import result_words
from tests.varied import write_game


def test_a_game_is_played_advised_saved_and_reviewed(varied):
    file, texts = varied
    engine = Engine(backend="python", memory="1MiB")
    match = new_match(file, ("human", "best"), engine=engine)
    assert coach.hint(match).text == texts[3]
    assert coach.move_values(match.position, engine)[0].words.startswith("wins by 1.5")
    match.play(match.hint())
    match.undo()
    match.play(texts[2])
    match.play(texts[1])
    assert result_words(match.result, "XO") == "O wins by 0.5."

    record = records.from_text(records.to_text(match))
    assert (record.moves, record.result.margin) == (tuple(texts[n] for n in (2, 3, 1, 0)), -0.5)
    assert records.resume(record, game=file).result == match.result
    assert pickle.loads(pickle.dumps(match)).result == match.result
    (mistake,) = coach.review(match.start, match.history, engine).mistakes
    assert (mistake.number, mistake.better.text) == (1, texts[3])
    assert "max win by 1.5" in tree.to_dot(tree.search_tree(engine, match.start, 4, 0), "X")


def test_a_match_and_its_caller_share_nothing(tmp_path):
    def vandal(position):
        move = position.moves()[0]
        position.board.clear()
        return move

    start = outplay.load(write_game(tmp_path, "list"))
    match, move = new_match(start, ("human", vandal)), [7, 1]
    match.play(move)
    assert start.board == [None] * 4
    handed_out = [start, match.start, match.position, *match.positions]
    for part in [move, *match.history, *(position.board for position in handed_out)]:
        part.clear()
    for legal in outplay.view_of(match.position).paths:
        legal.clear()
    assert (match.history, match.position.board) == (([7, 1], [7]), [1, 0, None, None])
    assert list(outplay.view_of(match.position).paths) == [[7, 2, 2], [7, 3, 3, 3]]
    match.undo()
    assert match.position.board == [None] * 4


def test_a_game_that_began_elsewhere_is_saved_with_its_start(varied):
    file, texts = varied
    first = outplay.replay(start := outplay.load(file), texts[:1])
    match = new_match(first, moves=texts[3:])
    resumed = records.resume(records.from_text(records.to_text(match)), game=start)
    assert same(resumed.position, match.position)


@pytest.mark.parametrize("says_equal", [True, False])
def test_a_repetition_goes_by_value_whatever_the_class_says(says_equal):
    class Ring:
        def __init__(self):
            self.at = [0]

        def __eq__(self, other):
            return says_equal

        def turn(self):
            return self.at[0] % 2

        def moves(self):
            return [None]

        def play(self, move):
            self.at[0] = (self.at[0] + 1) % 4

        def result(self):
            return None

    match = new_match(Ring(), ("easy", "easy"))
    assert (match.result.reason, match.history) == ("repetition", (None,) * 8)
