"""The database, and the disk under it."""

import os
from collections.abc import Iterator

from deskwren.cli.disk import wipe_warning
from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.knowledge import NOTHING_LOADED, fit_findings
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.config.settings import Settings
from deskwren_storage.engine.sqlite import require_version
from deskwren_storage.engine.urls import sqlite_file
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store


def check_database(loaded: LoadedSettings) -> Iterator[Finding]:
    url = loaded.settings.database_url
    try:
        yield from _state_of(loaded.settings)
    except StorageError as error:
        yield Finding(Verdict.FAILED, "database", str(error))
    if warning := wipe_warning(url):
        yield Finding(Verdict.WARNING, "disk", warning)


def _state_of(settings: Settings) -> Iterator[Finding]:
    url = settings.database_url
    file = sqlite_file(url)
    # A file made now would belong to whoever runs the check, who may not be the worker's user.
    if file and os.access(file.parent, os.W_OK) and file.parent.is_dir() and not file.exists():
        require_version()
        yield Finding(Verdict.OK, "database", f"{file.absolute()} will be made at the first start.")
        yield NOTHING_LOADED
        return
    with Store.open(url) as store:
        with store.writing() as tx:
            updates, replies = tx.inbox.count_waiting(), tx.outbox.count_waiting()
        name = file.absolute() if file else "It"
        text = f"{name} is writable. Waiting: {updates} in the inbox, {replies} in the outbox."
        yield Finding(Verdict.OK, "database", text)
        yield from fit_findings(settings, store)
