"""Putting a shop's orders in the database: all of a file, or none of it."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.knowledge.orders.columns import order_table, workbook_table
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.saving import OrderContacts, finish_load, order_record, save_orders
from deskwren.knowledge.orders.spool import OrderSpool
from deskwren.parsing.files import NotText, UnreadableFile, at_home, open_text
from deskwren.parsing.scratch import scratch_database
from deskwren.parsing.tables import Table, TableError
from deskwren.parsing.workbooks import is_workbook, read_sheets
from deskwren_storage.errors import StorageError
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

MAX_FILE_BYTES = 100_000_000
_BATCH = 2000
_ROWS_COUNTED_AT_ONCE = 20_000
_MOST_LISTED = 5


@dataclass(frozen=True, slots=True)
class OrdersReport:
    file: str
    loaded: int
    in_shop: int
    without_contact: Sequence[str]
    skipped_rows: Sequence[int]
    missing_columns: Sequence[str]
    unrecognised: Sequence[str]
    """Numbers that the shop's own order pattern does not fit."""
    repeated_rows: Sequence[int] = ()
    columns: str = ""
    """Which header was taken for what."""
    encoding: str = ""
    undated_rows: Sequence[int] = ()

    def lines(self) -> list[str]:
        orders = "order" if self.loaded == 1 else "orders"
        notes: dict[str, Sequence[object]] = {
            "No email or phone, so no chat can see": self.without_contact,
            "DESKWREN_ORDER_PATTERN does not fit": self.unrecognised,
            "Rows skipped, as they hold no order": self.skipped_rows,
            "Rows counted once, as they repeat others": self.repeated_rows,
            "Dates left out, as they are unclear (write them like 2026-12-03), in rows": self.undated_rows,
            "No column found for": self.missing_columns,
        }
        return [
            f"Loaded {self.loaded:,} {orders} from {self.file}; the shop now has {self.in_shop:,}.",
            f"Read as {self.encoding}. Columns: {self.columns}.",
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
    slices: Slices | None = None,
) -> OrdersReport:
    """Add the file's orders, each in place of one with its number. With `replace`, drop all others."""
    slices = slices or Slices(store)
    with (
        _explained(path),
        _open_table(at_home(path), columns or {}, encoding) as (table, read_as),
        scratch_database() as db,
    ):
        with slices.writing() as tx:
            secret = tx.orders.secret()
        spool = OrderSpool(
            db, table, slices.raise_if_stopped, secret, settings.timezone, store.clock(), _BATCH
        )
        without_contact, unfit = _unreachable(spool, settings)
        _store(store, slices, spool, replace, reports_tracking="tracking" in table.columns)
    missing = [name for name in ("status", "items", "total", "tracking") if name not in table.columns]
    return OrdersReport(
        *(path.name, spool.count, _count(store), without_contact, spool.skipped_rows, missing, unfit),
        repeated_rows=spool.repeated_rows,
        columns=table.described_columns(),
        encoding=read_as,
        undated_rows=spool.undated_rows,
    )


def add_order(tx: Transaction, order: Order, email: str) -> None:
    load = tx.orders.begin_load(order.loaded_at, reports_tracking=order.reports_tracking)
    save_orders(tx, [order_record(order, OrderContacts([email]), tx.orders.secret())], load=load)
    finish_load(tx, load)
    tx.orders.drop_earlier(load, [order.key])


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read ({error.strerror}): check the path.") from None
    except UnreadableFile as error:
        cause = "it is not a CSV file: export the orders as CSV." if isinstance(error, NotText) else error
        raise UnreadableFile(f"No order was loaded from {path.name}: {cause}") from None
    except TableError as error:
        place = f"{path.name}, {error.place}" if error.place else path.name
        raise DeskwrenError(f"No order was loaded from {place}: {error.cause}") from None


@contextmanager
def _open_table(path: Path, named: Mapping[str, str], encoding: str | None) -> Iterator[tuple[Table, str]]:
    """The table, and the encoding or the sheets in which it was found."""
    with _opened(path) as stream:
        if is_workbook(stream):
            yield workbook_table(read_sheets(stream), named)
        else:
            with open_text(stream, encoding) as text:
                yield order_table(text, named), text.encoding


def _opened(path: Path) -> IO[bytes]:
    if path.is_file():
        if path.stat().st_size <= MAX_FILE_BYTES:
            return path.open("rb")
    else:
        # A pipe can be read only once, and a copy on disk would hold names and addresses.
        with path.open("rb") as pipe:
            if len(data := pipe.read(MAX_FILE_BYTES + 1)) <= MAX_FILE_BYTES:
                return io.BytesIO(data)
    raise TableError(f"it is over {MAX_FILE_BYTES:,} bytes: export and load it in parts.")


def _unreachable(spool: OrderSpool, settings: Settings) -> tuple[list[str], list[str]]:
    """The numbers of the orders that have no contact, and of those that the shop's pattern does not fit."""
    without_contact, unfit = [], []
    for number, has_contact in spool.numbers():
        if not has_contact:
            without_contact.append(number)
        if settings.order_pattern and not settings.order_pattern.search(number):
            unfit.append(number)
    return without_contact, unfit


def _store(store: Store, slices: Slices, spool: OrderSpool, replace: bool, reports_tracking: bool) -> None:
    at = store.clock()
    with slices.writing() as tx:
        load = tx.orders.begin_load(at, replaces=replace, reports_tracking=reports_tracking)
    try:
        for batch in spool.batches():
            with slices.writing() as tx:
                save_orders(tx, batch, load=load)
    except BaseException:
        with suppress(StorageError):
            _drop(Slices(store), load)
        raise
    with slices.writing() as tx:
        finish_load(tx, load)
        dead = tx.orders.dead_loads()
    # The load is complete. The rows that it replaces are deleted only to free the space.
    with suppress(StorageError):
        for old in dead:
            _drop(slices, old)
        for keys in spool.key_batches():
            with slices.writing() as tx:
                tx.orders.drop_earlier(load, keys)


def _drop(slices: Slices, load: int) -> None:
    more = True
    while more:
        with slices.writing() as tx:
            more = tx.orders.drop_part_of(load, _BATCH)


def _count(store: Store) -> int:
    """Count in short reads, because a worker that loads a file shares the connection with its turns."""
    total = 0
    key: str | None = ""
    while key is not None:
        with store.reading() as tx:
            count, key = tx.orders.count_after(key, _ROWS_COUNTED_AT_ONCE)
        total += count
    return total


def _some(values: Sequence[object]) -> str:
    listed = ", ".join(map(str, values[:_MOST_LISTED]))
    return listed if len(values) <= _MOST_LISTED else f"{listed} and {len(values) - _MOST_LISTED:,} more"
