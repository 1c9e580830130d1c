"""The orders of which customers want to hear when they ship."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment


@dataclass(frozen=True, slots=True)
class Watch:
    chat: str
    key: str
    number: str
    at: datetime


class Watches(Repository):
    @locks_chat
    def add(self, chat: str, key: str, number: str) -> None:
        """It starts as due, because the order may be changing in another transaction."""
        self._sql.run(
            "INSERT INTO order_watches (chat, key, number, at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(chat, key, number, self._now),
        )

    @locks_chat
    def of(self, chat: str) -> list[Watch]:
        return self._where("chat = ? ORDER BY at, key", chat)

    @locks_chat
    def delete(self, chat: str, key: str) -> None:
        self._sql.run("DELETE FROM order_watches WHERE chat = ? AND key = ?", chat, key)

    def mark_orders_due(self, keys: Collection[str] | None) -> None:
        """None means every order."""
        listed = list(keys or ())
        where = "" if keys is None else f" WHERE key IN ({marks(listed)})"
        self._sql.run(f"UPDATE order_watches SET due = 1{where}", *listed)

    @locks_chat
    def mark_chat_due(self, chat: str) -> None:
        self._sql.run("UPDATE order_watches SET due = 1 WHERE chat = ?", chat)

    def any_due(self) -> bool:
        return self._sql.row("SELECT 1 FROM order_watches WHERE due = 1 LIMIT 1") is not None

    def take_due(self, most: int) -> list[Watch]:
        """No other write runs until this one ends, so no order can change unseen after it is looked at."""
        self._sql.lock_exclusive()
        due = self._where("due = 1 ORDER BY at LIMIT ?", most)
        self._sql.run_many(
            "UPDATE order_watches SET due = 0 WHERE chat = ? AND key = ?",
            ((one.chat, one.key) for one in due),
        )
        return due

    def _where(self, condition: str, *values: object) -> list[Watch]:
        rows = self._sql.rows(f"SELECT chat, key, number, at FROM order_watches WHERE {condition}", *values)
        return [Watch(chat, key, number, moment(at)) for chat, key, number, at in rows]
