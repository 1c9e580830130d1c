"""The days and months that a question names."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

from deskwren.memory.recall.cues import all_cues, any_of, whole
from deskwren_storage.records import END, START, Position
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import moment, stamp

_YEARS_BACK = 5
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_NUMERIC = re.compile(
    rf"(?:{_YEAR} ?[-/年] ?|(?<!\d)(?=\d\d? ?月))(?P<month>\d\d?)(?!\d)(?: ?[-/月] ?(?P<day>\d\d?)(?!\d))?"
)
_DAY = r"(?<!\d)(?P<{}>\d\d?)(?:st|nd|rd|th|er|\.)?(?!\d)"


@dataclass(frozen=True, slots=True)
class Period:
    year: int | None
    month: int
    day: int | None

    def spans(self, tx: Transaction, chat: str) -> list[tuple[Position, Position]]:
        """Its bounds in UTC, latest first. With no year of its own, it falls in each of the chat's last."""
        latest = tx.messages.places_before(chat, END, 1)
        if not latest or latest[0].at == START.at:
            return []
        last_year = moment(latest[0].at).year
        spans = []
        for year in [self.year] if self.year else range(last_year, last_year - _YEARS_BACK, -1):
            try:
                start = datetime(year, self.month, self.day or 1, tzinfo=UTC)
                end = start + timedelta(days=1) if self.day else (start + timedelta(days=31)).replace(day=1)
            except (ValueError, OverflowError):
                continue
            spans.append((Position(stamp(start), 0), Position(stamp(end), 0)))
        return spans


def period_in(folded: str) -> tuple[Period | None, str]:
    """The first date in the text, and the text without it."""
    for match in _in_words().finditer(folded):
        day = match["day_first"] or match["day_last"]
        # "May" alone is more often a verb, and "April" a name.
        if day or match["year"] or match["lead"] or match["month"].endswith("月"):
            return _found(match, _months()[match["month"]], day)
    if numeric := _NUMERIC.search(folded):
        return _found(numeric, int(numeric["month"]), numeric["day"])
    return None, folded


def _found(match: re.Match[str], month: int, day: str | None) -> tuple[Period, str]:
    period = Period(int(match["year"]) if match["year"] else None, month, int(day) if day else None)
    return period, f"{match.string[: match.start()]} {match.string[match.end() :].lstrip('月日号')}"


@cache
def _months() -> dict[str, int]:
    return {
        name: number
        for cues in all_cues()
        for number, names in enumerate(cues.words("months"), 1)
        for name in names.split()
    }


@cache
def _in_words() -> re.Pattern[str]:
    lead = whole(any_of([word for cues in all_cues() for word in cues.words("before_month")]))
    month = whole(any_of(list(_months())))
    return re.compile(
        rf"(?:{_DAY.format('day_first')} ?)?(?P<lead>{lead}[ -])?(?P<month>{month})"
        rf"(?: ?{_DAY.format('day_last')})?(?:,? ?(?:{lead} )?{_YEAR})?"
    )
