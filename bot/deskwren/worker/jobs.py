"""The background jobs. What is due is kept in the database, so a restart forgets none of it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.interval import IntervalTrigger

from deskwren.logs import Complaints, describe
from deskwren.worker.lane import Lane
from deskwren_storage import claims
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store

_complaints = Complaints(logging.getLogger(__name__))

_WAKE_SECONDS = 0.5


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
async def running_jobs(store: Store, lanes: Sequence[Lane], jobs: Sequence[Job]) -> AsyncIterator[None]:
    async def wake() -> None:
        """Pick up what another process has queued, and chats whose worker has died."""
        for lane in lanes:
            lane.wake()

    async def renew() -> None:
        if held := [claim for lane in lanes for claim in lane.claims]:
            await store.write(lambda tx: tx.claims.renew(held), urgent=True)

    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for run, seconds in (Job(wake, _WAKE_SECONDS), Job(renew, claims.LEASE_SECONDS / 4), *jobs):
        trigger = _IntervalFromNow(seconds=seconds, timezone=UTC)
        # Each runs at the start too, or frequent restarts would keep a slow job from ever running.
        scheduler.add_job(_patiently, trigger, [run], next_run_time=datetime.now(UTC))
    scheduler.start()
    rescheduling = asyncio.create_task(_reschedule_after_clock_steps(scheduler))
    try:
        yield
    finally:
        rescheduling.cancel()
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


async def _patiently(run: Callable[[], Awaitable[object]]) -> None:
    try:
        await run()
    except StorageError as error:
        _complaints.say(str(error))
    except asyncio.CancelledError:
        # The scheduler cancels running jobs as it shuts down, and would log each as a failure.
        pass
    except Exception as error:
        _complaints.say(f"A background job failed: {describe(error)}.")
