import random
import string
import textwrap
import zlib

import pytest

from outplay.errors import InvalidInput
from outplay.peer import invitation
from outplay.peer.invitation import Address, CutShort, Invitation, Route, read_code, relay_url

PLACES = (Address.parse("192.0.2.7:4433"), Address.parse("[2001:db8::7]:65535"))
INVITED = Invitation(
    bytes(range(32)), bytes(range(16)), Route("relay", "https://r.example"), PLACES
)
CODE = (
    "outplay01j02001081g81860w40j2gb1g6gw3rg2491650n2rbhg68t3ce1t7gz000g40r40m30e209185gr3"
    "8e1w112t3mehr76ehf5xs2wsbrc5pq0v350k0000g7258gc8011pw0000000000000000001zzzxtwhg00"
)


def test_a_code_of_version_1_is_still_read_and_written_alike():
    assert read_code(CODE) == INVITED
    assert INVITED.code == CODE


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {CODE}\r\n",
        CODE.upper(),
        " ".join(CODE),
        "\r\n".join(textwrap.wrap(CODE, 30)),
        "\n> ".join(textwrap.wrap(CODE, 30)),
        "-\n".join(textwrap.wrap(CODE, 30)),
        "\u200b\u00a0\u00ad".join(textwrap.wrap(CODE, 5)),
        f"\ufeff“{CODE}”.",
        f"Run `outplay join {CODE} --game x.py` and I will outplay you!",
        CODE[:7] + CODE[7:].replace("0", "O").replace("1", "l"),
    ],
    ids=range(10),
)
def test_a_code_is_read_as_people_paste_it(pasted):
    assert read_code(pasted) == INVITED


def test_no_single_slip_gives_another_invitation():
    slips = set()
    for at in range(len(CODE)):
        before, here, after = CODE[:at], CODE[at], CODE[at + 1 :]
        slips |= {before + after, before + after[:1] + here + after[1:]}
        for typed in string.ascii_lowercase + string.digits:
            slips |= {before + typed + after, before + typed + here + after}
    harmless = 0
    for slip in slips - {CODE}:
        try:
            assert read_code(slip) == INVITED
            harmless += 1
        except InvalidInput as error:
            assert "mistyped" in str(error) or "not a code" in str(error)
    # Those are o for 0, i or l for 1, and a stray letter before or after the code.
    assert harmless <= CODE.count("0") + 2 * CODE.count("1") + 2 * 36


def test_every_beginning_of_a_code_is_called_cut_short():
    for end in range(len("outplay"), len(CODE)):
        with pytest.raises(CutShort):
            read_code(CODE[:end])


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "not a code"), ("\x1b[2J", '"?[2J" is not'), ("x" * 10**6, "limit")],
    ids=["empty", "escape", "long"],
)
def test_other_text_is_not_a_code(text, words):
    with pytest.raises(InvalidInput) as error:
        read_code(text)
    assert words in str(error.value)


def sealed(body):
    body = (len(body) + 6).to_bytes(2) + body
    return "outplay" + invitation._spell(body + zlib.crc32(body).to_bytes(4, "little"))


def test_a_code_from_another_release_says_so():
    with pytest.raises(InvalidInput, match="another release"):
        read_code(sealed(b"\2" + bytes(60)))


def test_nonsense_under_a_good_checksum_is_read_or_refused():
    rng, whole, refused = random.Random(1), invitation._checked(CODE[7:]), 0
    for _ in range(3000):
        body = bytearray(whole[: rng.randrange(51, len(whole) + 20)])
        body[rng.randrange(49, len(body))] = rng.randrange(256)
        try:
            assert read_code(sealed(bytes(body))).route.relay.isprintable()
        except InvalidInput:
            refused += 1
    assert 0 < refused < 3000


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("10.0.0.5", "10.0.0.5:0"),
        (" 10.0.0.5:44 ", "10.0.0.5:44"),
        ("4433", "0.0.0.0:4433"),
        (":4433", "0.0.0.0:4433"),
        ("localhost", "127.0.0.1:0"),
        ("::1", "[::1]:0"),
        ("[::1]:7", "[::1]:7"),
    ],
)
def test_an_address_is_read_as_people_write_it(text, address):
    assert str(Address.parse(text)) == address


@pytest.mark.parametrize("text", ["", "70000", "10.0.0.256", "example.org:1", "10.0.0.5:x"])
def test_a_bad_address_is_refused(text):
    with pytest.raises(InvalidInput, match="not an address"):
        Address.parse(text)


@pytest.mark.parametrize("text", ["r.example", "file:///x", "https://", "http://a:x", "http://a b"])
def test_a_bad_relay_is_refused(text):
    with pytest.raises(InvalidInput, match="not a relay"):
        relay_url(text)
