"""Checking the variables, and the files that they name."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

from pydantic import ValidationError

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.config.env_file import read_env_file
from deskwren.config.prompt_files import persona, summary_template
from deskwren.config.settings import ENV_FILE, Settings, explain_problem, nonempty_variables, variable
from deskwren.errors import SettingsError
from deskwren.telemetry.logs import configure_logging

_PREFIX = "DESKWREN_"
FIELDS = {variable(field): field for field in Settings.model_fields}


@dataclass(frozen=True, slots=True)
class LoadedSettings:
    """The settings with every problem in them, where `Settings.load` stops at the first."""

    settings: Settings
    """With defaults in the place of bad values."""
    problems: Mapping[str, str]
    """By variable."""
    names: frozenset[str]
    """Every variable that is set, ours or not."""

    @classmethod
    def load(cls, answers: Mapping[str, str] | None = None) -> Self:
        """An answer overrides the environment and `.env`, and an empty one unsets its variable."""
        found = nonempty_variables(
            nonempty_variables(read_env_file(ENV_FILE)) | nonempty_variables(os.environ) | dict(answers or {})
        )
        values = {field: found[name] for name, field in FIELDS.items() if name in found}
        problems: dict[str, str] = {}
        while True:
            try:
                return cls(Settings.model_validate(values), problems, frozenset(found))
            except ValidationError as error:
                problem = error.errors()[0]
                field = str(problem["loc"][0])
                problems[variable(field)] = str(explain_problem(problem, {}))
                del values[field]

    def first_invalid(self, *prefixes: str) -> str | None:
        """A check is skipped if its variable is invalid, or it would send a key to the default server."""
        return next((name for name in self.problems if name.startswith(prefixes)), None)

    def log_errors_only(self) -> None:
        """Warnings would only repeat the findings."""
        configure_logging(self.settings.model_copy(update={"log_level": "error"}), timestamps=False)


def check_settings(loaded: LoadedSettings) -> Iterator[Finding]:
    problems = list(loaded.problems.values())
    for read in (persona, summary_template):
        try:
            read(loaded.settings)
        except SettingsError as error:
            problems.append(str(error))
    for problem in problems:
        yield Finding(Verdict.FAILED, "settings", problem)
    if not problems:
        source = f" and {ENV_FILE.absolute()}" if ENV_FILE.is_file() else f"; there is no {ENV_FILE} here"
        yield Finding(Verdict.OK, "settings", f"Read from the environment{source}.")
    yield from check_hours(loaded)
    for name in sorted(loaded.names - FIELDS.keys()):
        meant = _closest_setting(name)
        if name.startswith(_PREFIX) or (meant and meant not in loaded.names):
            remedy = f"rename it to {meant}" if meant else "remove it, or look it up in docs/settings.md"
            yield Finding(Verdict.WARNING, "settings", f"{name} is not a setting, and is ignored: {remedy}.")
    if os.name == "posix" and ENV_FILE.is_file() and ENV_FILE.stat().st_mode & 0o004:
        yield Finding(
            Verdict.WARNING, "settings", f"Every user can read {ENV_FILE}: run chmod 600 {ENV_FILE}."
        )


def check_hours(loaded: LoadedSettings) -> Iterator[Finding]:
    hours = loaded.settings.hours
    if hours.in_doubt:
        remedy = "Write each group of days before its times, as in Mon-Fri 9-17, Sat 0-24."
        yield Finding(
            Verdict.WARNING, "hours", f"They have two meanings, and are read as {hours.describe()}. {remedy}"
        )
    elif hours.periods:
        yield Finding(Verdict.OK, "hours", f"{hours.describe()}.")


def _closest_setting(name: str) -> str | None:
    if not name.startswith(_PREFIX):
        # Other programs' variables are here too, so only a very near miss counts.
        return next(iter(get_close_matches(name, FIELDS, 1, 0.9)), None)
    # The prefix would make any two names look alike.
    known = {known.removeprefix(_PREFIX): known for known in FIELDS}
    return next((known[near] for near in get_close_matches(name.removeprefix(_PREFIX), known, 1, 0.7)), None)
