"""Times as the tables hold them: microseconds since 1970, which both engines compare alike."""

from datetime import UTC, datetime, timedelta

UNDATED = -(2**62)
"""Sorts before every real time. NULL would sort first on one engine and last on the other."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def stamp(at: datetime | None) -> int:
    return UNDATED if at is None else (at - _EPOCH) // _MICROSECOND


def moment(stamped: int) -> datetime:
    return _EPOCH + stamped * _MICROSECOND


def moment_if_dated(stamped: int) -> datetime | None:
    return None if stamped == UNDATED else moment(stamped)
