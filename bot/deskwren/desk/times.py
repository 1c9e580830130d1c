"""Times and lengths of time, as people read and write them."""

import re
from datetime import date, datetime, timedelta, tzinfo

from deskwren_prompts import translate

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DELAY = re.compile(
    r"(?:in )?(\d{1,4}(?:[.,]\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)\b[\s,:]*",
    re.I,
)
_LONGEST_DELAY = timedelta(days=366)


def when(at: datetime, zone: tzinfo, language: str) -> str:
    """Such as "Monday, December 28 at 9:00 AM"."""
    local = at.astimezone(zone)
    return translate(
        language,
        "day_and_time",
        weekday=_name(language, "weekdays", local.weekday()),
        day=local.day,
        month=_name(language, "months", local.month - 1),
        time=local.strftime(translate(language, "clock_format")).removeprefix("0"),
    )


def date_in_words(day: date, language: str) -> str:
    """Such as "December 28, 2026"."""
    month = _name(language, "months", day.month - 1)
    return translate(language, "full_date", day=day.day, month=month, year=day.year)


def _name(language: str, names: str, index: int) -> str:
    return translate(language, names).split(",")[index].strip()


def how_long(span: timedelta) -> str:
    seconds = span.total_seconds()
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{round(seconds / size)} {unit}"
    return f"{max(round(seconds), 0)} s"


def read_delay(text: str) -> tuple[timedelta, str] | None:
    """Split `2d refund` into how long and what. None if either is missing."""
    match = _DELAY.match(text)
    if match is None or not text[match.end() :]:
        return None
    delay = timedelta(**{_UNITS[match[2][0].lower()]: float(match[1].replace(",", "."))})
    return (delay, text[match.end() :]) if delay <= _LONGEST_DELAY else None
