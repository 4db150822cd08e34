import pytest

from tests.web.browsing import launch
from tests.web.serving import EXAMPLES, PATIENCE, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    database = tmp_path_factory.mktemp("web") / "matches.sqlite3"
    with Server(database, sorted(EXAMPLES.glob("*.py"))) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    # Not for the session: Playwright's event loop would be in the way of others' asyncio.run.
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def device(browser):
    """Opens a page in a browser profile of its own. A script error or a foreign request fails."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "https://127.0.0.1:")):
            faults.append(request.url)

    def note_error(error):
        if "ws://" not in error.error.message:  # Firefox counts a socket that fails as one.
            faults.append(error.error.stack)

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url, script="", **options):
        if browser.browser_type.name == "firefox":
            options.pop("is_mobile", None)
        context = browser.new_context(**{"reduced_motion": "reduce"} | options)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", note_error)
        context.on("request", note_request)
        context.on("console", note_message)
        contexts.append(context)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
