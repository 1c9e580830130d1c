"""The `sync` command."""

import asyncio
from time import monotonic
from typing import Annotated

import typer

from deskwren.cli.common import open_shop, tell
from deskwren.cli.knowledge import finish_load
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.knowledge.stores.connect import open_store_client
from deskwren.knowledge.stores.runner import LEASE_SECONDS, sync_if_free
from deskwren.knowledge.stores.sync import SyncReport
from deskwren_storage.store import Store

_PROGRESS_SECONDS = 5


def sync(
    full: Annotated[
        bool, typer.Option("--full", help="Read everything again, and look for deletions now.")
    ] = False,
) -> None:
    """Fetch the store's changed orders and products now. A sync that is stopped goes on where it was."""
    with open_shop() as (settings, store):
        name, report = asyncio.run(_sync(settings, store, full))
        if report.errors:
            kept = "".join(f"\n{line}" for line in (report, *report.notes())) if report.changed else ""
            raise DeskwrenError(f"The sync did not finish. {report.cause}{kept}")
        lines = [f"Synced with {name}. {report}", *report.notes()]
        if report.products or report.dropped_products or report.notes():
            finish_load(settings, store, lines)
        else:
            print(lines[0])


async def _sync(settings: Settings, store: Store, full: bool) -> tuple[str, SyncReport]:
    told_at = monotonic()

    def show(report: SyncReport) -> None:
        nonlocal told_at
        if monotonic() - told_at >= _PROGRESS_SECONDS:
            told_at = monotonic()
            tell(str(report))

    async with open_store_client(settings) as client:
        if client is None:
            raise DeskwrenError(
                "No store is connected: run deskwren init, or set DESKWREN_SHOPIFY_URL or "
                "DESKWREN_WOOCOMMERCE_URL with its keys."
            )
        has_waited = False
        while not (report := await sync_if_free(store, client, settings, full=full, on_page=show)):
            if not has_waited:
                tell("Another sync is running: waiting for it to end.")
            has_waited = True
            await asyncio.sleep(LEASE_SECONDS / 20)
        return client.name, report
