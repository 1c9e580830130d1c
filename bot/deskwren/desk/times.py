"""Times and lengths of time, as people read and write them."""

import re
from datetime import datetime, timedelta, tzinfo

from deskwren_prompts import translate

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DELAY = re.compile(
    r"(?:in )?(\d{1,4}(?:[.,]\d+)?) ?(m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)\b[\s,:]*",
    re.I,
)
_LONGEST_DELAY = timedelta(days=366)


def when(at: datetime, zone: tzinfo, language: str) -> str:
    local = at.astimezone(zone)
    day = translate(language, "weekdays").split(",")[local.weekday()].strip()
    return f"{day} {local:%Y-%m-%d %H:%M} ({local:%Z})"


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
