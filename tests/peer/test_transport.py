"""What each mode asks of iroh, with iroh's builder replaced so that no socket is opened."""

import asyncio
import re
import sys
from pathlib import Path
from unittest import mock

import pytest

from outplay.cli import main
from outplay.peer.invitation import Address, Invitation, Route
from outplay.peer.transport import Endpoint

iroh = pytest.importorskip("iroh")
OWN = "https://relay.example/"
PUBLIC = "https://public.example/"
HOST_KEY = iroh.SecretKey.from_bytes(bytes(32)).public().to_bytes()


def invited(route):
    return Invitation(HOST_KEY, bytes(16), route, (Address.parse("192.0.2.7:4433"),))


class NotBound(Exception):
    pass


@pytest.fixture
def builder(monkeypatch, tmp_path):
    # The spec is the real class, so a method that iroh lacks fails here too.
    builder = mock.create_autospec(iroh.EndpointBuilder, instance=True)
    builder.bind.side_effect = NotBound
    monkeypatch.setattr(iroh, "EndpointBuilder", lambda: builder)
    monkeypatch.setenv("OUTPLAY_STATE", str(tmp_path))
    return builder


@pytest.mark.parametrize(
    ("arguments", "relays"),
    [
        (["host"], "iroh's"),
        (["host", "--direct"], []),
        (["host", "--relay", OWN], [OWN]),
        (["join", invited(Route("public", PUBLIC)).code], "iroh's"),
        (["join", invited(Route("public", PUBLIC)).code, "--direct"], []),
        (["join", invited(Route("public", PUBLIC)).code, "--relay", OWN], [OWN]),
        (["join", invited(Route("direct")).code], []),
        (["join", invited(Route("relay", OWN)).code], [OWN]),
    ],
)
def test_each_mode_names_its_own_outside_services_and_no_others(builder, arguments, relays):
    with pytest.raises(NotBound):
        main(arguments)
    presets = [call[0] for call in builder.method_calls if call[0].startswith("apply_")]
    if relays == "iroh's":
        assert presets == ["apply_n0"]
        builder.relay_mode.assert_not_called()
    else:
        assert presets == ["apply_minimal"]
        assert builder.relay_mode.call_args.args[0].relay_map().urls() == relays


def unbound(route, relay):
    inner = mock.create_autospec(iroh.Endpoint, instance=True)
    inner.bound_sockets.return_value = []
    inner.addr.return_value = iroh.EndpointAddr(
        iroh.EndpointId.from_bytes(HOST_KEY), relay, ["[2001:db8::7]:9", "192.0.2.7:4433"]
    )
    inner.connect.side_effect = NotBound
    return Endpoint(inner, route), inner


@pytest.mark.parametrize(
    ("route", "relay"), [(Route("public", PUBLIC), PUBLIC), (Route("direct"), None)]
)
def test_a_guest_dials_the_hosts_relay_unless_told_to_go_direct(route, relay):
    endpoint, inner = unbound(route, None)
    with pytest.raises(NotBound):
        asyncio.run(endpoint.dial(invited(Route("public", PUBLIC))))
    target = inner.connect.call_args.args[0]
    assert (target.relay_url(), target.direct_addresses()) == (relay, ["192.0.2.7:4433"])


def test_a_host_tells_the_relay_that_it_reached():
    route, addresses = asyncio.run(unbound(Route("public"), PUBLIC)[0].whereabouts())
    assert route == Route("public", PUBLIC)
    assert list(map(str, addresses)) == ["192.0.2.7:4433", "[2001:db8::7]:9"]


def test_a_host_does_not_wait_for_ever_on_a_relay(monkeypatch):
    monkeypatch.setattr("outplay.peer.transport._RELAY_SECONDS", 0.01)
    endpoint, inner = unbound(Route("public"), None)
    inner.online.side_effect = asyncio.Event().wait
    assert asyncio.run(endpoint.whereabouts())[0] == Route("public", "")


@pytest.mark.parametrize("arguments", [["host"], ["join", invited(Route("direct")).code]])
def test_without_the_extra_the_command_says_what_to_install(
    builder, monkeypatch, capsys, arguments
):
    monkeypatch.setitem(sys.modules, "iroh", None)
    assert main([*arguments, "--direct"]) == 2
    assert "outplay[peer]" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["host", "--relay", OWN], "not both"),
        (["host", "conect4"], "Did you mean connect4?"),
        (["host", "--player", "bset"], "Did you mean best?"),
        (["host", "--seconds", "0"], "more than 0"),
        (["host", "--wait", "nan"], "at least 1"),
        (["host", "--bind", "here"], "not an address"),
        (["host", "--resume"], "no game as the host"),
        (["join", "--resume"], "no game as the guest"),
        (["join", "hello"], "not a code"),
        (["join", invited(Route("direct")).code[:-1]], "cut short"),
        (["join", invited(Route("direct")).code.replace("000", "002", 1)], "mistyped"),
    ],
)
def test_bad_input_is_refused_before_a_socket_is_opened(builder, capsys, arguments, words):
    assert main([*arguments, "--direct"]) == 2
    assert words in capsys.readouterr().err
    builder.bind.assert_not_called()


def test_the_manual_lists_the_options_that_there_are(capsys):
    assert main(["host", "--help"]) == main(["join", "--help"]) == 0
    manual = (Path(__file__).parents[2] / "docs/players/peer.md").read_text(encoding="utf-8")
    offered = set(re.findall("--[a-z]+", capsys.readouterr().out))
    assert set(re.findall("--[a-z]+", manual)) == offered - {"--help"}
