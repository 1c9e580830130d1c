"""Whether this worker is doing its work. Every duration here is measured on the monotonic clock."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from deskwren.config.settings import LONGEST_BURST_FACTOR
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store, Transaction

# A quiet poll returns after ten seconds, so this allows for two that time out.
POLL_STUCK_SECONDS = 45
QUEUE_STUCK_SECONDS = 120
DATABASE_SECONDS = 4
# A turn may transcribe a voice note, draft a reply and draft it again.
_MODEL_CALLS_IN_A_TURN = 3

Checks = dict[str, str | None]
"""What is wrong with each part, or None where nothing is."""


class Health:
    def __init__(
        self,
        store: Store,
        model_seconds: float,
        burst_seconds: float = 0,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._store = store
        self._monotonic = monotonic
        turn_seconds = LONGEST_BURST_FACTOR * burst_seconds + _MODEL_CALLS_IN_A_TURN * model_seconds
        self._stuck_seconds = {"inbox": QUEUE_STUCK_SECONDS + turn_seconds, "outbox": QUEUE_STUCK_SECONDS}
        self._polled_at: float | None = None
        self._heads: dict[str, tuple[int, float]] = {}

    @property
    def is_polling(self) -> bool:
        return self._polled_at is not None

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Inside this block, health fails unless `polled` is called often. A standby worker is outside it."""
        self.polled()
        try:
            yield
        finally:
            self._polled_at = None

    def polled(self) -> None:
        self._polled_at = self._monotonic()

    async def watch_queues(self) -> None:
        """A queue is stuck when its head stays the same. Its age would also fail a long, moving queue."""
        heads = await self._store.read(_heads)
        now, before = self._monotonic(), self._heads
        self._heads = {
            queue: before[queue] if queue in before and before[queue][0] == head else (head, now)
            for queue, head in heads.items()
            if head is not None
        }

    async def check(self) -> Checks:
        # SQLite goes on reading when it can no longer be written.
        problem = await _database_problem(self._store.write(lambda tx: None, urgent=True))
        problem = problem or await _database_problem(self.watch_queues())
        checks: Checks = {"database": problem, "polling": None}
        now = self._monotonic()
        if self._polled_at is not None and (seconds := now - self._polled_at) > POLL_STUCK_SECONDS:
            checks["polling"] = f"No poll of Telegram has succeeded for {seconds:.0f} seconds."
        for queue, limit in self._stuck_seconds.items():
            entry, since = self._heads.get(queue, (None, now))
            seconds = now - since
            stuck = seconds > limit and not problem
            checks[queue] = f"Entry {entry} has not moved for {seconds:.0f} seconds." if stuck else None
        return checks


def _heads(tx: Transaction) -> dict[str, int | None]:
    return {queue.table: queue.head() for queue in (tx.inbox, tx.outbox)}


async def _database_problem(work: Awaitable[object]) -> str | None:
    try:
        await asyncio.wait_for(work, DATABASE_SECONDS)
    except TimeoutError:
        return f"The database did not answer within {DATABASE_SECONDS} seconds."
    except StorageError:
        # Its message may name a path or a host, and anybody who reaches the port can read this.
        return "The database cannot be used: the log says why."
    return None
