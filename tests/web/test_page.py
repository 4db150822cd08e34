"""The page in real Chromium, driven as a person would."""

import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from outplay import new_match, position_text, view_of
from outplay.games import BUILT_IN
from tests.dice import DUELS
from tests.web.browsing import (
    OVER,
    PHONE,
    begin,
    button,
    cell,
    lose_an_answer,
    moves_made,
    play,
    status,
)
from tests.web.serving import EXAMPLES, Server


def test_two_humans_play_undo_resign_and_rematch_on_one_device(server, device):
    page = begin(device(server.url), name="Ann", name2="Ben")
    play(page, "b2 c3")
    expect(page.locator(".last")).to_have_count(1)
    expect(button(page, "Turn the board")).to_be_hidden()
    button(page, "Undo").click()
    moves_made(page, 1)
    play(page, "b1 a1 c3 a2 a3 c2")
    status(page).to_have_text("Ann wins.")
    expect(page.locator(".winning")).to_have_count(1)
    button(page, "Rematch").click()
    status(page).to_have_text("Ben to move.")
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    status(page).to_have_text("Ben resigns. Ann wins.")
    expect(page.locator(".score")).to_have_text(["Score: 0", "Score: 2"])


@pytest.mark.parametrize("players", [("human", "best"), ("best", "human")])
def test_following_the_hints_draws_with_the_best_computer(server, device, players):
    page = begin(device(server.url), players=players, seconds="10")
    for made in range(players.index("human"), 9, 2):
        moves_made(page, made)
        button(page, "Hint").click()
        page.locator(".cell.hinted").click()
    status(page).to_have_text("Draw.")
    expect(page.locator(".score")).to_have_text(["Score: ½"] * 2)


def test_an_aim_says_that_it_may_be_an_estimate(server, device):
    page = device(server.url)
    caveat = page.get_by_text("aims by an estimate").last
    expect(caveat).to_be_hidden()
    page.select_option("#player1", "aim:draw")
    expect(caveat).to_be_visible()


def test_two_computers_pause_step_and_finish(device, tmp_path):
    with Server(tmp_path / "db", pace=1000) as server:
        page = begin(device(server.url), players=("easy", "odds"), odds1="0/0/1")
        button(page, "Pause").click()
        for made in (1, 2):
            button(page, "Step").click()
            moves_made(page, made)
        status(page).to_have_text("Paused. X to move.")
        server.kill()
        server.limits["pace"] = 0
        server.start()
        button(page, "Resume").click()
        status(page).to_have_text(OVER)


def test_two_browsers_play_while_a_third_watches(server, device):
    name = "<img src=x onerror=alert(1)>"
    host = begin(device(server.url), players=("human", "invite"), name="Ann")
    expect(host.locator("#qr svg")).to_be_visible()
    guest = device(host.get_by_label("Invite link", exact=True).input_value(), **PHONE)
    guest.get_by_label("Your name").fill(name)
    button(guest, "Take the seat").click()
    watcher = device(host.url)
    for page in (host, watcher):
        expect(page.locator(".seat bdi")).to_have_text(["Ann", name])
    expect(host.locator("#invite")).to_be_hidden()
    expect(watcher.locator("#actions button:visible")).to_have_text(["Coach"])
    expect(watcher.locator(".cell.usable")).to_have_count(0)

    play(host, "c3")
    button(host, "Undo").click()
    expect(guest.locator("#offer")).to_contain_text("Ann asks to take back 1 move: c3.")
    button(guest, "Accept").click()
    moves_made(host, 0)
    for made, move in enumerate(["a1", "b2", "b1", "c1", "a2", "a3"], 1):
        if made == 4:
            guest.reload()
        cell(host if made % 2 else guest, move).click()
        moves_made(host, made)
    status(guest).to_have_text("You win.")
    status(watcher).to_have_text(f"{name} wins.")
    assert watcher.locator("main img").count() == 0
    button(host, "Rematch").click()
    button(guest, "Accept").click()
    status(guest).to_have_text("Your move.")


def test_a_match_outlasts_a_reload_a_lost_answer_and_a_restart(device, tmp_path):
    with Server(tmp_path / "db") as server:
        page = begin(device(server.url), "connect4")
        column = page.locator('.cell[data-cell="3"]')
        column.click()
        moves_made(page, 1)
        page.reload()
        lose_an_answer(page, "/move")
        column.click()
        moves_made(page, 2)
        server.kill()
        status(page).to_have_text("Reconnecting…")
        column.click()
        server.start()
        moves_made(page, 3)
        status(page).to_have_text("Yellow to move.")
        expect(page.locator("#alert")).to_be_empty()


def test_a_move_shows_before_the_server_answers(server, device):
    page = begin(device(server.url))
    page.route("**/move", lambda route: None)
    cell(page, "b2").click()
    expect(cell(page, "b2").locator(".ghost")).to_have_css("opacity", "1")
    moves_made(page, 0)


def short_game(game):
    """The shortest of a few games: two with the players in opposite corners, the rest random."""
    if game == "chess":
        return new_match(game, moves="f3 e5 g4 Qh4#")  # A random game has hundreds of moves.
    lines = []
    for seed in range(4):
        match, rng = new_match(game), random.Random(seed)
        while not match.result:
            moves = list(view_of(match.position).paths)
            ends = (moves[0], moves[-1])
            match.play(ends[match.turn ^ seed] if seed < 2 else rng.choice(moves))
        lines.append(match)
    return min(lines, key=lambda match: len(match.history))


def click_move(page, view, move, drag):
    path = view.paths[move]
    alike = [other for other in view.paths if view.paths[other] == path]
    points = page.evaluate(
        """path => path.map((index) => {
            const cell = document.querySelector(`[data-cell="${index}"]`);
            const {x, y, width, height} = cell.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        })""",
        list(path),
    )
    if drag and len(path) == 2:
        page.mouse.move(*points[0])
        page.mouse.down()
        page.mouse.move(*points[1], steps=2)
        page.mouse.up()
    else:
        for point in points:
            page.mouse.click(*point)
    if len(alike) > 1 or not path:
        page.locator(".chooser button" if path else "#buttons button").nth(
            alike.index(move)
        ).click()


# A whole game of draughts takes long, so test_turning.py clicks only the end of one.
CLICKED = [name for name in DUELS if name != "draughts"]


@pytest.mark.parametrize(
    "game", [*CLICKED, "sticks.py", "three_mens_morris.py", "order_and_chaos.py"]
)
def test_a_whole_game_is_played_by_clicking(server, device, game):
    match = short_game(game if game in BUILT_IN else EXAMPLES / game)
    # Animations cost processor time, so only the short games have them.
    motion = "no-preference" if len(match.history) < 12 else "reduce"
    window = {"width": 760, "height": 480}
    page = begin(device(server.url, viewport=window, reduced_motion=motion), game)
    for ply, move in enumerate(match.history):
        click_move(page, view_of(match.positions[ply]), move, drag=ply % 3 == 0)
        page.wait_for_function(
            "made => document.getElementById('history').children.length === made", arg=ply + 1
        )
    status(page).to_have_text(OVER)
    state = server.http.get(f"matches/{page.url.rpartition('/')[2]}").json()
    assert state["board"]["position"] == position_text(match.position)


def test_a_finger_drags_a_piece_and_a_drop_on_no_move_puts_it_back(server, device):
    page = begin(device(server.url, **PHONE), "breakthrough")
    screen = page.context.new_cdp_session(page)

    def drag(*names):
        for kind, name in zip(("touchStart", "touchMove"), names, strict=True):
            box = cell(page, name).bounding_box()
            points = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page.locator(".cell.next")).to_have_count(3)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    drag("d2", "d5")
    expect(page.locator('.piece[style*="translate"], .picked')).to_have_count(0)
    drag("d2", "e3")
    expect(page.locator("#history li")).to_have_text(["d2-e3"])


def test_the_keyboard_alone_plays_and_each_move_is_spoken(server, device):
    page = begin(device(server.url))
    for _ in range(5):
        page.keyboard.press("Tab")
    expect(cell(page, "a1")).to_be_focused()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("X plays b2. O to move.")
    expect(button(page, "b2 X")).to_be_focused()
    typed = page.get_by_label("Type a move")
    typed.fill("B2")
    typed.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("b2 is taken by X")
    typed.fill("1")
    typed.press("Enter")
    expect(button(page, "a1 O")).to_be_visible()


def test_the_coach_values_each_move_and_the_review_shows_the_better_one(server, device):
    page = begin(device(server.url), moves="b2 b1 a1 c3 a2 a3", seconds="10")
    button(page, "Coach").click()
    expect(page.locator("#values li")).to_have_text(
        ["c2 wins in 1", re.compile("."), re.compile(".")]
    )
    expect(page.locator("#board .note")).to_have_count(3)
    button(page, "Coach").click()
    play(page, "c2")
    button(page, "Review").click()
    expect(page.locator("#verdict")).to_contain_text("O: b1 threw away a draw")
    expect(page.locator("#board .note")).to_have_text(["draws", "loses in 6"])
    expect(page.locator("#graph .mistake")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#board .piece")).to_have_count(1)


def test_a_game_from_a_given_position_is_downloaded_and_opened_again(server, device, tmp_path):
    page = begin(device(server.url), "mnk", columns="3", rows="2", k="3", start="X../O..")
    play(page, "b1")
    page.get_by_text("Share and download").click()
    with page.expect_download() as download:
        page.locator("#downloads a").first.click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    page.get_by_role("link", name="New game").click()
    page.wait_for_selector("#games input")
    page.set_input_files("#file", saved)
    expect(page.locator("#board .piece")).to_have_count(3)
    moves_made(page, 1)

    page.goto(server.url)
    page.wait_for_selector("#games input")
    (several := tmp_path / "games.txt").write_text("f5d6\nf5f6e6\n")
    page.set_input_files("#file", several)
    page.get_by_label("Number").fill("2")
    button(page, "Open").click()
    moves_made(page, 3)


def test_a_wrong_link_says_so(server, device):
    expect(device(f"{server.url}/m/nothing").locator("#gone")).to_contain_text("no such match")


@pytest.mark.parametrize("look", [{"color_scheme": "light"}, {"color_scheme": "dark"} | PHONE])
def test_axe_finds_nothing_and_nothing_overflows(server, device, look):
    def check():
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    page = device(server.url, **look)
    page.locator("summary").click()
    check()
    page.locator("summary").click()
    begin(page, players=("human", "invite"), name="W" * 40, moves="b2 b1")
    button(page, "Coach").click()
    expect(page.locator("#values li")).to_have_count(7)
    expect(page.locator("#qr svg")).to_be_visible()
    check()
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    button(page, "Review").click()
    page.get_by_text("Share and download").click()
    expect(page.locator("#graph svg")).to_be_visible()
    check()
    page.get_by_role("link", name="New game").click()
    expect(page.locator("#recent li")).to_have_count(1)
    page.fill("#seconds", "99")
    button(page, "Play").click()
    expect(page.locator("#setup .problem")).to_be_visible()
    check()
