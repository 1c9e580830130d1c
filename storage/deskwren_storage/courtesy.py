"""Letting a running worker write during a long job."""

import time

_WORK_SECONDS = 0.25
_PAUSE_SECONDS = 0.03


class Courtesy:
    """SQLite's write lock has no queue: a job that takes it again at once would starve the worker."""

    def __init__(self) -> None:
        self._since = time.monotonic()

    def give_way(self) -> None:
        """Call between transactions."""
        if time.monotonic() - self._since > _WORK_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self._since = time.monotonic()
