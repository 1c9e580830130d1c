"""Putting a shop's orders in the database: all of a file, or none of it."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from deskwren.errors import DeskwrenError
from deskwren.files import at_home, is_binary, read_text
from deskwren.knowledge.orders.columns import order_table
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.pairs import contacts_in, order_key, pair_of
from deskwren.knowledge.orders.reading import Export, read_orders
from deskwren.settings import Settings
from deskwren.tables import TableError
from deskwren_storage.courtesy import Courtesy
from deskwren_storage.errors import StorageError
from deskwren_storage.orders import OrderRecord
from deskwren_storage.store import Store, Transaction

MAX_FILE_BYTES = 100_000_000
_BATCH = 2000
_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class LoadReport:
    file: str
    loaded: int
    in_shop: int
    without_contact: Sequence[str]
    skipped_rows: Sequence[int]
    missing_columns: Sequence[str]
    unrecognised: Sequence[str]
    """Numbers that the shop's own order pattern does not fit."""

    def lines(self) -> list[str]:
        orders = "order" if self.loaded == 1 else "orders"
        notes: dict[str, Sequence[object]] = {
            "No email or phone, so no chat can see": self.without_contact,
            "DESKWREN_ORDER_PATTERN does not fit": self.unrecognised,
            "Rows skipped, as they hold no order": self.skipped_rows,
            "No column found for": self.missing_columns,
        }
        return [
            f"Loaded {self.loaded:,} {orders} from {self.file}; the shop now has {self.in_shop:,}.",
            *(f"{note}: {_some(values)}." for note, values in notes.items() if values),
        ]


def load_orders(
    store: Store,
    path: Path,
    settings: Settings,
    columns: Mapping[str, str] | None = None,
    *,
    replace: bool = False,
    encoding: str | None = None,
) -> LoadReport:
    """Add the file's orders, each in place of one with its number. With `replace`, drop all others."""
    export, missing = _read(at_home(path), columns or {}, store.clock())
    records, pattern = export.records, settings.order_pattern
    _store(store, records, replace)
    with store.reading() as tx:
        in_shop = tx.orders.count()
    without_contact = [one.details.number for one in records if not one.pairs]
    unfit = [one.details.number for one in records if pattern and not pattern.search(one.details.number)]
    return LoadReport(path.name, len(records), in_shop, without_contact, export.skipped_rows, missing, unfit)


def add_order(tx: Transaction, order: Order, email: str) -> None:
    key = order_key(order.number)
    pairs = frozenset(pair_of(key, contact) for contact in contacts_in(email))
    load = tx.orders.begin_load(order.loaded_at)
    tx.orders.add(load, [OrderRecord(key, order.details, pairs, order.loaded_at)])
    tx.orders.finish_load(load)
    tx.orders.drop_earlier(load, [key])


def _read(path: Path, columns: Mapping[str, str], at: datetime) -> tuple[Export, list[str]]:
    try:
        # `read_text` explains a file that cannot be opened.
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    if is_binary(file.read(4096)):
                        raise TableError("it is not a CSV file: export the orders as CSV.")
                if path.stat().st_size > MAX_FILE_BYTES:
                    raise TableError(f"it is over {MAX_FILE_BYTES:,} bytes: export and load it in parts.")
        table = order_table(io.StringIO(read_text(path, MAX_FILE_BYTES)), columns)
        missing = [name for name in ("status", "items", "total", "tracking") if name not in table.columns]
        return read_orders(table, at), missing
    except TableError as error:
        place = f"{path.name}, {error.place}" if error.place else path.name
        raise DeskwrenError(f"No order was loaded from {place}: {error.cause}") from None


def _store(store: Store, records: Sequence[OrderRecord], replace: bool) -> None:
    courtesy = Courtesy()
    in_order = sorted(records, key=lambda record: record.key)
    batches = [in_order[start : start + _BATCH] for start in range(0, len(in_order), _BATCH)]
    with store.writing() as tx:
        load = tx.orders.begin_load(records[0].at, replaces=replace)
    try:
        for batch in batches:
            with store.writing() as tx:
                tx.orders.add(load, batch)
            courtesy.give_way()
    except BaseException:
        with suppress(StorageError):
            _drop(store, load, courtesy)
        raise
    with store.writing() as tx:
        tx.orders.finish_load(load)
        dead = tx.orders.dead_loads()
    # The load stands from here on. What it hides is deleted only to free the space.
    with suppress(StorageError):
        for old in dead:
            _drop(store, old, courtesy)
        for batch in batches:
            with store.writing() as tx:
                tx.orders.drop_earlier(load, [record.key for record in batch])
            courtesy.give_way()


def _drop(store: Store, load: int, courtesy: Courtesy) -> None:
    more = True
    while more:
        with store.writing() as tx:
            more = tx.orders.drop_part_of(load, _BATCH)
        courtesy.give_way()


def _some(values: Sequence[object]) -> str:
    listed = ", ".join(map(str, values[:_MOST_LISTED]))
    return listed if len(values) <= _MOST_LISTED else f"{listed} and {len(values) - _MOST_LISTED:,} more"
