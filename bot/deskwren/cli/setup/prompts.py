"""Questions at the terminal. They go to standard error, like all that is not a result."""

import sys
from getpass import getpass

import typer

from deskwren.cli.common import tell


def ask(question: str) -> str:
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return _as_meant(input())


def ask_secret(question: str) -> str:
    return _as_meant(getpass(f"{question} (hidden): ", sys.stderr))


def agree(question: str, *, default: bool) -> bool:
    return typer.confirm(question, default=default, err=True)


def heading(text: str) -> None:
    tell(f"\n{text}")


def _as_meant(typed: str) -> str:
    return typed.strip().strip("\"'“”‘’`").strip()
