"""The orders in a shop's CSV export, whether it has a row per order or a row per item."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from deskwren.knowledge.orders.columns import CONTACTS, number_column
from deskwren.knowledge.orders.order import bounded
from deskwren.knowledge.orders.pairs import Contact, contacts_in, order_key, pair_of
from deskwren.tables import Row, Table, TableError
from deskwren_storage.orders import Details, OrderRecord
from deskwren_storage.records import Kind

_LONGEST_NUMBER = 64
_SPREADSHEET_DIGITS = 15
_ROUNDED = re.compile(r"[+-]?\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['`](.*?)'?""", re.DOTALL)
_WHOLE = re.compile(r"(\d+)[.,]0")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. \xa0\u202f])\d{3}(?:\1\d{3})*")
_ERROR = re.compile(r"#(?:ref!|value!|div/0!|name\?|num!|null!|#+)|-?inf(?:inity)?", re.IGNORECASE)
_SCIENTIFIC_AMOUNT = re.compile(r"\d(?:\.\d+)?e[+-]\d\d?", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_NOTHING = frozenset(["", "-", "--", "—", "n/a", "#n/a", "na", "null", "none", "nan", "nat", "\\n", "无"])
_EXPORT_AGAIN = "export the orders again, and load that file without saving it in a spreadsheet."


@dataclass(slots=True)
class _Draft:
    number: str
    row: int
    total: str = ""
    contacts: tuple[Contact, ...] = ()
    statuses: tuple[str, ...] = ()
    tracking: tuple[str, ...] = ()
    items: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Export:
    records: list[OrderRecord]
    skipped_rows: list[int]
    """Those that hold no order, such as a sum at the foot."""


def read_orders(table: Table, at: datetime) -> Export:
    column = number_column(table) or "number"
    drafts: dict[str, _Draft] = {}
    skipped: list[int] = []
    seen: set[int] = set()
    draft = None
    for row in table.rows:
        number = _identifier(row, column)
        if _ERROR.fullmatch(number):
            raise TableError(f"its order number is the spreadsheet's {number}: {_EXPORT_AGAIN}", row.number)
        contacts = {one for name in CONTACTS for one in contacts_in(_identifier(row, name))}
        status, key = _status(row), order_key(number)
        if key and (contacts or status or key in drafts or _cell(row, "items") or _is_number(key)):
            if len(number) > _LONGEST_NUMBER:
                raise TableError("its order number is too long: check --columns number=HEADER.", row.number)
            draft = drafts.setdefault(key, _Draft(number, row.number))
        elif contacts or status:
            raise TableError("it has no order number: fill that in, or delete the row.", row.number)
        elif not (draft and _cell(row, "items")):
            skipped.append(row.number)
            continue
        # Exports that overlap repeat whole rows, which are not further items.
        if (mark := hash((draft.number, *row.cells))) not in seen:
            seen.add(mark)
            _add(draft, row, contacts, status)
    if not drafts:
        raise TableError("it holds no orders: export them again.")
    _refuse_lost_digits("order", ((one.number, one.row) for one in drafts.values()))
    _refuse_lost_digits(
        "tracking", ((code.split()[0], one.row) for one in drafts.values() for code in one.tracking)
    )
    return Export([_record(key, one, at) for key, one in drafts.items()], skipped)


def _is_number(key: str) -> bool:
    """Tells a bare order number from a footer such as "Exported on 3 May"."""
    return key.isascii() and sum(map(str.isdigit, key)) > sum(map(str.isalpha, key))


def _cell(row: Row, column: str) -> str:
    text = row[column]
    if text and not text.isascii():
        text = _INVISIBLE.sub("", text).strip()
    return "" if text.lower() in _NOTHING else text


def _identifier(row: Row, column: str) -> str:
    """A cell without what spreadsheets add to keep it as text, or on taking it for a number."""
    text = _cell(row, column)
    if not text:
        return ""
    if wrapped := _KEPT_AS_TEXT.fullmatch(text) or _WHOLE.fullmatch(text):
        text = wrapped[wrapped.lastindex or 1].strip()
    if _ROUNDED.fullmatch(text):
        raise TableError(f"a spreadsheet has rounded a long number to {text}: {_EXPORT_AGAIN}", row.number)
    return text.replace(grouped[1], "") if (grouped := _GROUPED.fullmatch(text)) else text


def _status(row: Row) -> str:
    cancelled = _cell(row, "cancelled").lower() not in ("", "0", "false", "no")
    state, payment = "cancelled" if cancelled else _cell(row, "status"), _cell(row, "payment")
    if not payment:
        return state
    # Beside a payment's status, Shopify's bare "partial" would be taken for a part payment.
    state = "partly fulfilled" if state.lower() == "partial" else state
    return ", ".join(filter(None, (state, f"payment {payment.replace('_', ' ')}")))


def _add(draft: _Draft, row: Row, contacts: set[Contact], status: str) -> None:
    total = _cell(row, "total")
    if _SCIENTIFIC_AMOUNT.fullmatch(total):
        total = f"{Decimal(total):f}"
    if total and (currency := _cell(row, "currency")) not in total:
        total = f"{total} {currency}"
    if total and draft.total and total.split()[0] != draft.total.split()[0]:
        raise _conflict("total", draft, row)
    if _other_customer(set(draft.contacts), contacts):
        raise _conflict("customer", draft, row)
    draft.total = draft.total or total
    draft.contacts = tuple(contacts.union(draft.contacts))
    if status and status not in draft.statuses:
        draft.statuses += (status,)
    if (tracking := _identifier(row, "tracking")) and not _ERROR.fullmatch(tracking):
        tracking += f" ({carrier})" if (carrier := _cell(row, "carrier")) else ""
        draft.tracking += () if tracking in draft.tracking else (tracking,)
    if item := _cell(row, "items"):
        quantity = re.sub(r"[.,]0+$", "", _cell(row, "quantity"))
        draft.items.append(item if quantity in ("", "1") else f"{quantity} × {item}")


def _other_customer(known: set[Contact], new: set[Contact]) -> bool:
    for kind in (Kind.EMAIL, Kind.PHONE) if known and new != known else ():
        before, now = ({one for one in contacts if one[0] is kind} for contacts in (known, new))
        if before and now:
            return before.isdisjoint(now)
    return False


def _conflict(what: str, draft: _Draft, row: Row) -> TableError:
    cause = f"it has the order number of row {draft.row} but another {what}: correct or delete one of them."
    return TableError(cause, row.number)


def _refuse_lost_digits(what: str, numbers: Iterable[tuple[str, int]]) -> None:
    """A spreadsheet keeps 15 digits and writes zeros for the rest. A few zeros may be chance."""
    tails = [(text[_SPREADSHEET_DIGITS:], row) for text, row in numbers if text.isdigit()]
    ends = "".join(tail for tail, _ in tails)
    if len(ends) > 3 and not ends.strip("0"):
        cause = f"a spreadsheet has turned the last digits of the {what} numbers into zeros: {_EXPORT_AGAIN}"
        raise TableError(cause, next(row for tail, row in tails if tail))


def _record(key: str, draft: _Draft, at: datetime) -> OrderRecord:
    status, items, tracking = " / ".join(draft.statuses), "; ".join(draft.items), "; ".join(draft.tracking)
    pairs = frozenset(pair_of(key, contact) for contact in draft.contacts)
    return OrderRecord(key, bounded(Details(draft.number, status, items, draft.total, tracking)), pairs, at)
