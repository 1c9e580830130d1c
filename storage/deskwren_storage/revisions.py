"""The earlier wording of edited messages."""

from deskwren_storage.records import Message
from deskwren_storage.repository import Repository, locks_chat


class Revisions(Repository):
    @locks_chat
    def add(self, chat: str, earlier: Message) -> None:
        self._sql.run(
            "INSERT INTO revisions (chat, message, text) VALUES (?, ?, ?)", chat, earlier.id, earlier.text
        )

    @locks_chat
    def latest(self, chat: str, most: int) -> list[str]:
        rows = self._sql.rows(
            "SELECT text FROM revisions WHERE chat = ? ORDER BY id DESC LIMIT ?", chat, most
        )
        return [text for (text,) in rows]
