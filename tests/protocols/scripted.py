"""An engine for tests: `scripted.py PROTOCOL LOG ANSWER...` gives the answers as its moves.

`hang`, `die`, `flood`, `endless` and `fork` are acted out. Every command is added to LOG.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

protocol, log, *answers = sys.argv[1:]
name = os.environ.get("ENGINE_NAME", "Scripted")


def note(line):
    with Path(log).open("a") as file:
        print(line, file=file)


def move():
    answer = answers.pop(0)
    if answer == "fork":
        note(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"]).pid)
    if answer in ("hang", "fork"):
        time.sleep(300)
    if answer == "die":
        sys.exit("out of \x1b[31mmemory")
    while answer in ("flood", "endless"):
        print("DEBUG thinking", end="\n" if answer == "flood" else "")
    return answer


for line in map(str.strip, sys.stdin):
    note(line)
    word = line.partition(" ")[0]
    if protocol == "gtp":
        reply = move() if word == "genmove" else name if word == "name" else ""
        print("a banner\r\n" + (reply if reply[:1] == "?" else f"= {reply}"), end="\r\n\r\n")
    elif word in ("BEGIN", "TURN", "DONE", "PLAY"):
        print(f"MESSAGE 1,1 looks good\r{move()}", end="\r")
    elif word in ("START", "RESTART"):
        print("OK" if word == "START" else "UNKNOWN", end="\r")
    sys.stdout.flush()
