"""Joining the rows of one order."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from deskwren.knowledge.orders.order import bounded
from deskwren.knowledge.orders.reading import OrderRow
from deskwren.tables import TableError
from deskwren_storage.orders import Details

_MOST_VALUES = 300
"""More items, statuses or tracking numbers than this would not fit in what is kept of an order."""


@dataclass(frozen=True, slots=True)
class MergedOrder:
    key: str
    row: int
    """Its first."""
    details: Details
    pairs: frozenset[str]
    repeated_rows: Sequence[int]
    """Those whose item was left out, because they are copies of other rows."""


def merged(rows: Iterable[OrderRow], row_per_item: bool) -> MergedOrder:
    """The rows have one key, and come in the file's order."""
    rest = iter(rows)
    first = next(rest)
    total = ""
    emails: set[str] = set()
    phones: set[str] = set()
    statuses: dict[str, str] = {}
    tracking: dict[str, None] = {}
    items: list[OrderRow] = []
    for row in chain([first], rest):
        if total and row.total and _amount(total) != _amount(row.total):
            raise _conflict("total", first, row)
        known, given = (emails, row.emails) if emails and row.emails else (phones, row.phones)
        if known and given and known.isdisjoint(given.split()):
            raise _conflict("customer", first, row)
        total = total or row.total
        emails.update(row.emails.split())
        phones.update(row.phones.split())
        if row.status and len(statuses) < _MOST_VALUES:
            statuses.setdefault(_comparable(row.status).rstrip("."), row.status)
        if row.tracking and len(tracking) < _MOST_VALUES:
            tracking[row.tracking] = None
        if row.item and len(items) < _MOST_VALUES:
            items.append(row)
    kept = _without_copies(items, row_per_item) if len(items) > 1 else items
    status, named = " / ".join(statuses.values()), "; ".join(one.item for one in kept)
    details = bounded(Details(first.number, status, named, total, "; ".join(tracking)))
    repeated = [one.row for one in items if one not in kept] if len(kept) < len(items) else ()
    return MergedOrder(first.key, first.row, details, frozenset(emails | phones), repeated)


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _amount(total: str) -> str:
    return _comparable(total.split()[0])


def _without_copies(rows: list[OrderRow], row_per_item: bool) -> list[OrderRow]:
    """Equal rows that stand together are further items. Exports that overlap repeat rows elsewhere."""
    kept: list[OrderRow] = []
    counted: Counter[int] = Counter()
    for _, block in groupby(rows, key=lambda row: row.block):
        seen: Counter[int] = Counter()
        for row in _first_cycle(list(block)):
            seen[row.digest] = seen[row.digest] + 1 if row_per_item else 1
            if seen[row.digest] > counted[row.digest]:
                counted[row.digest] += 1
                kept.append(row)
    return kept


def _first_cycle(rows: list[OrderRow]) -> list[OrderRow]:
    """Mug, lid, mug, lid is one order pasted twice. Mug, mug is two mugs."""
    digests = [row.digest for row in rows]
    if 1 < len(set(digests)) < len(digests):
        for size in range(2, len(rows) // 2 + 1):
            if digests == digests[:size] * (len(rows) // size):
                return rows[:size]
    return rows


def _conflict(what: str, first: OrderRow, row: OrderRow) -> TableError:
    cause = f"it has the order number of row {first.row} but another {what}: correct or delete one of them."
    return TableError(cause, row.row)
