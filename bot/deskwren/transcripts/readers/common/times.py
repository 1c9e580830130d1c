"""The times of one file's messages, with errors that name the place and the flag."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime

from deskwren.parsing.dates import AmbiguousDate, DateReader, NotADate
from deskwren.transcripts.entries import ReadOptions
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, values_under

_NEEDS_NO_ORDER = re.compile(r"\d{4}")
_BLANKS = frozenset({"", "-", "null", "none", "n/a", "na", "nan", "nat", "\\n"})


def read_time(dates: DateReader, text: str, file: str, place: str) -> datetime:
    try:
        return dates.read(text)
    except AmbiguousDate as error:
        cause = f"{error}: say which with --date-order dmy or --date-order mdy."
        raise Unclear(file, cause, "date_order", ["dmy", "mdy"], place) from None
    except NotADate as error:
        raise TranscriptError(file, f"{error}.", place) from None


class Times:
    """`all_dates` goes through the file again, and is called only if a date may have either order."""

    def __init__(self, file: str, options: ReadOptions, all_dates: Callable[[], Iterable[str]]) -> None:
        self._file = file
        self._dates = DateReader(options.zone, options.date_order)
        self._all_dates: Callable[[], Iterable[str]] | None = all_dates

    def read(self, text: str, place: str) -> datetime | None:
        if text.strip().lower() in _BLANKS:
            return None
        if self._all_dates and not _NEEDS_NO_ORDER.match(text):
            self._dates.learn(self._all_dates())
            self._all_dates = None
        return read_time(self._dates, text, self._file, place)


class JsonTimes(Times):
    def __init__(self, source: InputFile, options: ReadOptions, *keys: str) -> None:
        super().__init__(source.name, options, lambda: values_under(source, *keys))
        self._keys = keys

    def of(self, node: Node) -> datetime | None:
        return self.read(next(filter(None, map(node.text, self._keys)), ""), node.place)
