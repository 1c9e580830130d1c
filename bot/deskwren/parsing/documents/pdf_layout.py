"""Finding a PDF's headings, paragraphs and tables from where its text stands.

Distances are in points, or in multiples of the font's size. `y` grows towards the top of the page.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

_CELL_GAP = 0.9
_SAME_LINE = 0.5
_LINE_SPACING = 1.7
_HEADING_SIZE = 1.12
_LONGEST_HEADING = 150
_MOST_LINES_IN_CELL = 6
_NARROWEST_PROSE = 16
_MARGIN = 0.12
_BULLET = "[•◦▪■●○·*–\\-\uf000-\uf0ff]"
_MARKER = re.compile(rf"{_BULLET}|\d{{1,2}}[.)]|[a-z]\)")
_ITEM = re.compile(rf"(?:{_MARKER.pattern}|[QA]:) ")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]+\.? )?[-– ]*#(?: ?(?:/|[^\W\d]+) ?\d+)?[-– ]*")


@dataclass(slots=True)
class Span:
    """Text with no wide gap in it: a line of prose, or a table's cell."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool

    def is_continued_by(self, other: "Span") -> bool:
        gap, size = max(other.left - self.right, self.left - other.right), max(self.size, other.size)
        near = gap < _CELL_GAP * size or bool(_MARKER.fullmatch(self.text) and gap < 3 * size)
        return near and abs(other.y - self.y) < _SAME_LINE * size

    def extend(self, other: "Span", space: str) -> None:
        self.text += space + other.text
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.size, self.bold = max(self.size, other.size), self.bold and other.bold

    def add_line(self, below: "Span") -> None:
        space = "" if _UNSPACED.match(self.text[-1]) and _UNSPACED.match(below.text) else " "
        if re.search(r"\w[-\xad]$", self.text[-2:]):
            space = ""
            if self.text[-2].isalpha() and below.text[0].islower():
                self.text = self.text[:-1]
        self.extend(below, space)
        self.y = below.y


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    height: float
    spans: list[Span]


Row = list[Span]
"""A line of prose has one span, and a table's row has several."""


def pages_to_html(pages: Sequence[Page]) -> str:
    sizes = Counter[float]()
    for span in (span for page in pages for span in page.spans):
        sizes[span.size] += len(span.text)
    body_size = sizes.most_common(1)[0][0]
    running, rows = _without_running_lines(pages, body_size)
    blocks = _paragraphs(rows)
    ranks = sorted({row[0].size for row in blocks if _is_heading(row, body_size)}, reverse=True)
    html = [f"<p>{escape(text)}</p>" for text in running]
    for in_table, group in groupby(blocks, key=lambda row: len(row) > 1):
        if in_table:
            html.append(_table(list(group)))
            continue
        for row in group:
            text = escape(re.sub(f"^{_BULLET} ", "- ", row[0].text))
            tag = "div" if _ITEM.match(text) else "p"
            if _is_heading(row, body_size):
                tag = f"h{min(ranks.index(row[0].size) + 1, 6)}"
            html.append(f"<{tag}>{text}</{tag}>")
    return "".join(html)


def _rows(spans: Sequence[Span]) -> list[Row]:
    """A cell that wraps is drawn whole before the next cell, which then starts higher up and to the right."""
    rows: list[Row] = []
    for span in spans:
        last = rows[-1][-1] if rows else None
        if last and span.left > last.right and span.y > last.y - _SAME_LINE * span.size:
            if _gather_first_cell(rows, span):
                rows[-1].append(span)
                continue
        elif last and len(rows[-1]) > 1 and _wraps_in_cell(rows[-1], span):
            last.add_line(span)
            continue
        rows.append([span])
    return rows


def _gather_first_cell(rows: list[Row], beside: Span) -> bool:
    """Join the lines to the left of `beside`. False if they are so many that they are a column of prose."""
    if beside.y - rows[-1][-1].y > _MOST_LINES_IN_CELL * 1.2 * beside.size:
        return False
    first = len(rows) - 1
    while first and len(rows[first]) == len(rows[first - 1]) == 1:
        above = rows[first - 1][0]
        if above.right > beside.left or not rows[first][0].y < above.y < beside.y + 0.8 * beside.size:
            break
        first -= 1
    for (line,) in rows[first + 1 :]:
        rows[first][0].add_line(line)
    del rows[first + 1 :]
    return True


def _wraps_in_cell(row: Row, span: Span) -> bool:
    below = 0 < row[-1].y - span.y < 1.4 * span.size
    under = row[-2].right < span.left < row[-1].right
    return below and under and any(map(str.isalpha, row[-1].text))


def _without_running_lines(pages: Sequence[Page], body_size: float) -> tuple[list[str], list[Row]]:
    """Page headers and footers, once each since they may give the shop's phone, and all the other rows."""
    keyed = [(row, _margin_key(page, row)) for page in pages for row in _rows(page.spans)]
    counts = Counter(key for _, key in keyed)
    running, rows, seen = list[str](), list[Row](), set[tuple[int, str]]()
    for index, (row, key) in enumerate(keyed):
        if key and _PAGE_NUMBER.fullmatch(key[1]) and (counts[key] > 1 or len(pages) == 1 or key[1] == "#"):
            continue
        if not key or counts[key] < max(2, len(pages) * 0.4):
            rows.append(row)
        elif key not in seen:
            seen.add(key)
            heads_table = len(row) > 1 and len(keyed[index + 1][0]) == len(row)
            if heads_table or row[0].size > body_size * _HEADING_SIZE:
                rows.append(row)
            else:
                running.append(" ".join(span.text for span in row))
    return running, rows


def _margin_key(page: Page, row: Row) -> tuple[int, str] | None:
    """What a header or footer has in common with those of other pages."""
    if _MARGIN < row[0].y / page.height < 1 - _MARGIN:
        return None
    text = " ".join(span.text for span in row)
    return round(row[0].y), re.sub(rf"(?<![\w.,]){page.number}(?![\w.,])", "#", text, count=1)


def _paragraphs(rows: Sequence[Row]) -> list[Row]:
    """Join each line to the one before it, if that one ended only because it was full."""
    ends: dict[int, list[float]] = {}
    for row in rows:
        ends.setdefault(_column(row[0]), []).append(row[0].right)
    # A few lines, such as long links, may run past the margin.
    edges = {column: sorted(rights)[len(rights) * 19 // 20] for column, rights in ends.items()}
    wraps = [
        len(above) == len(row) == 1 and _wraps(above[0], row[0], edges[_column(above[0])])
        for above, row in zip([[], *rows], rows, strict=False)
    ]
    blocks: list[Row] = []
    for row, wrapped in zip(rows, wraps, strict=True):
        if wrapped:
            blocks[-1][0].add_line(row[0])
        else:
            blocks.append(row)
    return blocks


def _column(span: Span) -> int:
    return round(span.left / 5)


def _wraps(above: Span, line: Span, edge: float) -> bool:
    if (above.size, above.bold) != (line.size, line.bold) or _ITEM.match(line.text):
        return False
    drop, wide = above.y - line.y, above.right - above.left > _NARROWEST_PROSE * above.size
    mid_sentence = line.text[0].islower() and above.text[-1] not in ".!?:"
    if not 0 < drop < _LINE_SPACING * line.size:
        # Lines may be double spaced, and a sentence may go on in the next column or on the next page.
        return wide and mid_sentence
    word = 1 if _UNSPACED.match(line.text) else len(line.text.split()[0]) + 2
    full = above.right + word * (line.right - line.left) / len(line.text) > edge - line.size
    return (wide and full) or (mid_sentence and (wide or full))


def _is_heading(row: Row, body_size: float) -> bool:
    text, size = row[0].text, row[0].size
    if len(row) > 1 or len(text) > _LONGEST_HEADING or not any(map(str.isalpha, text)):
        return False
    stands_out = size > body_size * _HEADING_SIZE or (row[0].bold and size >= body_size)
    return stands_out and not text.endswith((".", ",", "。"))


def _table(rows: Sequence[Row]) -> str:
    lines = ("".join(f"<td>{escape(text)}</td>" for text in _cells(row, rows[0])) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _cells(row: Row, header: Row) -> Iterator[str]:
    """An empty cell is not drawn, so a short row's cells are put under the nearest headers."""
    column = 0
    for index, cell in enumerate(row):
        free = range(column, len(header) - (len(row) - index) + 1)
        distances = {at: max(header[at].left - cell.right, cell.left - header[at].right) for at in free}
        nearest = min(distances, key=distances.__getitem__, default=column)
        yield from ["–"] * (nearest - column)
        yield cell.text
        column = nearest + 1
