"""Making a match: what a browser may name, positions, and records."""

import json
import re
from pathlib import Path

import pytest

from outplay import new_match, records
from outplay.games import BUILT_IN
from tests.web.serving import EXAMPLES, Person


def refusal(answer, status=422):
    assert answer.status_code == status, answer.text
    return answer.json()["detail"]


def upload(server, text, **query):
    return server.http.post("records", content=text, params=query)


def test_the_games_on_offer_are_the_registered_and_the_served(server):
    games = {game["name"]: game for game in server.http.get("games").json()}
    assert set(games) == {*BUILT_IN, *(path.name for path in EXAMPLES.glob("*.py"))}
    assert games["connect4"]["title"] == "Connect Four"
    assert games["nim"]["parameters"] == {"heaps": [3, 4, 5], "misere": False}
    assert games["sticks.py"]["parameters"] == {}
    assert str(EXAMPLES) not in json.dumps(games)


def test_no_request_can_name_a_file_a_module_or_a_command(server, tmp_path):
    mark, game = tmp_path / "ran", tmp_path / "unserved.py"
    game.write_text(f"open({str(mark)!r}, 'w')\n{(EXAMPLES / 'sticks.py').read_text()}")
    record = json.loads(records.to_text(new_match()))
    for name in (str(game), f"{game}:Sticks", "outplay.games.nim:game"):
        assert "Unknown game" in refusal(server.http.post("matches", json={"game": name}))
        refusal(upload(server, json.dumps(record | {"game": name})))
    for player in (f"gtp:touch {mark}", f"{game}:Sticks"):
        wish = {"seats": [{"player": player[:60]}, {}]}
        assert "Unknown player" in refusal(server.http.post("matches", json=wish))
    assert not mark.exists()


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"game": "conect4"}, "Did you mean connect4?"),
        ({"game": "sticks.py", "parameters": {"sticks": 5}}, "It takes none."),
        ({"game": "mnk", "parameters": {"columns": 10**9}}, "over 100"),
        ({"game": "nim", "parameters": {"heaps": [1] * 500}}, "over 100"),
        ({"game": "mnk", "parameters": {"columns": "game.py"}}, "columns should be a number"),
        ({"game": "mnk", "parameters": {"columns": 0}}, "columns"),
        ({"seconds": 11}, "less than or equal to 10"),
        ({"seats": [{"name": "n" * 41}, {}]}, "at most 40"),
        ({"seats": [{"invite": True}, {"invite": True}]}, "one seat"),
        ({"start": "XXXXXXXXX"}, "is not a position"),
        ({"moves": "b2 b2"}, "Move 2: b2 is taken"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_bad_wish_is_refused_with_its_cause(server, wish, cause):
    assert cause in refusal(server.http.post("matches", json=wish))


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[" * 30_000, b'{"game": "\\ud800"}'])
def test_a_body_that_is_no_json_object_is_refused(server, body):
    headers = {"content-type": "application/json"}
    assert server.http.post("matches", content=body, headers=headers).status_code in (400, 422)


def test_a_match_starts_from_parameters_a_position_and_moves(server):
    host = server.create(start=" x.. .o. ... ", moves="C3")
    assert (host.state["board"]["position"], host.history) == ("X...O...X", ["c3"])
    host.do("resign")
    assert host.do("rematch")["board"]["position"] == "X...O...X"
    wide = server.create(game="connect4", parameters={"columns": 9, "rows": 5}).state
    assert (len(wide["board"]["moves"]), wide["board"]["svg"].count("data-cell")) == (9, 45)


def test_a_name_loses_only_its_control_codes(server):
    state = server.create({"name": " <b>Zoë\r\n\x1b李 "}, "human").state
    assert state["seats"][0]["name"] == "<b>Zoë 李"


@pytest.mark.parametrize(
    ("game", "moves"),
    [("reversi", "f5 d6 c3"), ("gomoku", "h8 h9"), ("connect4", "4 4 5"), ("sticks.py", "3 1")],
)
def test_each_download_opens_as_the_same_position(server, game, moves):
    host = server.create(game=game, moves=moves)
    formats = [form["name"] for form in host.get("sharing").json()["formats"]]
    assert formats[0] == "outplay"
    for name in formats:
        download = host.get("record", format=name)
        assert download.headers["content-disposition"].endswith(
            f'{records.FORMATS[name].extension}"'
        )
        opened = Person(server, upload(server, download.content))
        assert opened.state["board"]["position"] == host.state["board"]["position"], name


def test_a_record_keeps_its_seats_and_its_resignation(server):
    host = server.create({"name": "Ann"}, "hard", moves="b2 a1")
    before = host.do("resign")
    opened = Person(server, upload(server, host.get("record").text.encode("utf-16"))).state
    assert (opened["result"], opened["seats"]) == (before["result"], before["seats"])


def test_a_record_of_a_served_file_opens_wherever_it_was_saved(server):
    text = records.to_text(new_match(EXAMPLES / "sticks.py", moves="2 3"))
    assert Person(server, upload(server, text)).history == ["2", "3"]


def test_a_bad_record_is_refused_with_its_cause(server):
    assert "Move 7" in refusal(upload(server, "4444444"))
    assert "empty" in refusal(upload(server, ""))
    assert "holds 2 games" in refusal(upload(server, "f5d6\nf5f6\n"))
    assert Person(server, upload(server, "f5d6\nf5f6\n", number=2)).history == ["f5", "f6"]


def test_the_manual_lists_the_routes_that_openapi_describes(server):
    paths = server.http.get("openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    manual = (Path(__file__).parents[2] / "docs/writers/web-api.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\| `((?:GET|POST|DELETE) /api/[^`?]*)", manual)) == routes
    assert all(route["description"] for path in paths.values() for route in path.values())


def test_the_manuals_example_plays_a_move(server, capsys):
    manual = (Path(__file__).parents[2] / "docs/writers/web-api.md").read_text(encoding="utf-8")
    example = next(
        code for code in re.findall(r"```python\n(.*?)```", manual, re.S) if "api/" in code
    )
    exec(example.replace("http://127.0.0.1:8000", server.url), {})
    assert capsys.readouterr().out == "X...O....\n"


@pytest.mark.parametrize(
    ("text", "chosen", "game", "moves"),
    [
        ("3 1", "kalah", "kalah", 2),
        ("4453", "tictactoe", "connect4", 4),
        ("f5 d6", "tictactoe", "reversi", 2),
        ("f5 d6", "gomoku", "gomoku", 2),
        ("9,0,0,0,0,1,7/2,2,2,0,0,0,3 N", "tictactoe", "kalah", 0),
        ("1. e4 e5 2. Nf3", "nim", "chess", 3),
        ("(;GM[4]SZ[15];B[hh])", "reversi", "gomoku", 1),
    ],
)
def test_a_pasted_text_is_read_as_the_chosen_game_or_as_the_one_it_fits(
    server, text, chosen, game, moves
):
    state = server.http.post("records", content=text, params={"game": chosen}).json()["state"]
    assert (state["game"], len(state["history"])) == (game, moves)
    assert text.startswith("(") or f"read as {state['title']}" in state["notes"][-1]


def test_a_pasted_text_takes_the_parameters_and_a_doubtful_one_is_refused(server):
    def read(text, **query):
        return server.http.post("records", content=text, params=query).json()

    assert read("9", game="connect4", parameters='{"columns": 9}')["state"]["parameters"]
    assert "should be" in read("9", game="connect4", parameters='{"columns": "x"}')["detail"]
    assert "It fits Tic-tac-toe" in read("b2 a1", game="chess")["detail"]
    assert "As Reversi: Move 4" in read("f5 d6 c3 a1", game="reversi")["detail"]
    assert "It fits Gomoku" in read("f5 d6 c3 a1", game="nim")["detail"]
    assert "holds 2 games" in read("f5d6\nf5f6e6\n", game="tictactoe")["detail"]


@pytest.mark.parametrize("moves", ["d3c3b3b2f5a3a1c1e3", "(;GM[2];B[dc];W[cc])"])
def test_the_moves_may_omit_a_pass_or_be_a_whole_record(server, moves):
    history = server.create(game="reversi", moves=moves).history
    assert history[:2] == ["d3", "c3"] and ("pass" in history) == (len(history) > 2)
