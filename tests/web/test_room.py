"""The server decides everything: who may act, and that each request acts at most once."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from tests.web.serving import PATIENCE, Server, until


@pytest.fixture
def pair(server):
    host = server.create({"name": "Ann"}, "invite")
    return host, host.invite("Ben")


def scores(state):
    return {seat["name"]: seat["score"] for seat in state["seats"]}


def test_a_game_is_played_to_its_end(server):
    host = server.create()
    state = host.play("a1 a2 b1 b2 c1")
    assert host.post("move", move="c3").status_code == 409
    assert state["result"] == {"winner": 0, "margin": 1, "reason": "rules"}
    assert state["board"]["position"] == "XXXOO...."
    assert state["board"]["moves"] == []
    assert 'class="winning"' in state["board"]["svg"]


def test_a_move_is_its_notation_as_people_type_it_or_the_move_itself(server):
    host = server.create()
    for move in (" B2 ", 0, "3 3"):
        host.do("move", move=move)
    assert host.history == ["b2", "a1", "c3"]
    assert server.create(game="breakthrough").do("move", move=[8, 16])["history"][0]["path"]


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("b2", "taken by X"),
        ("z9", "off the board"),
        (9, "not a legal"),
        (True, "move"),
        (1.0, "move"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(server, move, cause):
    host = server.create()
    before = host.play("b2")
    answer = host.post("move", move=move)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert host.state == before


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("move", {"move": "a1"}),
        ("undo", {}),
        ("resign", {"seat": 0}),
        ("rematch", {}),
        ("answer", {"accept": False}),
        ("pause", {"paused": False}),
        ("step", {}),
    ],
)
def test_a_spectator_can_do_nothing(server, pair, action, body):
    before = pair[0].play("b2")
    spectator = copy.copy(pair[0])
    for token, status in ((None, 401), ("guess", 403), (server.create().token, 403)):
        spectator.token = token
        assert spectator.post(action, **body).status_code == status
        assert spectator.get("hint").status_code == status
    assert spectator.state == before


def test_the_other_seat_cannot_move_or_resign_for_you(pair):
    host, guest = pair
    assert guest.post("move", move="b2").status_code == 403
    assert guest.post("resign", seat=0).status_code == 403
    assert guest.get("hint").status_code == 403
    host.play("b2")
    assert host.post("move", move="a1").status_code == 403
    assert host.do("resign")["result"]["winner"] == 1


def test_a_human_cannot_move_for_a_computer(server):
    host = server.create("easy", "easy", paused=True)
    assert host.post("move", move="b2").status_code == 403
    assert host.post("resign").status_code == 403


def test_taking_back_a_move_needs_the_other_seats_consent(pair):
    host, guest = pair
    assert host.post("undo").json() == {"detail": "There is no move to undo."}
    host.play("b2")
    guest.play("a1")
    assert host.do("undo")["offer"] == {"kind": "undo", "by": "host"}
    host.do("undo")
    assert host.post("answer", accept=True).status_code == 403
    assert guest.do("answer", accept=False)["offer"] is None
    assert host.history == ["b2", "a1"]
    host.do("undo")
    assert guest.do("answer", accept=True)["history"] == []


def test_consent_to_one_offer_is_no_consent_to_the_next(pair):
    host, guest = pair
    host.play("b2")
    host.do("resign")
    seen = host.do("rematch")["revision"]
    host.do("undo")
    assert guest.post("answer", accept=True, revision=seen).status_code == 409


def test_an_offer_does_not_spoil_a_move_that_crosses_it(pair):
    host, guest = pair
    seen = host.play("b2")["revision"]
    host.do("undo")
    state = guest.do("move", move="a1", revision=seen)
    assert (len(state["history"]), state["offer"]) == (2, None)


def test_a_rematch_swaps_the_seats_and_keeps_the_score(pair):
    host, guest = pair
    assert host.post("rematch").status_code == 409
    guest.do("resign")
    assert host.do("rematch")["round"] == 1
    state = guest.do("rematch")
    assert (state["round"], state["result"]) == (2, None)
    assert list(scores(state).items()) == [("Ben", 0), ("Ann", 1)]
    for number, move in enumerate(["b2", "a1", "c3", "a3", "a2", "c2", "b1", "b3", "c1"]):
        state = (guest, host)[number % 2].play(move)
    assert scores(state) == {"Ben": 0.5, "Ann": 1.5}


def test_undoing_the_end_takes_back_its_point(server):
    host = server.create({"name": "Ann"}, {"name": "Ben"})
    host.play("b2")
    assert scores(host.do("resign")) == {"Ann": 1, "Ben": 0}
    state = host.do("undo")
    assert (scores(state), len(state["history"])) == ({"Ann": 0, "Ben": 0}, 1)


def test_an_invite_works_once_and_no_state_gives_a_secret_away(server):
    host = server.create("invite", "human")
    secret = host.get("invite").json()["url"].partition("#invite=")[2]
    assert min(len(secret), len(host.token)) >= 22
    assert secret not in host.get().text
    assert host.token not in host.get().text
    assert server.http.get(f"matches/{host.id}/invite").status_code == 401
    assert host.post("move", move="b2").status_code == 403
    statuses = [
        server.http.post(f"matches/{host.id}/join", json={"invite": invite}).status_code
        for invite in ("", "é", secret, secret)
    ]
    assert statuses == [403, 403, 200, 403]


def test_moves_sent_at_once_give_one_move(server):
    host = server.create()
    with ThreadPoolExecutor(9) as threads:
        answers = list(threads.map(lambda move: host.post("move", move=move, revision=0), range(9)))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 8
    assert len(host.history) == 1


def test_a_repeated_request_acts_once_even_where_it_would_be_legal_again(server):
    host = server.create(game="connect4")
    assert [host.post("move", move="4", revision=0).status_code for _ in range(2)] == [200, 409]
    seen = host.play("4")["revision"]
    assert [host.post("undo", revision=seen).status_code for _ in range(2)] == [200, 409]
    host.do("undo")
    assert host.post("move", move="4", revision=0).status_code == 409
    assert host.post("move", move="4", revision=99).status_code == 409
    assert host.history == []


def test_a_move_is_acknowledged_before_the_computer_replies_and_undo_takes_back_both(server):
    host = server.create("human", "best")
    state = host.play("a1")
    assert (len(state["history"]), state["thinking"]) == (1, True)
    host.wait_for(lambda state: state["turn"] == 0)
    assert host.history == ["a1", "b2"]
    assert host.do("undo")["history"] == []


def test_paused_computers_make_one_move_a_step(server):
    host = server.create("easy", "easy", paused=True)
    host.do("step")
    host.post("step", revision=0)
    assert len(host.wait_for(lambda state: not state["thinking"])["history"]) == 1
    host.do("pause", paused=False)
    host.wait_for(lambda state: state["result"])


def test_a_watcher_is_told_of_each_change(server):
    host = server.create()
    with connect(host.socket, proxy=None) as socket:
        assert json.loads(socket.recv(PATIENCE)) == host.state
        moved = host.play("b2")
        assert json.loads(socket.recv(PATIENCE)) == moved


def test_a_hint_in_a_game_too_large_to_solve_is_not_proven(server):
    assert server.create(game="gomoku", seconds=0.05).get("hint").json()["proven"] is False


def test_the_hint_and_the_coach_agree_with_known_values(server):
    host = server.create(moves="a1 a2 b1 b2")
    assert host.get("hint").json() == {"move": 2, "text": "c1", "path": [2], "proven": True}
    board = host.get("boards/4", coach=True).json()
    words = {value["text"]: value["words"] for value in board["values"]}
    assert words == {"c1": "wins in 1", "c2": "draws"} | dict.fromkeys(
        ("a3", "b3", "c3"), "loses in 2"
    )
    assert board["svg"].count('class="note ') == 5
    assert host.get("boards/5").status_code == 404


def test_the_review_finds_where_the_game_turned(server):
    host = server.create()
    assert host.get("review").status_code == 409
    host.play("b2 b1 a1 c3 a2 a3 c2")
    review = until(lambda: (answer := host.get("review").json())["ready"] and answer)
    assert [step["verdict"] for step in review["steps"]] == [None, "threw away a draw"] + [None] * 5
    assert review["steps"][1]["better"]["text"] in ("a1", "c1", "a3", "c3")
    assert [point["value"] for point in review["graph"]] == [0, 0] + [1] * 6
    assert host.get("boards/2").json()["svg"].count('class="note ') == 2


def told(state, part):
    return [state["words"][reader][part] for reader in ("host", "guest", "watcher")]


def test_an_offer_says_what_it_undoes_and_its_maker_is_told_of_a_refusal(pair):
    host, guest = pair
    host.play("b2")
    guest.play("a1")
    asks = "to take back 2 moves: b2 a1."
    assert told(host.do("undo"), "offer") == [f"You asked {asks}", *[f"Ann asks {asks}"] * 2]
    state = guest.do("answer", accept=False)
    assert told(state, "declined") == [f"Ben declined your request {asks}", "", ""]
    assert told(host.play("c3"), "declined") == ["", "", ""]


def test_a_resignation_is_taken_back_alone_and_only_by_whoever_resigned(pair):
    host, guest = pair
    host.play("b2")
    state = host.do("resign")
    assert told(state, "result") == [
        f"Ann resigns. {who}." for who in ("Ben wins", "You win", "Ben wins")
    ]
    assert guest.post("undo").status_code == 409
    host.do("undo")
    assert (guest.do("answer", accept=True)["result"], host.history) == (None, ["b2"])


def test_a_rematch_keeps_the_opening_after_an_undo_and_a_restart(tmp_path):
    with Server(tmp_path / "db") as server:
        host = server.create(moves="b2 a1")
        host.do("undo")
        host.play("c3")
        host.do("resign")
        server.kill()
        server.start()
        state = host.do("rematch")
        assert (host.history, state["board"]["position"]) == (["b2", "a1"], "O...X....")


def test_a_seat_may_have_limits_within_the_servers(server):
    host = server.create("Best@depth=1", "human", moves="a1 a2 b1 b2")
    assert host.wait_for(lambda state: state["result"])["seats"][0]["player"] == "best@depth=1"
    seats = [{"player": "best@seconds=11"}, {}]
    assert "10 seconds" in server.http.post("matches", json={"seats": seats}).json()["detail"]


def test_an_offer_must_be_answered_before_the_other_side_makes_one(pair):
    host, guest = pair
    host.play("b2")
    guest.play("a1")
    host.do("undo")
    assert (guest.post("undo").status_code, guest.state["offer"]["by"]) == (409, "host")
