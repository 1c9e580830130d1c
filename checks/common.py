"""What the checks share: a clean environment, a running worker and printed results."""

import os
import subprocess
import sys
from contextlib import contextmanager

from tests.doubles import TOKEN

_SETTINGS = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL")
_PYTHON_PATHS = ("PYTHONPATH", "VIRTUAL_ENV")


def bare_environment():
    """This environment, without deskwren's settings and without paths into the checkout."""
    return {
        name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS + _PYTHON_PATHS)
    }


def expect(holds, claim, evidence=""):
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(str(evidence) or 1)


@contextmanager
def worker(command, folder, telegram, variables):
    """Run the worker in a folder until the block ends, and expect it to stop cleanly."""
    log = folder / "worker.log"
    variables = variables | {"TELEGRAM_API_URL": telegram.url, "TELEGRAM_BOT_TOKEN": TOKEN}
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "run"], cwd=folder, env=bare_environment() | variables, stdout=output, stderr=output
        )
    try:
        telegram.wait_until(lambda: telegram.polling or process.poll() is not None, timeout=90)
        expect(process.poll() is None, "the worker starts")
        yield
        process.terminate()
        expect(process.wait(timeout=30) == 0, "the worker stops cleanly on SIGTERM")
    finally:
        process.kill()
        process.wait()
        print(log.read_text(encoding="utf-8"), end="", file=sys.stderr)
