"""The worker: its pools, its background jobs and a graceful shutdown."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from deskwren.worker.jobs import Job, running_jobs
from deskwren.worker.pool import Step, WorkerPool
from deskwren_storage.repositories.queues.claims import Work
from deskwren_storage.store import Store

# Enough for Telegram's 30 a second. More would slow the HTTP pool, and a crash could repeat more replies.
SEND_SLOTS = 8
SUMMARY_SLOTS = 4
TURN_GRACE_SECONDS = 6
SEND_GRACE_SECONDS = 2
# One more second is for releasing claims. Docker allows ten between SIGTERM and SIGKILL.
STOP_SECONDS = TURN_GRACE_SECONDS + SEND_GRACE_SECONDS + 1


class Worker:
    def __init__(
        self,
        store: Store,
        turn: Step,
        send: Step,
        summarise: Step | None,
        jobs: Sequence[Job],
        turn_slots: int,
        translate: Step | None = None,
    ) -> None:
        self._jobs = jobs
        self._store = store
        self._sends = WorkerPool(store, Work.SEND, send, SEND_SLOTS)
        self._summaries = [WorkerPool(store, Work.SUMMARY, summarise, SUMMARY_SLOTS)] if summarise else []
        self._translations = (
            [WorkerPool(store, Work.TRANSLATION, translate, turn_slots, wakes=[self._sends])]
            if translate
            else []
        )
        after_turns = [self._sends, *self._summaries, *self._translations]
        self._turns = WorkerPool(store, Work.TURN, turn, turn_slots, wakes=after_turns)
        self._pools = [self._turns, *after_turns]

    def wake(self) -> None:
        """Look for new entries in the queues now."""
        self._turns.wake()
        self._sends.wake()

    async def run(self, stop: asyncio.Event) -> None:
        """Work until `stop` is set, then finish what is in flight or release it."""
        try:
            async with running_jobs(self._store, self._pools, self._jobs):
                await self._work_until(stop)
        finally:
            for pool in self._pools:
                await pool.abandon()

    async def _work_until(self, stop: asyncio.Event) -> None:
        async with asyncio.TaskGroup() as tasks:
            loops = {pool: tasks.create_task(pool.run()) for pool in self._pools}
            await stop.wait()
            for pool in (self._turns, *self._summaries, *self._translations):
                pool.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(TURN_GRACE_SECONDS):
                    await asyncio.wait([loops[self._turns]])
                    await self._turns.finish()
            self._sends.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(SEND_GRACE_SECONDS):
                await self._sends.drain()
