"""Recognising chat exports and tables of orders or customers. Anyone may be shown an article."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby, islice

from deskwren.knowledge.search.records import Article
from deskwren.parsing.tables import TableError, header_key, read_table, usual_headers

_ROWS_SAMPLED = 200
_HEAD_CHARACTERS = 4000
_FEWEST_LISTED = 5
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@([\w-]+(?:\.[\w-]+)+)")
_PHONE = re.compile(r"'?\+?[\d ().-]{7,20}")
_ORDER_NUMBER = re.compile(r"#?[A-Za-z-]{0,8}\d{3}[\w-]*")
_CHAT_LINE = re.compile(
    r"^\W{0,4}\d{1,4}[/.-] ?\d\d?[/.-] ?\d{1,4}[^\d\n]{1,12}\d\d?[:.](?P<minute>\d\d)"
    r".{0,20}?(?:\s[-–]\s|\]\s?|:\s)(?P<speaker>[^:：\n]{1,60})[:：]",
    re.MULTILINE,
)
_TELEGRAM_MESSAGE = 'class="message default clearfix'


def is_chat_export(text: str) -> bool:
    """Telegram's HTML, or lines that each start with a date, a time and a speaker, as WhatsApp's do."""
    head = text[: 4 * _HEAD_CHARACTERS]
    lines = list(_CHAT_LINE.finditer(head))
    # A programme of events has such lines too, but its times are round.
    is_logged = any(int(line["minute"]) % 5 for line in lines)
    return _TELEGRAM_MESSAGE in head or (is_logged and len({line["speaker"] for line in lines}) > 1)


def table_has_customers(text: str) -> bool:
    """For a CSV or the like, under whatever suffix it was saved."""
    # Looking for a header is slow, and most texts have no word that could be one.
    if _all_headers().isdisjoint(map(header_key, re.split(r"[,;\t|\n]", text[:_HEAD_CHARACTERS]))):
        return False
    rows: list[list[str]] = []
    try:
        table = read_table(io.StringIO(text), _headers(), bool)
    except TableError:
        return False
    with suppress(TableError):
        rows.extend(row.cells for row in islice(table.rows, _ROWS_SAMPLED))
    return len(table.headers) > 1 and _is_about_customers(table.headers, rows)


def article_has_customers(article: Article) -> bool:
    """Whether it holds such a table, or is mostly a list of people's email addresses."""
    lines = [line for section in article.sections for line in section.text.splitlines() if line.strip()]
    if any(_is_about_customers(table[0], table[1:_ROWS_SAMPLED]) for table in _tables(lines)):
        return True
    emails = {found[0]: found[1] for line in lines if "@" in line and (found := _EMAIL.search(line))}
    # The shop's own addresses share one domain.
    return len(emails) >= max(_FEWEST_LISTED, len(lines) * 0.8) and len(set(emails.values())) > 1


def _tables(lines: Sequence[str]) -> Iterator[list[list[str]]]:
    for width, rows in groupby(lines, key=lambda line: line.count("|")):
        if width:
            yield [row.split("|") for row in rows]


def _is_about_customers(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Headers alone do not decide: "Order" may be a sort order, and "Email" the shop's own."""
    keys = [header_key(header) for header in headers]

    def values(*kinds: str) -> set[str]:
        columns = [at for at, key in enumerate(keys) if any(key in _headers()[kind] for kind in kinds)]
        return {row[at].strip() for row in rows for at in columns} - {""}

    domains = [found[1].lower() for cell in values("email") if (found := _EMAIL.fullmatch(cell))]
    contacts = domains or any(map(_PHONE.fullmatch, values("phone")))
    if any(map(_ORDER_NUMBER.fullmatch, values("number"))) and (contacts or values("customer", "shipment")):
        return True
    if values("customer") and (contacts or values("address")):
        return True
    return len(set(domains)) > 1 or bool(len(domains) > 1 and values("name"))


@cache
def _all_headers() -> set[str]:
    return set().union(*_headers().values())


@cache
def _headers() -> dict[str, set[str]]:
    orders, own = usual_headers("orders"), usual_headers("customer_columns")

    def contact(kind: str) -> list[str]:
        words = orders[kind]
        pairs = [(word, other) for word in words for other in (*orders["buyer"], *orders["filler"])]
        return [*words, *(a + b for a, b in pairs), *(b + a for a, b in pairs)]

    headers = {
        "number": orders["number"],
        "email": contact("email"),
        "phone": contact("phone"),
        "shipment": [*orders["tracking"], *orders["payment"], *orders["total"], *orders["items"]],
        "name": orders["name"],
        "customer": own["customer"],
        "address": own["address"],
    }
    return {kind: set(map(header_key, names)) for kind, names in headers.items()}
