"""Set up this checkout with nothing but Python, then run something in it.

python3 dev.py demo             the demo chat
python3 dev.py test [ARGS]      the tests
python3 dev.py test-postgres    those that use a database, on a throwaway PostgreSQL server
python3 dev.py lint             ruff, strict mypy and the import rule
python3 dev.py installs         check installs from a wheel and from git
python3 dev.py real-model       check a conversation with a real model
python3 dev.py real-voice       check a voice note with a real Whisper
python3 dev.py procfile         check the Procfile through honcho
python3 dev.py deskwren [ARGS]  any deskwren command
python3 dev.py uv [ARGS]        uv itself
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools"
BIN = "Scripts" if os.name == "nt" else "bin"
PARALLEL = ["-n", "auto", "--maxprocesses", "8", "--dist", "worksteal"]

# Each task's steps. The arguments from the command line go to the last one.
TASKS = {
    "demo": [["deskwren", "chat", "--demo"]],
    "test": [["pytest", *PARALLEL]],
    "test-postgres": [["python", "-m", "checks.on_postgres", *PARALLEL]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "installs": [["python", "-m", "checks.installs"]],
    "real-model": [["python", "-m", "checks.real_model"]],
    "procfile": [["python", "-m", "checks.procfile"]],
    "real-voice": [["python", "-m", "checks.real_voice"]],
    "deskwren": [["deskwren"]],
}


def run(command: list[str], *, set_up: bool = False) -> None:
    """A set-up step does not use standard input or output, which belong to the task."""
    streams = (subprocess.DEVNULL, sys.stderr) if set_up else (None, None)
    if status := subprocess.call(command, stdin=streams[0], stdout=streams[1]):
        sys.exit(status)


def become(command: list[str]) -> NoReturn:
    """Replace this process with the command, except on Windows, so that signals reach it directly."""
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def uv() -> str:
    """uv gets an environment of its own, so that nothing is installed outside the checkout."""
    if not any((TOOLS / BIN / name).exists() for name in ("uv", "uv.exe")):
        print("Setting up, which happens once.", file=sys.stderr)
        run([sys.executable, "-m", "venv", str(TOOLS)], set_up=True)
        run([str(TOOLS / BIN / "python"), "-m", "pip", "install", "--quiet", "uv"], set_up=True)
    return str(TOOLS / BIN / "uv")


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything has checked the version
        sys.exit("deskwren needs Python 3.11 or newer.")
    # `.python-version` is for hosts. Here uv uses the Python that is installed, and downloads none.
    os.environ.setdefault("UV_PYTHON", str(VENV) if VENV.exists() else sys.executable)
    if task == "uv":
        become([uv(), *arguments])
    if task not in TASKS:
        sys.exit(__doc__)
    sync = [uv(), "sync", "--quiet", "--frozen", "--inexact", "--project", str(ROOT)]
    if task in ("demo", "deskwren"):
        sync.append("--no-default-groups")
    else:
        os.chdir(ROOT)
        # Without cached bytecode, every process of a test run would compile the source and the tests again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run(sync, set_up=True)
    # The checks make environments of their own.
    del os.environ["UV_PYTHON"]

    *first, last = ([str(VENV / BIN / program), *rest] for program, *rest in TASKS[task])
    for step in first:
        run(step)
    become([*last, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
