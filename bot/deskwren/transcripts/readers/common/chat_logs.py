"""What the formats with a message to a line share: time stamps, and messages that run over several lines."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from deskwren.language.cues import pattern
from deskwren.parsing.dates import DateReader
from deskwren.parsing.dates.words import DAY, MONTH, YEAR
from deskwren.transcripts.entries import DateOrder, ReadOptions
from deskwren.transcripts.errors import MAX_MESSAGE_CHARACTERS, TranscriptError
from deskwren.transcripts.files.source import COLOUR_CODE, InputFile
from deskwren.transcripts.readers.common.times import read_time

Header = TypeVar("Header")

INVISIBLE = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
OPENING_LINES = 8
"""A log's first message must be within this many non-blank lines."""


def _any_of(key: str) -> str:
    return pattern(f"<chat_logs.{key}>").pattern


_OF = rf"(?:{_any_of('around_month')}\s)?"
_ORDINAL = _any_of("after_day")
_WORD = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"(?:{_WORD},?\s)?"
    rf"(?:\d{{1,4}}\u200f?[/.\-{YEAR}]\s?\d\d?\u200f?[/.\-{MONTH}]\s?\d{{1,4}}(?!\d)[.{DAY}]?"
    rf"|\d\d?(?:{_ORDINAL}|\.)?[\s\-]{_OF}{_WORD},?[\s\-]{_OF}\d{{2,4}}"
    rf"|{_WORD}\s\d\d?{_ORDINAL}?,?\s\d{{4}})"
)
_DIGITS = r"\d\d?(?:[:.h]|\sh\s)\d\d(?:[:.]\d\d(?:\.\d{1,6})?)?"
CLOCK = (
    rf"(?:{_any_of('before_time')}\s?)?{_DIGITS}"
    rf"(?:[\s_?]?(?:[ap]\.?[\s?]?m\b\.?|{_any_of('after_time')}(?!\w)))?"
    r"(?:Z\b|\s?(?:UTC|GMT)\b(?:[+-]\d\d?(?::?\d\d)?)?|\s?[+-]\d\d:?\d\d)?"
)
STAMP = (
    rf"(?:{_DATE}(?:[,،]?\s{{1,2}}(?:{_any_of('between_date_and_time')}\s)?|T|(?<=[{DAY}])){CLOCK}"
    rf"|{CLOCK},?\s{_DATE})"
)
"""A date with a time, in any region's spelling. To be matched without regard to letter case."""

_ANY_WORD = r"(?:[^\s\d:：\[\]()\-–/,،|+]|(?<=\w)-(?=[^\W\d])){1,24}+"
_PHRASE = rf"{_ANY_WORD}(?:[,،]?\s{_ANY_WORD}){{0,4}}"
_WORDY_CLOCK = rf"(?:{_PHRASE}[,،]?\s?)?{_DIGITS}(?:\s?{_PHRASE})?"
WORDY_STAMP = (
    rf"(?:(?:[^\W\d]{{1,2}}\s?)?{_DATE}(?:[,،]?[\s\u200e\u200f]{{1,3}}|(?<=[{DAY}])){_WORDY_CLOCK}"
    rf"|{_WORDY_CLOCK},?\s{_DATE})"
)
"""A stamp with an era, or with any words beside its time. Something must mark where it ends."""

_ANY_DATE = r"\d{1,4}\D{1,14}\d\d?\D{1,3}\d{1,4}|\d\d?\D{3,16}\d{2,4}"
_LIKE_A_HEADER = re.compile(
    rf"\W{{0,4}}(?:[^\s\d]{{1,10}}\s?)?(?:(?:{_ANY_DATE})\D{{1,30}}{_DIGITS}|{_DIGITS}\D{{1,30}}(?:{_ANY_DATE}))"
    r".{0,40}?(?:\s[-–—]\s|[\]:：](?!\d))"
)
_DOTTED_CLOCK = re.compile(r"(?<![\d./\-])(\d\d?)(?:\.|\sh\s)(\d\d)(?:\.(\d\d))?(?=\D*$|,?\s\D*\d+/)")
_NO_INVISIBLES = dict.fromkeys(map(ord, INVISIBLE))


def tidy_name(name: str) -> str:
    """A speaker's name without direction marks, and with ordinary spaces and hyphens."""
    name = unicodedata.normalize("NFC", name)
    return " ".join(name.translate(_NO_INVISIBLES).replace("\u2011", "-").split())


def opening_lines(source: InputFile) -> list[str]:
    """The first lines that are not blank, or none if the file starts like JSON or HTML."""
    if re.match(r'\s*(?:[{<]|\[\s*[\[{"])', source.head):
        return []
    return [line for line in COLOUR_CODE.sub("", source.head).split("\n") if line.strip()][:200]


def blocks(
    source: InputFile, options: ReadOptions, header_of: Callable[[str], Header | None]
) -> Iterator[tuple[int, Header | None, list[str]]]:
    """Each header with its line number and its continuation lines. Text above the first has no header."""
    start, header, characters = 1, None, 0
    lines: list[str] = []
    doubtful = first_doubtful = 0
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
            if _LIKE_A_HEADER.match(line):
                doubtful, first_doubtful = doubtful + 1, first_doubtful or number
    if header or "".join(lines).strip():
        yield start, header, lines
    if doubtful:
        more = f" and {doubtful - 1:,} more" if doubtful > 1 else ""
        options.remarks.warnings.append(
            f"{source.name}, line {first_doubtful}{more}: it looks like the start of a message, but is kept "
            "with the text above it. If it is a message, write its date and time like the others."
        )


class Stamps:
    """Reads one log's time stamps. Day and month order comes from its dates, or else from --date-order."""

    def __init__(self, source: InputFile, options: ReadOptions, stamps: Iterable[str]) -> None:
        self._name = source.name
        year_first = options.date_order is DateOrder.YEAR_FIRST
        self._dates = DateReader(options.zone, options.date_order if year_first else None)
        # A year of four digits at the start says nothing about the other dates.
        self._dates.learn(usual_stamp(stamp) for stamp in stamps if not stamp[:4].isdigit())
        self._dates.order = self._dates.order or options.date_order

    def read(self, stamp: str, line: int) -> datetime:
        return read_time(self._dates, usual_stamp(stamp), self._name, f"line {line}")


def usual_stamp(stamp: str) -> str:
    """With colons in the time, and with spaces between its parts."""
    # An older encoding leaves a question mark for the narrow space before AM.
    stamp = stamp.replace("_", " ").replace("?", " ")
    if ":" not in stamp:
        stamp = _DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), stamp)
    return stamp
