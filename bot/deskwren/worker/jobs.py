"""The background jobs. What is due is kept in the database, so a restart forgets none of it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from deskwren.logs import Complaints
from deskwren.worker.lane import Lane
from deskwren_storage.claims import LEASE_SECONDS
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store, Transaction

_complaints = Complaints(logging.getLogger(__name__))

# Telegram repeats an unconfirmed update for one day, so settled entries are remembered for two.
SETTLED_SECONDS = 2 * 24 * 3600


class Chore(NamedTuple):
    """Work for one transaction. Every worker runs it, so it must find what is due in the database."""

    work: Callable[[Transaction], None]
    every_seconds: float


def schedule(store: Store, lanes: Sequence[Lane], chores: Sequence[Chore]) -> AsyncIOScheduler:
    async def wake() -> None:
        """Pick up summaries and retries that have come due, and chats whose worker has died."""
        for lane in lanes:
            lane.wake()

    async def renew() -> None:
        if claims := [claim for lane in lanes for claim in lane.claims]:
            await store.write(lambda tx: tx.claims.renew(claims))

    jobs: list[tuple[Callable[[], Awaitable[object]], float]] = [(wake, 1), (renew, LEASE_SECONDS / 4)]
    jobs += [(partial(store.write, work), seconds) for work, seconds in [Chore(_tidy, 3600), *chores]]
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for job, seconds in jobs:
        # Each runs at the start too, or frequent restarts would keep a slow job from ever running.
        scheduler.add_job(_patiently, "interval", [job], seconds=seconds, next_run_time=datetime.now(UTC))
    return scheduler


async def _patiently(job: Callable[[], Awaitable[object]]) -> None:
    try:
        await job()
    except StorageError as error:
        _complaints.say(str(error))
    except asyncio.CancelledError:
        # The scheduler cancels running jobs as it shuts down, and would log each as a failure.
        pass


def _tidy(tx: Transaction) -> None:
    tx.inbox.drop_settled(SETTLED_SECONDS)
    tx.outbox.drop_settled(SETTLED_SECONDS)
    tx.offers.drop_expired()
    tx.order_checks.drop_old()
    tx.claims.drop_expired(SETTLED_SECONDS)
