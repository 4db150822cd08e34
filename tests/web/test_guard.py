import http.client

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from outplay import InvalidInput
from outplay.web import addresses
from outplay.web.addresses import Site
from tests.web.serving import PATIENCE, Server, until


@pytest.mark.parametrize(
    "host",
    ["other.example", "localhost.other.example", "other.example@localhost", "localhost/x", ""],
)
def test_an_unexpected_host_is_refused(server, host):
    for path in ("games", f"{server.url}/"):
        assert server.http.get(path, headers={"host": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8000"])
def test_loopback_goes_by_any_of_its_names(server, host):
    assert server.http.get("games", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_another_origin_is_refused_even_with_the_token(server, origin):
    host = server.create()
    headers = host.headers | {"origin": origin}
    answer = server.http.post(f"matches/{host.id}/resign", json={"revision": 0}, headers=headers)
    assert (answer.status_code, host.state["result"]) == (403, None)
    with pytest.raises(InvalidStatus, match="403"):
        connect(host.socket, origin=origin, proxy=None)


def test_another_site_may_link_to_the_page_but_not_call_the_api(server):
    headers = {"sec-fetch-site": "cross-site"}
    assert server.http.get("games", headers=headers).status_code == 403
    page = server.http.get(server.create().url, headers=headers)
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(("path", "size"), [("matches", 32_769), ("records", 16_000_001)])
def test_a_long_body_is_refused_before_it_is_sent(server, path, size):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request("POST", f"/api/{path}", headers={"content-length": str(size)})
    assert connection.getresponse().status == 413
    connection.close()
    assert server.http.post(path, content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize(("message", "code"), [('{"move": 4}', 1008), ("x" * 2000, 1009)])
def test_a_socket_takes_no_messages(server, message, code):
    with connect(server.create().socket, proxy=None) as socket:
        socket.recv(PATIENCE)
        socket.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            socket.recv(PATIENCE)
    assert closed.value.rcvd.code == code


def test_too_many_requests_are_refused(tmp_path):
    with Server(tmp_path / "db", burst=13, rate=1e-6) as server:
        host = server.create()
        assert [host.get().status_code for _ in range(5)] == [200, 200, 200, 429, 429]
        assert host.get().headers["retry-after"] == "1"


def test_open_matches_and_watchers_are_limited_and_a_finished_match_makes_room(tmp_path):
    with Server(tmp_path / "db", open_matches=2, watchers=1) as server:
        first, second = server.create(), server.create()
        answer = server.http.post("matches", json={})
        assert (answer.status_code, "2 matches open" in answer.text) == (503, True)
        with connect(second.socket, proxy=None) as watcher:
            watcher.recv(PATIENCE)
            with (
                connect(second.socket, proxy=None) as extra,
                pytest.raises(ConnectionClosed) as end,
            ):
                extra.recv(PATIENCE)
            assert end.value.rcvd.code == 4503
        first.do("resign")
        server.create().do("resign")
        assert until(lambda: first.state.get("result"))["reason"] == "resignation"


def test_behind_a_proxy_the_public_address_is_served_and_shared(tmp_path):
    with Server(tmp_path / "db", url="https://Games.Example:443/") as server:
        headers = {"host": "games.example", "origin": "https://games.example"}
        assert server.http.post("matches", json={}, headers=headers).status_code == 201
        host = server.create("human", "invite")
        invite = host.get("invite").json()
    assert invite["url"].startswith(f"https://games.example/m/{host.id}#invite=")
    assert not invite["local"]
    with pytest.raises(InvalidInput, match="no path"):
        addresses.public_url("https://games.example/outplay")


def test_an_invite_names_an_address_that_another_device_can_reach(monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["192.168.1.5", "fd00::5"])
    everywhere, loopback = Site("0.0.0.0", 8000), Site("127.0.0.1", 8000)
    assert everywhere.shared_url("localhost:8000") == "http://192.168.1.5:8000"
    assert everywhere.shared_url("den.local:8000") == "http://den.local:8000"
    assert loopback.shared_url("localhost:8000") is None
    assert everywhere.answers_to("192.168.1.5")
    assert not everywhere.answers_to("192.168.1.6")
    assert not loopback.answers_to("192.168.1.5")
