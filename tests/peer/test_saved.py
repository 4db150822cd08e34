import json
import os
from pathlib import Path

import pytest

import outplay
from outplay.errors import InvalidInput
from outplay.peer import messages, saved
from outplay.peer.ledger import GUEST, HOST
from outplay.peer.messages import PeerError, Person, Play, Refused
from outplay.peer.saved import SessionFile
from outplay.peer.session import Session

pytest.importorskip("filelock")
SAMPLE = (Path(__file__).parent / "samples/session-1.json").read_bytes()


@pytest.fixture
def session(tmp_path):
    """The host's side after b2 a1, with the host to move."""
    file = SessionFile.new(HOST, tmp_path / "game.json")
    file.write(saved.from_text(SAMPLE))
    yield Session(file.read(), file, outplay.load("tictactoe"))
    file.close()


def test_a_session_of_version_1_is_still_read_and_written_alike(session):
    assert session.now.sheet.history == (4, 0) and session.now.friend_name == "South"
    assert json.loads(saved.to_text(session.saved)) == json.loads(SAMPLE)


def test_a_session_is_read_after_an_editor_has_laid_it_out():
    text = json.dumps(json.loads(SAMPLE), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert saved.from_text(text.encode("utf-8-sig")) == saved.from_text(SAMPLE)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a session"),
        (SAMPLE[:200], "not a session"),
        (b"[" * 100_000, "not a session"),
        (SAMPLE.replace(b'"version": 1', b'"version": 2'), "another release"),
        (SAMPLE.replace(b'"move": 4', b'"move": 5'), "edited or damaged"),
    ],
    ids=range(5),
)
def test_a_damaged_session_is_refused(content, words):
    with pytest.raises(InvalidInput, match=words):
        saved.from_text(content)


def test_a_session_cannot_name_a_command_as_its_player():
    state = saved.from_text(SAMPLE)
    state.seating = saved.Seating(player="gtp:touch x")
    with pytest.raises(InvalidInput):
        saved.from_text(saved.to_text(state).encode())


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_its_owner_can_read_the_key(session):
    assert session.file.path.stat().st_mode & 0o077 == 0


def test_a_move_is_on_the_disk_before_anyone_hears_of_it(session):
    heard = []
    session.watch(lambda now, _: heard.append((len(now.sheet.history), session.file.read())))
    session.play("c3")
    session.receive(Play(2, 2, 1, 4, 1))
    assert [(n, len(state.mine + state.theirs)) for n, state in heard] == [(2, 2), (3, 3), (4, 4)]


def test_a_move_that_cannot_be_saved_is_neither_shown_nor_sent(session, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PeerError, match="No space"):
        session.play("c3")
    assert session.now.sheet.history == (4, 0) and session.now.ended
    assert session.outgoing(1) == ([], 1)
    assert session.file.read() == saved.from_text(SAMPLE)


def test_a_history_that_has_forked_or_shrunk_is_refused(session):
    for seen, actions in ((1, [Play(1, 0, 1, 1, 8)]), (0, []), (2, session.saved.mine)):
        with pytest.raises(Refused, match="other-history"):
            session.meet(Person(), seen, messages.digest(actions))


@pytest.mark.parametrize("mine", [False, True])
@pytest.mark.parametrize("theirs", [False, True])
def test_hints_need_both_sides(session, mine, theirs):
    session.saved.seating = saved.Seating(hints=mine)
    session.meet(Person(hints=theirs), 1, messages.digest(session.saved.mine))
    assert session.now.hints == (mine and theirs)


def test_a_session_is_neither_opened_twice_nor_overwritten(session):
    with pytest.raises(InvalidInput, match="Another outplay"):
        SessionFile.existing(HOST, session.file.path)
    session.file.close()
    with pytest.raises(InvalidInput, match="Add --resume"):
        SessionFile.new(HOST, session.file.path)


def test_resuming_takes_this_sides_latest_session(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_STATE", str(tmp_path))
    with pytest.raises(InvalidInput, match="no game as the host"):
        SessionFile.existing(HOST, None)
    paths = []
    for side, time in ((HOST, 1), (HOST, 3), (HOST, 2), (GUEST, 4)):
        file = SessionFile.new(side, None)
        file.write(saved.from_text(SAMPLE))
        file.close()
        os.utime(file.path, (time, time))
        paths.append(file.path)
    assert SessionFile.existing(HOST, None).path == paths[1]


def test_a_move_that_crosses_a_request_is_told_as_a_refusal(session):
    session.play("c3")
    session.take_back()
    heard = []
    session.watch(lambda now, message: heard.append(message))
    mine, theirs = len(session.saved.mine), len(session.saved.theirs)
    session.receive(Play(theirs + 1, mine - 1, 1, 4, 1))
    assert heard[-1] == "South declined your request to take back 1 move: c3."
