"""The columns of an order export, by their usual names or as the operator names them."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from typing import TextIO

from deskwren.parsing.tables import NoHeader, Row, Table, TableError, header_key, read_table, usual_headers
from deskwren.parsing.workbooks import Sheet

NAMEABLE = (
    *("number", "email", "phone", "status", "items", "quantity", "total", "currency", "tracking"),
    *("carrier", "link", "placed", "shipped", "expected", "delivered", "refunded", "country"),
)
_CONTACTS = ("email", "phone")
_DETAILS = (
    *("number", "status", "payment", "cancelled", "items", "quantity", "total", "currency", "tracking"),
    *("carrier", "link", "item_status", "refunded", "country", "confirmation"),
    *("placed", "shipped", "expected", "delivered"),
)
_ROWS_SAMPLED = 50
_LONGEST_HEADER = 60
_REMARK = re.compile(r"(.+)[(\[](.+)[)\]]")
_CURRENCY = re.compile(r"[A-Z]{3}|[$€£¥₽₩]")
_NUMBER_SIGN = re.compile("[#№]")


def order_table(stream: TextIO, named: Mapping[str, str]) -> Table:
    """The table with only the columns that are used. Further contacts are `email 2`, `phone 2` and so on."""
    if unknown := named.keys() - set(NAMEABLE):
        raise TableError(f"there is no column called {min(unknown)}: name any of {', '.join(NAMEABLE)}.")
    # Named columns choose first, so that no usual name takes their header.
    names = {column: [header] for column, header in named.items()}
    names |= {one: _keys(one) for one in (*_DETAILS, *_CONTACTS, "name", "id") if one not in named}
    try:
        table = read_table(stream, names, lambda found: len(found) > 1)
    except NoHeader as error:
        raise _missing("order number", "number", error.headers) from None
    for column, header in named.items():
        if column not in table.columns:
            raise TableError(f"no column is headed {header}: name one of {_listed(table.headers)}.")
    sample = list(islice(table.rows, _ROWS_SAMPLED))
    columns = _chosen(table.headers, sample, {column: table.columns[column] for column in named})
    if "number" not in columns:
        raise _missing("order number", "number", table.headers)
    if columns.keys().isdisjoint(_CONTACTS):
        raise _missing("email or phone, without which no order can be shown", "email", table.headers)
    if columns.keys().isdisjoint(("status", "payment", "tracking", "items", "total")):
        raise _missing("status", "status", table.headers)
    rows = (Row(row.number, row.cells, columns, row.part) for row in chain(sample, table.rows))
    return Table(table.headers, columns, rows)


def workbook_table(sheets: Sequence[Sheet], named: Mapping[str, str]) -> tuple[Table, str]:
    """The sheets that hold orders as one table, and words that say which they are."""
    tables, errors = {}, {}
    for sheet in sheets:
        try:
            tables[sheet.name] = order_table(io.StringIO(sheet.text), named)
        except TableError as error:
            errors[sheet.name] = error
    if not tables:
        raise next(iter(errors.values()))
    first = next(iter(tables.values()))
    if any(table.columns.keys() != first.columns.keys() for table in tables.values()):
        raise TableError(f"the sheets {_listed(list(tables))} have different columns: load each by itself.")
    rows = (
        Row(row.number, row.cells, row.columns, part + row.part)
        for part, table in enumerate(tables.values())
        for row in table.rows
    )
    skipped = f"; no orders in {_listed(list(errors))}" if errors else ""
    return Table(first.headers, first.columns, rows), f"a workbook ({_listed(list(tables))}{skipped})"


def contact_columns(table: Table) -> list[str]:
    return [column for column in table.columns if column.startswith(_CONTACTS)]


def buyer_columns(table: Table) -> list[str]:
    """Without the shipping phone, which for a gift is someone else's."""
    headers = {column: _key(table.headers[table.columns[column]]) for column in contact_columns(table)}
    return [column for column, header in headers.items() if header not in _keys("delivery_phone")]


def has_row_per_item(table: Table) -> bool:
    if "items" not in table.columns:
        return False
    header = _key(table.headers[table.columns["items"]])
    return "quantity" in table.columns or header in _keys("single_item")


def _chosen(headers: list[str], sample: Sequence[Row], named: Mapping[str, int]) -> dict[str, int]:
    columns = dict(named)
    keys = [_key(header) for header in headers[:1000]]

    def free(wanted: Sequence[str]) -> Iterator[int]:
        found = (index for index, key in enumerate(keys) if key in wanted and index not in columns.values())
        # "Quantity" is taken before "Quantity (- Refund)".
        return iter(
            sorted(found, key=lambda at: (keys[at] != header_key(headers[at]), wanted.index(keys[at])))
        )

    for kind in _CONTACTS:
        if kind == "email" and kind in named:
            continue
        found = [at for at, key in enumerate(keys) if _is_contact(kind, key) and at not in columns.values()]
        for count, index in enumerate(found, 2 if kind in named else 1):
            columns[kind if count == 1 else f"{kind} {count}"] = index
    shopify = any(key.startswith(tuple(_keys("shopify_prefix"))) for key in keys)
    for column in _DETAILS:
        candidates = free(_keys(column))
        if column == "number":
            candidates = chain(candidates, free(_keys("name") if shopify else ()), free(_keys("id")))
        elif column == "items":
            candidates = chain(
                candidates, (at for at in free(_keys("name")) if _names_items(keys, at, sample, columns))
            )
            candidates = (at for at in candidates if not _holds_numbers(headers[at], sample, at))
        if column not in columns and (first := next(candidates, None)) is not None:
            columns[column] = first
    return columns


def _key(header: str) -> str:
    """The header's key, without a remark in brackets such as "(- Refund)" or "(EUR)"."""
    parts = _REMARK.fullmatch(header) if len(header) <= _LONGEST_HEADER else None
    if parts and (header_key(parts[2]) in _keys("remark") or _is_currency(parts[2])):
        return header_key(parts[1])
    return header_key(header)


def _is_currency(remark: str) -> bool:
    return _CURRENCY.fullmatch(remark) is not None and header_key(remark) not in _keys("tax")


def _is_contact(kind: str, key: str) -> bool:
    if kind == "phone" and key in _keys("delivery_phone"):
        return True
    return len(key) <= _LONGEST_HEADER and _contact_pattern(kind).fullmatch(key) is not None


@cache
def _contact_pattern(kind: str) -> re.Pattern[str]:
    other, own = "|".join([*_keys("buyer"), *_keys("filler"), r"\d"]), "|".join(_keys(kind))
    return re.compile(f"(?:{other})*(?:{own})(?:{own}|{other})*")


def _names_items(keys: Sequence[str], index: int, sample: Sequence[Row], columns: Mapping[str, int]) -> bool:
    """A bare "Name" is the item's only where it cannot be the customer's, which must never be stored."""
    codes = [at for at, key in enumerate(keys) if key in _keys("item_code")]
    if index - 1 in codes and not any(
        _is_contact(kind, "".join(keys[index + 1 : index + 2])) for kind in _CONTACTS
    ):
        return True
    if not codes or "number" not in columns:
        return False
    # A customer's name is the same in all of an order's rows.
    named = {(row.cells[columns["number"]], header_key(row.cells[index])) for row in sample}
    names_per_order = Counter(number for number, name in named if number and name)
    rows_per_order = Counter(row.cells[columns["number"]] for row in sample)
    several = [number for number in names_per_order if rows_per_order[number] > 1]
    return sum(names_per_order[number] > 1 for number in several) * 2 > len(several)


def _holds_numbers(header: str, sample: Sequence[Row], index: int) -> bool:
    """Whether a column that sounds like the items numbers or counts them, as "Item #" does."""
    cells = [cell for row in sample if (cell := row.cells[index].strip())]
    return bool(_NUMBER_SIGN.search(header) or (cells and all(re.fullmatch(r"[\d.,]+", c) for c in cells)))


@cache
def _keys(name: str) -> list[str]:
    return [header_key(header) for header in usual_headers("orders").get(name, ())]


def _missing(what: str, column: str, headers: list[str]) -> TableError:
    if not headers:
        return TableError("it is empty: export the orders again.")
    if any("@" in header for header in headers):
        return TableError("it has no header: add a first row such as number,email,status,items,total.")
    return TableError(
        f"no column holds the {what}: name it with --columns {column}=HEADER (it has {_listed(headers)})."
    )


def _listed(headers: list[str]) -> str:
    return ", ".join(header[:30] for header in headers[:30] if header)
