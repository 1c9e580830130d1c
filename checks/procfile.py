"""Build the last commit by Heroku's steps, and run its Procfile through honcho against the doubles."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from checks.common import bare_environment, expect
from checks.installs import CUSTOMER, run
from dev import BIN, ROOT, uv
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble

LOCKS = ("requirements.txt", "uv.lock", "poetry.lock", "Pipfile.lock", "runtime.txt")


def build(clone):
    run("git", "clone", "--quiet", ROOT, clone, folder=clone.parent)
    expect((clone / ".python-version").read_text().startswith("3."), "the build has a .python-version")
    locks = [name for name in LOCKS if (clone / name).exists()]
    expect(locks == ["uv.lock"], "uv.lock alone says what to install", locks)
    run(uv(), "sync", "--locked", "--no-default-groups", "--python", sys.executable, folder=clone)
    python = clone / ".venv" / BIN / "python"
    expect(run(python, "-c", "import psycopg; print(1)", folder=clone), "the PostgreSQL driver is there")
    run(uv(), "pip", "install", "--python", python, "honcho", folder=clone)


@contextmanager
def dyno(clone, variables, log):
    programs = clone / ".venv" / BIN
    environment = bare_environment() | variables | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    with log.open("wb") as output:
        honcho = subprocess.Popen(
            [programs / "honcho", "start"], cwd=clone, env=environment, stdout=output, stderr=output
        )
    try:
        yield
    finally:
        honcho.terminate()
        honcho.wait(timeout=30)
        print(log.read_text(encoding="utf-8"), end="", file=sys.stderr)
    expect("Stopped." in log.read_text(encoding="utf-8"), "the worker stops cleanly on SIGTERM")


def main():
    with tempfile.TemporaryDirectory() as temporary, TelegramDouble() as telegram, ModelDouble() as model:
        clone, log = Path(temporary) / "app", Path(temporary) / "honcho.log"
        build(clone)
        variables = {
            "DYNO": "worker.1",
            "TELEGRAM_API_URL": telegram.url,
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": KEY,
            "DESKWREN_TOKENIZER": "estimate",
        }
        for number, text in enumerate(["My order is 2026KLMN", "Any news?"], 1):
            telegram.say(CUSTOMER, text)
            with dyno(clone, variables, log):
                replies = telegram.wait_for_texts(CUSTOMER, number, timeout=90)
                expect(replies[-1] == f"Reply {number}.", f"start {number} answers the customer", replies)
        expect("2026KLMN" in model.replies[-1].system, "the order is remembered across the restart")
        expect("WILL BE LOST" in log.read_text(encoding="utf-8"), "SQLite on a dyno is warned of")


if __name__ == "__main__":
    main()
