"""How far the sync with the shop's store has come, and which of the store's items it has stored."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.base import Repository

ADDRESS = "address"
"""The name under which the address of the synced store is kept."""

_SELECT = "SELECT id, key, digest, mark FROM synced_items WHERE kind = ?"
_INSERT = (
    "INSERT INTO synced_items (kind, id, key, digest, mark) VALUES (?, ?, ?, ?, ?) ON CONFLICT (kind, id)"
)


class ItemKind(StrEnum):
    ORDER = "order"
    PRODUCT = "product"
    STORE_NAMES = "store_names"
    """The names of a product of the store, published or not. They are the lines of the item's `key`."""
    FILE_NAMES = "file_names"
    """The same for a product from a file, whose key in the catalogue is the item's `id`."""


class SyncedItem(NamedTuple):
    id: str
    key: str
    digest: str
    mark: int = 0


class SyncState(Repository):
    """Apart from `State`, where each change of the shop's own values waits for every turn to end."""

    def get(self, name: str) -> str | None:
        found: str | None = self._sql.value("SELECT value FROM sync_state WHERE name = ?", name)
        return found

    def set(self, name: str, value: str) -> None:
        self._sql.run(
            "INSERT INTO sync_state (name, value) VALUES (?, ?)"
            " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            *(name, value),
        )

    def all(self, kind: ItemKind) -> list[SyncedItem]:
        return list(map(SyncedItem._make, self._sql.rows(_SELECT, kind.value)))

    def find(self, kind: ItemKind, ids: Sequence[str]) -> list[SyncedItem]:
        rows = self._sql.rows(f"{_SELECT} AND id IN ({marks(ids)})", kind.value, *ids) if ids else []
        return list(map(SyncedItem._make, rows))

    def save(self, kind: ItemKind, items: Sequence[SyncedItem], mark: int) -> None:
        self._sql.run_many(
            f"{_INSERT} DO UPDATE SET key = excluded.key, digest = excluded.digest, mark = excluded.mark",
            [(kind.value, one.id, one.key, one.digest, mark) for one in items],
        )

    def mark(self, kind: ItemKind, ids: Sequence[str], mark: int) -> None:
        self._sql.run_many(
            f"{_INSERT} DO UPDATE SET mark = excluded.mark WHERE synced_items.mark <> excluded.mark",
            [(kind.value, one, "", "", mark) for one in ids],
        )

    def delete(self, kind: ItemKind, ids: Sequence[str]) -> None:
        self._sql.run_many(
            "DELETE FROM synced_items WHERE kind = ? AND id = ?", [(kind.value, one) for one in ids]
        )

    def forget_digests(self) -> None:
        self._sql.run("UPDATE synced_items SET digest = ''")

    def forget_products(self) -> None:
        """A later sync then starts afresh, as with another store."""
        kinds = (ItemKind.PRODUCT.value, ItemKind.STORE_NAMES.value)
        self._sql.run("DELETE FROM synced_items WHERE kind IN (?, ?)", *kinds)
        self._sql.run("UPDATE sync_state SET value = '' WHERE name = ?", ADDRESS)
