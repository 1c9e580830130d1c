"""Opening hours, as a shop would write them: `Mon-Fri 09:00-17:00, Sat 10-14`."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Self

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = rf"(?:{'|'.join(_DAYS)})[a-z]*"
_TIME = r"\d{1,2}(?:[:.]\d\d)?(?:\s*[ap]m)?"
_TO = r"\s*(?:[-–—]|to)\s*"
_GAP = r"(?:[\s,;&/]|and\b|daily:?)*"
_PART = re.compile(rf"{_GAP}(?:({_DAY})(?:{_TO}({_DAY}))?:?|({_TIME}){_TO}({_TIME})|closed){_GAP}")
_NOON = timedelta(hours=12)
_EXPECTED = "it should be opening hours such as Mon-Fri 09:00-17:00, Sat 10:00-14:00"


@dataclass(frozen=True, slots=True)
class OpenPeriod:
    weekday: int
    opens: timedelta
    closes: timedelta
    """From that day's midnight, so more than a day for a night shift."""


@dataclass(frozen=True, slots=True)
class Hours:
    periods: tuple[OpenPeriod, ...] = ()
    """With none, staff are always there."""

    @classmethod
    def parse(cls, text: str) -> Self:
        periods: list[OpenPeriod] = []
        days, named, position = list(range(7)), list[int](), 0
        while position < len(text):
            part = _PART.match(text.lower(), position)
            if part is None:
                raise ValueError(_EXPECTED)
            first, last, opens, closes = part.groups()
            if first:
                start = _DAYS.index(first[:3])
                length = (_DAYS.index((last or first)[:3]) - start) % 7 + 1
                named += [(start + step) % 7 for step in range(length)]
            elif opens:
                days, named = named or days, []
                periods += [_period(day, opens, closes) for day in days]
            else:
                periods, named = [period for period in periods if period.weekday not in named], []
            position = part.end()
        if named or (text and not periods):
            raise ValueError(_EXPECTED)
        return cls(tuple(periods))

    def describe(self) -> str:
        """Such as `Mon 09:00-17:00; Tue closed`, for a prompt."""
        days = []
        for weekday, name in enumerate(_DAYS):
            periods = (
                f"{_clock_time(one.opens)}-{_clock_time(one.closes)}"
                for one in self.periods
                if one.weekday == weekday
            )
            days.append(f"{name.capitalize()} {', '.join(periods) or 'closed'}")
        return "; ".join(days)

    def next_open(self, now: datetime, zone: tzinfo) -> datetime:
        """`now` itself, if staff are there."""
        today = now.astimezone(zone).date()
        midnights = (datetime.combine(today + timedelta(days), time(), zone) for days in range(-1, 8))
        openings = (
            max(now, (midnight + period.opens).astimezone(UTC))
            for midnight in midnights
            for period in self.periods
            if period.weekday == midnight.weekday() and now < (midnight + period.closes).astimezone(UTC)
        )
        return min(openings, default=now)


def _period(weekday: int, start: str, end: str) -> OpenPeriod:
    opens, closes = _time_of_day(start), _time_of_day(end)
    # In "1-5pm", the "pm" is meant for both.
    if end.endswith("pm") and not (start.endswith("m") or start.startswith("0")) and opens + _NOON < closes:
        opens += _NOON
    if opens - _NOON < closes < opens <= _NOON and not end.endswith("am"):
        raise ValueError(f"{_EXPECTED}, on the 24-hour clock")
    return OpenPeriod(weekday, opens, closes if closes > opens else closes + timedelta(days=1))


def _clock_time(since_midnight: timedelta) -> str:
    minutes = since_midnight.seconds // 60
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _time_of_day(text: str) -> timedelta:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text)), 0]
    if text.endswith("m"):
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    if minute > 59 or hour * 60 + minute > 24 * 60:
        raise ValueError(_EXPECTED)
    return timedelta(hours=hour, minutes=minute)
