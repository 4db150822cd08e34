"""A real `outplay` process against a mock peer that breaks the protocol."""

import dataclasses
import hashlib
import json

import pytest

from outplay.peer import terms
from outplay.peer.invitation import read_code
from tests.peer.harness import Mock

NOTHING = hashlib.sha256(b"[]").hexdigest()
PERSON = {"name": "Mock", "computer": False, "hints": False}
TERMS = dataclasses.asdict(terms.propose("tictactoe", 0)[0])
ESCAPES = "\x1b]0;title\x07\x9b2J"


def move(number, seen, ply, cell):
    return {"type": "move", "number": number, "seen": seen, "round": 1, "ply": ply, "move": cell}


def greet(mock, code, identity=1, **changes):
    mock.dial(code, identity)
    mock.send({"type": "hello", "version": 1, "secret": read_code(code).secret.hex()} | changes)
    return mock.hear("offer")


def sit(mock, offer, seen=(), **changes):
    text = json.dumps(list(seen), sort_keys=True, separators=(",", ":"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    ready = {"type": "ready", "terms": offer["terms"], "person": PERSON}
    mock.send(ready | {"seen": len(seen), "digest": digest} | changes)
    return mock.hear("start")


def test_each_bad_message_gets_a_named_refusal_and_changes_nothing(network, host, tmp_path):
    process, mock = host("--json").type("b2", "c3"), Mock(network)
    code = process.event("invitation")["code"]
    sit(mock, greet(mock, code))
    seen = [mock.hear("move")]
    mock.send(move(1, 1, 2, 0))
    seen.append(mock.hear("move"))
    mock.send(move(2, 2, 4, 1))
    process.reaches(4)
    (file,) = tmp_path.glob("host/peer/*.json")

    def refused(message):
        before = file.read_bytes(), process.moves
        assert sit(mock, greet(mock, code), seen)["type"] == "start"
        mock.send(message)
        answer = mock.hear("refusal")
        mock.hang_up()
        assert (file.read_bytes(), process.moves) == before
        return answer["reason"]

    assert refused(move(3, 2, 5, 2)) == "out-of-turn"
    process.type("c1")
    sit(mock, greet(mock, code), seen)
    seen.append(mock.hear("move"))
    process.reaches(5)
    assert refused(move(3, 3, 6, 4)) == "illegal-move"
    assert refused(move(3, 3, 6, 9)) == "illegal-move"
    assert refused(move(2, 2, 4, 1)) == "repeated"
    assert refused(move(4, 3, 6, 3)) == "out-of-order"
    assert refused({"type": "ack", "seen": 99}) == "out-of-order"
    assert refused({"type": "start", "seen": 0, "digest": NOTHING}) == "out-of-order"
    assert refused(move(3, 3, 6, "a2")) == "malformed"
    assert refused(b"\xff\x00\x1b[2J\n") == "malformed"
    assert refused(b"x" * 100_000) == "oversized"
    assert refused(move(3, 3, 6, [0] * 3000)) == "oversized"

    sit(mock, greet(mock, code), seen)
    for byte in json.dumps(move(3, 3, 6, 3)).encode() + b"\n":
        mock.send(bytes([byte]))
    process.type("a3")
    assert mock.hear("move")["move"] == 6
    mock.send({"type": "ack", "seen": 4})
    assert mock.hear("bye") == {"type": "bye"}
    mock.hang_up()
    assert process.finish() == 0
    assert process.events[-1]["moves"] == ["b2", "a1", "c3", "b1", "c1", "a2", "a3"]
    assert process.events[-1]["result"] == 1


def test_only_a_caller_with_the_secret_and_the_rules_uses_the_code_up(network, host):
    process, mock, rival = host("--json"), Mock(network), Mock(network)
    code = process.event("invitation")["code"]
    assert greet(mock, code, secret="0" * 32)["reason"] == "wrong-code"
    assert greet(mock, code, version=2)["reason"] == "version"
    mock.dial(code)
    mock.send(move(1, 0, 1, 4))
    assert mock.hear("refusal")["reason"] == "out-of-order"
    for other in ({"rules": "0" * 64}, {"host_seat": 1}, {"parameters": {"k": 4}}, {"game": "nim"}):
        assert sit(mock, greet(mock, code), terms=TERMS | other)["reason"] == "other-rules"
    assert process.moves is None

    # Two hear the offer, and the first to be ready is the guest for good.
    late = greet(rival, code, identity=3)
    assert sit(mock, greet(mock, code, identity=2))["type"] == "start"
    assert sit(rival, late)["reason"] == "code-used"
    process.kill()
    host("--resume", "--json").event("invitation")
    assert greet(Mock(network), code, identity=4)["reason"] == "code-used"
    assert sit(mock, greet(mock, code, identity=2))["type"] == "start"


def test_nothing_that_a_peer_says_puts_control_codes_on_the_screen(network, host):
    process, mock = host(), Mock(network)
    process.says("Waiting")
    code = read_code(process.output).code
    greet(mock, code)
    mock.send({"type": "refusal", "reason": "x", "detail": f"Early{ESCAPES}"})
    process.until(lambda: "Early" in process.errors)
    sit(mock, greet(mock, code), person=PERSON | {"name": f"Eve{ESCAPES}"})
    process.says("Connected")
    mock.hang_up(ESCAPES.encode())
    process.says("Reconnecting")
    sit(mock, greet(mock, code), person=PERSON | {"name": f"Eve{ESCAPES}"})
    mock.send({"type": "refusal", "reason": "x", "detail": f"Late{ESCAPES}"})
    process.says("Late")
    assert process.finish() == 2
    shown = process.output + process.errors
    assert "Eve?" in shown and shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("offered", "sent", "reason"),
    [
        ({"rules": "0" * 64}, None, "other-rules"),
        ({"game": "os:system"}, None, "unknown-game"),
        ({}, move(1, 0, 1, 9), "illegal-move"),
        ({"host_seat": 1}, move(1, 0, 1, 4), "out-of-turn"),
    ],
)
def test_a_guest_trusts_its_host_no_more(network, join, offered, sent, reason):
    mock = Mock(network)
    guest = join(mock.listen(), "--json")
    mock.pick_up()
    mock.hear("hello")
    mock.send({"type": "offer", "terms": TERMS | offered, "person": PERSON})
    if sent:
        mock.hear("ready")
        mock.send({"type": "start", "seen": 0, "digest": NOTHING})
        mock.send(sent)
    assert mock.hear("refusal")["reason"] == reason
    mock.hang_up()
    guest.until(lambda: reason in guest.errors)
    assert guest.finish() == 2
    assert not guest.moves


def test_a_friend_on_the_first_release_refuses_to_undo_a_resignation_once_only(network, host):
    process, mock = host().type("b2"), Mock(network)
    process.says("Waiting")
    code = next(word for word in process.output.split() if word.startswith("outplay0"))
    sit(mock, greet(mock, code))
    seen = [mock.hear("move")]
    mock.send(move(1, 1, 2, 0))
    process.type("resign", "undo")
    seen.append(mock.hear("resign"))
    assert mock.hear("takeback")["number"] == 3
    detail = "A resignation cannot be taken back."
    mock.send({"type": "refusal", "reason": "game-over", "detail": detail})
    process.says(detail)
    process.finish()
    again = host("--resume").type("rematch")
    again.says("Resuming")
    sit(mock, greet(mock, code), seen)
    assert mock.hear("rematch")["number"] == 3
