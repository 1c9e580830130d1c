"""The variables, and the files that they name."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from deskwren.cli.setup.findings import Finding, Verdict
from deskwren.cli.setup.load_settings import FIELDS, LoadedSettings
from deskwren.config.prompt_files import persona, summary_template
from deskwren.config.settings import ENV_FILE
from deskwren.errors import SettingsError

_PREFIX = "DESKWREN_"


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
    for name in sorted(loaded.names - FIELDS.keys()):
        meant = _meant_by(name)
        if name.startswith(_PREFIX) or (meant and meant not in loaded.names):
            remedy = f"rename it to {meant}" if meant else "remove it, or look it up in docs/settings.md"
            yield Finding(Verdict.WARNING, "settings", f"{name} is not a setting, and is ignored: {remedy}.")
    if os.name == "posix" and ENV_FILE.is_file() and ENV_FILE.stat().st_mode & 0o004:
        yield Finding(
            Verdict.WARNING, "settings", f"Every user can read {ENV_FILE}: run chmod 600 {ENV_FILE}."
        )


def _meant_by(name: str) -> str | None:
    if not name.startswith(_PREFIX):
        # Other programs' variables are here too, so only a very near miss counts.
        return next(iter(get_close_matches(name, FIELDS, 1, 0.9)), None)
    # The prefix would make any two names look alike.
    known = {known.removeprefix(_PREFIX): known for known in FIELDS}
    return next((known[near] for near in get_close_matches(name.removeprefix(_PREFIX), known, 1, 0.7)), None)
