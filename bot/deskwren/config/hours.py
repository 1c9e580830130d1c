"""Opening hours, from their plain form, `Mon-Fri 09:00-17:00, Sat 10-14`, or else from a phrase."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import combinations
from typing import Self

from deskwren.config.hour_phrases import CLEAR_TIMES, BadHours, days_from, read_phrase

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = rf"(?:{'|'.join(_DAYS)})[a-z]*"
_TIME = r"\d{1,2}(?:[:.]\d\d)?(?:\s*[ap]m)?"
_TO = r"\s*(?:[-–—]|to)\s*"
_GAP = r"(?:[\s,;&/]|and\b|daily:?)*"
_PART = re.compile(rf"{_GAP}(?:({_DAY})(?:{_TO}({_DAY}))?:?|({_TIME}){_TO}({_TIME})|closed){_GAP}")
_NOON = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class OpenPeriod:
    weekday: int
    opens: timedelta
    closes: timedelta
    """From that day's midnight, so more than a day for a night shift."""

    def __str__(self) -> str:
        is_all_day = not self.opens and self.closes == timedelta(days=1)
        return f"{_clock_time(self.opens)}-{'24:00' if is_all_day else _clock_time(self.closes)}"


@dataclass(frozen=True, slots=True)
class Hours:
    periods: tuple[OpenPeriod, ...] = ()
    """With none, staff are always there."""
    in_doubt: bool = field(default=False, compare=False)
    """Whether the text was in the plain form, but would mean other hours if read as a phrase."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Text in the plain form is always read in that form, so that no shop's setting changes meaning."""
        try:
            plain = _plain_periods(text)
        except ValueError:
            return cls(_phrased_periods(text))
        with suppress(ValueError):
            if set(_phrased_periods(text)) != set(plain):
                return cls(plain, in_doubt=True)
        return cls(plain)

    def describe(self) -> str:
        """Such as `Mon 09:00-17:00; Tue closed`, for a prompt."""
        days = []
        for weekday, name in enumerate(_DAYS):
            periods = (str(one) for one in self.periods if one.weekday == weekday)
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


def _plain_periods(text: str) -> tuple[OpenPeriod, ...]:
    """Times belong to the days before them. The first times belong to every day, if they follow none."""
    periods: list[OpenPeriod] = []
    days, named, position = list(range(7)), list[int](), 0
    while position < len(text):
        part = _PART.match(text.lower(), position)
        if part is None:
            raise BadHours
        first, last, opens, closes = part.groups()
        if first:
            named += days_from(_DAYS.index(first[:3]), _DAYS.index((last or first)[:3]))
        elif opens:
            days, named = named or days, []
            periods += [_period(day, opens, closes) for day in days]
        else:
            periods, named = [period for period in periods if period.weekday not in named], []
        position = part.end()
    if named or (text and not periods):
        raise BadHours
    return tuple(periods)


def _phrased_periods(text: str) -> tuple[OpenPeriod, ...]:
    periods = [_period(*opening) for opening in read_phrase(text)]
    # In "weekdays 9-17, Fri 9-13", Friday's hours could be meant in addition or instead.
    for one, other in combinations(periods, 2):
        if one.weekday == other.weekday and one.opens < other.closes and other.opens < one.closes:
            raise BadHours("with no two that overlap on one day")
    return tuple(periods)


def _period(weekday: int, start: str, end: str) -> OpenPeriod:
    opens, closes = _time_of_day(start), _time_of_day(end)
    # In "1-5pm", the "pm" is meant for both.
    if end.endswith("pm") and not (start.endswith("m") or start.startswith("0")) and opens + _NOON < closes:
        opens += _NOON
    if opens - _NOON < closes < opens <= _NOON and not end.endswith("am"):
        raise BadHours(CLEAR_TIMES)
    return OpenPeriod(weekday, opens, closes if closes > opens else closes + timedelta(days=1))


def _clock_time(since_midnight: timedelta) -> str:
    minutes = since_midnight.seconds // 60
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _time_of_day(text: str) -> timedelta:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text)), 0]
    if text.endswith("m"):
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    if minute > 59 or hour * 60 + minute > 24 * 60:
        raise BadHours
    return timedelta(hours=hour, minutes=minute)
