from datetime import UTC, datetime, timedelta


class Clock:
    """Runs like the real one, and can jump ahead."""

    def __init__(self):
        self._ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self._ahead

    def advance(self, **duration):
        self._ahead += timedelta(**duration)
