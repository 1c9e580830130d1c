"""A Word file as HTML. Comments, hidden text, pictures, page headers and the contents are left out."""

import io
import re
from html import escape
from zipfile import BadZipFile, ZipFile

import mammoth
from selectolax.lexbor import LexborHTMLParser, LexborNode

from deskwren.parsing.documents.document import (
    MAX_CHARACTERS,
    Document,
    Locked,
    NoText,
    TooMuchText,
    UnreadableDocument,
)

_MAX_XML_BYTES = 10_000_000
_LONGEST_HEADING = 100
_WIDEST_TABLE = 63
# Word 97 files and locked files share this container.
_OLE = b"\xd0\xcf\x11\xe0"
# The start of the properties of text that is hidden or struck twice.
_HIDDEN = re.compile(
    rb"""<w:rPr>(?=\s*+(?:<(?!/?w:rPr)[^<]*+)*?<w:(?:vanish|dstrike)(?:\s+w:val=["'](?:1|true|on)["'])?\s*/?>)"""
)
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{min(level + 1, 6)}:fresh" for level in range(1, 10)),
        "p[style-name^='toc '] => !",
        "p[style-name='List Bullet'] => ul > li:fresh",
        "p[style-name='List Number'] => ol > li:fresh",
        # Struck text is an old price or rule.
        "strike => !",
    ]
)


def read_word(data: bytes) -> Document:
    _check_container(data)
    converted = mammoth.convert_to_html(
        _with_hidden_text_struck(data),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda _: [],
    )
    page = LexborHTMLParser(converted.value)
    if not (text := page.text().strip()):
        raise NoText
    if len(text) > MAX_CHARACTERS:
        raise TooMuchText
    for link in page.css("a[href^='#footnote-ref'], a[href^='#endnote-ref']"):
        link.decompose()
    for table in reversed(page.css("table")):
        _repeat_merged_cells(table)
    for paragraph in page.css("body > p"):
        if _looks_like_heading(paragraph):
            heading = LexborHTMLParser(f"<h6>{escape(paragraph.text())}</h6>").css("h6")[0]
            paragraph.replace_with(heading)
    return Document(page.html or "")


def _check_container(data: bytes) -> None:
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Locked
        raise UnreadableDocument("is in Word's old format: save it as .docx.")
    try:
        parts = ZipFile(io.BytesIO(data)).infolist()
    except BadZipFile:
        raise UnreadableDocument("is damaged or not a Word file: save it again as .docx.") from None
    if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > _MAX_XML_BYTES:
        raise UnreadableDocument(f"has over {_MAX_XML_BYTES:,} bytes of text and formatting: split it.")


def _with_hidden_text_struck(data: bytes) -> io.BytesIO:
    """mammoth shows hidden text, which may be a note for staff, and can only be told to drop struck text."""
    changed = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(changed, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            if name.endswith((".xml", ".rels")):
                new.writestr(name, _HIDDEN.sub(rb"\g<0><w:strike/>", old.read(name)))
    return changed


def _looks_like_heading(paragraph: LexborNode) -> bool:
    """Many people make a heading with the bold button, and not with a style."""
    text = paragraph.text().strip()
    bold = "".join(one.text() for one in paragraph.css("strong"))
    short = 0 < len(text) <= _LONGEST_HEADING and not text.endswith((".", "!", "。"))
    return short and "".join(bold.split()) == "".join(text.split()) and not paragraph.css("br")


def _repeat_merged_cells(table: LexborNode) -> None:
    """Give every row the cells that it shares with its neighbours, so that it can be read alone."""
    rows = [row for part in table.iter() for row in part.iter()]
    grid: list[dict[int, LexborNode]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        for cell in row.iter():
            first = min(set(range(len(grid[number]) + 1)) - grid[number].keys())
            width, height = (int(cell.attributes.get(span) or 1) for span in ("colspan", "rowspan"))
            for covered in grid[number : number + height]:
                covered.update(dict.fromkeys(range(first, first + min(width, _WIDEST_TABLE)), cell))
    filled = [[cells[column].clone() for column in sorted(cells)] for cells in grid]
    for row, cells in zip(rows, filled, strict=True):
        own = list(row.iter())
        # A single cell across the whole table is a caption.
        if len(cells) > len(own) and len({cell.html for cell in cells}) > 1:
            for cell in own:
                cell.remove()
            for cell in cells:
                row.insert_child(cell)
