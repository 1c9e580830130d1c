"""Running one kind of work for many chats at once, and one step at a time in each chat."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from deskwren.telemetry.logs import ThrottledLogger, describe
from deskwren_storage.errors import ClaimLost, StorageError
from deskwren_storage.repositories.queues.claims import Claim, Work
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)
_throttled = ThrottledLogger(log)

Step = Callable[[Claim], Awaitable[object]]
"""Does a chat's next piece of work. Each step needs a new claim, so that no chat keeps a slot for long."""


class WorkerPool:
    def __init__(
        self, store: Store, work: Work, step: Step, slots: int, wakes: Sequence["WorkerPool"] = ()
    ) -> None:
        self._store = store
        self._work = work
        self._step = step
        self._slots = slots
        self._wakes = wakes
        self._running: dict[Claim, asyncio.Task[None]] = {}
        self._finished: list[Claim] = []
        self._woken = asyncio.Event()
        self._open = True

    @property
    def claims(self) -> list[Claim]:
        return list(self._running)

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        while self._open:
            self._woken.clear()
            seconds_to_next = await self._claim(self._slots - len(self._running))
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds_to_next):
                    await self._woken.wait()

    def close(self) -> None:
        """Make `run` return. Steps that have begun go on."""
        self._open = False
        self.wake()

    async def finish(self) -> None:
        """Wait for the steps that have begun."""
        if self._running:
            await asyncio.wait(self._running.values())

    async def drain(self) -> None:
        """Once closed, go on until no more work is due."""
        while True:
            await self.finish()
            await self._claim(self._slots)
            if not self._running:
                return

    async def abandon(self) -> None:
        """Cancel what is still running and release its chats, for the next worker to take at once."""
        for task in self._running.values():
            task.cancel()
        await self.finish()
        await self._claim(0)

    async def _claim(self, limit: int) -> float | None:
        """Release finished claims and start up to `limit` steps. Return the seconds until more are due."""
        finished, self._finished = self._finished, []
        if not finished and not limit:
            return None

        def release_and_take(tx: Transaction) -> tuple[list[Claim], float | None]:
            tx.claims.release(finished)
            claims = tx.claims.take(self._work, limit) if limit else []
            return claims, tx.claims.seconds_to_next(self._work) if len(claims) < limit else None

        try:
            claims, seconds_to_next = await self._store.write(
                release_and_take, urgent=self._work is Work.SEND
            )
        except StorageError as error:
            _throttled.warning(str(error))
            self._finished += finished
            return None
        for claim in claims:
            self._running[claim] = asyncio.create_task(self._run_step(claim, self._sending_to(claim.chat)))
        return seconds_to_next

    def _sending_to(self, chat: str) -> list[asyncio.Task[None]]:
        """A claim can expire while its send still runs. The next send waits, or it would repeat the reply."""
        return [task for held, task in self._running.items() if held.chat == chat and held.work is Work.SEND]

    async def _run_step(self, claim: Claim, after: Sequence[asyncio.Task[None]]) -> None:
        release = True
        try:
            if after:
                # The entry that came with this claim is out of date by then, so the next claim sends.
                await asyncio.wait(after)
            else:
                with suppress(ClaimLost):
                    await self._step(claim)
        except Exception as error:
            # The claim is left to expire, which spaces out the attempts.
            release = False
            known = isinstance(error, StorageError)
            _throttled.warning(str(error) if known else f"A {self._work} failed: {describe(error)}.")
        finally:
            del self._running[claim]
            if release:
                self._finished.append(claim)
            for pool in (self, *self._wakes):
                pool.wake()
