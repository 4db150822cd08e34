"""A real server in a process of its own, and a player's side of its API."""

import json
import subprocess
import sys
import time
from pathlib import Path

import httpx

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE = 120

_SERVE = """
import json, sys
from pathlib import Path
from outplay.web.limits import LoadLimits
from outplay.web.server import serve
games, database, port, url, limits, prune = json.loads(sys.argv[1])
serve(games, port=port, database=Path(database), url=url, limits=LoadLimits(**limits), prune=prune,
      ready=lambda site: print(site.port, flush=True))
"""


class Server:
    def __init__(self, database, games=(), url=None, prune=None, **limits):
        self.database, self.port = Path(database), 0
        self.log = self.database.with_suffix(".log")
        self.games, self._url, self._prune = [str(game) for game in games], url, prune
        self.limits = {"pace": 0, "burst": 1e9, "trial_seconds": PATIENCE} | limits

    def start(self):
        settings = [self.games, str(self.database), self.port, self._url, self.limits, self._prune]
        with self.log.open("a") as log:
            command = [sys.executable, "-c", _SERVE, json.dumps(settings)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log)
        line = self.process.stdout.readline()
        assert line, self.log.read_text()
        self.port = int(line)
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(
            base_url=f"{self.url}/api/", timeout=PATIENCE, trust_env=False, verify=False
        )
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self.http.close()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def summaries(self, *people):
        seats = [{"id": person.id, "token": person.token} for person in people]
        return self.http.post("summaries", json={"seats": seats}).json()

    def create(self, *players, **wish):
        """The host of a new match. A player is a spec, `invite`, or a whole seat."""
        named = {"invite": {"invite": True}}
        seats = [p if isinstance(p, dict) else named.get(p, {"player": p}) for p in players]
        answer = self.http.post("matches", json=wish | ({"seats": seats} if seats else {}))
        return Person(self, answer)


class Person:
    def __init__(self, server, answer):
        assert answer.is_success, answer.text
        self.server, self.token = server, answer.json()["token"]
        self.id = answer.json()["state"]["id"]
        self.url = f"{server.url}/m/{self.id}"
        self.socket = f"ws://127.0.0.1:{server.port}/api/matches/{self.id}/live"

    @property
    def headers(self):
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    def get(self, path="", **query):
        address = f"matches/{self.id}/{path}".rstrip("/")
        return self.server.http.get(address, params=query, headers=self.headers)

    @property
    def state(self):
        return self.get().json()

    @property
    def history(self):
        return [move["text"] for move in self.state["history"]]

    def post(self, action, **body):
        if action not in ("pause", "invite") and "revision" not in body:
            body["revision"] = self.state["revision"]
        return self.server.http.post(f"matches/{self.id}/{action}", json=body, headers=self.headers)

    def do(self, action, **body):
        answer = self.post(action, **body)
        assert answer.is_success, answer.text
        return answer.json()

    def play(self, moves):
        return [self.do("move", move=move) for move in moves.split()][-1]

    @property
    def secret(self):
        return self.get("invite").json()["url"].partition("#invite=")[2]

    def join(self, secret, **body):
        return self.server.http.post(f"matches/{self.id}/join", json={"invite": secret, **body})

    def invite(self, name=""):
        return Person(self.server, self.join(self.secret, name=name))

    def leave(self):
        return self.server.http.delete(f"matches/{self.id}", headers=self.headers)

    def wait_for(self, condition):
        return until(lambda: (state := self.state) and condition(state) and state)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return found
