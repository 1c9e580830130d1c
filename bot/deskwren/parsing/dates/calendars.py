"""Telling a date's calendar by its year. Since 2009, no two of these have shared a year's number."""

from datetime import UTC, date, datetime, timedelta

_SINCE = 2009
_BUDDHIST_AHEAD = 543
_PERSIAN_BEHIND = 621
_ISLAMIC_YEARS = range(1430, 1500)
_MINGUO_BEHIND = 1911
_PERSIAN_EPOCH = date(622, 3, 21)


class IslamicYear(Exception):
    """Its months follow a table that differs between countries."""


def gregorian(written_year: str, month: int, day: int) -> date:
    year, digits = int(written_year), len(written_year)
    recent = range(_SINCE, (datetime.now(UTC) + timedelta(days=1)).year + 1)
    if digits == 2:
        # Thai phones write 2567 as 67.
        year += 2500 if year + 2500 - _BUDDHIST_AHEAD in recent else 2000 if year < 70 else 1900
    elif digits == 3:
        year += _MINGUO_BEHIND
    elif digits != 4:
        raise ValueError
    if year in _ISLAMIC_YEARS:
        raise IslamicYear
    if year + _PERSIAN_BEHIND in recent:
        return _from_persian(year, month, day)
    return date(year - _BUDDHIST_AHEAD if year - _BUDDHIST_AHEAD in recent else year, month, day)


def _from_persian(year: int, month: int, day: int) -> date:
    """Six months have 31 days and the rest 30, and eight years in 33 are leap years."""
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        raise ValueError
    before_year = 365 * (year - 1) + (8 * year + 21) // 33
    before_month = 30 * (month - 1) + min(month - 1, 6)
    return _PERSIAN_EPOCH + timedelta(days=before_year + before_month + day - 1)
