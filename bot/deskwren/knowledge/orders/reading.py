"""The rows of a shop's CSV export, whether it has a row per order or a row per item."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from deskwren.knowledge.orders.columns import contact_columns
from deskwren.knowledge.orders.pairs import contacts_in, order_key, pair_of
from deskwren.tables import Row, Table, TableError
from deskwren.text import storable
from deskwren_storage.records import Kind

_LONGEST_NUMBER = 64
_SPREADSHEET_DIGITS = 15
_ZEROS_BY_CHANCE = 3
_ROUNDED = re.compile(r"[+-]?\d(?:[.,]\d+e\+?|e\+)\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|['`](.*?)'?""", re.DOTALL)
_WHOLE = re.compile(r"(\d+)[.,]0")
_NO_FRACTION = re.compile(r"[.,]0+$")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. \xa0\u202f])\d{3}(?:\1\d{3})*")
_ERROR = re.compile(r"#(?:ref!|value!|div/0!|name\?|num!|null!|#+)|-?inf(?:inity)?", re.IGNORECASE)
_SCIENTIFIC_AMOUNT = re.compile(r"\d(?:\.\d+)?e[+-]\d\d?", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_NOTHING = frozenset(["", "-", "--", "—", "n/a", "#n/a", "na", "null", "none", "nan", "nat", "\\n", "无"])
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
    """The hashes of its pairs, separated by spaces. So is `phones`."""
    phones: str


class _LostDigits:
    """A spreadsheet keeps 15 digits and writes zeros for the rest. A few zeros may be chance."""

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


def order_rows(table: Table, skipped: list[int]) -> Iterator[OrderRow]:
    """The numbers of the rows that hold no order are added to `skipped`."""
    contact_names = contact_columns(table)
    numbers, trackings = _LostDigits("order"), _LostDigits("tracking")
    key, number, block, part = "", "", 0, 0
    for row in table.rows:
        written = _identifier(row, "number")
        if _ERROR.fullmatch(written):
            raise TableError(f"its order number is the spreadsheet's {written}: {_EXPORT_AGAIN}", row.number)
        contacts = {one for name in contact_names for one in contacts_in(_identifier(row, name))}
        status, item, own = _status(row), _item(row), order_key(written)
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
        tracking = _tracking(row)
        numbers.note(number, row.number)
        trackings.note(tracking.partition(" ")[0], row.number)
        yield OrderRow(
            *(key, row.number, block, hash(tuple(row.cells)), number, status, item, _total(row), tracking),
            emails=" ".join(pair_of(key, one) for one in contacts if one[0] is Kind.EMAIL),
            phones=" ".join(pair_of(key, one) for one in contacts if one[0] is Kind.PHONE),
        )
    numbers.check()
    trackings.check()


def _is_number(key: str) -> bool:
    """Tells a bare order number from a footer such as "Exported on 3 May"."""
    return key.isascii() and sum(map(str.isdigit, key)) > sum(map(str.isalpha, key))


def _cell(row: Row, column: str) -> str:
    text = row[column]
    if text and not text.isascii():
        text = _INVISIBLE.sub("", storable(text)).strip()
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


def _total(row: Row) -> str:
    total = _cell(row, "total")
    if _ERROR.fullmatch(total):
        return ""
    if _SCIENTIFIC_AMOUNT.fullmatch(total):
        total = f"{Decimal(total):f}"
    return f"{total} {currency}" if total and (currency := _cell(row, "currency")) not in total else total


def _tracking(row: Row) -> str:
    tracking = _identifier(row, "tracking")
    if not tracking or _ERROR.fullmatch(tracking):
        return ""
    return f"{tracking} ({carrier})" if (carrier := _cell(row, "carrier")) else tracking


def _item(row: Row) -> str:
    item, quantity = _cell(row, "items"), _NO_FRACTION.sub("", _cell(row, "quantity"))
    return f"{quantity} × {item}" if item and quantity not in ("", "1") else item
