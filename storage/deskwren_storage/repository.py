from datetime import datetime

from deskwren_storage.database import Sql
from deskwren_storage.times import stamp


class Repository:
    """The statements of one aggregate, bound to a transaction and to the time at which it began."""

    def __init__(self, sql: Sql, now: datetime) -> None:
        self._sql = sql
        self._now = stamp(now)

    def _in(self, seconds: float) -> int:
        return self._now + round(seconds * 1_000_000)
