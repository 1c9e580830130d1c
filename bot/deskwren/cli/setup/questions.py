"""Asking `init`'s questions at the terminal, and saving the answers that pass."""

import sys
from collections.abc import Callable, Iterator, Mapping
from getpass import getpass

import typer

from deskwren.cli.common import tell
from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.config.env_file import update_env_file
from deskwren.config.settings import ENV_FILE, Settings


class Answers:
    def __init__(self) -> None:
        self.saved: dict[str, str] = {}

    @property
    def settings(self) -> Settings:
        return LoadedSettings.load(self.saved).settings

    def check_and_save(
        self, values: Mapping[str, str], check: Callable[[LoadedSettings], Iterator[Finding]] | None = None
    ) -> bool:
        """Save the values if they are well formed and pass the check, and print the findings."""
        loaded = LoadedSettings.load(self.saved | dict(values))
        findings = [
            Finding(Verdict.FAILED, "answer", why) for name, why in loaded.problems.items() if name in values
        ]
        if check and not findings:
            findings = list(check(loaded))
        for finding in findings:
            tell(str(finding))
        if any(finding.verdict is not Verdict.OK for finding in findings):
            return False
        update_env_file(ENV_FILE, values)
        self.saved |= values
        return True


def ask(question: str) -> str:
    """Questions go to standard error, like all output that is not a result."""
    print(f"{question}: ", end="", file=sys.stderr, flush=True)
    return _unquoted(input())


def ask_secret(question: str) -> str:
    return _unquoted(getpass(f"{question} (hidden): ", sys.stderr))


def confirm(question: str, *, default: bool) -> bool:
    return typer.confirm(question, default=default, err=True)


def heading(text: str) -> None:
    tell(f"\n{text}")


def _unquoted(typed: str) -> str:
    return typed.strip().strip("\"'“”‘’`").strip()
