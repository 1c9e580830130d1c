"""The sheets of an Excel workbook, each as the CSV text that saving it would give."""

import csv
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from deskwren.errors import DeskwrenError
from deskwren.parsing.files import UnreadableFile, at_home, open_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (BadZipFile, zlib.error, EOFError, ParseError, LookupError, ValueError, RuntimeError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c(?=[^<>]*?\sr="([A-Z]+)(\d+)")(?=[^<>]*?\ss="(\d+)")?[^<>]*(?<!/)>')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"} | dict.fromkeys(
    ("2", "4", "7", "8", "39", "40", "43", "44"), "0.00"
)
# Quoted text in a format may hold the signs that stand for digits, so they are swapped while it is read.
_HIDE_SIGNS, _SHOW_SIGNS = str.maketrans("#0?", "\1\2\3"), str.maketrans("\1\2\3", "#0?")
_FORMAT_MARKUP = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].')
_PLAIN_FORMAT = re.compile(r"([^#0?]*)([#,]*0[0,]*)(?:\.(0+))?([^#0?]*)")
_DIGITS_FORMAT = re.compile(r"[0 ()+-]+")

_Formats = Mapping[tuple[int, int], str]
"""Number formats by row and column, both counted from 0."""


class Sheet(NamedTuple):
    name: str
    """Empty for a CSV file."""
    text: str


class BrokenWorkbook(UnreadableFile):
    def __init__(self) -> None:
        super().__init__("it is damaged, or not a workbook: save it again as .xlsx or CSV.")


def is_workbook(stream: IO[bytes]) -> bool:
    """Whether a seekable stream starts as Excel's files do, whatever its name."""
    start = stream.read(len(_ZIP))
    stream.seek(0)
    return start in (_ZIP, _OLE)


def read_as_sheets(path: Path, encoding: str | None, max_bytes: int) -> tuple[list[Sheet], str]:
    """A workbook's sheets, or a text file as one sheet with its encoding. A pipe can be read too.

    An `UnreadableFile` gives a cause, to follow the file's name. A bad path's error is a whole sentence.
    """
    try:
        with at_home(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise DeskwrenError(f"{path} cannot be read ({error.strerror}): check the path.") from None
    if len(data) > max_bytes:
        raise UnreadableFile(f"it is over the limit of {max_bytes:,} bytes: split it.")
    if is_workbook(stream := io.BytesIO(data)):
        return read_sheets(stream), ""
    with open_text(stream, encoding) as text:
        return [Sheet("", text.read())], text.encoding


def read_sheets(stream: IO[bytes]) -> list[Sheet]:
    """The visible sheets that hold anything. An `UnreadableFile` gives a cause, to follow the file's name."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = stream.read()
    if data.startswith(_OLE):
        raise UnreadableFile(
            "it has a password, or is in the old .xls format: save it as .xlsx without a password."
        )
    sheets, size = [], 0
    try:
        # Checked first, because calamine allocates a sheet's whole rectangle at once.
        formats = dict(_checked_sheets(ZipFile(io.BytesIO(data))))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name, of_cells in formats.items():
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            for row, cells in enumerate(workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)):
                size += writer.writerow(
                    _text(one, of_cells.get((row, at), "")) for at, one in enumerate(cells)
                )
                if size > MAX_UNPACKED_BYTES:
                    raise _too_large()
            if text.getvalue().strip(',"\n '):
                sheets.append(Sheet(name, f"sep=,\n{text.getvalue()}"))
    except (CalamineError, *_DAMAGE):
        raise BrokenWorkbook from None
    if not sheets:
        raise UnreadableFile("it has no visible sheet with anything in it: fill one in.")
    return sheets


def _too_large() -> UnreadableFile:
    return UnreadableFile(
        f"it is over the limit of {MAX_CELLS:,} cells or {MAX_UNPACKED_BYTES:,} bytes unpacked: "
        "delete stray cells far from the table, or save it as CSV."
    )


def _checked_sheets(archive: ZipFile) -> Iterator[tuple[str, _Formats]]:
    """Each visible sheet with its number formats, which calamine does not give."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise _too_large()
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {one.attrib["Id"]: one.attrib["Target"].removeprefix("/").removeprefix("xl/") for one in links}
    styles, cells = _styles(archive), 0
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        path = paths[{key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]]
        if sheet.get("state", "visible") != "visible" or path.startswith("chartsheets"):
            continue
        formats, height, width = {}, 0, 0
        for cell in _FILLED_CELL.finditer(archive.read(f"xl/{path}")):
            row, column = int(cell[2]), _column_number(cell[1])
            height, width = max(height, row), max(width, column)
            if cells + height * width > MAX_CELLS:
                raise _too_large()
            if code := styles.get(cell[3]):
                formats[row - 1, column - 1] = code
        cells += height * width
        yield sheet.attrib["name"], formats


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:4])))


def _styles(archive: ZipFile) -> dict[bytes, str]:
    """Each style's format for positive numbers, without its colours, padding and quotes."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = fromstring(archive.read("xl/styles.xml"))
    own = {one.get("numFmtId", ""): one.get("formatCode", "") for one in root.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_FORMATS | own
    return {
        b"%d" % index: _FORMAT_MARKUP.sub(_literal, codes.get(style.get("numFmtId", ""), "").split(";")[0])
        for index, style in enumerate(root.iterfind("{*}cellXfs/*"))
    }


def _literal(markup: re.Match[str]) -> str:
    return "".join(markup.groups("")).translate(_HIDE_SIGNS)


def _text(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).replace("\r\n", "\n")


def _number(value: float, number_format: str) -> str:
    """With the leading zeros, decimals and currency that the cell shows, and no thousands separators."""
    # Excel keeps 15 digits, so a longer number has lost its end. Its exponent tells readers so.
    if not abs(value) < 1e15:
        return f"{value:.5E}"
    number = Decimal(f"{value:.15g}")
    if number >= 0 and (parts := _PLAIN_FORMAT.fullmatch(number_format)):
        before, whole, decimals, after = parts.groups("")
        number *= 100 if "%" in after else 1
        number = number.quantize(Decimal(10) ** -len(decimals[:15]), ROUND_HALF_UP, Context(prec=40))
        digits, point, fraction = f"{number:f}".partition(".")
        return f"{before}{digits.zfill(whole.count('0'))}{point}{fraction}{after}".translate(
            _SHOW_SIGNS
        ).strip()
    if number >= 0 and _DIGITS_FORMAT.fullmatch(number_format):
        return "+" * number_format.startswith("+") + f"{number:f}".zfill(number_format.count("0"))
    return f"{number:f}"
