"""What the formats with a message to a line share: time stamps, and messages that run over several lines."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from deskwren.dates import AmbiguousDate, DateReader, NotADate
from deskwren.transcripts.entries import DateOrder, ReadOptions
from deskwren.transcripts.limits import MAX_MESSAGE_CHARACTERS
from deskwren.transcripts.problems import TranscriptError, Unclear
from deskwren.transcripts.source import Source

Header = TypeVar("Header")

INVISIBLE = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
OPENING_LINES = 8
"""A log's first message stands within so many lines, blank ones aside."""

_WORD = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"(?:{_WORD},?\s)?"
    r"(?:\d{1,4}\u200f?[/.\-年]\s?\d\d?\u200f?[/.\-月]\s?\d{1,4}(?!\d)[.日]?"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[\s\-](?:de\s)?{_WORD},?[\s\-](?:de\s)?\d{{2,4}}"
    rf"|{_WORD}\s\d\d?(?:st|nd|rd|th)?,?\s\d{{4}})"
)
_MORNING = r"vorm\.|오전|ص|ÖÖ|π\.μ\."
_AFTERNOON = r"nachm\.|abends|오후|م|ÖS|μ\.μ\."
CLOCK = (
    rf"(?:(?:凌晨|[早晚]上|清晨|[上中下]午|傍晚|午[前後]|{_MORNING}|{_AFTERNOON})\s?)?"
    r"\d\d?[:.h]\d\d(?:[:.]\d\d(?:\.\d{1,6})?)?"
    rf"(?:[\s_?]?(?:[ap]\.?[\s?]?m\b\.?|(?:{_MORNING}|{_AFTERNOON}|Uhr)(?!\w)))?"
    r"(?:Z\b|\s?(?:UTC|GMT)\b(?:[+-]\d\d?(?::?\d\d)?)?|\s?[+-]\d\d:?\d\d)?"
)
STAMP = rf"(?:{_DATE}(?:[,،]?\s{{1,2}}(?:(?:at|à|um|às|klo|kl\.)\s)?|T|(?<=日)){CLOCK}|{CLOCK},?\s{_DATE})"
"""A date with a time, in any region's spelling. To be matched without regard to letter case."""

_DOTTED_CLOCK = re.compile(r"(?<![\d./\-])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?=\D*$)")
_HALF = re.compile(rf"(?<![^\W\d])(?:({_MORNING})|{_AFTERNOON})\s?([\d:]*)")
_NO_INVISIBLES = dict.fromkeys(map(ord, INVISIBLE))


def tidy_name(name: str) -> str:
    """A speaker's name without direction marks, and with ordinary spaces and hyphens."""
    name = unicodedata.normalize("NFC", name)
    return " ".join(name.translate(_NO_INVISIBLES).replace("\u2011", "-").split())


def opening_lines(source: Source) -> list[str]:
    """The first lines that are not blank, or none if the file starts like JSON or HTML."""
    if re.match(r'\s*(?:[{<]|\[\s*[\[{"])', source.head):
        return []
    return [line for line in source.head.split("\n") if line.strip()][:200]


def blocks(
    source: Source, header_of: Callable[[str], Header | None]
) -> Iterator[tuple[int, Header | None, list[str]]]:
    """Each header with its line number and the lines that go on from it. A title comes with no header."""
    start, header, characters = 1, None, 0
    lines: list[str] = []
    for number, line in source.lines():
        if found := header_of(line):
            if header or "".join(lines).strip():
                yield start, header, lines
            start, header, lines, characters = number, found, [], 0
        elif (characters := characters + len(line) + 1) > MAX_MESSAGE_CHARACTERS:
            cause = f"the message is over the limit of {MAX_MESSAGE_CHARACTERS:,} characters: shorten it."
            raise TranscriptError(source.name, cause, f"line {start}")
        else:
            lines.append(line)
    if header or "".join(lines).strip():
        yield start, header, lines


class Stamps:
    """Reads one log's time stamps. Its own dates settle their order, and failing that the operator does."""

    def __init__(self, source: Source, options: ReadOptions, stamps: Iterable[str]) -> None:
        self._name = source.name
        year_first = options.date_order is DateOrder.YEAR_FIRST
        self._dates = DateReader(options.zone, options.date_order if year_first else None)
        # A year of four digits at the start says nothing about the other dates.
        self._dates.learn(_usual(stamp) for stamp in stamps if not stamp[:4].isdigit())
        self._dates.order = self._dates.order or options.date_order

    def read(self, stamp: str, line: int) -> datetime:
        try:
            return self._dates.read(_usual(stamp))
        except AmbiguousDate as error:
            cause = f"{error}: say which with --date-order dmy or --date-order mdy."
            raise Unclear(self._name, cause, "date_order", ["dmy", "mdy"], f"line {line}") from None
        except NotADate as error:
            raise TranscriptError(self._name, f"{error}.", f"line {line}") from None


def _usual(stamp: str) -> str:
    """With colons in the time, and with am or pm for the half of the day."""
    # An older encoding leaves a question mark for the narrow space before AM.
    stamp = stamp.replace("_", " ").replace("?", " ")
    if ":" not in stamp:
        stamp = _DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), stamp)
    return _HALF.sub(lambda half: f"{half[2]} {'am' if half[1] else 'pm'}", stamp)
