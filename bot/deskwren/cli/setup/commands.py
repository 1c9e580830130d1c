"""The `init` and `doctor` commands."""

import sys

from deskwren.errors import DeskwrenError


def init() -> None:
    """Ask for the token, the model, the staff, the store and the shop, check each, and write .env."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise DeskwrenError(
            "deskwren init asks questions, so it needs a terminal: "
            "without one, set the variables yourself and run deskwren doctor."
        )
    # Imported here: the two SDKs take a second to load, which other commands need not pay.
    from deskwren.cli.setup.init import run_init

    run_init()


def doctor() -> None:
    """Check the settings, the database, Telegram, the models and the store, with a remedy for each fault."""
    from deskwren.cli.setup.doctor import run_checks

    failures = 0
    for finding in run_checks():
        print(finding, flush=True)
        failures += finding.failed
    if failures:
        checks = "1 check" if failures == 1 else f"{failures} checks"
        raise DeskwrenError(f"{checks} failed: follow the advice above, and run deskwren doctor again.")
