"""Whether this worker is doing its work."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from datetime import datetime

from deskwren.worker.steps import LONGEST_RETRY_SECONDS
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store, Transaction

# A quiet poll returns after ten seconds, so this forgives two that time out.
POLL_STUCK_SECONDS = 45
QUEUE_STUCK_SECONDS = 120
DATABASE_SECONDS = 4
# A turn may transcribe a voice note, draft a reply and draft it again.
_MODEL_CALLS_IN_A_TURN = 3

Checks = dict[str, str | None]
"""What is wrong with each part, or None where nothing is."""


class Health:
    def __init__(self, store: Store, model_seconds: float) -> None:
        self._store = store
        self._patience = {
            "inbox": QUEUE_STUCK_SECONDS + _MODEL_CALLS_IN_A_TURN * model_seconds,
            "outbox": QUEUE_STUCK_SECONDS,
        }
        self._polled_at: datetime | None = None
        self._heads: dict[str, tuple[int, datetime]] = {}

    @property
    def is_polling(self) -> bool:
        return self._polled_at is not None

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Meanwhile, `polled` must be called often. A worker on standby is not expected to."""
        self.polled()
        try:
            yield
        finally:
            self._polled_at = None

    def polled(self) -> None:
        self._polled_at = self._store.clock()

    async def watch_queues(self) -> None:
        """A queue is stuck when its head stays the same. Age would blame a long queue that is moving."""
        heads = await self._store.read(_heads)
        now, before = self._store.clock(), self._heads
        self._heads = {
            queue: before[queue] if queue in before and before[queue][0] == head else (head, now)
            for queue, head in heads.items()
            if head is not None
        }

    async def check(self) -> Checks:
        # SQLite goes on reading when it can no longer be written.
        fault = await _fault(self._store.write(lambda tx: None, urgent=True)) or await _fault(
            self.watch_queues()
        )
        checks: Checks = {"database": fault, "polling": None}
        now = self._store.clock()
        if self._polled_at and (seconds := (now - self._polled_at).total_seconds()) > POLL_STUCK_SECONDS:
            checks["polling"] = f"No poll of Telegram has succeeded for {seconds:.0f} seconds."
        for queue, patience in self._patience.items():
            entry, since = self._heads.get(queue, (None, now))
            seconds = (now - since).total_seconds()
            stuck = seconds > patience and not fault
            checks[queue] = f"Entry {entry} has not moved for {seconds:.0f} seconds." if stuck else None
        return checks


def _heads(tx: Transaction) -> dict[str, int | None]:
    return {queue.table: tx.backlog.head(queue, LONGEST_RETRY_SECONDS) for queue in (tx.inbox, tx.outbox)}


async def _fault(work: Awaitable[object]) -> str | None:
    try:
        await asyncio.wait_for(work, DATABASE_SECONDS)
    except TimeoutError:
        return f"The database did not answer within {DATABASE_SECONDS} seconds."
    except StorageError:
        # Its message may name a path or a host, and anybody who reaches the port can read this.
        return "The database cannot be used: the log says why."
    return None
