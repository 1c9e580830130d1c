"""Writes .xlsx files with the parts that Excel writes: shared strings, styles and typed cells."""

import io
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'


class Formatted(NamedTuple):
    value: float
    code: str


def workbook(hidden=(), last_row="", **sheets):
    """Each sheet is a list of rows. `last_row` is XML to add to each."""
    strings, codes, data = [], [], io.BytesIO()

    def cell(place, value):
        if isinstance(value, Formatted):
            codes.append(value.code)
            return f'<c r="{place}" s="{len(codes)}"><v>{value.value}</v></c>'
        if isinstance(value, str):
            strings.append(f"<si><t>{escape(value)}</t></si>")
            return f'<c r="{place}" t="s"><v>{len(strings) - 1}</v></c>'
        if isinstance(value, bool):
            return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
        return f'<c r="{place}"/>' if value is None else f'<c r="{place}"><v>{value}</v></c>'

    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        listed = links = ""
        for n, (name, rows) in enumerate(sheets.items(), 1):
            body = ""
            for number, row in enumerate(rows, 1):
                cells = "".join(cell(f"{chr(65 + at)}{number}", one) for at, one in enumerate(row))
                body += f'<row r="{number}">{cells}</row>'
            path = f"worksheets/sheet{n}.xml"
            archive.writestr(
                f"xl/{path}", f"<worksheet {_MAIN}><sheetData>{body}{last_row}</sheetData></worksheet>"
            )
            state = "hidden" if name in hidden else "visible"
            listed += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="rId{n}"/>'
            links += f'<Relationship Id="rId{n}" Type="{_LINKS}/worksheet" Target="{path}"/>'
        formats = "".join(
            f'<numFmt numFmtId="{n}" formatCode={quoteattr(c)}/>' for n, c in enumerate(codes, 164)
        )
        styles = "".join(f'<xf numFmtId="{n}"/>' for n in (0, *range(164, 164 + len(codes))))
        main = f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
        for path, text in {
            "_rels/.rels": f"{_PACKAGE}{main}</Relationships>",
            "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"{_PACKAGE}{links}</Relationships>",
            "xl/sharedStrings.xml": f"<sst {_MAIN}>{''.join(strings)}</sst>",
            "xl/styles.xml": f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts>"
            f"<cellXfs>{styles}</cellXfs></styleSheet>",
        }.items():
            archive.writestr(path, text)
    return data.getvalue()
