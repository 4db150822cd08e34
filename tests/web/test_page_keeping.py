"""In a browser: no seat, match or request is lost."""

import re

from playwright.sync_api import expect

from tests.web.browsing import (
    PHONE,
    begin,
    button,
    cell,
    invite_of,
    is_on_screen,
    lose_an_answer,
    moves_made,
    play,
    seated,
    status,
)
from tests.web.relay import Relay, certified
from tests.web.serving import Server, until

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError") }})
}"""


def tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def test_a_guest_in_the_hosts_browser_has_the_seat_again_after_closing_the_tab(server, device):
    host = begin(device(server.url), players=("human", "invite"))
    guest = tab(host, invite := invite_of(host))
    button(guest, "Take the seat").click()
    expect(guest.locator(".seat bdi")).to_have_text(["Friend", "You"])
    play(host, "a1")
    for url in (host.url, invite):
        guest.goto("about:blank")
        guest.close()
        guest = tab(host, url)
        status(guest).to_have_text("Your move.")
    host.reload()
    status(host).to_have_text("O to move.")
    button(host, "Play as O").click()
    play(host, "b2")
    expect(tab(host, server.url).locator("#recent b")).to_have_text(
        [re.compile(", as X$"), re.compile(", as O$")]
    )


def test_a_guest_is_seated_though_the_answer_is_lost_and_the_button_is_tapped_twice(server, device):
    host = server.create("invite", "human")
    guest = device(host.get("invite").json()["url"], **PHONE)
    lose_an_answer(guest, "/join")
    expect(button(guest, "Take the seat")).to_be_visible()
    assert is_on_screen(guest, "#join button")
    button(guest, "Take the seat").dblclick()
    status(guest).to_have_text("Your move.")
    expect(guest.locator("#alert")).to_be_empty()
    expect(guest.locator("#join, #used").filter(visible=True)).to_have_count(0)


def test_a_used_invite_says_so_and_the_host_invites_again(server, device):
    host = server.create("invite", "human")
    used = host.get("invite").json()["url"]
    lost = seated(device, host.invite("Ben"), "guest")
    late, page = device(used), seated(device, host)
    expect(late.locator("#used")).to_contain_text("This invite has been used")
    button(page, "Invite Ben again").click()
    late.goto(invite_of(page))
    button(late, "Take the seat").click()
    play(late, "b2")
    expect(lost.locator("#seat-note")).to_contain_text("you are watching")


def test_every_match_is_listed_afresh_after_back_and_can_be_deleted(server, device):
    page = begin(device(server.url), "connect4", ("human", "hard"))
    first = page.url
    for _ in range(7):
        done = server.create(moves="a1 a2 b1 b2 c1")
        page.evaluate(
            "([key, seat]) => localStorage[key] = JSON.stringify(seat)",
            [f"outplay.seat.{done.id}", {"token": done.token, "role": "host"}],  # As released.
        )
    page.goto(server.url)
    entries = page.locator("#recent li")
    expect(entries).to_have_count(8)
    expect(entries.first).to_contain_text(re.compile("Connect Four.*Your move.*Computer, hard"))
    expect(entries.last).to_contain_text("X wins.")
    entries.first.get_by_role("button").click()
    button(page, "Yes, delete").click()
    expect(entries).to_have_count(7)
    assert server.http.get(f"matches/{first.rpartition('/')[2]}").status_code == 404

    # Playwright loses sight of a page that comes from the cache, so the page itself reports.
    page.evaluate(
        """addEventListener("pageshow", ({persisted}) => new MutationObserver(() => {
            const listed = document.querySelectorAll("#recent li").length;
            const { disabled } = document.getElementById("play");
            localStorage.seen = `${persisted} ${listed} ${disabled}`;
        }).observe(document.querySelector("#recent ul"), {childList: true}))"""
    )
    begin(page, "nim", ("human", "invite"))
    witness = tab(page, f"{server.url}/static/icon.svg")
    page.bring_to_front()
    page.evaluate("history.back()")
    until(lambda: witness.evaluate("localStorage.seen"))
    assert witness.evaluate("localStorage.seen") == "true 8 false"


def test_a_stall_is_shown_and_a_resignation_outlasts_it_and_the_other_sides_move(server, device):
    host = server.create("human", "invite")
    guest = host.invite()
    with Relay() as relay:
        relay.target = server.port
        page = device(f"{relay.url}/m/{guest.id}#seat=guest.{guest.token}")
        status(page).to_have_text("X to move.")
        relay.flowing.clear()
        button(page, "Resign").click()
        button(page, "Yes, resign").click()
        host.play("b2")
        expect(page.locator("#unsent")).to_contain_text("Your resignation has not been answered")
        status(page).to_have_text("Reconnecting…")
        relay.flowing.set()
        status(page).to_have_text("O resigns. X wins.")
        expect(page.locator("#unsent")).to_be_hidden()


def test_a_resignation_behind_a_move_is_that_of_the_same_player(server, device):
    page, held = seated(device, server.create()), []
    page.route("**/move", lambda route: held.append(route))
    cell(page, "a1").click()
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    held[0].continue_()
    status(page).to_have_text("X resigns. O wins.")


def test_a_request_that_is_refused_after_a_wait_says_so(server, device):
    host, held = server.create(), []
    page = seated(device, host)
    page.route("**/move", lambda route: held.append(route))
    cell(page, "a1").click()
    expect(page.locator("#unsent")).to_be_visible()
    host.play("b2")
    held[0].continue_()
    expect(page.locator("#unsent")).to_contain_text("Your move was refused. The board has changed")


def test_with_storage_blocked_a_host_plays_and_the_address_gives_nothing_away(server, device):
    page = begin(device(server.url, script=NO_STORAGE))
    play(page, "b2")
    page.reload()
    moves_made(page, 1)
    play(page, "a1")
    assert "#" not in page.url
    expect(page.locator("#seat-note")).to_contain_text("as long as this tab")
    page.get_by_text("Share and download", exact=True).click()
    elsewhere = device(page.locator("#seat-url").input_value())
    moves_made(elsewhere, 2)
    play(elsewhere, "c3")


def test_two_play_through_a_tls_proxy(device, tmp_path):
    with Relay(certified(tmp_path)) as proxy, Server(tmp_path / "db", url=proxy.url) as server:
        proxy.target = server.port
        host = begin(device(proxy.url, ignore_https_errors=True), players=("invite", "human"))
        assert invite_of(host).startswith(f"{proxy.url}/m/")
        guest = device(invite_of(host), ignore_https_errors=True)
        button(guest, "Take the seat").click()
        status(guest).to_have_text("Your move.")
        play(guest, "b2")
        status(host).to_have_text("Your move.")
