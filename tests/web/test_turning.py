"""Boards with sides and figures, on the page."""

from playwright.sync_api import expect

from tests.web.browsing import PHONE, begin, button, cell, moves_made, status


def bottom_side(page):
    white, black = (cell(page, name).bounding_box()["y"] for name in ("e1", "e8"))
    return "White" if white > black else "Black"


def test_the_second_player_has_the_board_turned_and_can_turn_it_back(server, device):
    page = begin(device(server.url), "chess", ("easy", "human"))
    moves_made(page, 1)
    assert bottom_side(page) == "Black"
    cell(page, "g8 Black").click()
    cell(page, "f6").click()
    expect(page.locator("#history li").nth(1)).to_have_text("Nf6")
    button(page, "Turn the board").click()
    assert bottom_side(page) == "White"
    page.reload()
    moves_made(page, 3)
    assert bottom_side(page) == "White"


def test_a_promotion_is_chosen_on_a_phone(server, device):
    page = begin(device(server.url, **PHONE), "chess", start="7k/P7/8/8/8/8/8/K7 w - - 0 1")
    for name in ("a7", "a8"):
        cell(page, name).tap()
    button(page, "a8=R+").tap()
    expect(cell(page, "a8")).to_have_attribute("aria-label", "a8 White rook")


def test_a_king_jumps_round_to_where_it_began_and_wins(server, device):
    page = begin(device(server.url), "draughts", start="B:W6,7,14,15:BK2")
    for name in ("2", "11", "18", "9", "2"):
        cell(page, name).click()
    expect(page.locator("#history li")).to_have_text(["2x11x18x9x2"])
    expect(cell(page, "2")).to_have_attribute("aria-label", "2 Black crowned")
    status(page).to_have_text("Black wins.")
