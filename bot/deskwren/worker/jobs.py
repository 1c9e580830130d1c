"""The background jobs. What is due is kept in the database, so a restart forgets none of it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from deskwren.logs import Complaints, describe
from deskwren.worker.lane import Lane
from deskwren_storage.claims import LEASE_SECONDS
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store

_complaints = Complaints(logging.getLogger(__name__))


class Job(NamedTuple):
    """Every worker runs every job, so a job must find in the database whether anything is left to do."""

    run: Callable[[], Awaitable[object]]
    every_seconds: float


def schedule(store: Store, lanes: Sequence[Lane], jobs: Sequence[Job]) -> AsyncIOScheduler:
    async def wake() -> None:
        """Pick up what another process has queued, and chats whose worker has died."""
        for lane in lanes:
            lane.wake()

    async def renew() -> None:
        if claims := [claim for lane in lanes for claim in lane.claims]:
            await store.write(lambda tx: tx.claims.renew(claims), urgent=True)

    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for run, seconds in (Job(wake, 0.5), Job(renew, LEASE_SECONDS / 4), *jobs):
        # Each runs at the start too, or frequent restarts would keep a slow job from ever running.
        scheduler.add_job(_patiently, "interval", [run], seconds=seconds, next_run_time=datetime.now(UTC))
    return scheduler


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
