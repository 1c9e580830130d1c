"""When a sync runs, and that only one runs at a time, whether in a worker or from the command line."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from deskwren.config.settings import Settings
from deskwren.knowledge.stores.client import StoreClient
from deskwren.knowledge.stores.errors import StoreError
from deskwren.knowledge.stores.sync import Sync, SyncReport
from deskwren.telemetry.logs import ThrottledLogger, describe
from deskwren_storage.errors import ClaimLost, StorageError
from deskwren_storage.repositories.queues.claims import Claim, Work
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)

LEASE_SECONDS = 6
_LONGEST_CHECK_SECONDS = 5
_ENDED_AT = "ended_at"


async def sync_if_free(
    store: Store,
    client: StoreClient,
    settings: Settings,
    *,
    full: bool = False,
    only_if: Callable[[Transaction], bool] = lambda _: True,
    on_page: Callable[[SyncReport], None] = lambda _: None,
) -> SyncReport | None:
    """None if another process is syncing, or took over while this one was stalled."""
    claim = Claim(Work.SYNC, "", secrets.token_hex(8))
    if not await store.write(lambda tx: only_if(tx) and tx.claims.hold(claim, LEASE_SECONDS)):
        return None
    done = asyncio.Event()
    renewing = asyncio.create_task(_renew(store, claim, done))
    try:
        report = await Sync(store, client, claim, on_page).run(settings.store_url or "", full=full)
        await store.write(_note_end)
        return report
    except ClaimLost:
        return None
    finally:
        done.set()
        await renewing
        with suppress(StorageError):
            await store.write(lambda tx: tx.claims.release([claim]), urgent=True)


async def _renew(store: Store, claim: Claim, done: asyncio.Event) -> None:
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), LEASE_SECONDS / 4)
            return
        with suppress(StorageError):
            await store.write(lambda tx: tx.claims.renew([claim], LEASE_SECONDS), urgent=True)


def _note_end(tx: Transaction) -> None:
    tx.sync.set(_ENDED_AT, tx.now.isoformat())


class SyncJob:
    """A worker syncs when it starts, and then whenever no process has done so for `sync_minutes`."""

    def __init__(
        self,
        store: Store,
        client: StoreClient,
        settings: Settings,
        report_outcome: Callable[[Transaction, SyncReport], None],
    ) -> None:
        self._store = store
        self._client = client
        self._settings = settings
        self._report_outcome = report_outcome
        self._every = timedelta(minutes=settings.sync_minutes)
        self._has_run = False
        self._throttled = ThrottledLogger(log, 3600)
        self.check_seconds = min(_LONGEST_CHECK_SECONDS, max(self._every.total_seconds() / 4, 0.1))

    async def run_if_due(self) -> None:
        if not await self._store.read(self._is_due):
            return
        try:
            report = await sync_if_free(self._store, self._client, self._settings, only_if=self._is_due)
        except StorageError:
            raise
        except Exception as error:
            await self._store.write(_note_end)
            report = SyncReport(errors=[StoreError(f"It broke ({describe(error)}): please report this.")])
        if report is None:
            return
        self._has_run = True
        if report.changed:
            log.info("Synced with %s. %s", self._client.name, report)
        for note in report.notes():
            log.info("%s", note)
        if cause := report.cause:
            self._throttled.warning(f"The sync failed, and will be tried again. {cause}")
        await self._store.write(lambda tx: self._report_outcome(tx, report))

    def _is_due(self, tx: Transaction) -> bool:
        ended_at = tx.sync.get(_ENDED_AT)
        if not (self._has_run and ended_at):
            return True
        return abs(tx.now - datetime.fromisoformat(ended_at)) >= self._every
