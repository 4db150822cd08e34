"""A guest on another machine, which is a second network namespace."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

from tests.peer.harness import Namespace

HOST = """
import json, httpx
from websockets.sync.client import connect
api = httpx.Client(base_url="http://127.0.0.1:8000/api/", trust_env=False)
seated = api.post("matches", json={"seats": [{"invite": True}, {}]}).json()
match = f"matches/{seated['state']['id']}"
api.headers["authorization"] = f"Bearer {seated['token']}"
print(api.get(f"{match}/invite").json()["url"], flush=True)
with connect(f"ws://127.0.0.1:8000/api/{match}/live", proxy=None) as socket:
    state = next(state for state in map(json.loads, socket) if state["history"])
api.post(f"{match}/move", json={"move": "a1", "revision": state["revision"]})
"""

GUEST = """
import sys
from playwright.sync_api import sync_playwright
from tests.web.browsing import button, cell, launch
with sync_playwright() as playwright:
    page = launch(playwright, "10.9.0.1").new_page()
    page.goto(sys.argv[1])
    button(page, "Take the seat").click()
    page.wait_for_selector(".cell.usable")
    cell(page, "b2").click()
    button(page, "a1 O").wait_for()
    print("secure:", page.evaluate("isSecureContext"), page.locator("#position").input_value())
"""


def test_a_guest_joins_from_another_network_by_the_invites_address(tmp_path):
    if not shutil.which("chromium") or os.geteuid():
        pytest.skip("needs chromium, and root to link two namespaces")
    with contextlib.ExitStack() as stack:
        try:
            here, there = (stack.enter_context(contextlib.closing(Namespace())) for _ in range(2))
        except OSError as error:
            pytest.skip(f"needs a Linux network namespace: {error}")
        here.run(f"ip link add near type veth peer name far netns {there.pid}")
        here.run("ip address add 10.9.0.1/24 dev near; ip link set near up")
        there.run("ip address add 10.9.0.2/24 dev far; ip link set far up")
        server = here.python("-m", "outplay", "serve", "--host", "0.0.0.0", "--db", tmp_path / "db")
        server.says("Other devices: http://10.9.0.1:8000")
        invite = (host := here.python("-c", HOST)).until(lambda: host.output).strip()
        assert invite.startswith("http://10.9.0.1:8000/m/")
        guest = there.python("-c", GUEST, invite, cwd=Path(__file__).parents[2])
        assert guest.until(lambda: guest.output) == "secure: False O...X....\n"
