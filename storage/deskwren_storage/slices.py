"""Running long work as many short transactions, so that other chats are answered meanwhile."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic, sleep

from deskwren_storage.store import Store, Transaction

WORK_SECONDS = 0.25
# SQLite's write lock has no queue. A waiting process tries again every 0.1 s, and could miss a shorter pause.
PAUSE_SECONDS = 0.11


class Stopped(Exception):
    """The work was told to stop. Running it again finishes it."""


class Slices:
    """One job's transactions. After `WORK_SECONDS` of writing, it leaves the lock free for `PAUSE_SECONDS`.

    Given a transaction instead of a store, every slice runs inside that one.
    """

    def __init__(self, within: Store | Transaction) -> None:
        self._within = within
        self._stopping = threading.Event()
        self._held_seconds = 0.0
        self._released_at = monotonic()

    def reading(self) -> AbstractContextManager[Transaction]:
        return self._within.reading() if isinstance(self._within, Store) else nullcontext(self._within)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        if isinstance(self._within, Transaction):
            yield self._within
            return
        self._pause_if_due()
        self.raise_if_stopped()
        with self._within.writing() as tx:
            locked_at = monotonic()
            yield tx
        self._released_at = monotonic()
        self._held_seconds += self._released_at - locked_at

    def stop(self) -> None:
        """Any thread may call this. The next write then raises `Stopped`."""
        self._stopping.set()

    def raise_if_stopped(self) -> None:
        """For long stretches of work that write nothing."""
        if self._stopping.is_set():
            raise Stopped

    def _pause_if_due(self) -> None:
        """Whatever the job has done since its last write counts towards the pause."""
        remaining = self._released_at + PAUSE_SECONDS - monotonic()
        if remaining <= 0 or self._held_seconds >= WORK_SECONDS:
            sleep(max(remaining, 0))
            self._held_seconds = 0.0
