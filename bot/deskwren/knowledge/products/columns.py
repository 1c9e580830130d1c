"""The columns of a product table, and what its cells say about prices, stock and being published."""

import io
import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from functools import cache
from html import unescape

from deskwren.knowledge.products.product import Availability
from deskwren.language.cues import pattern
from deskwren.parsing.html import html_to_text
from deskwren.parsing.tables import Row, Table, TableError, header_key, read_table, usual_headers
from deskwren.text.sanitize import one_line

_OPTIONS = [f"option {number}" for number in range(1, 10)]
_LONGEST_NAME, _LONGEST_PRICE, _LONGEST_DESCRIPTION = 200, 60, 20_000
_CURRENCY = "[$€£¥₽₹₴]|<details.currency_codes|details.currencies>"
_REMARK = re.compile(r"[(（\[].*|,.*| in\s*$")
_FIGURE = re.compile(r"\d+(?:[.,' ]\d+)*")
_ONE_DECIMAL = re.compile(r"(\d[.,]\d)(?![\d.,])")
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e[+-]\d\d?", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""", re.DOTALL)
_COUNT = re.compile(r"(-?\d{1,3}(?:[,.' ]\d{3}){1,3}|-?\d{1,12})(?:[.,]\d\d?)?(?: ?[^\W\d]+\.?)?")
_TAG = re.compile(r"</[a-z][a-z\d]*>|<(?:br|p|img)\b", re.IGNORECASE)


def product_table(text: str) -> Table:
    """Raises `NoHeader` if no row names a product and a price."""
    names = usual_headers("product_columns")
    numbered = names.pop("option")
    names |= {option: [header.replace("#", option[-1]) for header in numbered] for option in _OPTIONS}
    return read_table(io.StringIO(text), names, _is_enough, loose_key=_without_remark)


def _is_enough(columns: Collection[str]) -> bool:
    return "name" in columns and ("price" in columns or "regular price" in columns)


def _without_remark(header: str) -> str:
    """ "Price (incl. VAT)" and "Preis in EUR" both name the price."""
    return header_key(_REMARK.sub("", pattern(_CURRENCY).sub("", header[:200].lower())))


def currency_in_header(table: Table) -> str:
    header = table.headers[table.columns["price" if "price" in table.columns else "regular price"]]
    found = pattern(rf"(?:r(?=\$))?(?:{_CURRENCY})").search(header.lower())
    return header[found.start() : found.end()] if found else ""


@cache
def _words(meaning: str) -> frozenset[str]:
    return frozenset(map(header_key, usual_headers("product_words")[meaning]))


def means(cell: str, meaning: str) -> bool:
    """Whether the cell is one of the locales' `[product_words]` for that meaning."""
    # WooCommerce writes -1 for a draft, and spreadsheets spell that in several ways.
    if re.fullmatch(r"\W*\d(?:[.,]0+)?\W*", cell):
        return meaning == ("yes" if re.fullmatch(r"'?1(?:[.,]0+)?", cell) else "no")
    return header_key(cell) in _words(meaning)


def line(row: Row, column: str) -> str:
    """A short cell, without HTML's escapes or the marks that keep a spreadsheet from reading a formula."""
    cell = row[column]
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        cell = kept[1] or kept[2] or ""
    if _TAG.search(cell):
        cell = html_to_text(cell)
    # Only whole entities, so that "R&D" and "salt&not" stay as they are.
    return one_line(re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), cell))[:_LONGEST_NAME]


def store_id(row: Row) -> str:
    return re.sub(r"[.,]0+$", "", line(row, "id"))


def description(*cells: str) -> str:
    texts = (html_to_text(cell) if _TAG.search(cell) else unescape(cell).strip() for cell in cells)
    return "\n".join(dict.fromkeys(filter(None, texts)))[:_LONGEST_DESCRIPTION]


def options(row: Row) -> str:
    return " / ".join(filter(None, (line(row, one) for one in ("variant", "size", "colour", *_OPTIONS))))


def link(row: Row) -> str:
    return row["link"] if re.fullmatch(r"(?:https?://|www\.)\S{1,500}", row["link"]) else ""


def price(row: Row, column: str, currency: str = "") -> str:
    """As the shop wrote it, so that nothing depends on guessing whether 1.250 is over a thousand."""
    cell = unicodedata.normalize("NFKC", line(row, column))
    if means(cell, "missing"):
        return ""
    if cell.startswith(("#", "=")) or re.match(r"-\d", cell) or len(cell) > _LONGEST_PRICE:
        raise TableError(f"{cell[:_LONGEST_PRICE]} is not a price: correct the cell.", row.number)
    if _EXPONENT.fullmatch(cell):
        cell = f"{Decimal(cell.replace(',', '.')).normalize():f}"
    cell = _ONE_DECIMAL.sub(r"\g<1>0", cell.strip("-–— "))
    return f"{cell} {currency}".strip() if _FIGURE.fullmatch(cell) else cell


def is_lower(one: str, other: str) -> bool:
    amounts = [_amount(figure[0]) for text in (one, other) if (figure := _FIGURE.search(text))]
    return len(amounts) == 2 and amounts[0] < amounts[1]


def _amount(figure: str) -> Decimal:
    digits = re.sub(r"[.,' ](?=\d{3}(?!\d))|[' ]|[.,](?=.*[.,])", "", figure)
    return Decimal(digits.replace(",", "."))


def count(cell: str) -> int | None:
    found = _COUNT.fullmatch(one_line(cell).lstrip("'"))
    return int(re.sub(r"[,.' ]", "", found[1])) if found else None


def availability(cell: str) -> Availability:
    """From a count, or from words such as "sold out"."""
    if (number := count(cell)) is not None:
        return Availability.IN_STOCK if number > 0 else Availability.OUT_OF_STOCK
    if means(cell, "yes") or means(cell, "in_stock"):
        return Availability.IN_STOCK
    if means(cell, "no") or means(cell, "out_of_stock"):
        return Availability.OUT_OF_STOCK
    return Availability.BACKORDER if means(cell, "backorder") else Availability.UNKNOWN


def is_unpublished(row: Row) -> bool:
    states = (row["published"], row["visibility"], row["status"])
    return means(row["hidden"], "yes") or any(means(one, "no") or means(one, "unpublished") for one in states)
