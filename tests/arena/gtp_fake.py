"""A GTP engine that agrees to everything, and misbehaves when it is asked for a move."""

import os
import sys
import time
from pathlib import Path

Path(os.environ["ARENA_PIDS"], str(os.getpid())).touch()
for line in sys.stdin:
    answer = ""
    if line.startswith("genmove"):
        answer = sys.argv[1]
        if answer == "hang":
            time.sleep(600)
        if answer == "die":
            sys.exit(4)
    print(f"= {answer}\n", flush=True)
