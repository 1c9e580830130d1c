"""Dates as people, spreadsheets and other systems spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from deskwren.errors import DeskwrenError
from deskwren.parsing.dates import words
from deskwren.parsing.dates.calendars import IslamicYear, gregorian

_LONGEST = 100
_EXCEL_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_EXCEL_DAYS = range(25_569, 73_051)  # 1970 to 2099
_YEARS = range(1900, 2200)

# CST, IST and BST each name several zones, so they are taken as the reader's own.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "msk": 3},
    **{"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "brt": -3},
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}

_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d{8}T")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?)"
    rf"(?:[:h{words.HOUR}](?P<minute>\d\d?)[{words.MINUTE}]?"
    r"|(?<= \d\d)\.(?P<dotted>\d\d)$|(?= ?[ap]\.? ?m\b))"
    rf"(?::?(?P<second>\d\d?)(?:[.,](?P<fraction>\d+))?[{words.SECOND}]?)?"
    r"(?: ?(?P<half>[ap])\.? ?m\b\.?)?"
    r"(?: ?(?:utc|gmt)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?"
    rf"| ?(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?"
)
_DIGIT = re.compile(r"\d")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")


class NotADate(DeskwrenError):
    """The message leaves the text out, because a wrong column may hold a customer's words."""


class AmbiguousDate(DeskwrenError):
    def __init__(self, text: str) -> None:
        super().__init__(f"the date {text} may have the day or the month first")


class DateReader:
    """Reads the dates of one file. Give `learn` all of them first, unless the order is known.

    `order` is `dmy`, `mdy` or `ymd`. A time that names no zone is taken to be in `zone`.
    """

    def __init__(self, zone: tzinfo = UTC, order: str | None = None) -> None:
        self._zone = zone
        self.order = order

    def learn(self, texts: Iterable[str]) -> None:
        """Take the order from the first date that can be read in only one way, and stop there."""
        for text in () if self.order else texts:
            with suppress(ValueError):
                if (plain := words.without_era(_plain(text))) and not _ISO.match(plain):
                    fields, month = _fields(_CLOCK.sub(" ", plain, count=1))
                    if not month and len(fields[0]) <= 2 and len(found := _readings(fields)) == 1:
                        (self.order,) = found
                        return

    def read(self, text: str) -> datetime:
        try:
            at = self._read(text.strip())
            if at.year in _YEARS:
                return at if at.tzinfo else at.replace(tzinfo=self._zone)
        except IslamicYear:
            raise NotADate(
                "the date is in the Islamic calendar: choose the Gregorian one, and export again"
            ) from None
        except (ValueError, OverflowError, OSError):
            pass
        order = f" in the order {self.order}" if self.order else ""
        raise NotADate(f"the date cannot be read{order}: write it like 2025-02-03 14:30")

    def _read(self, text: str) -> datetime:
        if _ISO.match(text):
            with suppress(ValueError):
                if (at := datetime.fromisoformat(text)).year in _YEARS:
                    return at
        plain = words.without_era(_plain(text))
        if _NUMBER.fullmatch(plain):
            return _from_number(plain.replace(",", "."))
        clock = _CLOCK.search(plain)
        day = self._day(_CLOCK.sub(" ", plain, count=1))
        midnight = datetime(day.year, day.month, day.day)  # noqa: DTZ001
        return _with_clock(midnight, clock) if clock else midnight

    def _day(self, text: str) -> date:
        fields, month = _fields(text)
        if month:
            year, day = fields if len(fields[0]) == 4 else reversed(fields)
            return gregorian(year, month, int(day))
        if len(fields[0]) > 2 or any(sign in text for sign in words.YEAR):
            return _in_order(fields, "ymd")
        if self.order:
            return _in_order(fields, self.order)
        readings = _readings(fields)
        # Those who write dates with dots put the day first.
        if "dmy" in readings and re.search(r"\d\. ?\d+\.", text):
            return readings["dmy"]
        if len(set(readings.values())) > 1:
            raise AmbiguousDate("/".join(fields))
        if not readings:
            raise ValueError
        return next(iter(readings.values()))


def has_unknown_words(text: str) -> bool:
    """Whether the words beside the time are neither a part of the day nor ones that leave it as it is."""
    clock = _CLOCK.search(words.plain(text))
    if not clock or _first_hour(clock) is not None:
        return False
    return not words.are_fillers(" ".join(_beside(clock)))


def _first_hour(clock: re.Match[str]) -> int | None:
    """The first of the twelve hours that a time can be in, if its words say so."""
    if clock["half"]:
        return 12 if clock["half"] == "p" else 0
    return next((hour for hour in map(words.first_hour, _beside(clock)) if hour is not None), None)


def _beside(clock: re.Match[str]) -> tuple[str, str]:
    """What follows the time and what comes before it, each as far as the next digit."""
    after, before = clock.string[clock.end() :], clock.string[: clock.start()]
    return _DIGIT.split(after)[0], _DIGIT.split(before)[-1]


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        raise ValueError
    return words.plain(text)


def _fields(text: str) -> tuple[list[str], int | None]:
    """Three numbers, or two and a month that was spelled out."""
    tokens = _TOKEN.findall(text)
    numbers = [token for token in tokens if token.isdigit()]
    # The last name counts: "mar" is also Tuesday in Spanish, and the weekday comes first.
    months = [month for token in tokens if (month := words.month(token))]
    if len(numbers) == 3:
        return numbers, None
    if len(numbers) == 2 and months:
        return numbers, months[-1]
    raise ValueError


def _in_order(fields: list[str], order: str) -> date:
    return gregorian(fields[order.index("y")], int(fields[order.index("m")]), int(fields[order.index("d")]))


def _readings(fields: list[str]) -> dict[str, date]:
    found = {}
    for order in ("dmy", "mdy"):
        with suppress(ValueError):
            found[order] = _in_order(fields, order)
    return found


def _from_number(text: str) -> datetime:
    digits = len(text.partition(".")[0])
    if int(float(text)) in _EXCEL_DAYS:
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if digits in (8, 14):
        return datetime.strptime(text, "%Y%m%d" if digits == 8 else "%Y%m%d%H%M%S")  # noqa: DTZ007
    if digits in (9, 10, 12, 13, 16, 19):
        # Unix time, in seconds or in thousandths, millionths or billionths of one.
        return datetime.fromtimestamp(float(text) / 1000 ** ((digits - 9) // 3), UTC)
    raise ValueError


def _with_clock(day: datetime, clock: re.Match[str]) -> datetime:
    hour, first = int(clock["hour"]), _first_hour(clock)
    if first is not None and hour <= 12:
        hour = (first + (hour - first) % 12) % 24
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif clock["zone"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[clock["zone"]]))
    return day.replace(
        hour=hour,
        minute=int(clock["minute"] or clock["dotted"] or 0),
        second=int(clock["second"] or 0),
        microsecond=int((clock["fraction"] or "").ljust(6, "0")[:6]),
        tzinfo=zone,
    )
