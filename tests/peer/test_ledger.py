import random

import pytest

import outplay
from outplay.errors import InvalidInput
from outplay.game import rules
from outplay.peer.ledger import GUEST, HOST, Ledger
from outplay.peer.messages import Answer, Play, Refused, Rematch, Resign, Takeback


def pair(*moves, game="tictactoe"):
    start = outplay.load(game)
    sides = Ledger(start, 0, HOST), Ledger(start, 0, GUEST)
    for ply, move in enumerate(moves, 1):
        sides[sides[0].agreed.series.sheet.turn].act(Play, ply=ply, move=move)
        deliver(*sides)
    return sides


def deliver(host, guest):
    for sender, receiver in ((host, guest), (guest, host)):
        for action in sender.mine[len(receiver.theirs) :]:
            receiver.receive(action)
    assert state(host) == state(guest)


def state(ledger):
    series = ledger.agreed.series
    return series.sheet.history, series.sheet.result, series.round, series.request, series.points


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (Play(2, 2, 1, 4, 4), "illegal-move"),
        (Play(2, 2, 1, 4, (1, 2)), "illegal-move"),
        (Play(1, 1, 1, 2, 0), "repeated"),
        (Play(2, 2, 1, 2, 1), "repeated"),
        (Play(3, 2, 1, 4, 1), "out-of-order"),
        (Play(2, 2, 1, 5, 1), "out-of-order"),
        (Play(2, 2, 2, 4, 1), "out-of-order"),
        (Play(2, 3, 1, 4, 1), "out-of-order"),
        (Resign(2, 0, 1), "out-of-order"),
        (Play(2, 1, 1, 3, 1), "out-of-turn"),
        (Answer(2, 2, 1, 1, True), "bad-request"),
        (Rematch(2, 2, 1), "bad-request"),
        (Takeback(2, 2, 1, 1), "out-of-order"),
    ],
    ids=str,
)
def test_a_bad_action_is_refused_by_name_and_changes_nothing(action, reason):
    host, _ = pair(4, 0, 8)
    before = state(host), list(host.theirs)
    with pytest.raises(Refused) as refusal:
        host.receive(action)
    assert refusal.value.reason == reason
    assert (state(host), host.theirs) == before


def test_a_loser_cannot_backdate_a_resignation():
    host, _ = pair(0, 3, 1, 4, 2)
    with pytest.raises(Refused, match="game-over"):
        host.receive(Resign(3, 3, 1))
    with pytest.raises(Refused, match="out-of-order"):
        host.receive(Resign(3, 2, 1), confirmed=3)


def test_a_take_back_needs_the_other_sides_consent():
    host, guest = pair(4, 0)
    asked = host.act(Takeback, ply=2)
    with pytest.raises(InvalidInput):
        host.act(Answer, to=asked.number, yes=True)
    deliver(host, guest)
    guest.act(Answer, to=asked.number, yes=False)
    deliver(host, guest)
    assert state(host)[0] == (4, 0)
    asked = host.act(Takeback, ply=2)
    deliver(host, guest)
    guest.act(Answer, to=asked.number, yes=True)
    deliver(host, guest)
    assert state(host)[0] == ()


def test_a_resignation_is_taken_back_alone_and_only_by_whoever_resigned():
    host, guest = pair(4)
    with pytest.raises(InvalidInput, match="no move"):
        guest.act(Takeback, ply=1)
    host.act(Resign)
    deliver(host, guest)
    with pytest.raises(InvalidInput, match="Only the player who resigned"):
        guest.act(Takeback, ply=1)
    asked = host.act(Takeback, ply=1)
    deliver(host, guest)
    guest.act(Answer, to=asked.number, yes=True)
    deliver(host, guest)
    assert state(host) == ((4,), None, 1, None, (0, 0))


def test_a_take_back_that_crosses_a_resignation_does_not_undo_it():
    host, guest = pair(4, 0)
    host.act(Resign)
    guest.act(Takeback, ply=2)
    deliver(host, guest)
    assert state(host)[1:4] == (outplay.Result(1, -1, "resignation"), 1, None)


def test_a_move_that_crosses_a_resignation_is_kept():
    host, guest = pair(4)
    host.act(Resign)
    guest.act(Play, ply=2, move=0)
    deliver(host, guest)
    assert state(host)[:2] == ((4, 0), outplay.Result(1, -1, "resignation"))


def test_a_request_that_crosses_a_move_lapses():
    host, guest = pair(4)
    host.act(Takeback, ply=1)
    guest.act(Play, ply=2, move=0)
    deliver(host, guest)
    assert state(host)[0] == (4, 0) and host.agreed.series.request is None


def test_two_requests_for_a_rematch_start_one_with_the_seats_swapped():
    host, guest = pair(0, 3, 1, 4, 2)
    host.act(Rematch)
    guest.act(Rematch)
    deliver(host, guest)
    assert state(host) == ((), None, 2, None, (0, 1))
    assert (host.seat, guest.seat) == (1, 0)


def act_at_random(ledger, rng):
    match = ledger.agreed.series.sheet
    moves = rules.legal_moves(match.position) or [0]
    choices = [
        (Play, {"ply": len(match.history) + 1, "move": rng.choice(moves)}),
        (Takeback, {"ply": len(match.history)}),
        (Answer, {"to": ledger.agreed.asked or 1, "yes": rng.random() < 0.7}),
        (Rematch, {}),
        (Resign, {}),
    ]
    kind, fields = rng.choices(choices, (12, 3, 6, 4, 0.5))[0]
    try:
        ledger.act(kind, **fields)
    except InvalidInput:
        return


@pytest.mark.parametrize("game", ["tictactoe", "kalah"])
def test_however_actions_cross_both_sides_agree_and_refuse_nothing(game):
    crossed = rounds = 0
    for seed in range(60):
        rng, sides = random.Random(seed), pair(game=game)
        for _ in range(160):
            me, other = rng.sample(sides, 2)
            if rng.random() < 0.6:
                act_at_random(me, rng)
            elif waiting := other.mine[len(me.theirs) :]:
                crossed += waiting[0].seen < len(me.mine)
                me.receive(waiting[0])
        deliver(*sides)
        host = sides[HOST]
        assert state(Ledger(outplay.load(game), 0, HOST, host.mine, host.theirs)) == state(host)
        rounds += host.agreed.series.round - 1
    assert crossed > 100 and rounds > 10
