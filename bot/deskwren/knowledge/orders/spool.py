"""An export's orders in a temporary database, where its rows are grouped without being held in memory."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, tzinfo
from itertools import groupby

from deskwren.knowledge.orders.columns import has_row_per_item
from deskwren.knowledge.orders.rows import DATES, OrderRow, merged, order_rows
from deskwren.knowledge.orders.saving import hashed_record
from deskwren.knowledge.orders.whole import WholeOrders, cells_of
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
    ) -> None:
        self._db = db
        self.skipped_rows: list[int] = []
        """The rows that hold no order, such as a sum at the foot."""
        self.repeated_rows: list[int] = []
        db.execute(f"CREATE TABLE rows ({', '.join(OrderRow._fields)})")
        db.execute("CREATE TABLE orders (key, row, number, has_contact, record)")
        rows = _reported(order_rows(table, self.skipped_rows, secret), on_row)
        db.executemany(f"INSERT INTO rows VALUES ({marks(OrderRow._fields)})", rows)
        dates = DateReader(zone)
        dated = (cells_of(more) for (more,) in db.execute("SELECT more FROM rows WHERE more <> ''"))
        dates.learn(cells[name] for cells in dated for name in DATES if name in cells)
        self._whole = WholeOrders(dates, at, reports_tracking="tracking" in table.columns)
        rows = _reported(map(OrderRow._make, db.execute("SELECT * FROM rows ORDER BY key, row")), on_row)
        self.count = db.executemany(
            "INSERT INTO orders VALUES (?, ?, ?, ?, ?)",
            self._orders(rows, has_row_per_item(table)),
        ).rowcount
        if self.count < 1:
            raise TableError("it holds no orders: export them again.")
        self.repeated_rows.sort()
        self.undated_rows = sorted(self._whole.undated_rows)

    def batches(self, size: int) -> Iterator[list[OrderRecord]]:
        """In the order of their keys."""
        cursor = self._db.execute("SELECT record FROM orders ORDER BY rowid")
        while rows := cursor.fetchmany(size):
            yield [pickle.loads(record) for (record,) in rows]

    def key_batches(self, size: int) -> Iterator[list[str]]:
        cursor = self._db.execute("SELECT key FROM orders ORDER BY rowid")
        while rows := cursor.fetchmany(size):
            yield [key for (key,) in rows]

    def numbers(self) -> Iterator[tuple[str, bool]]:
        """Each order's number and whether it has a contact, in the file's order."""
        return iter(self._db.execute("SELECT number, has_contact FROM orders ORDER BY row"))

    def _orders(self, rows: Iterable[OrderRow], row_per_item: bool) -> Iterator[tuple[object, ...]]:
        for _, own in groupby(rows, key=lambda row: row.key):
            order = merged(own, row_per_item)
            self.repeated_rows += order.repeated_rows
            record = hashed_record(self._whole.of(order), order.pairs, order.buyers)
            yield order.key, order.row, order.details.number, bool(order.pairs), pickle.dumps(record)
