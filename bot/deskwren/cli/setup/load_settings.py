"""Reading the settings to the end, where a start would stop at the first bad one."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import ValidationError

from deskwren.config.env_file import read_env_file
from deskwren.config.settings import ENV_FILE, Settings, explain_problem, set_values, variable
from deskwren.telemetry.logs import configure_logging

FIELDS = {variable(field): field for field in Settings.model_fields}


@dataclass(frozen=True, slots=True)
class LoadedSettings:
    settings: Settings
    """With defaults in the place of bad values."""
    problems: Mapping[str, str]
    """By variable."""
    names: frozenset[str]
    """Every variable that is set, ours or not."""

    @classmethod
    def take(cls, answers: Mapping[str, str] | None = None) -> Self:
        """An answer beats the environment and `.env`, and an empty one unsets its variable."""
        found = set_values(set_values(read_env_file(ENV_FILE)) | set_values(os.environ) | dict(answers or {}))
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

    def bad(self, *prefixes: str) -> str | None:
        """A check must not go ahead on a default: it would send a key to a server that it is not for."""
        return next((name for name in self.problems if name.startswith(prefixes)), None)

    def quieten_logs(self) -> None:
        """Findings say all that a warning would."""
        configure_logging(self.settings.model_copy(update={"log_level": "error"}), timestamps=False)
