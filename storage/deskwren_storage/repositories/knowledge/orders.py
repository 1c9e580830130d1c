"""The orders that the shop has loaded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.base import Repository
from deskwren_storage.timestamps import moment, stamp

_ABANDONED_SECONDS = 24 * 3600
_FIRST_CURRENT_LOAD = "(SELECT coalesce(max(id), 0) FROM order_loads WHERE finished = 1 AND replaces = 1)"
_CURRENT_LOADS = f"FROM order_loads WHERE finished = 1 AND id >= {_FIRST_CURRENT_LOAD}"
_FROM_CURRENT = (
    "FROM orders AS o JOIN order_loads AS l ON l.id = o.load_id"
    f" WHERE l.finished = 1 AND o.load_id >= {_FIRST_CURRENT_LOAD}"
)


class Details(NamedTuple):
    """All that is kept of an order in readable form."""

    number: str
    status: str
    items: str
    total: str
    tracking: str


@dataclass(frozen=True, slots=True)
class OrderRecord:
    key: str
    details: Details
    pairs: frozenset[str]
    """Hashes of the number with each contact that opens it."""
    at: datetime
    reports_tracking: bool = True
    """Whether the file or the endpoint's reply had a field for tracking."""


class Orders(Repository):
    def begin_load(self, at: datetime, *, replaces: bool = False, reports_tracking: bool = True) -> int:
        statement = "INSERT INTO order_loads (at, replaces, reports_tracking) VALUES (?, ?, ?) RETURNING id"
        return int(self._sql.value(statement, stamp(at), int(replaces), int(reports_tracking)))

    def add(self, load: int, records: Iterable[OrderRecord]) -> None:
        self._sql.insert(
            "orders",
            ("key", "load_id", *Details._fields, "pairs"),
            ((one.key, load, *one.details, " ".join(sorted(one.pairs))) for one in records),
        )

    def finish_load(self, load: int) -> None:
        self._sql.run("UPDATE order_loads SET finished = 1 WHERE id = ?", load)

    def set_shapes(self, load: int, shapes: Iterable[str]) -> None:
        self._sql.run("UPDATE order_loads SET shapes = ? WHERE id = ?", "\n".join(sorted(shapes)), load)

    def shapes(self) -> set[str]:
        """The shapes of the current orders' numbers. No order is read."""
        rows = self._sql.rows(f"SELECT DISTINCT shapes {_CURRENT_LOADS} AND shapes IS NOT NULL")
        return {shape for (listed,) in rows for shape in listed.split()}

    def loads_without_shapes(self) -> list[int]:
        return [load for (load,) in self._sql.rows(f"SELECT id {_CURRENT_LOADS} AND shapes IS NULL")]

    def keys_after(self, load: int, key: str, most: int) -> list[str]:
        statement = "SELECT key FROM orders WHERE load_id = ? AND key > ? ORDER BY key LIMIT ?"
        return [found for (found,) in self._sql.rows(statement, load, key, most)]

    def find(self, key: str) -> OrderRecord | None:
        row = self._sql.row(
            "SELECT o.pairs, l.at, l.reports_tracking, o.number, o.status, o.items, o.total, o.tracking"
            f" {_FROM_CURRENT} AND o.key = ? ORDER BY o.load_id DESC LIMIT 1",
            key,
        )
        if row is None:
            return None
        return OrderRecord(key, Details(*row[3:]), frozenset(row[0].split()), moment(row[1]), bool(row[2]))

    def any(self) -> bool:
        """No load is empty, so a finished one means that there are orders."""
        return self._sql.row("SELECT 1 FROM order_loads WHERE finished = 1 LIMIT 1") is not None

    def count_after(self, key: str, most: int) -> tuple[int, str | None]:
        """Count the orders among the next `most` rows. The key to go on from is None at the end."""
        last: str | None = self._sql.value(
            "SELECT max(key) FROM (SELECT key FROM orders WHERE key > ? ORDER BY key LIMIT ?) AS next_rows",
            *(key, most),
        )
        statement = f"SELECT count(DISTINCT o.key) {_FROM_CURRENT} AND o.key > ? AND o.key <= ?"
        return int(self._sql.value(statement, key, last or key)), last

    def drop_earlier(self, load: int, keys: Sequence[str]) -> None:
        """Delete the versions of these orders that a finished load has replaced."""
        self._sql.run(
            f"DELETE FROM orders WHERE key IN ({marks(keys)}) AND load_id < ?",
            *(*keys, load),
        )

    def dead_loads(self) -> list[int]:
        """The loads that were replaced, or that were interrupted long ago."""
        rows = self._sql.rows(
            f"SELECT id FROM order_loads WHERE (finished = 1 AND id < {_FIRST_CURRENT_LOAD})"
            " OR (finished = 0 AND at < ?)",
            self._in(-_ABANDONED_SECONDS),
        )
        return [load for (load,) in rows]

    def drop_part_of(self, load: int, most: int) -> bool:
        """Delete some of a load, and say whether to call again."""
        if self._sql.run(
            "DELETE FROM orders WHERE load_id = ?"
            " AND key IN (SELECT key FROM orders WHERE load_id = ? LIMIT ?)",
            *(load, load, most),
        ):
            return True
        self._sql.run("DELETE FROM order_loads WHERE id = ?", load)
        return False
