"""What the shop owes its customers. A promise that is kept is deleted."""

from dataclasses import dataclass
from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment, stamp


@dataclass(frozen=True, slots=True)
class Promise:
    id: int
    chat: str
    text: str
    by_staff: bool
    due_at: datetime


class Promises(Repository):
    @locks_chat
    def add(self, chat: str, text: str, due_at: datetime, *, by_staff: bool) -> None:
        self._sql.run(
            "INSERT INTO promises (chat, text, by_staff, due_at) VALUES (?, ?, ?, ?)",
            *(chat, text, int(by_staff), stamp(due_at)),
        )

    @locks_chat
    def owed(self, chat: str) -> list[Promise]:
        return self._where("chat = ? ORDER BY due_at, id", chat)

    def newly_due(self, most: int) -> list[Promise]:
        if due := self._where("raised = 0 AND due_at <= ? ORDER BY due_at LIMIT ?", self._now, most):
            self._sql.lock_exclusive()
        return due

    def delete(self, promise: Promise) -> None:
        self._sql.run("DELETE FROM promises WHERE id = ?", promise.id)

    def mark_raised(self, promise: Promise) -> None:
        self._sql.run("UPDATE promises SET raised = 1 WHERE id = ?", promise.id)

    @locks_chat
    def upsert_bot_promise(self, chat: str, text: str, due_at: datetime) -> None:
        """A repeated promise keeps its due time; an overdue one is replaced."""
        same = "chat = ? AND text = ? AND by_staff = 0"
        self._sql.run(f"DELETE FROM promises WHERE {same} AND raised = 1", chat, text)
        if not self._where(same, chat, text):
            self.add(chat, text, due_at, by_staff=False)

    @locks_chat
    def delete_bot_promises(self, chat: str) -> None:
        self._sql.run("DELETE FROM promises WHERE chat = ? AND by_staff = 0", chat)

    @locks_chat
    def delete_reminded(self, chat: str) -> None:
        self._sql.run("DELETE FROM promises WHERE chat = ? AND raised = 1", chat)

    def _where(self, condition: str, *values: object) -> list[Promise]:
        rows = self._sql.rows(
            f"SELECT id, chat, text, by_staff, due_at FROM promises WHERE {condition}", *values
        )
        return [
            Promise(number, chat, text, bool(by_staff), moment(due))
            for number, chat, text, by_staff, due in rows
        ]
