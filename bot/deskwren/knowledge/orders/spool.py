"""An export's orders in a temporary database, where its rows are grouped without being held in memory."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import groupby

from deskwren.knowledge.orders.columns import has_row_per_item
from deskwren.knowledge.orders.rows import OrderRow, merged, order_rows
from deskwren.parsing.tables import Table, TableError
from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.knowledge.orders import Details, OrderRecord


def _reported(rows: Iterable[OrderRow], on_row: Callable[[], None]) -> Iterator[OrderRow]:
    for row in rows:
        on_row()
        yield row


class OrderSpool:
    """Reads and checks the whole table when it is made. Contacts are written only as hashes."""

    def __init__(self, db: sqlite3.Connection, table: Table, on_row: Callable[[], None]) -> None:
        self._db = db
        self.skipped_rows: list[int] = []
        """The rows that hold no order, such as a sum at the foot."""
        self.repeated_rows: list[int] = []
        db.execute(f"CREATE TABLE rows ({', '.join(OrderRow._fields)})")
        db.execute(f"CREATE TABLE orders (key, row, pairs, {', '.join(Details._fields)})")
        rows = _reported(order_rows(table, self.skipped_rows), on_row)
        db.executemany(f"INSERT INTO rows VALUES ({marks(OrderRow._fields)})", rows)
        rows = _reported(map(OrderRow._make, db.execute("SELECT * FROM rows ORDER BY key, row")), on_row)
        self.count = db.executemany(
            f"INSERT INTO orders VALUES (?, ?, ?, {marks(Details._fields)})",
            self._orders(rows, has_row_per_item(table)),
        ).rowcount
        if self.count < 1:
            raise TableError("it holds no orders: export them again.")
        self.repeated_rows.sort()

    def batches(self, size: int, at: datetime) -> Iterator[list[OrderRecord]]:
        """In the order of their keys."""
        cursor = self._db.execute("SELECT * FROM orders ORDER BY rowid")
        while rows := cursor.fetchmany(size):
            yield [OrderRecord(row[0], Details._make(row[3:]), frozenset(row[2].split()), at) for row in rows]

    def key_batches(self, size: int) -> Iterator[list[str]]:
        cursor = self._db.execute("SELECT key FROM orders ORDER BY rowid")
        while rows := cursor.fetchmany(size):
            yield [key for (key,) in rows]

    def numbers(self) -> Iterator[tuple[str, bool]]:
        """Each order's number and whether it has a contact, in the file's order."""
        return iter(self._db.execute("SELECT number, pairs <> '' FROM orders ORDER BY row"))

    def _orders(self, rows: Iterable[OrderRow], row_per_item: bool) -> Iterator[tuple[object, ...]]:
        for _, own in groupby(rows, key=lambda row: row.key):
            order = merged(own, row_per_item)
            self.repeated_rows += order.repeated_rows
            yield order.key, order.row, " ".join(order.pairs), *order.details
