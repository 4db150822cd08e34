import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.peer import messages
from outplay.peer.messages import MAX_LINE, Refused, decode, encode

LINES = (Path(__file__).parent / "samples/protocol-1.jsonl").read_bytes().splitlines(keepends=True)
MOVE = {"type": "move", "number": 1, "seen": 0, "round": 1, "ply": 1, "move": 4}


def reason(data):
    with pytest.raises(Refused) as refusal:
        decode(data if isinstance(data, bytes) else json.dumps(data).encode())
    return refusal.value.reason


def test_every_message_of_version_1_is_still_read_and_written_alike():
    assert {json.loads(line)["type"] for line in LINES} == set(messages.TYPES)
    assert [json.loads(encode(decode(line))) for line in LINES] == [json.loads(x) for x in LINES]


def test_the_manual_names_every_message_and_refusal_and_its_examples_decode():
    root = Path(__file__).parents[2]
    manual = (root / "docs/contributors/peer-protocol.md").read_text(encoding="utf-8")
    source = "".join(path.read_text("utf-8") for path in (root / "src/outplay/peer").glob("*.py"))
    reasons = set(re.findall(r'Refused\(\s*"([a-z-]+)"', source))
    assert len(reasons) > 10
    assert [name for name in {*reasons, *messages.TYPES} if f"| `{name}` |" not in manual] == []
    examples = re.findall(r"^(?:host|guest) +(\{.*)$", manual, re.MULTILINE)
    assert len([decode(line.encode()) for line in examples]) >= 4


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff\xfe{}",
        b"[" * 4000,
        b'{"type":"ack","seen":1,"seen":2}',
        b'{"type":"ack","seen":NaN}',
        [MOVE],
        {"type": ["move"]},
        {"type": "exec", "code": "1"},
        MOVE | {"extra": 1},
        MOVE | {"number": 0},
        MOVE | {"seen": -1},
        MOVE | {"ply": 10**40},
        *(
            MOVE | {"move": move}
            for move in (True, 4.0, "", "b\x1b", "b" * 200, None, [1, "2"], [[1]], {})
        ),
    ],
    ids=lambda data: repr(data)[-40:],
)
def test_a_malformed_message_is_refused(data):
    assert reason(data) == "malformed"


def test_the_limit_on_size_is_exact():
    line = json.dumps(MOVE).encode()
    assert decode(line.ljust(MAX_LINE)).move == 4
    assert reason(line.ljust(MAX_LINE + 1)) == "oversized"


def test_another_version_is_named_whatever_its_fields():
    assert reason({"type": "hello", "version": 2, "anything": []}) == "version"


def texts_in(value):
    if isinstance(value, dict):
        return [*value, *texts_in(list(value.values()))]
    if isinstance(value, list | tuple):
        return [text for part in value for text in texts_in(part)]
    return [value] if isinstance(value, str) else []


def survives(line):
    """Whether it is a message. Either way, nothing that comes of it can upset a terminal."""
    try:
        message = decode(line)
    except Refused as refusal:
        assert str(refusal).isprintable()
        return False
    assert all(text.isprintable() for text in texts_in(messages.to_json(message)))
    assert type(messages.from_json(json.loads(encode(message)))) is type(message)
    return True


@pytest.mark.parametrize(
    "name", ["\x1b[2J", "a\x9b31m", "\u202eevil", "a\r\nb", "\ud800", "x" * 999]
)
def test_a_name_cannot_carry_control_codes(name):
    offer = json.loads(LINES[1])
    offer["person"]["name"] = name
    shown = decode(json.dumps(offer).encode()).person.name
    assert shown.isprintable() and 0 < len(shown) <= messages.MAX_NAME


def test_fuzzed_bytes_are_a_message_or_a_refusal():
    rng, accepted = random.Random(1), 0
    words = [b"\\u001b", b"\\ud800", b"null", b"1e999", b"-", b"[", b'"', b"9" * 3000, b"\0", b""]
    for _ in range(30_000):
        line = bytearray(rng.choice(LINES))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(line) + 1)
            piece = rng.choice([rng.choice(words), rng.randbytes(1), line[at - 4 : at]])
            line[at : at + rng.randrange(4)] = piece
        accepted += survives(bytes(line))
    assert 300 < accepted < 15_000


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text(), parts, max_size=3),
    max_leaves=5,
)


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(LINES), st.data(), ANYTHING)
def test_any_value_in_any_field_is_a_message_or_a_refusal(line, data, value):
    place = message = json.loads(line)
    while isinstance(place[key := data.draw(st.sampled_from(sorted(place)))], dict):
        if data.draw(st.booleans()):
            break
        place = place[key]
    place[key] = value
    survives(json.dumps(message).encode())
