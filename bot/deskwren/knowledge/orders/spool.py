"""An export's orders in a temporary database, where its rows are grouped without being held in memory."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from itertools import groupby, islice
from operator import attrgetter

from deskwren.knowledge.orders.columns import has_row_per_item
from deskwren.knowledge.orders.rows import DATES, OrderRow, cells_of, merged, order_rows
from deskwren.knowledge.orders.saving import hashed_record
from deskwren.knowledge.orders.whole import WholeOrders
from deskwren.parsing.dates import DateReader
from deskwren.parsing.tables import Table, TableError
from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.knowledge.orders import OrderRecord


def _reported(rows: Iterable[OrderRow], on_row: Callable[[], None]) -> Iterator[OrderRow]:
    for row in rows:
        on_row()
        yield row


class OrderSpool:
    """Reads and checks the whole table when it is made. Contacts are written only as hashes."""

    def __init__(
        self,
        db: sqlite3.Connection,
        table: Table,
        on_row: Callable[[], None],
        secret: str,
        zone: tzinfo,
        at: datetime,
        batch_size: int,
    ) -> None:
        self._db = db
        self._batch_size = batch_size
        self.skipped_rows: list[int] = []
        """The rows that hold no order, such as a sum at the foot."""
        self.repeated_rows: list[int] = []
        db.execute(f"CREATE TABLE rows ({', '.join(OrderRow._fields)})")
        db.execute("CREATE TABLE orders (key, row, number, has_contact)")
        db.execute("CREATE TABLE batches (records)")
        rows = _reported(order_rows(table, self.skipped_rows, secret), on_row)
        db.executemany(f"INSERT INTO rows VALUES ({marks(OrderRow._fields)})", rows)
        dates = DateReader(zone)
        if not table.columns.keys().isdisjoint(DATES):
            dated = (cells_of(more) for (more,) in db.execute("SELECT more FROM rows"))
            dates.learn(cells[name] for cells in dated for name in DATES if name in cells)
        self._whole = WholeOrders(dates, at, reports_tracking="tracking" in table.columns)
        rows = _reported(map(OrderRow._make, db.execute("SELECT * FROM rows ORDER BY key, row")), on_row)
        self.count = 0
        orders = self._orders(rows, has_row_per_item(table))
        while batch := list(islice(orders, batch_size)):
            self._add(batch)
        if self.count < 1:
            raise TableError("it holds no orders: export them again.")
        self.repeated_rows.sort()
        self.undated_rows = sorted(self._whole.undated_rows)

    def batches(self) -> Iterator[list[OrderRecord]]:
        """In the order of their keys."""
        for (records,) in self._db.execute("SELECT records FROM batches ORDER BY rowid"):
            yield list(map(OrderRecord._make, pickle.loads(records)))

    def key_batches(self) -> Iterator[list[str]]:
        cursor = self._db.execute("SELECT key FROM orders ORDER BY rowid")
        while rows := cursor.fetchmany(self._batch_size):
            yield [key for (key,) in rows]

    def numbers(self) -> Iterator[tuple[str, bool]]:
        """Each order's number and whether it has a contact, in the file's order."""
        return iter(self._db.execute("SELECT number, has_contact FROM orders ORDER BY row"))

    def _orders(self, rows: Iterable[OrderRow], row_per_item: bool) -> Iterator[tuple[int, OrderRecord]]:
        """Each with the number of its first row."""
        for _, own in groupby(rows, key=attrgetter("key")):
            order = merged(own, row_per_item)
            self.repeated_rows += order.repeated_rows
            yield order.row, hashed_record(self._whole.of(order), order.pairs, order.buyers)

    def _add(self, batch: Sequence[tuple[int, OrderRecord]]) -> None:
        listed = ((one.key, row, one.details.number, bool(one.pairs)) for row, one in batch)
        self._db.executemany("INSERT INTO orders VALUES (?, ?, ?, ?)", listed)
        # Plain tuples are pickled several times faster than named ones.
        records = pickle.dumps([tuple(one) for _, one in batch])
        self._db.execute("INSERT INTO batches VALUES (?)", (records,))
        self.count += len(batch)
