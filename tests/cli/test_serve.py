import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

from outplay.cli import main
from tests.web.serving import EXAMPLES, PATIENCE


@pytest.mark.skipif(sys.platform != "linux", reason="sets the data directory as on Linux")
def test_serve_listens_on_loopback_keeps_matches_in_the_data_directory_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "outplay", "serve", EXAMPLES / "sticks.py", "--port", "0"]
    with subprocess.Popen(
        command,
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = re.fullmatch(r"Play at (\S+)\n", process.stdout.readline())[1]
            sockets = psutil.Process(process.pid).net_connections()
            assert [place.laddr.ip for place in sockets] == ["127.0.0.1"]
            wish = {"game": "sticks.py", "moves": "1", "seats": [{"player": "easy"}] * 2}
            answer = httpx.post(f"{url}/api/matches", json=wish, timeout=PATIENCE, trust_env=False)
            assert answer.status_code == 201
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=PATIENCE)[1] == ""
        finally:
            process.kill()
    assert process.returncode == 130
    assert [path.name for path in (tmp_path / "outplay").iterdir()] == ["matches.sqlite3"]


def test_what_stops_the_server_from_starting_is_one_line(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("not a database, " * 20)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in (
            (["--port", str(taken.getsockname()[1])], "Cannot listen"),
            (["missing.py"], "Cannot read missing.py"),
            (["--url", "games.example"], "--url"),
            (["--db", str(tmp_path / "notes.txt")], "notes.txt is damaged"),
            (["--db", str(tmp_path)], "cannot be used"),
        ):
            assert main(["serve", "--port", "0", "--db", str(tmp_path / "db"), *arguments]) == 2
            error = capsys.readouterr().err
            assert (cause in error, error.count("\n")) == (True, 1), error
