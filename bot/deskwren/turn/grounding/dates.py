"""Finding dates and times of day in a text, and counting days from a date."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from deskwren.language.cues import meanings, pattern, words
from deskwren.parsing.dates.words import month, plain
from deskwren.text.normalize import fold
from deskwren.turn.grounding.normalized_text import LETTERS, NormalizedText, Span
from deskwren.turn.grounding.quantities import Period
from deskwren_prompts import LOCALES, locale

_START = r"(?<![0-9a-z#])(?<![0-9][.,:/-])"
_DAY = "(?:3[01]|[12][0-9]|0?[1-9])(?![0-9])"
_YEAR = "(?P<year>20[0-9]{2})(?![0-9])"
_ORDINAL = "(?:<figures.ordinal>)?"
_NAME = f"(?<![{LETTERS}])(?P<name>[{LETTERS}]{{3,10}}+)"
_UNTIL = " ?(?:-|<figures.range>) ?"
_AND_YEAR = f"(?:\\.?,? (?:<figures.of> )?{_YEAR})?"
_FORMS = (
    rf"{_START}{_YEAR}[./-](?P<month>{_DAY})[./-](?P<day>{_DAY})",
    rf"(?:{_YEAR} ?<dates.year> ?)?(?P<month>{_DAY}) ?<dates.month> ?(?P<day>{_DAY}) ?<figures.day_sign>",
    rf"{_START}(?P<day>{_DAY})(?P<mark>[./-])(?P<either>{_DAY})(?P=mark)"
    r"(?P<year>(?:20)?[0-9]{2})(?![0-9]|[.-][0-9])",
    rf"{_START}(?:(?P<other>{_DAY}){_ORDINAL}\.?{_UNTIL})?"
    rf"(?P<day>{_DAY}){_ORDINAL}\.? (?:<figures.of> )?{_NAME}{_AND_YEAR}",
    rf"{_NAME}\.? (?P<day>{_DAY})(?![.,:][0-9]){_ORDINAL}(?:-(?P<other>{_DAY}){_ORDINAL})?{_AND_YEAR}",
)
_SHORT_DATE = re.compile(rf"{_START}(?<![$€£])({_DAY})(?:\.({_DAY})\.|/({_DAY}))(?![0-9/])")
_TIME = re.compile(
    r"(?<![0-9a-z#])(?<![0-9][.,:])(?P<hour>2[0-4]|[01]?[0-9])"
    r"(?:[:h.](?P<minute>[0-5][0-9]))?(?![0-9]) ?(?P<half>[ap](?=\.?m\b))?"
)
_HOUR = r"(?:2[0-4]|[01]?[0-9])(?:[:.][0-5][0-9])?(?![0-9])"
_OPENING = r"(?=0?[5-9]|1[0-4])"
_PLAIN_HOURS = (
    rf"{_START}(?:{_OPENING}(?P<opens>{_HOUR})(?: ?am|h)?{_UNTIL}(?P<closes>{_HOUR})"
    rf"(?! ?(?:%|(?!<figures.oclock>|[ap]m)<details.units>))|(?P<hour>{_HOUR}) ?<figures.oclock>)"
)
_MONTH_NAMES = frozenset(
    plain(name)
    for code in LOCALES
    if code != "mul"
    for names in locale(code).get("months", {}).values()
    for name in names
)
_LONGEST_DAYS = 3660


class Day(NamedTuple):
    month: int
    day: int
    year: int | None = None

    def near(self, today: date) -> set[date]:
        """The date, if the calendar has it. With no year it is the one nearest to today."""
        found = []
        for year in [self.year] if self.year else range(today.year - 1, today.year + 2):
            try:
                found.append(date(year, self.month, self.day))
            except ValueError:
                continue
        return {min(found, key=lambda one: abs(one - today))} if found else set()

    def is_on(self, other: date) -> bool:
        return (self.month, self.day) == (other.month, other.day) and self.year in (None, other.year)


def extract_dates(normalized: NormalizedText) -> list[tuple[Span, set[Day]]]:
    """Blank out the dates, and return the days that each may mean: 3/2/26 has two."""
    found: list[tuple[Span, set[Day]]] = []
    for form in _FORMS:
        matches = pattern(form).finditer(normalized.lower)
        if dates := [(match.span(), days) for match in matches for days in _readings(normalized, match)]:
            normalized.blank(span for span, _ in dates)
            found += dates
    return found


def short_dates_in(normalized: NormalizedText) -> Iterator[Day]:
    """The days that a source may mean by "27.12." or "12/27". A reply is not read so, for "1/2"."""
    for first, after_dot, after_slash in _SHORT_DATE.findall(normalized.lower):
        readings = [(after_dot, first)] if after_dot else [(first, after_slash), (after_slash, first)]
        yield from (Day(int(number), int(day)) for number, day in readings if int(number) <= 12)


def _readings(normalized: NormalizedText, match: re.Match[str]) -> Iterator[set[Day]]:
    parts = match.groupdict()
    year = 2000 + int(parts["year"]) % 100 if parts["year"] else None
    day = int(parts["day"])
    if "either" in parts:
        if min(day, int(parts["either"])) <= 12:
            yield {Day(int(parts["either"]), day, year), Day(day, int(parts["either"]), year)}
    elif number := int(parts["month"]) if "month" in parts else _month(normalized, match):
        yield from ({Day(number, int(one), year)} for one in (parts.get("other"), parts["day"]) if one)


def _month(normalized: NormalizedText, match: re.Match[str]) -> int | None:
    """A short form needs its capital or its full stop, since many are also words."""
    name, (start, end) = plain(match["name"]), match.span("name")
    is_marked = normalized.text[start].isupper() or normalized.text[end : end + 2] == ". "
    is_whole = name in _MONTH_NAMES and (len(name) > 3 or start > match.start())
    is_short = is_marked and len(name) <= 4 and any(whole.startswith(name) for whole in _MONTH_NAMES)
    return month(name) if is_whole or is_short else None


def times_in(normalized: NormalizedText) -> Iterator[tuple[Span, set[int]]]:
    """The minutes after midnight that each time may mean: 6:00 has two."""
    for match in _TIME.finditer(normalized.lower):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        if match["half"]:
            yield (match.start(), match.end() + 1), {(hour % 12 + 12 * (match["half"] == "p")) * 60 + minute}
        elif match["minute"] and "." not in match[0]:
            hours = {hour, hour + 12} if hour < 12 and match["hour"][0] != "0" else {hour}
            yield (match.start(), match.end("minute")), {one * 60 + minute for one in hours}


def plain_hours_in(normalized: NormalizedText) -> Iterator[int]:
    """The minutes after midnight that a source may mean by "9.30-5" or "6 o'clock"."""
    for match in pattern(_PLAIN_HOURS).finditer(normalized.lower):
        for name, written in match.groupdict().items():
            if written:
                hour, _, minute = written.replace(".", ":").partition(":")
                yield (time := int(hour) * 60 + int(minute or 0))
                if name != "opens" and int(hour) < 12:
                    yield time + 12 * 60


def named_days_in(normalized: NormalizedText, today: date) -> Iterator[tuple[Span, set[date]]]:
    """Today, tomorrow, and each weekday as this or next week's. A range of weekdays is a timetable."""
    weekday = "<figures.weekdays>"
    template = rf"{weekday}{_UNTIL}{weekday}|(?P<name><figures.today|figures.tomorrow|figures.weekdays>)"
    for match in pattern(template).finditer(normalized.lower):
        if not match["name"]:
            continue
        if number := meanings("figures.weekdays").get(fold(match["name"])):
            ahead = (int(number) - today.weekday()) % 7
            yield match.span(), {today + timedelta(ahead), today + timedelta(ahead + 7)}
        else:
            yield match.span(), {today + timedelta(match["name"] not in words("figures.today"))}


def dates_after(start: date, period: Period) -> set[date]:
    """Where a period ends. A negative count of days goes back."""
    count = int(period.number)
    if period.unit in ("month", "year"):
        years, months = divmod(start.month - 1 + count * (12 if period.unit == "year" else 1), 12)
        return Day(months + 1, start.day, start.year + years).near(start)
    days = {"hour": count // 24, "day": count, "business_day": count, "week": count * 7}.get(period.unit, 0)
    if not 0 < abs(days) <= _LONGEST_DAYS:
        return set()
    if period.unit != "business_day":
        return {start + timedelta(days)}
    following = (start + timedelta(ahead) for ahead in range(1, 2 * days + 3))
    return set([one for one in following if one.weekday() < 5][days - 1 : days])
