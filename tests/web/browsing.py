"""A real browser, and a person's side of the page. OUTPLAY_TEST_BROWSER=firefox picks Firefox."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
OVER = re.compile(r"wins?\b|Draw")


def launch(playwright, host="127.0.0.1"):
    """With its back/forward cache on. Chromium can reach only that host."""
    if os.environ.get("OUTPLAY_TEST_BROWSER") == "firefox":
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=shutil.which("firefox"),
            firefox_user_prefs={"network.dns.disabled": True},
        )
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    flags += [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}", "--no-proxy-server"]
    return playwright.chromium.launch(
        executable_path=chromium, args=flags, ignore_default_args=["--disable-back-forward-cache"]
    )


def begin(page, game="tictactoe", players=("human", "human"), **fields):
    page.locator(f'#games input[value="{game}"]').check()
    for number, player in enumerate(players):
        page.select_option(f"#player{number}", player)
    if fields and not page.locator("#start").is_visible():
        page.locator("summary").click()
    for name, value in fields.items():
        page.locator(f'#{name}, [name="{name}"]').fill(value)
    button(page, "Play").click()
    page.wait_for_selector("#board svg")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, name):
    return page.locator(f'.cell[aria-label^="{name} "]')


def moves_made(page, count):
    expect(page.locator("#history li")).to_have_count(count)


def play(page, moves):
    made = page.locator("#history li").count()
    for count, name in enumerate(moves.split(), made + 1):
        cell(page, name).click()
        moves_made(page, count)


def status(page):
    return expect(page.locator("#status"))


def seated(device, person, role="host", **options):
    """A browser in the seat of somebody who has used the API."""
    page = device(f"{person.url}#seat={role}.{person.token}", **options)
    page.wait_for_selector("#board svg")
    return page


def invite_of(page):
    expect(page.locator("#invite-url")).to_have_value(re.compile("#invite="))
    return page.locator("#invite-url").input_value()


def is_on_screen(page, selector):
    box, window = page.locator(selector).bounding_box(), page.viewport_size
    return box["y"] >= 0 and box["y"] + box["height"] <= window["height"]


def lose_an_answer(page, action):
    """The next such request reaches the server, but its answer does not come back."""
    page.evaluate(
        """(action) => {
            const real = window.fetch;
            window.fetch = async (url, options) => {
                const answer = await real(url, options);
                if (!url.endsWith(action)) return answer;
                window.fetch = real;
                throw new TypeError("lost");
            };
        }""",
        action,
    )
