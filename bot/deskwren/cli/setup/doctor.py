"""Running every check at once, so that none can hold up or hide another."""

import threading
import time
from collections.abc import Callable, Iterator

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.database import check_database
from deskwren.cli.setup.checks.knowledge import check_embeddings
from deskwren.cli.setup.checks.models import check_models, check_tokenizer
from deskwren.cli.setup.checks.settings import LoadedSettings, check_settings
from deskwren.cli.setup.checks.store import check_store
from deskwren.cli.setup.checks.telegram import check_telegram
from deskwren.errors import SettingsError
from deskwren.telemetry.logs import describe

Check = Callable[[LoadedSettings], Iterator[Finding]]

DEADLINE_SECONDS = 60
CHECKS: dict[str, Check] = {
    "settings": check_settings,
    "database": check_database,
    "Telegram": check_telegram,
    "model": check_models,
    "embeddings": check_embeddings,
    "store": check_store,
    "tokenizer": check_tokenizer,
}


class _CheckThread(threading.Thread):
    """A daemon thread, so that a check that hangs does not keep the command from exiting."""

    def __init__(self, subject: str, loaded: LoadedSettings) -> None:
        super().__init__(name=subject, daemon=True)
        self._loaded = loaded
        self._findings: list[Finding] = []
        self.start()

    def run(self) -> None:
        try:
            for finding in CHECKS[self.name](self._loaded):
                self._findings.append(finding)
        except Exception as error:
            text = f"The check broke ({describe(error)}): please report this line."
            self._findings.append(Finding(Verdict.FAILED, self.name, text))

    def findings_by(self, deadline: float) -> list[Finding]:
        self.join(max(0, deadline - time.monotonic()))
        if not self.is_alive():
            return self._findings
        text = f"No answer came in {DEADLINE_SECONDS} s: check its address, its server and the network."
        return [*self._findings, Finding(Verdict.FAILED, self.name, text)]


def run_checks() -> Iterator[Finding]:
    try:
        loaded = LoadedSettings.load()
    except SettingsError as error:
        # With the file unread, the other checks would try servers that the owner never named.
        yield Finding(Verdict.FAILED, "settings", str(error))
        yield from (Finding(Verdict.SKIPPED, subject, "Mend .env first.") for subject in list(CHECKS)[1:])
        return
    loaded.log_errors_only()
    deadline = time.monotonic() + DEADLINE_SECONDS
    for check in [_CheckThread(subject, loaded) for subject in CHECKS]:
        yield from check.findings_by(deadline)
