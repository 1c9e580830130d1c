import time
from datetime import UTC, datetime, timedelta


class Clock:
    """Runs like the real one. Time can be made to pass, and the wall clock can be set wrong."""

    def __init__(self):
        self._passed = timedelta()
        self._error = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self._passed + self._error

    def monotonic(self):
        return time.monotonic() + self._passed.total_seconds()

    def advance(self, **duration):
        self._passed += timedelta(**duration)

    def step(self, **duration):
        """Move the wall clock alone, as NTP or an operator does."""
        self._error += timedelta(**duration)
