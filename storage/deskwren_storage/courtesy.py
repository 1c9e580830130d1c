"""Letting a running worker write during a long job."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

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
