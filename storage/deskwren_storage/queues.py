"""The inbox and the outbox: durable queues that keep each chat's order."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar

from deskwren_storage.database import marks
from deskwren_storage.repository import Repository
from deskwren_storage.times import moment, stamp

Payload = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    payload: Payload
    attempts: int
    created_at: datetime


class Queue(Repository):
    table: ClassVar[str]

    def add(
        self,
        chat: str,
        payload: Payload,
        source: str | None = None,
        *,
        quiet_seconds: float = 0,
        longest_seconds: float = 0,
    ) -> bool:
        """Return False, and add nothing, if an entry with this source has been here.

        The chat then rests for `quiet_seconds`, or until its first entry has waited `longest_seconds`.
        """
        due_at = self._in(quiet_seconds)
        if quiet_seconds and (first := self.waiting(chat)):
            due_at = min(due_at, stamp(first[0].created_at + timedelta(seconds=longest_seconds)))
        return bool(
            self._sql.run(
                f"INSERT INTO {self.table} (source, chat, payload, created_at, due_at)"
                " VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                # ASCII escapes let NUL and lone surrogates through both engines.
                *(source, chat, json.dumps(payload, separators=(",", ":")), self._now, due_at),
            )
        )

    def waiting(self, chat: str, limit: int = 1) -> list[Entry]:
        rows = self._sql.rows(
            f"SELECT id, payload, attempts, created_at FROM {self.table}"
            " WHERE chat = ? AND state = 'waiting' ORDER BY id LIMIT ?",
            *(chat, limit),
        )
        return [
            Entry(entry_id, json.loads(payload), attempts, moment(created_at))
            for entry_id, payload, attempts, created_at in rows
        ]

    def count_waiting(self) -> int:
        return int(self._sql.value(f"SELECT count(*) FROM {self.table} WHERE state = 'waiting'"))

    def settle(self, entries: Sequence[Entry]) -> None:
        """Keep only what tells a repeat from news."""
        ids = [entry.id for entry in entries]
        self._sql.run(
            f"UPDATE {self.table} SET state = 'done', chat = '', payload = '' WHERE id IN ({marks(ids)})",
            *ids,
        )

    def postpone(self, entry: Entry, seconds: float) -> None:
        """Try again later. The chat's later entries wait behind this one."""
        self._sql.run(
            f"UPDATE {self.table} SET attempts = attempts + 1, due_at = ? WHERE id = ?",
            *(self._in(seconds), entry.id),
        )

    def set_aside(self, entry: Entry) -> None:
        """Keep an entry that cannot succeed, out of the way of those behind it."""
        self._sql.run(f"UPDATE {self.table} SET state = 'aside' WHERE id = ? AND state = 'waiting'", entry.id)

    def drop_settled(self, older_than_seconds: float) -> None:
        self._sql.run(
            f"DELETE FROM {self.table} WHERE state = 'done' AND created_at < ?", self._in(-older_than_seconds)
        )


class Inbox(Queue):
    table = "inbox"


class Outbox(Queue):
    table = "outbox"
