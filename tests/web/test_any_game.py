"""The server and the page, in games of any class and with any move."""

from playwright.sync_api import expect

from tests.varied import STYLES, write_game
from tests.web.browsing import begin, button, moves_made, status
from tests.web.serving import Person, Server


def test_any_move_is_played_advised_and_kept_over_a_restart(tmp_path):
    styles = ("str", "object", "none")
    games, hosts = [write_game(tmp_path, style) for style in styles], []
    with Server(tmp_path / "matches.sqlite3", games) as server:
        for style in styles:
            texts = STYLES[style][1].split()
            game = {"game": f"fill_{style}.py", "parameters": {"komi": 2.5}, "moves": texts[2]}
            host: Person = server.create("human", "human", **game)
            hint = host.get("hint").json()
            values = host.get("boards/1", coach=True).json()["values"]
            assert (hint["text"], values[0]["move"]) == (texts[3], hint["move"])
            host.do("move", move=hint["move"])
            hosts.append((host, texts))
        server.kill()
        server.start()
        for host, texts in hosts:
            host.do("move", move=texts[1])
            state = host.do("move", move=texts[0])
            assert state["words"]["watcher"]["result"] == "Second wins by 2.5."
            assert [move["text"] for move in host.do("rematch")["history"]] == [texts[2]]


def test_a_long_list_of_moves_is_narrowed_by_typing(tmp_path, device):
    file = tmp_path / "many.py"
    source = (tmp_path / write_game(tmp_path, "list")).read_text()
    file.write_text(source.replace("range(4)", "range(12)").replace("* 4", "* 12"))
    with Server(tmp_path / "matches.sqlite3", [file]) as server:
        page = begin(device(server.url), "many.py", komi="1.5")
        expect(page.locator("#buttons button")).to_have_count(12)
        page.fill("#typed", "7-2")
        expect(page.locator("#buttons button")).to_have_count(1)
        button(page, "7-2-2").click()
        moves_made(page, 1)
        expect(page.locator("#buttons button")).to_have_count(11)
        status(page).to_have_text("Second to move.")
