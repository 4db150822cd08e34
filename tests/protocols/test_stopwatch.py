import subprocess
import sys
import time


def test_a_processs_age_includes_what_came_before_outplay_and_nothing_before_its_creation():
    code = "import time; time.sleep(0.5); from outplay.protocols.stopwatch import process_age as f"
    began = time.monotonic()
    age = float(subprocess.check_output([sys.executable, "-c", f"{code}; print(f())"]))
    assert 0.5 < age < time.monotonic() - began + 0.05
