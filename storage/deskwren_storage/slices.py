"""Long work as a row of short transactions, between which other chats are answered."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from deskwren_storage.store import Store, Transaction

_WORK_SECONDS = 0.25
_PAUSE_SECONDS = 0.03


class Courtesy:
    """SQLite's write lock has no queue: a job that takes it again at once would starve the worker."""

    def __init__(self) -> None:
        self._since = self._released = time.monotonic()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Put round each transaction of a job that works between them: that work counts as its pause."""
        if time.monotonic() - self._released >= _PAUSE_SECONDS:
            self._since = time.monotonic()
        self.give_way()
        yield
        self._released = time.monotonic()

    def give_way(self) -> None:
        """Call between transactions."""
        if time.monotonic() - self._since > _WORK_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self._since = time.monotonic()


class Stopped(Exception):
    """The work was told to stop. Running it again finishes it."""


class Slices:
    """Given a transaction instead of a store, every slice runs inside that one."""

    def __init__(self, within: Store | Transaction) -> None:
        self._within = within
        self._courtesy = Courtesy()
        self._stopping = threading.Event()

    def reading(self) -> AbstractContextManager[Transaction]:
        return self._within.reading() if isinstance(self._within, Store) else nullcontext(self._within)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        if isinstance(self._within, Transaction):
            yield self._within
            return
        self._courtesy.give_way()
        if self._stopping.is_set():
            raise Stopped
        with self._within.writing() as tx:
            yield tx

    def stop(self) -> None:
        """Any thread may call this. The next write then raises `Stopped`."""
        self._stopping.set()
