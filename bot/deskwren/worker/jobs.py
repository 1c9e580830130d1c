"""The background jobs. What is due is kept in the database, so a restart forgets none of it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.interval import IntervalTrigger

from deskwren.telemetry.logs import ThrottledLogger, describe
from deskwren.worker.pool import WorkerPool
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.queues import claims
from deskwren_storage.repositories.queues.claims import Lease
from deskwren_storage.store import Store, Transaction

_throttled = ThrottledLogger(logging.getLogger(__name__))

_WAKE_SECONDS = 0.5


class ClockSteps:
    """Resets the waits and leases that lie too far in the future after the clock has gone back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._first_seen: dict[Lease, float] = {}

    async def correct(self) -> None:
        has_future_waits, leases = await self._store.read(_future_waits_and_leases)
        # The holder may be alive on a machine whose clock is ahead. It then renews, which makes a new Lease.
        now = time.monotonic()
        self._first_seen = {lease: self._first_seen.get(lease, now) for lease in leases}
        abandoned = [lease for lease, seen in self._first_seen.items() if now - seen > claims.LEASE_SECONDS]

        def write(tx: Transaction) -> None:
            tx.inbox.restart_future_waits()
            tx.outbox.restart_future_waits()
            tx.claims.revoke(abandoned)

        if has_future_waits or abandoned:
            _throttled.warning("The clock has gone back, or is behind another worker's: check NTP.")
            await self._store.write(write)


def _future_waits_and_leases(tx: Transaction) -> tuple[bool, list[Lease]]:
    return tx.inbox.has_future_waits() or tx.outbox.has_future_waits(), tx.claims.future_leases()


class Job(NamedTuple):
    """Every worker runs every job, so a job must find in the database whether anything is left to do."""

    run: Callable[[], Awaitable[object]]
    every_seconds: float


class _IntervalFromNow(IntervalTrigger):  # type: ignore[misc]
    """The stock trigger lists every run that was missed, which blocks the loop when the clock jumps ahead."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        next_time: datetime = now + self.interval
        return next_time


@asynccontextmanager
async def running_jobs(store: Store, pools: Sequence[WorkerPool], jobs: Sequence[Job]) -> AsyncIterator[None]:
    async def wake() -> None:
        """Pick up what another process has queued, and chats whose worker has died."""
        for pool in pools:
            pool.wake()

    async def renew() -> None:
        if held := [claim for pool in pools for claim in pool.claims]:
            await store.write(lambda tx: tx.claims.renew(held), urgent=True)

    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for run, seconds in (Job(wake, _WAKE_SECONDS), Job(renew, claims.LEASE_SECONDS / 4), *jobs):
        trigger = _IntervalFromNow(seconds=seconds, timezone=UTC)
        # Each runs at the start too, or frequent restarts would keep a slow job from ever running.
        scheduler.add_job(_log_failures, trigger, [run], next_run_time=datetime.now(UTC))
    scheduler.start()
    rescheduling = asyncio.create_task(_reschedule_after_clock_steps(scheduler))
    try:
        yield
    finally:
        rescheduling.cancel()
        # A job that is cancelled before its first step would be logged as a failure.
        scheduler.pause()
        await asyncio.sleep(0)
        scheduler.shutdown(wait=False)


async def _reschedule_after_clock_steps(scheduler: AsyncIOScheduler) -> None:
    """APScheduler plans by the wall clock, and would run nothing for an hour if that went back an hour."""
    while True:
        await asyncio.sleep(_WAKE_SECONDS)
        now = datetime.now(UTC)
        for job in scheduler.get_jobs():
            if job.next_run_time > now + job.trigger.interval:
                job.modify(next_run_time=now)
        # Its own timer may have been set while the clock was behind.
        scheduler.wakeup()


async def _log_failures(run: Callable[[], Awaitable[object]]) -> None:
    try:
        await run()
    except StorageError as error:
        _throttled.warning(str(error))
    except asyncio.CancelledError:
        # The scheduler cancels running jobs as it shuts down, and would log each as a failure.
        pass
    except Exception as error:
        _throttled.warning(f"A background job failed: {describe(error)}.")
