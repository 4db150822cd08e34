"""The package works away from its checkout, with only the dependencies that it declares."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV") or shutil.which("uv")


@pytest.mark.skipif(not UV, reason="uv is not installed")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays_and_solves(tmp_path, source):
    def run(*command, typed=""):
        done = subprocess.run(command, cwd=tmp_path, input=typed, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    if source == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        target = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        target = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    run(UV, "venv", "--python", sys.executable, "env")
    run(UV, "pip", "install", "--no-sources", "--python", "env", target)
    outplay = tmp_path / "env" / "bin" / "outplay"
    assert "O plays b2." in run(outplay, "play", typed="a1\nquit\n")
    assert json.loads(run(outplay, "solve", "--json"))["outcome"] == "draw"
    assert list(tmp_path.glob("env/lib/*/site-packages/outplay/terminal/app.tcss"))
