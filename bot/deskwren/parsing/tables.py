"""The rows of a CSV or TSV file as people really save it. Every cell stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import one_line, printable
from deskwren_prompts import DEFAULT_LANGUAGE, LOCALES, locale

MAX_LINE_CHARACTERS = 16_000_000
_HEAD_CHARACTERS = 256 * 1024
_ROWS_ABOVE_HEADER = 50
_LONGEST_HEADER_SHOWN = 60
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t|]*\s*$', re.IGNORECASE)

Names = Mapping[str, Iterable[str]]
"""For each wanted column, the headers that it may have, the likeliest first."""


class TableError(DeskwrenError):
    def __init__(self, cause: str, row: int | None = None) -> None:
        self.cause = cause
        self.place = f"row {row}" if row else ""
        super().__init__(f"{self.place}: {cause}" if row else cause)


class NoHeader(TableError):
    def __init__(self, headers: list[str]) -> None:
        super().__init__("no row names the columns that are needed")
        self.headers = headers
        """The cells of the row that looks most like a header."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]
    """One for each header."""
    columns: Mapping[str, int]
    part: int = 0
    """How often the header has been repeated above it, as it is in files that were joined end to end."""

    def __getitem__(self, column: str) -> str:
        """A wanted column's cell, trimmed. It is empty if the table has no such column."""
        return self.cells[self.columns[column]].strip() if column in self.columns else ""


@dataclass(frozen=True, slots=True)
class Table:
    headers: list[str]
    columns: Mapping[str, int]
    """Where each wanted column was found."""
    rows: Iterator[Row]
    """Those below the header, less the empty ones. They are read as they are asked for."""

    def described_columns(self) -> str:
        """Which header was taken for what, in the file's order: `number = Order ID, email = Buyer`."""
        taken = sorted(self.columns.items(), key=lambda one: one[1])
        return ", ".join(f"{column} = {_shown(self.headers[index])}" for column, index in taken)


def _shown(header: str) -> str:
    return printable(one_line(header))[:_LONGEST_HEADER_SHOWN]


def header_key(header: str) -> str:
    """What is left of a header without its case, accents, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header[:200]).casefold()))


def usual_headers(table: str) -> dict[str, list[str]]:
    """Each column of a table in the locales, with its headers: English first, then the others by rank."""
    ranked = sorted(
        (code != DEFAULT_LANGUAGE, rank, header_key(name), column, name)
        for code in LOCALES
        for column, names in locale(code).get(table, {}).items()
        for rank, name in enumerate(names)
    )
    # The columns keep the order of the English table, in which they choose their headers.
    headers: dict[str, list[str]] = {column: [] for column in locale(DEFAULT_LANGUAGE).get(table, {})}
    for *_, column, name in ranked:
        headers.setdefault(column, []).append(name)
    return headers


def read_table(
    stream: TextIO,
    names: Names,
    enough: Callable[[Collection[str]], bool],
    loose_key: Callable[[str], str] | None = None,
) -> Table:
    """Find the separator and the header: the first row in which `enough` of the wanted columns are named.

    `loose_key` is a second reading of the headers, for the columns that none names exactly.
    """
    head = (stream.read(_HEAD_CHARACTERS) + stream.readline(MAX_LINE_CHARACTERS)).lstrip("\ufeff")
    separators = _SEPARATORS
    first, _, rest = head.partition("\n")
    if declared := _SEPARATOR_LINE.match(first):
        separators, head = declared[1].strip('"\r') or separators, rest
    # The library's own limit is one for the whole process, and too low for a pasted email.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    keys = {column: [header_key(name) for name in usual] for column, usual in names.items()}
    tops = {separator: _top(head, separator) for separator in separators}
    found = [
        (number, separator, cells, columns)
        for separator, top in tops.items()
        for number, cells in enumerate(top, 1)
        if enough(columns := _columns(cells, keys, loose_key))
    ]
    if not found:
        widest = max((row for top in tops.values() for row in top[:10]), key=_filled, default=[])
        raise NoHeader([cell.strip() for cell in widest if cell.strip()])
    # A title such as "Name, Date" may name some of the columns, but the header names more.
    number, separator, headers, columns = max(found, key=lambda one: (len(one[3]), -one[0], len(one[2])))
    headers = [header.strip() for header in headers]
    lines = chain(io.StringIO(head, newline=""), iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""))
    return Table(headers, columns, _rows(islice(_records(lines, separator), number, None), headers, columns))


def _top(head: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
        rows.extend(islice(reader, _ROWS_ABOVE_HEADER))
    return rows


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _columns(
    cells: list[str], keys: Mapping[str, list[str]], loose_key: Callable[[str], str] | None
) -> dict[str, int]:
    columns: dict[str, int] = {}
    for key_of in filter(None, (header_key, loose_key)):
        free: dict[str, int] = {}
        for index, cell in enumerate(cells[:1000]):
            if index not in columns.values():
                free.setdefault(key_of(cell), index)
        free.pop("", None)
        for column, usual in keys.items():
            if column not in columns and (key := next((key for key in usual if key in free), None)):
                columns[column] = free.pop(key)
    return columns


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    number, ended = 1, False
    taken: list[str] = []

    def feed() -> Iterator[str]:
        nonlocal ended
        size = 0
        for line in lines:
            size = size + len(line) if taken else len(line)
            if size > MAX_LINE_CHARACTERS:
                raise TableError(
                    f"it is over {MAX_LINE_CHARACTERS:,} characters: look for an open quote.", number
                )
            taken.append(line)
            yield line
        ended = True

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            # A stray quote within one line is harmless; one that runs on would swallow the next rows.
            if ended or (len(taken) > 1 and not _well_quoted(taken, separator)):
                raise TableError("a quote is opened and not closed: close it, or double it.", number)
            yield number, cells
            number += 1
            taken.clear()
    except csv.Error:
        raise TableError("it cannot be split into cells: save the file as CSV again.", number) from None


def _well_quoted(lines: list[str], separator: str) -> bool:
    unpadded = (re.sub(rf'" +(?={re.escape(separator)}|\s*$)', '"', line) for line in lines)
    try:
        next(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _rows(
    records: Iterable[tuple[int, list[str]]], headers: list[str], columns: Mapping[str, int]
) -> Iterator[Row]:
    width, part = len(headers), 0
    for number, cells in records:
        if not any(map(str.strip, cells)):
            continue
        if [cell.strip("\ufeff ") for cell in cells] == headers:
            part += 1
            continue
        if len(cells) > width and _filled(cells[width:]):
            cause = f"it has {len(cells)} cells under {width} headers: quote any cell with a separator."
            raise TableError(cause, number)
        yield Row(number, cells[:width] + [""] * (width - len(cells)), columns, part)
