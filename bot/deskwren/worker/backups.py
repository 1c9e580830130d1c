"""Backups on a schedule. The dates in the names of those already made say when the next is due."""

import asyncio
import glob
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from deskwren.config.settings import Settings
from deskwren.telemetry.metrics import BACKUPS, LAST_BACKUP
from deskwren.worker.jobs import Job
from deskwren_storage.errors import StorageError
from deskwren_storage.maintenance.backup import UNFINISHED, back_up, database_file
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)

RETRY = timedelta(minutes=15)
_CHECK_SECONDS = 60
_NAME_FORMAT = "%Y%m%dT%H%M%SZ.db"
_BEGUN = "backup_begun"


def backup_jobs(settings: Settings, store: Store, alert: Callable[[Transaction, str], None]) -> list[Job]:
    if settings.backup_dir is None:
        return []
    try:
        database = database_file(settings.database_url)
    except StorageError as error:
        log.warning("DESKWREN_BACKUP_DIR has no effect. %s", error)
        return []
    folder = Path(os.path.expanduser(settings.backup_dir))  # noqa: PTH111
    backups = Backups(
        store, database, folder, timedelta(hours=settings.backup_hours), settings.backup_keep, alert
    )
    return [Job(backups.make_if_due, min(_CHECK_SECONDS, backups.every.total_seconds()))]


@dataclass(frozen=True, slots=True)
class Backups:
    store: Store
    database: Path
    folder: Path
    every: timedelta
    keep: int
    alert: Callable[[Transaction, str], None]

    async def make_if_due(self) -> None:
        try:
            if await asyncio.to_thread(self._is_due) and await self.store.write(self._claim):
                await asyncio.to_thread(self._make)
        except (StorageError, OSError) as error:
            BACKUPS["failed"].inc()
            log.error("The scheduled backup failed, and will be tried again. %s", error)
            cause = str(error)
            await self.store.write(lambda tx: self.alert(tx, cause))

    def _is_due(self) -> bool:
        now = self.store.clock()
        made = self._made_by(now)
        if made:
            LAST_BACKUP.set(max(made).timestamp())
        return not made or now - max(made) >= self.every

    def _claim(self, tx: Transaction) -> bool:
        """True for only one worker. If it fails or dies, any may try again after a while."""
        begun = tx.state.get(SHOP, _BEGUN)
        if begun and abs(tx.now - datetime.fromisoformat(begun)) < min(RETRY, self.every):
            return False
        return tx.state.set(SHOP, _BEGUN, tx.now.isoformat())

    def _make(self) -> None:
        now = self.store.clock()
        target = self.folder / f"{self.database.stem}-{now:{_NAME_FORMAT}}"
        # A worker that is killed as it copies leaves a temporary file.
        for leftover in self.folder.glob(f".{glob.escape(self.database.stem)}-[0-9]*Z.db.*{UNFINISHED}*"):
            leftover.unlink(missing_ok=True)
        back_up(self.database, target)
        BACKUPS["done"].inc()
        LAST_BACKUP.set(now.timestamp())
        log.info("Backed up to %s.", target)
        made = self._made_by(now)
        for old in sorted(made)[: -self.keep]:
            made[old].unlink(missing_ok=True)

    def _made_by(self, now: datetime) -> dict[datetime, Path]:
        """Backups dated in the future are left out, or they would delay new ones and get them deleted."""
        prefix, made = f"{self.database.stem}-", {}
        for file in self.folder.glob(f"{glob.escape(prefix)}*.db"):
            with suppress(ValueError):
                at = datetime.strptime(file.name.removeprefix(prefix), _NAME_FORMAT).replace(tzinfo=UTC)
                made[at] = file
        return {at: file for at, file in made.items() if at <= now}
