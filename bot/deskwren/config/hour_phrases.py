"""Opening hours as an owner would say them: `9am to 5pm weekdays, closed on Sundays`.

The text is cut into parts, and the parts are grouped into clauses, each with some days and their times.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from deskwren.language.cues import meanings, pattern
from deskwren.text.normalize import fold

CLEAR_TIMES = "on the 24-hour clock or with am or pm after each time"
_WEEK = range(7)
_MOST_PARTS = 28
_ALL_DAY = ("0", "24")
_EARLIEST_HOUR = 6
"""A shop that writes an earlier one may well mean the afternoon."""

_TO = r" ?(?:[-‐–—−~]|<hours.to>) ?"
_TIME = r"(?:<hours.times>|\d{1,2}(?:[:.h]?\d\d)?(?: ?<hours.oclock>)?(?: ?<hours.clock>)?)"
_PART = (
    rf"(?P<between><hours.between> )?(?P<opens>{_TIME})"
    rf"(?:{_TO}|(?(between) <hours.also> |(?!)))(?P<closes>{_TIME})(?!\d)"
    rf"|(?P<first><hours.days>)(?:\.?{_TO}(?P<last><hours.days>))?\.?"
    r"|(?P<all_day><hours.all_day>)|(?P<closed><hours.closed>)|(?P<but><hours.except>)"
)
_GAP = r"(?P<stop>[;|.])|(?P<comma>,)|(?P<also>[&/+]|<hours.also>)|(?P<dash>[-–—])|[ :()!]|<hours.fillers>"
# In the letters of `_Part.kind`. Times with no days are for every day.
_CLAUSE = re.compile(r"D+(XD+)?(T+|C)|(T+|C)D+(XD+)?|D*T+(XD+)?")


class BadHours(ValueError):
    def __init__(self, how: str = "or 9am to 5pm weekdays") -> None:
        super().__init__(f"it should be opening hours such as Mon-Fri 09:00-17:00, Sat 10:00-14:00, {how}")


class Opening(NamedTuple):
    weekday: int
    opens: str
    closes: str
    """Like `opens`, in the plain form: `9`, `17:30` or `5:30pm`."""


class _Break(IntEnum):
    """How strongly two parts are set apart."""

    SPACE = 0
    ALSO = 1
    COMMA = 2
    STOP = 3


class _Part(NamedTuple):
    kind: str
    """D for days, T for times, C for "closed" and X for "except"."""
    before: _Break = _Break.SPACE
    days: Sequence[int] = ()
    times: tuple[str, str] = ("", "")


def days_from(first: int, last: int) -> list[int]:
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def read_phrase(text: str) -> list[Opening]:
    """Clauses end at the strongest breaks that leave each one whole. If that can go two ways, it raises."""
    parts = _parts(text)
    _check_times([part.times for part in parts if part.kind == "T"])
    for weakest in reversed(_Break):
        readings = [found for clauses in _groupings(parts, weakest) if (found := _openings(clauses))]
        if len({frozenset(reading) for reading in readings}) > 1:
            raise BadHours("with each group of days before its times")
        if readings:
            return readings[0]
    raise BadHours


def _parts(text: str) -> list[_Part]:
    text = " ".join(fold(text).replace("\n", ",").split())
    text = pattern(r"(?<![\d:.])<hours.always>(?![\d:])", folded=True).sub("-".join(_ALL_DAY), text)
    parts: list[_Part] = []
    position, before, after_dash = 0, _Break.SPACE, False
    while position < len(text):
        found = pattern(f"{_PART}|{_GAP}", folded=True).match(text, position)
        if found is None or len(parts) > _MOST_PARTS:
            raise BadHours
        position = found.end()
        if part := _part(found):
            # A dash may lead from days to their times, but "Mon-Wed-Fri" is neither a range nor a list.
            if after_dash and parts and parts[-1].kind == part.kind:
                raise BadHours
            parts.append(part._replace(before=before))
            before, after_dash = _Break.SPACE, False
        elif found["dash"]:
            after_dash = True
        elif found.lastgroup:
            before = max(before, _Break[found.lastgroup.upper()])
    return parts


def _part(found: re.Match[str]) -> _Part | None:
    if found["opens"]:
        return _Part("T", times=(_plain_time(found["opens"]), _plain_time(found["closes"])))
    if found["all_day"]:
        return _Part("T", times=_ALL_DAY)
    if found["first"]:
        first, last = (meanings("hours.days").get(found[end], "") for end in ("first", "last"))
        if last and len(first + last) > 2:
            raise BadHours
        return _Part("D", days=days_from(int(first), int(last)) if last else list(map(int, first)))
    return _Part("C") if found["closed"] else _Part("X") if found["but"] else None


def _plain_time(written: str) -> str:
    if named := meanings("hours.times").get(written):
        return named
    digits, words = re.findall(r"(\d+(?:\D\d\d)?)(.*)", written)[0]
    half = meanings("hours.clock").get(pattern("<hours.oclock>", folded=True).sub("", words).strip(), "")
    clock = re.sub(r"(?<=\d)\D?(?=\d\d$)", ":", digits)
    if half == "am" and _hour(clock) > 12:
        raise BadHours(CLEAR_TIMES)
    return clock + half


def _hour(time: str) -> int:
    return int(re.split(r"\D", time)[0])


def _check_times(ranges: Sequence[tuple[str, str]]) -> None:
    """Raises for a range such as `1-5`, `8-10`, `6pm-11` or `7 to midnight`, which has two meanings."""
    counts_to_24 = any(_hour(time) > 12 for times in ranges if times != _ALL_DAY for time in times)
    for opens, closes in ranges:
        first, last = _hour(opens), _hour(closes)
        if not _could_be_either(closes):
            is_clear = not (_could_be_either(opens) and closes.endswith("am") and last % 12 <= first)
        elif last == 12 and _EARLIEST_HOUR <= first < 12:
            is_clear = not opens.endswith("pm")
        else:
            on_24_hour_clock = (counts_to_24 or opens.startswith("0")) and not opens.endswith("m")
            is_clear = on_24_hour_clock and (first > 12 or _EARLIEST_HOUR <= first < last)
        if not is_clear:
            raise BadHours(CLEAR_TIMES)


def _could_be_either(time: str) -> bool:
    """Whether it may be before noon or after."""
    return not time.endswith("m") and not time.startswith("0") and _hour(time) <= 12


def _groupings(parts: Sequence[_Part], weakest: _Break) -> Iterator[list[Sequence[_Part]]]:
    """Each way to cut the parts into clauses, at no break weaker than `weakest` and at every stop."""
    for end in range(1, len(parts) + 1):
        clause, rest = parts[:end], parts[end:]
        if _CLAUSE.fullmatch("".join(part.kind for part in clause)):
            if not rest:
                yield [clause]
            # Times with no days cannot stand beside other times, so that cut is not worth following.
            elif rest[0].before >= weakest and (_has(clause, "D") or rest[0].kind != "T"):
                yield from ([clause, *others] for others in _groupings(rest, weakest))
        if rest and rest[0].before is _Break.STOP:
            return


def _openings(clauses: Sequence[Sequence[_Part]]) -> list[Opening]:
    """Empty if the clauses make no sense together."""
    if not all(map(_days, clauses)):
        return []
    closed = {day for clause in clauses if _has(clause, "C") for day in _days(clause)}
    timed = [clause for clause in clauses if not _has(clause, "C")]
    openings: list[Opening] = []
    for clause in timed:
        days = [day for day in _days(clause) if day not in closed]
        names_days = any(part.days for part in _split_at_except(clause)[0])
        if not days or (len(timed) > 1 and not names_days):
            return []
        openings += (Opening(day, *part.times) for part in clause if part.kind == "T" for day in days)
    return openings


def _has(clause: Sequence[_Part], kind: str) -> bool:
    return any(part.kind == kind for part in clause)


def _split_at_except(clause: Sequence[_Part]) -> tuple[Sequence[_Part], Sequence[_Part]]:
    at = next((at for at, part in enumerate(clause) if part.kind == "X"), len(clause))
    return clause[:at], clause[at:]


def _days(clause: Sequence[_Part]) -> list[int]:
    """Empty if it excepts a day that it does not have, or names one twice, as "daily, Mon-Fri" does."""
    named, excepted = ([day for part in some for day in part.days] for some in _split_at_except(clause))
    days = named or _WEEK
    is_clear = len(set(days)) == len(days) and set(days) >= set(excepted)
    return [day for day in days if day not in excepted] if is_clear else []
