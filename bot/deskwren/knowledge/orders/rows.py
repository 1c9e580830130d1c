"""Reading the rows of a shop's order export, and joining those of one order."""

import pickle
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import NamedTuple

from deskwren.knowledge.orders.buyers import buyer_hashes
from deskwren.knowledge.orders.columns import buyer_columns, contact_columns
from deskwren.knowledge.orders.pairs import contacts_in, order_key, pair_of
from deskwren.knowledge.orders.statuses import joined_status
from deskwren.language.cues import words
from deskwren.parsing.tables import Row, Table, TableError
from deskwren.text.normalize import caseless
from deskwren.text.sanitize import storable
from deskwren_storage.records import Kind
from deskwren_storage.repositories.knowledge.orders import Details

_LONGEST_NUMBER = 64
_SPREADSHEET_DIGITS = 15
_ZEROS_BY_CHANCE = 3
_RECENT_CONTACTS = 16
_ROUNDED = re.compile(r"[+-]?\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['`](.*?)'?""", re.DOTALL)
_WHOLE = re.compile(r"(\d+)[.,]0")
_NO_FRACTION = re.compile(r"[.,]0+$")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. \xa0\u202f])\d{3}(?:\1\d{3})*")
# A spreadsheet's error in any language, such as #REF!, #¿NOMBRE? or #ДЕЛ/0!.
_ERROR = re.compile(r"#[¡¿]?[^\W\d]+(?:/0)?[!?]|##+|-?inf(?:inity)?", re.IGNORECASE)
_SCIENTIFIC_AMOUNT = re.compile(r"\d(?:\.\d+)?e[+-]\d\d?", re.IGNORECASE)
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[,. '’](?=\d{3}(?!\d))")
_AMOUNT = re.compile(r"-?\d+(?:[.,]\d+)?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_EMPTY = words("orders.empty") | {"", "-", "--", "—", "\\n"}
_NOT_CANCELLED = words("orders.not_cancelled") | {"", "0"}
DATES = ("placed", "shipped", "expected", "delivered", "cancelled")
_MORE = (*DATES, "tracking", "carrier", "link", "item_status", "refunded", "confirmation")
_EXPORT_AGAIN = "export the orders again, and load that file without saving it in a spreadsheet."


class OrderRow(NamedTuple):
    key: str
    row: int
    block: int
    """The same for an order's rows that stand together."""
    digest: int
    """The same for rows that are equal in every cell."""
    number: str
    status: str
    item: str
    total: str
    tracking: str
    emails: str
    """The hashes of its pairs with emails, separated by spaces. `phones` has the same form."""
    phones: str
    buyers: str
    """The keyed hashes of the buyer's contacts, separated by spaces."""
    more: bytes
    """The row's dates, shipment, refund and the like, for `cells_of`. Empty if it has none."""


Cells = Mapping[str, str]
"""By column."""


def cells_of(more: bytes) -> Cells:
    return pickle.loads(more) if more else {}


class _LostDigits:
    """Detects numbers cut to a spreadsheet's 15 digits and padded with zeros. A few may be chance."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._rows: dict[str, int] = {}
        self._intact = False

    def note(self, number: str, row: int) -> None:
        if len(number) > _SPREADSHEET_DIGITS and number.isdigit():
            if number[_SPREADSHEET_DIGITS:].strip("0"):
                self._intact = True
            elif len(self._rows) <= _ZEROS_BY_CHANCE:
                self._rows.setdefault(number, row)

    def check(self) -> None:
        zeros = sum(len(number) - _SPREADSHEET_DIGITS for number in self._rows)
        if zeros > _ZEROS_BY_CHANCE and not self._intact:
            cause = f"a spreadsheet has turned the last digits of the {self._what} numbers into zeros"
            raise TableError(f"{cause}: {_EXPORT_AGAIN}", min(self._rows.values()))


def order_rows(table: Table, skipped: list[int], secret: str) -> Iterator[OrderRow]:
    """The numbers of the rows that hold no order are added to `skipped`."""
    contact_names, buyer_names = contact_columns(table), buyer_columns(table)
    more_names = [name for name in _MORE if name in table.columns]
    numbers, trackings = _LostDigits("order"), _LostDigits("tracking")
    # An order's rows and columns repeat its contacts, and a phone is slow to read.
    contacts_of = lru_cache(_RECENT_CONTACTS)(contacts_in)
    hashes_of = lru_cache(_RECENT_CONTACTS)(partial(buyer_hashes, secret))
    key, number, block, part = "", "", 0, 0
    for row in table.rows:
        cells = _filled_cells(row)
        written = _identifier(cells.get("number", ""), row)
        if _ERROR.fullmatch(written):
            raise TableError(f"its order number is the spreadsheet's {written}: {_EXPORT_AGAIN}", row.number)
        given = {
            name: cell for name in contact_names if name in cells and (cell := _identifier(cells[name], row))
        }
        contacts = {one for cell in given.values() for one in contacts_of(cell)}
        status, item, own = _status(cells), _item(cells), order_key(written)
        if own and (contacts or status or item or own == key or _is_number(own)):
            if len(written) > _LONGEST_NUMBER:
                raise TableError("its order number is too long: check --columns number=HEADER.", row.number)
            block += own != key or row.part != part
            key, number, part = own, written, row.part
        elif contacts or status:
            raise TableError("it has no order number: fill that in, or delete the row.", row.number)
        elif not (key and item):
            skipped.append(row.number)
            continue
        parcel = _identifier(cells.get("tracking", ""), row)
        tracking = _tracking(parcel, cells)
        numbers.note(number, row.number)
        trackings.note(tracking.partition(" ")[0], row.number)
        other = _identifier(cells.get("confirmation", ""), row)
        pairs: dict[Kind, list[str]] = {Kind.EMAIL: [], Kind.PHONE: []}
        for each in (key, order_key(other)) if other else (key,):
            for contact in contacts:
                pairs[contact[0]].append(pair_of(each, contact))
        country = cells.get("country")
        buyers = [hashes_of(given[name], country) for name in buyer_names if name in given]
        yield OrderRow(
            *(key, row.number, block, hash(tuple(row.cells)), number, status, item, _total(cells), tracking),
            emails=" ".join(pairs[Kind.EMAIL]),
            phones=" ".join(pairs[Kind.PHONE]),
            buyers=" ".join(chain(*buyers)),
            more=_more(cells, more_names, parcel),
        )
    numbers.check()
    trackings.check()


def _is_number(key: str) -> bool:
    """Tells a bare order number from a footer such as "Exported on 3 May"."""
    return key.isascii() and sum(map(str.isdigit, key)) > sum(map(str.isalpha, key))


def _filled_cells(row: Row) -> Cells:
    cells = {}
    for column, index in row.columns.items():
        text = row.cells[index].strip()
        if not text.isascii():
            text = _INVISIBLE.sub("", storable(text)).strip()
        if text.lower() not in _EMPTY:
            cells[column] = text
    return cells


def _identifier(text: str, row: Row) -> str:
    """A cell without what spreadsheets add to keep it as text, or on taking it for a number."""
    if not text or text.isalnum():
        return text
    if wrapped := _KEPT_AS_TEXT.fullmatch(text) or _WHOLE.fullmatch(text):
        text = wrapped[wrapped.lastindex or 1].strip()
    if _ROUNDED.fullmatch(text):
        raise TableError(f"a spreadsheet has rounded a long number to {text}: {_EXPORT_AGAIN}", row.number)
    return text.replace(grouped[1], "") if (grouped := _GROUPED.fullmatch(text)) else text


def _status(cells: Cells) -> str:
    cancelled = cells.get("cancelled", "").lower() not in _NOT_CANCELLED
    state, payment = "cancelled" if cancelled else cells.get("status", ""), cells.get("payment", "")
    if not payment:
        return state
    # Beside a payment's status, Shopify's bare "partial" would be taken for a part payment.
    is_partial = state.lower() in words("orders.partly_fulfilled")
    return joined_status("partly fulfilled" if is_partial else state, payment)


def _more(cells: Cells, columns: Sequence[str], parcel: str) -> bytes:
    more = {name: cells[name] for name in columns if name in cells and not _ERROR.fullmatch(cells[name])}
    if "refunded" in more:
        more["refunded"] = _total(cells, "refunded").replace("-", "") if _amount(more["refunded"]) else ""
    if more.get("cancelled", "").lower() in _NOT_CANCELLED:
        more.pop("cancelled", None)
    if "tracking" in more:
        more["tracking"] = parcel
    return pickle.dumps(more) if more else b""


def _total(cells: Cells, column: str = "total") -> str:
    total = cells.get(column, "")
    if _ERROR.fullmatch(total):
        return ""
    if _SCIENTIFIC_AMOUNT.fullmatch(total):
        total = f"{Decimal(total):f}"
    return f"{total} {currency}" if total and (currency := cells.get("currency", "")) not in total else total


def _tracking(parcel: str, cells: Cells) -> str:
    if not parcel or _ERROR.fullmatch(parcel):
        return ""
    return f"{parcel} ({cells['carrier']})" if "carrier" in cells else parcel


def _item(cells: Cells) -> str:
    item, quantity = cells.get("items", ""), cells.get("quantity", "")
    quantity = quantity and _NO_FRACTION.sub("", quantity)
    return f"{quantity} × {item}" if item and quantity not in ("", "1") else item


_MOST_VALUES = 300
"""More items, statuses or tracking numbers than this would not fit in what is kept of an order."""


class MergedOrder(NamedTuple):
    key: str
    row: int
    """The number of its first row."""
    details: Details
    pairs: frozenset[str]
    repeated_rows: Sequence[int]
    """The rows whose item was left out, because they are copies of other rows."""
    buyers: frozenset[str]
    rows: Sequence[OrderRow]
    """Its first rows, without those copies."""


def merged(rows: Iterable[OrderRow], row_per_item: bool) -> MergedOrder:
    """The rows have one key, and come in the file's order."""
    rest = iter(rows)
    first, second = next(rest), next(rest, None)
    if second is None:
        return _alone(first)
    total = ""
    emails: set[str] = set()
    phones: set[str] = set()
    statuses: dict[str, str] = {}
    tracking: dict[str, None] = {}
    items: list[OrderRow] = []
    others: list[OrderRow] = []
    buyers: set[str] = set()
    for row in chain([first, second], rest):
        if total and row.total not in ("", total) and _amount(total) != _amount(row.total):
            raise _conflict("total", first, row)
        known, given = (emails, row.emails) if emails and row.emails else (phones, row.phones)
        if known and given and known.isdisjoint(given.split()):
            raise _conflict("customer", first, row)
        total = total or row.total
        emails.update(row.emails.split())
        phones.update(row.phones.split())
        if row.status and len(statuses) < _MOST_VALUES:
            statuses.setdefault(caseless(row.status).rstrip("."), row.status)
        if row.tracking and len(tracking) < _MOST_VALUES:
            tracking[row.tracking] = None
        if row.item and len(items) < _MOST_VALUES:
            items.append(row)
        elif len(others) < _MOST_VALUES:
            others.append(row)
        buyers.update(row.buyers.split())
    kept = _without_copies(items, row_per_item) if len(items) > 1 else items
    status, named = " / ".join(statuses.values()), "; ".join(one.item for one in kept)
    details = Details(first.number, status, named, total, "; ".join(tracking))
    repeated = [one.row for one in items if one not in kept] if len(kept) < len(items) else ()
    return MergedOrder(
        first.key, first.row, details, frozenset(emails | phones), repeated, frozenset(buyers), kept + others
    )


def _alone(row: OrderRow) -> MergedOrder:
    """Most orders have one row, and nothing to compare or join."""
    details = Details(row.number, row.status, row.item, row.total, row.tracking)
    pairs = frozenset(f"{row.emails} {row.phones}".split())
    return MergedOrder(row.key, row.row, details, pairs, (), frozenset(row.buyers.split()), [row])


def _amount(total: str) -> Decimal | str:
    """The same for 1,380.50, 1.380,5 and 1 380,50 EUR."""
    number = _AMOUNT.search(_THOUSANDS_SEPARATOR.sub("", caseless(total)))
    return Decimal(number[0].replace(",", ".")) if number else caseless(total)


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
