"""Long work as a row of short transactions, between which other chats are answered."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from deskwren_storage.courtesy import Courtesy
from deskwren_storage.store import Store, Transaction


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
