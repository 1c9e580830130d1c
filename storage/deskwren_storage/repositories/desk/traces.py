"""What each reply was made from, by the reply's place in its chat."""

import json
from typing import Any

from deskwren_storage.records import NO_LIMIT, Position
from deskwren_storage.repositories.base import Repository, locks_chat

KEPT_DAYS = 14


class Traces(Repository):
    @locks_chat
    def add(self, chat: str, reply: Position, trace: dict[str, Any]) -> None:
        self._sql.run(
            "INSERT INTO traces (chat, at, message_id, trace) VALUES (?, ?, ?, ?)",
            chat,
            *reply,
            json.dumps(trace),
        )

    @locks_chat
    def latest(self, chat: str, most: int = NO_LIMIT) -> dict[Position, dict[str, Any]]:
        """Newest first, without those that have expired but are not yet deleted."""
        rows = self._sql.rows(
            "SELECT at, message_id, trace FROM traces WHERE chat = ? AND at >= ?"
            " ORDER BY at DESC, message_id DESC LIMIT ?",
            *(chat, self._oldest, most),
        )
        return {Position(at, message_id): json.loads(trace) for at, message_id, trace in rows}

    @locks_chat
    def of(self, chat: str, reply: Position) -> dict[str, Any] | None:
        row = self._sql.row(
            "SELECT trace FROM traces WHERE chat = ? AND at = ? AND message_id = ? AND at >= ?",
            *(chat, *reply, self._oldest),
        )
        return json.loads(row[0]) if row else None

    @locks_chat
    def delete(self, chat: str) -> None:
        self._sql.run("DELETE FROM traces WHERE chat = ?", chat)

    def drop_old(self) -> None:
        self._sql.run("DELETE FROM traces WHERE at < ?", self._oldest)

    @property
    def _oldest(self) -> int:
        return self._in(-KEPT_DAYS * 24 * 3600)
