"""Each chat's running summary, and when it is next due."""

from dataclasses import dataclass

from deskwren_storage.records import START, Position
from deskwren_storage.repositories.base import Repository, locks_chat


@dataclass(frozen=True, slots=True)
class Summary:
    text: str = ""
    cursor: Position = START
    """The last message that the text covers."""
    generation: int = 0
    """Rises whenever the transcript changes anywhere but at its end."""


class Summaries(Repository):
    @locks_chat
    def get(self, chat: str) -> Summary:
        row = self._sql.row(
            "SELECT summary, cursor_at, cursor_id, generation FROM chats WHERE chat = ?", chat
        )
        if row is None:
            return Summary()
        text, cursor_at, cursor_id, generation = row
        return Summary(text, START if cursor_id is None else Position(cursor_at, cursor_id), generation)

    @locks_chat
    def advance(self, chat: str, old: Summary, text: str, cursor: Position) -> bool:
        """Write a summary that continues `old`, unless the chat has changed since `old` was read."""
        # Message ids are never reused, so the last test also catches a chat erased and begun again.
        return bool(
            self._sql.run(
                "UPDATE chats SET summary = ?, cursor_at = ?, cursor_id = ?, summary_failures = 0"
                " WHERE chat = ? AND generation = ? AND coalesce(cursor_id, 0) = ?"
                " AND EXISTS (SELECT 1 FROM messages WHERE id = ?)",
                *(text, *cursor, chat, old.generation, old.cursor.id, cursor.id),
            )
        )

    @locks_chat
    def invalidate(self, chat: str, changed: Position) -> None:
        """Make any summary being written fail to save, and drop a stored one that covers the change."""
        self._sql.run("UPDATE chats SET generation = generation + 1 WHERE chat = ?", chat)
        self._sql.run(
            "UPDATE chats SET summary = '', cursor_at = NULL, cursor_id = NULL"
            " WHERE chat = ? AND (cursor_at, cursor_id) >= (?, ?)",
            *(chat, *changed),
        )

    @locks_chat
    def reword(self, chat: str, text: str) -> None:
        """Change the summary's text but not its cursor. A summary being written will fail to save."""
        self._sql.run("UPDATE chats SET summary = ?, generation = generation + 1 WHERE chat = ?", text, chat)

    @locks_chat
    def mark_due(self, chat: str) -> None:
        self._sql.run("UPDATE chats SET summary_due_at = ? WHERE chat = ?", self._now, chat)

    @locks_chat
    def mark_done(self, chat: str) -> None:
        self._sql.run(
            "UPDATE chats SET summary_due_at = NULL WHERE chat = ? AND summary_due_at IS NOT NULL", chat
        )

    @locks_chat
    def failures(self, chat: str) -> int:
        return int(self._sql.value("SELECT summary_failures FROM chats WHERE chat = ?", chat) or 0)

    @locks_chat
    def postpone(self, chat: str, seconds: float) -> None:
        self._sql.run(
            "UPDATE chats SET summary_due_at = ?, summary_failures = summary_failures + 1 WHERE chat = ?",
            *(self._in(seconds), chat),
        )
