"""Throws, and other than two seats: through the API, across a restart, and on the page."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from outplay import new_match, view_of
from tests.web.browsing import PHONE, begin, button, moves_made, status
from tests.web.serving import Person, Server
from tests.web.test_page import click_move

THREE = {"game": "pig", "parameters": {"players": 3}}


def secret_of(host, seat):
    return host.get("invite", seat=seat).json()["url"].partition("#invite=")[2]


def join(host, seat):
    body = {"invite": secret_of(host, seat)}
    return Person(host.server, host.server.http.post(f"matches/{host.id}/join", json=body))


def test_each_seat_has_an_invite_and_all_must_agree(server):
    host = server.create("human", "invite", "invite", **THREE)
    assert (
        secret_of(host, 1) != secret_of(host, 2) and host.get("invite", seat=0).status_code == 409
    )
    third = join(host, 2)
    assert third.get("invite").status_code == 403
    second = join(host, 1)
    host.play("hold")
    assert third.post("move", move="hold").status_code == 403
    second.play("hold")
    second.do("undo")
    assert host.do("answer", accept=True)["agreed"] == ["host"] and len(host.history) == 2
    assert third.do("answer", accept=True)["turn"] == 1
    state = third.do("resign")
    assert (state["payoffs"], state["words"]["host"]["result"]) == (
        [1, 1, -1],
        "Third resigns. You and Second share the win.",
    )
    state = [person.do("rematch") for person in (host, second, third)][-1]
    seats = [(seat["holder"], seat["score"]) for seat in state["seats"]]
    assert seats == [("guest", 0.5), ("guest2", 0), ("host", 0.5)]


def test_the_seats_must_be_the_games(server):
    assert server.http.post("sides", json=THREE).json() == ["First", "Second", "Third"]
    refusal = server.http.post("matches", json=THREE | {"seats": [{}, {}]})
    assert refusal.json() == {"detail": "This game has 3 seats, not 2.", "field": "seats"}
    assert len(server.create(game="peg").state["seats"]) == 1


def test_a_throw_is_secret_survives_a_restart_and_falls_the_same_after_undo(tmp_path):
    with Server(tmp_path / "matches.sqlite3") as server:
        host, racer = server.create(game="pig"), server.create(game="ur")
        before, thrown = host.play("roll " * 12)["history"], racer.history
        assert [move["thrown"] for move in before] == [False, True] * 12 and len(thrown) == 1
        assert host.post("move", move="6").status_code == 422
        for _ in range(6):
            host.do("undo")
        told = host.get().text + host.get("record").text + host.get("boards/1", coach=True).text
        server.kill()
        with closing(sqlite3.connect(server.database)) as database:
            rows = database.execute("SELECT sitting FROM matches WHERE id = ?", (host.id,))
            secret = json.loads(rows.fetchone()[0])["dice"]
        assert len(secret) == 32 and secret not in told
        server.start()
        assert (host.state["history"], racer.history) == (before[:12], thrown)
        assert host.play("roll " * 6)["history"] == before


def test_a_database_of_version_2_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("matches-v2.sqlite3"), tmp_path)
    known = json.loads(Path(__file__).with_name("matches-v2.json").read_text())
    with Server(tmp_path / "matches-v2.sqlite3") as server:
        host = server.create()
        host.id, host.token = known["id"], known["token"]
        assert host.history == known["history"] and host.state["agreed"] == ["guest"]
        assert [seat["vacant"] for seat in host.state["seats"]] == [False, False, False, True]
        host.do("answer", accept=False)
        assert host.play("roll")["history"][-1]["text"] == known["next throw"]


def test_three_play_pig_by_their_invites_and_see_the_throws(server, device):
    page = device(server.url)
    page.locator('#games input[value="pig"]').check()
    page.locator('[name="players"]').fill("3")
    for number, player in enumerate(("human", "invite", "invite")):
        page.select_option(f"#player{number}", player)
    button(page, "Play").click()
    links = []
    for side in ("Second", "Third"):
        page.select_option("#invite-seat", label=side)
        page.wait_for_function(
            "(old) => ![...old, ''].includes(document.getElementById('invite-url').value)",
            arg=links,
        )
        links.append(page.input_value("#invite-url"))
    guests = [device(link, **PHONE) for link in links]
    for guest in guests:
        button(guest, "Take the seat").click()
        expect(guest.locator("#join")).to_be_hidden()
    expect(page.locator("#invite")).to_be_hidden()
    button(page, "hold").click()
    status(guests[0]).to_have_text("Your move.")
    button(guests[0], "roll").click()
    moves_made(page, 3)
    face = page.locator("#seats .die").get_attribute("aria-label")
    guests[1].reload()
    expect(guests[1].locator("#seats .seat").nth(1).locator(".die")).to_have_attribute(
        "aria-label", face
    )
    for shown in (page, guests[1]):
        assert Axe().run(shown).violations_count == 0


@pytest.mark.parametrize("game", ["ur", "rolit", "peg"])
def test_a_board_of_any_seats_is_played_by_clicking(server, device, game):
    page = begin(device(server.url), game, ["human"] * len(new_match(game).players))
    host = server.create()
    host.id = page.url.rpartition("/")[2]
    for ply in range(6):
        made = host.history
        moves_made(page, len(made))
        view = view_of(new_match(game, moves=made).position)
        click_move(page, view, next(iter(view.paths)), drag=ply % 2)
        host.wait_for(lambda state, made=made: len(state["history"]) > len(made))
