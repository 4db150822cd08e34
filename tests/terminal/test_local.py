"""The local table while a computer is thinking, held at a known point by a player function."""

import queue
import threading

import pytest

from outplay import InvalidInput, OutOfTurn, Result, new_match
from outplay.protocols import EngineFault
from outplay.terminal.advice import Adviser
from outplay.terminal.local import LocalTable


class Held:
    """A computer that gives each answer that it is handed, and no sooner."""

    def __init__(self):
        self.asked, self.answers = queue.SimpleQueue(), queue.SimpleQueue()

    def __call__(self, position):
        self.asked.put(position)
        if isinstance(answer := self.answers.get(timeout=60), Exception):
            raise answer
        return answer

    def thinks(self):
        return self.asked.get(timeout=60)


@pytest.fixture
def seated():
    """A table at which b2 has been played, and the computer is thinking of its reply."""
    computer, heard = Held(), queue.SimpleQueue()
    table = LocalTable(new_match(players=("human", computer), auto=False))
    table.open(lambda *news: heard.put(news))
    table.play(4)
    computer.thinks()

    def until(condition):
        while not condition(*(news := heard.get(timeout=60))):
            pass
        return news

    yield table, computer, until
    computer.answers.put(8)
    table.close()


def test_the_keyboard_cannot_move_for_the_computer(seated):
    with pytest.raises(OutOfTurn):
        seated[0].play(0)


def test_a_reply_to_a_move_that_was_taken_back_is_dropped(seated):
    table, computer, until = seated
    table.undo()
    table.play(2)
    computer.answers.put(0)
    assert computer.thinks().crosses == 1 << 2
    computer.answers.put(6)
    assert until(lambda state, _: len(state.sheet.history) == 2)[0].sheet.history == (2, 6)


def test_a_resignation_while_the_computer_thinks_is_undone_alone_and_it_thinks_again(seated):
    table, computer, until = seated
    table.resign()
    assert table.match.result == Result(1, -1, "resignation")
    table.undo()
    for move in (0, 6):
        computer.answers.put(move)
    assert until(lambda state, _: len(state.sheet.history) == 2)[0].sheet.history == (4, 6)


def test_an_outside_engines_fault_forfeits_and_any_other_closes_the_table(seated):
    table, computer, until = seated
    computer.answers.put(EngineFault("It fell over.", "crash"))
    state, message = until(lambda state, _: state.sheet.result)
    assert (state.sheet.result, message) == (Result(0, 1, "crash"), "It fell over.")
    table.rematch()
    computer.answers.put(ValueError("no idea"))
    state, _ = until(lambda state, _: state.closed)
    assert "no idea" in state.status and (state.mine, state.series.points) == ((1,), (0, 1))


def test_two_computers_have_no_seat_to_give_up_and_pause_after_an_undo():
    table = LocalTable(new_match(players=("easy", "easy"), moves="b2 a1", auto=False))
    with pytest.raises(InvalidInput, match="no seat"):
        table.resign()
    table.undo()
    assert (table.match.history, table.paused) == ((4,), True)


def test_without_the_engines_help_only_a_finished_game_is_reviewed():
    table, states, stop = LocalTable(new_match(moves="b2")), [], threading.Event()
    table.engine_help, adviser = False, Adviser(table)
    table.open(lambda state, _: states.append(state))
    for advice in (adviser.hint, adviser.values, adviser.review):
        with pytest.raises(InvalidInput, match="are off"):
            advice(states[-1])
    table.resign()
    table.close()
    assert len(adviser.review(states[-1], stop).steps) == 1
