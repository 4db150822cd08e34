"""In a browser: the page says what is going on."""

import re

from playwright.sync_api import expect

from tests.web.browsing import (
    PHONE,
    begin,
    button,
    cell,
    is_on_screen,
    moves_made,
    play,
    seated,
    status,
)

PASSING = "d3 c3 b3 b2 f5 a3 a1 c1"
"""Black must then pass."""


def test_every_choice_is_remembered_and_the_odds_say_whose_they_are(server, device):
    page = device(server.url)
    expect(page.locator("#player1 option").nth(2)).to_have_text(
        "Computer, lets you win (for a child)"
    )
    choices = {"odds1": "1 1 2", "columns": "5", "seconds": "0.5", "name": "Ann", "moves": "3 3"}
    begin(page, "connect4", ("human", "odds"), **choices)
    expect(page.locator(".seat bdi").last).to_have_text("Computer, wins/draws/loses 1/1/2")
    page.get_by_role("link", name="New game").click()
    for name, value in choices.items():
        expect(page.locator(f'#{name}, [name="{name}"]').filter(visible=True)).to_have_value(value)
    expect(page.locator("#seats")).to_contain_text("25 to win, 25 to draw and 50 to let you win")


def test_what_is_wrong_is_said_at_its_field_even_if_that_is_folded(server, device):
    page = device(server.url)
    page.locator('#games input[value="connect4"]').check()
    for selector, wrong, words in [
        ("#seconds", "99", "Give from 0.01 to 10 seconds."),
        ("#moves", "4 4 9", re.compile("Move 3")),
        ("#start", "nonsense", re.compile("is not a position")),
        ('[name="rows"]', "", "Give a number for rows."),
        ('[name="rows"]', "2.5", "Rows must be a whole number, not 2.5."),
        ('[name="columns"]', "40", re.compile("1 to 16 columns")),
    ]:
        field = page.locator(selector)
        page.evaluate("document.getElementById('more').open = true")
        right = field.input_value()
        field.fill(wrong)
        page.locator("summary").click()
        button(page, "Play").click()
        expect(field).to_be_focused()
        expect(field).to_have_accessible_description(words)
        field.fill(right)


def test_a_double_tap_plays_for_one_player_only(server, device):
    host = server.create(game="connect4")
    page = seated(device, host, **PHONE)
    # As on a fast network: the first move is on the board before the second tap lands.
    page.evaluate(
        """async () => {
            const cell = document.querySelector('[data-cell="3"]');
            const tap = () => {
                const touch = {bubbles: true, pointerType: "touch"};
                cell.dispatchEvent(new PointerEvent("pointerdown", touch));
                return new MouseEvent("click", {bubbles: true, detail: 1});
            };
            const [first, second] = [tap(), tap()];
            cell.dispatchEvent(first);
            while (!document.querySelector("#history li")) await new Promise(requestAnimationFrame);
            cell.dispatchEvent(second);
        }"""
    )
    page.locator('[data-cell="0"]').click()
    moves_made(page, 2)
    page.locator('[data-cell="0"]').click()
    moves_made(page, 3)
    assert host.history == ["4", "1", "1"]


def test_a_double_click_does_not_reach_the_board_nor_undo_twice(server, device):
    host = server.create(moves="a1 b1 c1")
    page = seated(device, host)
    button(page, "Rules").click()
    button(page, "Close").dblclick(delay=40)
    button(page, "One move back").dblclick(delay=40)
    status(page).to_have_text("Looking back at move 1 of 3.")
    cell(page, "c3").dblclick(delay=40, force=True)
    button(page, "Undo").dblclick(delay=40)
    moves_made(page, 2)
    play(page, "a3")
    assert host.history == ["a1", "b1", "a3"]


def test_nim_marks_every_stick_that_a_move_takes(server, device):
    page = seated(device, server.create(game="nim", seconds=10))
    expect(page.locator("#board .stick")).to_have_count(12)
    cell(page, "c3").hover()
    expect(page.locator(".cell.hovered")).to_have_count(3)
    button(page, "Hint").click()
    status(page).to_have_text("Hint: a2")
    expect(page.locator(".cell.hinted")).to_have_count(2)
    play(page, "c3")
    expect(page.locator("#board .last")).to_have_count(3)


def test_looking_back_says_so_and_a_click_returns(server, device):
    page = seated(device, server.create(moves="b2 a1"))
    button(page, "One move back").click()
    status(page).to_have_text("Looking back at move 1 of 2.")
    expect(button(page, "Back to the game")).to_be_visible()
    cell(page, "c3").click(force=True)
    status(page).to_have_text("X to move.")
    play(page, "c3")


def test_a_coach_that_fails_says_why_and_can_be_asked_again(server, device):
    page = seated(device, server.create(moves="b2 a1"))
    page.route(
        "**/*coach=true", lambda route: route.fulfill(status=422, json={"detail": "No."}), times=1
    )
    button(page, "Coach").click()
    expect(page.locator("#values")).to_contain_text("The coach could not answer. No.")
    button(page, "Ask again").click()
    expect(page.locator("#values li")).to_have_count(7)


def test_the_downloads_follow_the_game(server, device):
    page = seated(device, server.create(game="reversi"))
    page.get_by_text("Share and download").click()
    expect(page.locator("#downloads li").first).to_be_visible()
    page.route("**/sharing", lambda route: route.fulfill(json={"url": page.url, "formats": []}))
    play(page, "f5")
    expect(page.locator("#downloads li")).to_have_count(0)


def test_a_review_with_the_coach_values_the_mover_and_fits_a_phone(server, device):
    page = seated(device, server.create(moves="b2 b1 a1 c3 a2 a3 c2", seconds=10), **PHONE)
    button(page, "Coach").click()
    button(page, "Review").click()
    expect(page.locator("#verdict")).to_contain_text("O: b1 threw away a draw")
    expect(page.locator("#values-title")).to_have_text("What O could have played")
    expect(page.locator("#values li")).to_have_count(8)
    expect(page.locator("#board .note")).to_have_text(["draws", "loses in 6"])
    assert all(is_on_screen(page, part) for part in ("#board", "#travel", "#verdict"))


def test_passes_extra_turns_swapped_sides_and_a_refusal_are_shown(server, device):
    def news(page):
        return expect(page.locator("#news"))

    page = seated(device, server.create(game="reversi", moves=PASSING))
    news(page).to_have_text("Black has no move, and must pass.")
    button(page, "pass").click()
    news(page).to_have_text("Black passed.")

    host = server.create("human", "invite", game="kalah")
    guest = host.invite("Ben")
    page.goto(f"{guest.url}#seat=guest.{guest.token}")
    host.play("3")
    news(page).to_have_text("South has another turn.")
    host.play("1")
    news(page).to_have_text("South moved 2 times in a row: 3, 1.")
    host.do("resign")
    button(page, "Rematch").click()
    host.wait_for(lambda state: state["offer"])
    host.do("answer", accept=False)
    expect(page.locator("#declined")).to_have_text("South declined your request for a rematch.")
    host.do("rematch")
    button(page, "Accept").click()
    news(page).to_have_text("Game 2, with the sides swapped. You are now South.")


def test_the_rules_can_be_read_before_and_during_a_game(server, device):
    page = device(server.url)
    page.locator('#games input[value="kalah"]').check()
    for then in (lambda: begin(page, "kalah"), lambda: None):
        button(page, "Rules").click()
        expect(page.get_by_role("dialog")).to_contain_text("you move again")
        button(page, "Close").click()
        then()


def test_a_pasted_game_is_opened_and_played_on_against_a_computer(server, device):
    page = device(server.url)
    page.wait_for_selector("#games input")
    button(page, "Open a record").click()
    page.locator("#pasted").fill("gibberish")
    button(page, "Read it").click()
    expect(page.locator("#unread")).to_contain_text('"gibberish" is not')
    page.locator("#pasted").fill(PASSING.replace(" ", "") + "e3")
    button(page, "Read it").click()
    moves_made(page, 10)
    page.locator("#history button").nth(2).click()
    page.get_by_role("link", name="Play a computer from here").click()
    expect(page.locator("#player0")).to_have_value("medium")
    button(page, "Play").click()
    status(page).to_have_text("Your move.")
    expect(page.locator("#history li")).to_have_text(["d3", "c3", "b3"])
    play(page, "b2")
    moves_made(page, 5)


def test_seeds_are_sown_on_a_board_that_faces_its_player(server, device):
    host = server.create("invite", "human", game="kalah", moves="1")
    page = seated(device, host, reduced_motion="no-preference")
    north, south = (cell(page, f"{side} 1").bounding_box() for side in ("North", "South"))
    assert north["y"] > south["y"] and north["x"] < south["x"]
    page.evaluate(
        """() => {
            const animate = Element.prototype.animate;
            window.sown = [];
            Element.prototype.animate = function (...given) {
                if (this.matches(".seed")) sown.push(this.closest(".piece").dataset.piece);
                return animate.apply(this, given);
            };
        }"""
    )
    cell(page, "North 6").click()
    moves_made(page, 2)
    expect(page.locator("#board .seed")).to_have_count(48)
    assert page.evaluate("sown") == ["13", "0", "1", "2"]


def test_a_win_is_an_occasion(server, device):
    page = seated(device, server.create(moves="a1 a2 b1 b2"), reduced_motion="no-preference")
    cell(page, "c1").click()
    expect(page.locator(".seat.winner b")).to_have_text("X")
    expect(page.locator("#status")).to_have_class("over won")


def test_a_phone_shows_only_the_best_few_labels_of_many(server, device):
    page = seated(
        device,
        server.create(game="mnk", parameters={"columns": 5, "rows": 5}, seconds=0.05),
        **PHONE,
    )
    button(page, "Coach").click()
    expect(page.locator("#values li")).to_have_count(25)
    expect(page.locator("#board .note").filter(visible=True)).to_have_count(4)
