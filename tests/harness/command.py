import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "deskwren"]


def deskwren(*arguments, stdin="", fails=False, **variables):
    """Run the command line to its end, and check that it failed or succeeded as expected."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=90,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done
