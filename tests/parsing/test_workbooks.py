"""A workbook gives the text that its cells show, or one sentence on why it cannot."""

import io

import pytest

from deskwren.parsing import workbooks
from deskwren.parsing.files import UnreadableFile
from tests.workbooks import Formatted, workbook

SMALL = workbook(Tea=[["Name", "Price"], ["Sencha", 9.49]])


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1042, "1042"),
        ("00123", "00123"),
        (8613800138000, "8613800138000"),
        (9400111899223100000000, "9.40011E+21"),
        (0.1 + 0.2, "0.3"),
        (True, "TRUE"),
        (Formatted(123, "00000"), "00123"),
        (Formatted(612345678, "00\\ 00\\ 00\\ 00\\ 00"), "0612345678"),
        (Formatted(4915112345678, "\\+0"), "+4915112345678"),
        (Formatted(1042, '"#"0'), "#1042"),
        (Formatted(1224.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)'), "$1224.50"),
        (Formatted(24.5, "#,##0.00\\ [$€-407]"), "24.50 €"),
        (Formatted(24.5, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00'), "24.50 €"),
        (Formatted(0.15, "0%"), "15%"),
        (Formatted(45691, "dd/mm/yyyy"), "2025-02-03"),
        (Formatted(45691.5, "m/d/yy h:mm"), "2025-02-03 12:00:00"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, text):
    [sheet] = workbooks.read_sheets(io.BytesIO(workbook(One=[[], [None, value]])))
    assert sheet.text.splitlines()[-1] == f",{text}"


def test_hidden_and_empty_sheets_are_left_out():
    data = workbook(hidden=["Costs"], Costs=[["a"]], Empty=[], Tea=[["b"]])
    assert [sheet.name for sheet in workbooks.read_sheets(io.BytesIO(data))] == ["Tea"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SMALL[:-40], "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password"),
        (workbook(Empty=[]), "no visible sheet"),
        (
            workbook(Tea=[["a"]], last_row='<row r="99999"><c r="ZZ99999"><v>1</v></c></row>'),
            "5,000,000 cells",
        ),
    ],
    ids=["cut", "locked", "empty", "stray cell"],
)
def test_a_bad_workbook_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        workbooks.read_sheets(io.BytesIO(data))


def test_the_limit_is_on_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(UnreadableFile, match="10,000 bytes unpacked"):
        workbooks.read_sheets(io.BytesIO(workbook(Tea=[["a" * 20_000]])))
