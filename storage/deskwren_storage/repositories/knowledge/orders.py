"""The orders that the shop has loaded."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from deskwren_storage.engine.database import Row, marks
from deskwren_storage.repositories.base import Repository
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.timestamps import UNDATED, moment, stamp

_ABANDONED_SECONDS = 24 * 3600
_FIRST_CURRENT_LOAD = "(SELECT coalesce(max(id), 0) FROM order_loads WHERE finished = 1 AND replaces = 1)"
_CURRENT = f"l.finished = 1 AND (l.synced = 1 OR l.id >= {_FIRST_CURRENT_LOAD})"
_CURRENT_LOADS = f"FROM order_loads AS l WHERE {_CURRENT}"
_FROM_CURRENT = f"FROM orders AS o JOIN order_loads AS l ON l.id = o.load_id WHERE {_CURRENT}"
_SELECT = (
    "SELECT o.key, o.pairs, o.read_at, l.at, l.synced_since, l.reports_tracking, o.progress, o.store_id,"
    f" o.placed_at, o.number, o.status, o.items, o.total, o.tracking {_FROM_CURRENT}"
)
_OTHER_NUMBER = "n"
"""Begins the term of another number, so that nothing that a customer types can equal a buyer's hash."""
PHONE_TERM = "p"
"""Begins the hash of a phone. No other term sorts after it, which is how `has_phones` finds one."""
_SECRET = "order_contact_key"
_LOCK = "@orders"


class Details(NamedTuple):
    """An order in five lines of text, which every version has stored."""

    number: str
    status: str
    items: str
    total: str
    tracking: str


class OrderRecord(NamedTuple):
    key: str
    details: Details
    pairs: frozenset[str]
    """Hashes of the number with each contact that opens it."""
    at: datetime
    reports_tracking: bool = True
    """Whether the file or the endpoint's reply had a field for tracking."""
    progress: str = ""
    """The rest of the order, as JSON."""
    store_id: str | None = None
    placed_at: datetime | None = None
    other_keys: frozenset[str] = frozenset()
    """The keys of its other numbers. Like `buyers`, they are searched by but not read back."""
    buyers: frozenset[str] = frozenset()
    """Keyed hashes of the buyer's emails and phones."""


def _record(row: Row) -> OrderRecord:
    key, pairs, read_at, load_at, synced_since, reports_tracking, progress, store_id, placed, *details = row
    # A sync that found no change in an order has shown it to be current, if the store still lists it.
    is_covered = synced_since is None or (placed is not None and placed >= synced_since)
    at = moment(max(read_at or load_at, load_at) if is_covered else read_at)
    return OrderRecord(
        *(key, Details(*details), frozenset(pairs.split()), at, bool(reports_tracking), progress, store_id),
        placed_at=None if placed is None else moment(placed),
    )


class Orders(Repository):
    def secret(self) -> str:
        """The key of the buyers' hashes. The first call makes it, and so must be in a write."""
        select = "SELECT value FROM state WHERE chat = ? AND name = ?"
        if self._sql.value(select, SHOP, _SECRET) is None:
            insert = "INSERT INTO state (chat, name, value) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            self._sql.run(insert, SHOP, _SECRET, secrets.token_hex(32))
        return str(self._sql.value(select, SHOP, _SECRET))

    def synced_load(self) -> int:
        """The load of the connected store's orders, which no other write changes until this one ends."""
        self._sql.lock(_LOCK)
        return int(
            self._sql.value("SELECT id FROM order_loads WHERE synced = 1")
            or self._sql.value(
                "INSERT INTO order_loads (at, finished, replaces, synced, shapes)"
                " VALUES (0, 1, 0, 1, '') RETURNING id"
            )
        )

    def mark_synced(self, at: datetime, placed_since: datetime | None = None) -> None:
        """Record that the store's orders were current at `at`. `placed_since` is for one that hides older."""
        self._sql.run(
            "UPDATE order_loads SET at = ?, synced_since = ? WHERE id = ?",
            *(stamp(at), placed_since and stamp(placed_since), self.synced_load()),
        )

    def store_ids_after(self, store_id: str, most: int, placed_since: datetime | None = None) -> list[str]:
        """A page of the synced orders' store ids, sorted as text."""
        statement = (
            "SELECT store_id FROM orders WHERE store_id > ? AND coalesce(placed_at, ?) >= ?"
            " ORDER BY store_id LIMIT ?"
        )
        return [found for (found,) in self._sql.rows(statement, store_id, UNDATED, stamp(placed_since), most)]

    def keys_of(self, store_ids: Sequence[str]) -> list[str]:
        statement = f"SELECT key FROM orders WHERE store_id IN ({marks(store_ids)})"
        return [key for (key,) in self._sql.rows(statement, *store_ids)] if store_ids else []

    def delete(self, keys: Sequence[str]) -> None:
        """A load that is still being written keeps its versions."""
        if keys:
            finished = "load_id NOT IN (SELECT id FROM order_loads WHERE finished = 0)"
            self._delete(f"key IN ({marks(keys)}) AND {finished}", *keys)

    def _delete(self, where: str, *values: object) -> None:
        for table in ("order_terms", "orders"):
            self._sql.run(f"DELETE FROM {table} WHERE {where}", *values)

    def begin_load(self, at: datetime, *, replaces: bool = False, reports_tracking: bool = True) -> int:
        statement = "INSERT INTO order_loads (at, replaces, reports_tracking) VALUES (?, ?, ?) RETURNING id"
        return int(self._sql.value(statement, stamp(at), int(replaces), int(reports_tracking)))

    def add(self, load: int, records: Sequence[OrderRecord]) -> None:
        self._sql.insert(
            "orders",
            ("key", "load_id", *Details._fields, "pairs", "progress", "store_id", "placed_at", "read_at"),
            (
                (
                    *(one.key, load, *one.details, " ".join(sorted(one.pairs)), one.progress, one.store_id),
                    *(one.placed_at and stamp(one.placed_at), stamp(one.at)),
                )
                for one in records
            ),
        )
        terms = [
            (one.key, load, term)
            for one in records
            for term in (*one.buyers, *(_OTHER_NUMBER + key for key in one.other_keys))
        ]
        self._sql.insert("order_terms", ("key", "load_id", "term"), terms)

    def finish_load(self, load: int) -> None:
        self._sql.run("UPDATE order_loads SET finished = 1 WHERE id = ?", load)

    def add_shapes(self, load: int, shapes: Iterable[str]) -> None:
        known = self._sql.value("SELECT shapes FROM order_loads WHERE id = ?", load)
        if (listed := "\n".join(sorted({*shapes, *(known or "").split()}))) != known:
            self._sql.run("UPDATE order_loads SET shapes = ? WHERE id = ?", listed, load)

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
        row = self._sql.row(f"{_SELECT} AND o.key = ? ORDER BY o.load_id DESC LIMIT 1", key)
        return None if row is None else _record(row)

    def known_as(self, key: str, most: int = 10) -> list[OrderRecord]:
        """The order with this number, and those that have it as another number, which need not be unique."""
        return [*filter(None, [self.find(key)]), *self._with_term([_OTHER_NUMBER + key], most)]

    def bought_by(self, buyers: Sequence[str], most: int) -> list[OrderRecord]:
        """The latest placed first."""
        return self._with_term(buyers, most) if buyers else []

    def has_phones(self) -> bool:
        """Whether any order could be found by its buyer's phone."""
        return self._sql.value("SELECT min(term) FROM order_terms WHERE term >= ?", PHONE_TERM) is not None

    def _with_term(self, terms: Sequence[str], most: int) -> list[OrderRecord]:
        rows = self._sql.rows(
            f"{_SELECT} AND (o.key, o.load_id) IN"
            f" (SELECT key, load_id FROM order_terms WHERE term IN ({marks(terms)}))"
            " AND NOT EXISTS (SELECT 1 FROM orders AS later JOIN order_loads AS its ON its.id = later.load_id"
            " WHERE later.key = o.key AND later.load_id > o.load_id AND its.finished = 1"
            f" AND (its.synced = 1 OR its.id >= {_FIRST_CURRENT_LOAD}))"
            " ORDER BY coalesce(o.placed_at, 0) DESC, length(o.key) DESC, o.key DESC LIMIT ?",
            *(*terms, most),
        )
        return list(map(_record, rows))

    def any(self) -> bool:
        """Whether a file was loaded or a store is connected."""
        return self._sql.row("SELECT 1 FROM order_loads WHERE finished = 1 LIMIT 1") is not None

    def any_loaded_or_verified(self) -> bool:
        """If not, no chat has an order to see. A verified one may have come from the shop's endpoint."""
        return any(
            self._sql.cached_rows(table, f"SELECT 1 FROM {table} LIMIT 1")
            for table in ("order_loads", "verified_orders")
        )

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
        self._sql.lock(_LOCK)
        # A sync may have stored a newer version since, in an earlier load, and deleted this load's.
        kept = f"SELECT key FROM orders WHERE load_id = ? AND key IN ({marks(keys)})"
        self._delete(f"key IN ({kept}) AND load_id < ?", load, *keys, load)

    def dead_loads(self) -> list[int]:
        """The loads that were replaced, or that were interrupted long ago."""
        rows = self._sql.rows(
            f"SELECT id FROM order_loads WHERE (finished = 1 AND synced = 0 AND id < {_FIRST_CURRENT_LOAD})"
            " OR (finished = 0 AND at < ?)",
            self._in(-_ABANDONED_SECONDS),
        )
        return [load for (load,) in rows]

    def drop_part_of(self, load: int, most: int) -> bool:
        """Delete some of a load, and say whether to call again."""
        if keys := self.keys_after(load, "", most):
            self._delete(f"load_id = ? AND key IN ({marks(keys)})", load, *keys)
            return True
        self._sql.run("DELETE FROM order_loads WHERE id = ?", load)
        return False
