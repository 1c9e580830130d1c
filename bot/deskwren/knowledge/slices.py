"""Writing a long load in short transactions, so that a running worker answers meanwhile."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from deskwren_storage.store import Store, Transaction

_LONGEST_PAUSE_SECONDS = 1.0


class SlicedWriter:
    """Leaves the write lock free for as long as it last held it.

    SQLite's lock has no queue: a waiting worker tries again at growing intervals, and would miss short gaps.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._resume_at = 0.0

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        time.sleep(max(0.0, self._resume_at - time.monotonic()))
        with self._store.writing() as tx:
            started = time.monotonic()
            yield tx
        ended = time.monotonic()
        self._resume_at = ended + min(ended - started, _LONGEST_PAUSE_SECONDS)
