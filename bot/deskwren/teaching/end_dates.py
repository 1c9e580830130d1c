"""Reading a taught answer's last day from its own words, as in "closed until 2 January"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from deskwren.language.cues import pattern
from deskwren.parsing.dates.words import month, plain
from deskwren.text.normalize import lower_case
from deskwren.turn.grounding.dates import Day, extract_dates, named_days_in
from deskwren.turn.grounding.normalized_text import NormalizedText, Span

# Between "until" and its date there may be an article, a weekday and a time of day.
_BETWEEN = r"(?:[ ,]|<teaching.before_date|figures.weekdays>|\d\d?(?::\d\d|(?::\d\d)? ?[ap]m|h\d{0,2}))*"
_UNTIL = rf"<teaching.until>{_BETWEEN}\Z"
_ONLY = rf"<teaching.only>{_BETWEEN}\Z"
_ENDS_RANGE = rf"(?:\0|\d)\.? ?(?:-|<teaching.to>){_BETWEEN}\Z"
_TIMETABLE = rf"<figures.weekdays>[ ,]*<teaching.until>{_BETWEEN}\Z"
# "9.10" alone is more often a time, and "1/2 kg" is no date.
_NO_YEAR = re.compile(
    r"(?<![\d.,/:])(\d\d?)(?:\.(\d\d?)\.(?!\d)|\.(0[1-9])(?![\d.]\d?)|/(\d\d?)(?=[.,;!]?(?:\s|$))(?! \w))"
)
_MONTH_END = r"<teaching.month_end> ?(?P<name>[^\W\d]+)"
_LONGEST_WAIT_YEARS = 4

Candidates = Iterator[tuple[Span, date]]


def last_day_in(text: str, today: date) -> date | None:
    """The latest day that the text says it holds until. Only a date with its year can be in the past."""
    normalized = _normalized(text)
    ends = [day for span, day in _days(normalized, today) if _is_an_end(normalized, span)]
    return max(ends, default=None)


def read_day(text: str, today: date) -> date | None:
    """The day that the text names, with no word such as "until" before it."""
    return max((day for _, day in _days(_normalized(text), today)), default=None)


def relative_day_in(text: str) -> str:
    """A word such as "tomorrow", which will mean another day on each day that it is read, or empty text."""
    normalized = _normalized(text)
    # Only the words are wanted, so any day will do for today.
    named = (normalized.as_written(span).lower() for span, _ in named_days_in(normalized, date(2000, 1, 1)))
    return next((one for one in named if not pattern("<figures.weekdays>").search(lower_case(one))), "")


def _normalized(text: str) -> NormalizedText:
    # A month's short form is known by its capital, which people leave out: "jan 2".
    return NormalizedText(text.title())


def _days(normalized: NormalizedText, today: date) -> Candidates:
    written = normalized.lower
    for span, days in extract_dates(normalized):
        if day := _soonest(days, today):
            yield span, day
    for match in _NO_YEAR.finditer(normalized.lower):
        first, second = int(match[1]), int(match[match.lastindex or 0])
        readings = {Day(second, first), Day(first, second)} if "/" in match[0] else {Day(second, first)}
        if day := _soonest(readings, today):
            yield match.span(), day
    for match in pattern(_MONTH_END).finditer(normalized.lower):
        is_current = pattern("<teaching.this_month>").fullmatch(match["name"])
        if number := today.month if is_current else month(plain(match["name"])):
            year = today.year + (number < today.month)
            yield match.span(), date(year, number, monthrange(year, number)[1])
    for (start, end), dates in named_days_in(normalized, today):
        # In "Friday 8 January" the date decides. "Monday until Friday" holds every week.
        if re.match(r"[ ,]*(?:\w+ )?\0", normalized.lower[end:]) or normalized.before(_TIMETABLE, start):
            continue
        if not pattern("<figures.weekdays>.+<figures.weekdays>").fullmatch(written[start:end]):
            is_next = normalized.before(r"<teaching.next> ?\Z", start) and min(dates) == today
            yield (start, end), min(dates) + timedelta(7 if is_next else 0)


def _is_an_end(normalized: NormalizedText, span: Span) -> bool:
    start, end = span
    if normalized.before(_UNTIL, start):
        return True
    # "Only on Friday" holds every week.
    if pattern("<figures.weekdays>").fullmatch(normalized.lower, start, end):
        return False
    if normalized.before(_ONLY, start) or pattern(" ?<teaching.after_date>").match(normalized.lower, end):
        return True
    is_date = normalized.lower[start] == "\0"
    return is_date and bool(normalized.before(_ENDS_RANGE, start) or _holds_range(normalized, span))


def _holds_range(normalized: NormalizedText, span: Span) -> bool:
    """Such as "24-26 December", which is read as one date."""
    return len(extract_dates(_normalized(normalized.as_written(span)))) > 1


def _soonest(readings: set[Day], today: date) -> date | None:
    """Of 3/2/27's two readings the nearer one is taken, since an answer had better end early than late."""
    found = []
    for one in readings:
        for year in [one.year] if one.year else range(today.year, today.year + _LONGEST_WAIT_YEARS + 1):
            with suppress(ValueError):
                found.append(date(year, one.month, one.day))
    return min((day for day in found if day >= today), default=max(found, default=None))
