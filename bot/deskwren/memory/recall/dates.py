"""The days and months that a question names."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from deskwren.language.cues import meanings, pattern
from deskwren_storage.records import END, START, Position
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import moment, stamp

_YEARS_BACK = 5
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_DAY = r"(?<!\d)(?P<{}>\d\d?)(?:<recall.day_endings>|\.)?(?!\d)"
_IN_WORDS = (
    rf"(?:{_DAY.format('day_first')} ?)?(?P<lead><recall.before_month>[ -])?(?P<month><recall.months>)"
    rf"(?: ?{_DAY.format('day_last')})?(?:,? ?(?:<recall.before_month> )?{_YEAR})?"
)
_NUMERIC = (
    rf"(?:{_YEAR} ?(?:[-/]|<recall.year_marks>) ?|(?<!\d)(?=\d\d? ?<recall.month_marks>))"
    r"(?P<month>\d\d?)(?!\d)(?: ?(?:[-/]|<recall.month_marks>) ?(?P<day>\d\d?)(?!\d))?"
)


@dataclass(frozen=True, slots=True)
class Period:
    year: int | None
    month: int
    day: int | None

    def spans(self, tx: Transaction, chat: str) -> list[tuple[Position, Position]]:
        """Its bounds in UTC, latest first. With no year of its own, it is tried in the chat's last five."""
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
    for match in pattern(_IN_WORDS, folded=True).finditer(folded):
        day = match["day_first"] or match["day_last"]
        is_marked = pattern("<recall.month_marks>", folded=True).search(match["month"])
        # "May" alone is more often a verb, and "April" a name.
        if day or match["year"] or match["lead"] or is_marked:
            return _found(match, int(meanings("recall.months")[" ".join(match["month"].split())]), day)
    if numeric := pattern(_NUMERIC, folded=True).search(folded):
        return _found(numeric, int(numeric["month"]), numeric["day"])
    return None, folded


def _found(match: re.Match[str], month: int, day: str | None) -> tuple[Period, str]:
    period = Period(int(match["year"]) if match["year"] else None, month, int(day) if day else None)
    marks = pattern(r"\A<recall.month_marks|recall.day_marks>+", folded=True)
    rest = marks.sub("", match.string[match.end() :])
    return period, f"{match.string[: match.start()]} {rest}"
