"""Reading the text of a PDF, with the place, size and weight of each piece."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from deskwren.parsing.documents.document import (
    MAX_CHARACTERS,
    Document,
    Locked,
    NoText,
    TooMuchText,
    UnreadableDocument,
)
from deskwren.parsing.documents.pdf_layout import Page, Span, pages_to_html

MAX_PAGES = 200
# A scanner's app stamps a few words on each page.
_MOST_STAMPED_CHARACTERS = 30
# PDFium puts this in place of a hyphen at the end of a line.
_LINE_END_HYPHEN = "\x02"


def read_pdf(data: bytes, first_pages: int) -> Document:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Locked from None
        raise UnreadableDocument("is damaged or not a PDF: save it again as PDF.") from None
    if not first_pages and len(pdf) > MAX_PAGES:
        raise UnreadableDocument(f"has {len(pdf):,} pages, over the limit of {MAX_PAGES}: split it.")
    pages, unread, characters = [], [], 0
    for number in range(1, min(len(pdf), first_pages or MAX_PAGES) + 1):
        page = pdf[number - 1]
        text = page.get_textpage()
        if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
            raise TooMuchText
        if text.count_chars() <= _MOST_STAMPED_CHARACTERS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            unread.append(number)
        elif spans := list(_spans(text)):
            pages.append(Page(number, page.get_height(), spans))
        page.close()
    if not pages:
        raise NoText
    _check_letters("".join(span.text for page in pages for span in page.spans))
    if 0 < first_pages < len(pdf):
        unread.append(first_pages + 1)
    return Document(pages_to_html(pages), unread)


def _check_letters(text: str) -> None:
    """A font with no map to Unicode yields its glyphs' numbers."""
    if sum(one == "\ufffd" or unicodedata.category(one) in ("Cc", "Co") for one in text) * 5 > len(text):
        raise UnreadableDocument(
            "has fonts whose letters cannot be copied: add the original, or run OCR on it."
        )


def _spans(text: pdfium.PdfTextPage) -> Iterator[Span]:
    """In the order in which they were drawn, which for columns of prose is the order of reading."""
    span, space = None, ""
    for index in range(text.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(text, index))
        if character.isspace() or character == "\0":
            space = " "
            continue
        glyph = _glyph(text, index, character)
        if span and span.is_continued_by(glyph):
            span.extend(glyph, space)
        else:
            if span:
                yield span
            span = glyph
        space = ""
    if span:
        yield span


def _glyph(text: pdfium.PdfTextPage, index: int, character: str) -> Span:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    left, bottom, right, top = text.get_charbox(index, loose=True)
    # Places are measured along the text, so that a page turned on its side reads the same.
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    start, end = sorted((left * cos + bottom * sin, right * cos + top * sin))
    if character == _LINE_END_HYPHEN:
        character = "-"
    elif "\ufb00" <= character <= "\ufb06":
        character = unicodedata.normalize("NFKC", character)
    baseline = y.value * cos - x.value * sin
    return Span(character, start, end, baseline, round(size * 2) / 2 or 1, b"bold" in font.value.lower())
