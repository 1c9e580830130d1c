"""Questions that found no article, which tell the owner what to write next."""

from collections.abc import Collection, Iterable
from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import stamp

_COMPARED = 20


class Misses(Repository):
    @locks_chat
    def add(self, chat: str, question: str) -> None:
        self._sql.run("INSERT INTO misses (chat, at, question) VALUES (?, ?, ?)", chat, self._now, question)

    def since(self, since: datetime, most: int) -> list[str]:
        """Newest first, without those whose answer has been taught."""
        return list(self.untaught(most, since).values())

    def untaught(self, most: int, since: datetime | None = None) -> dict[int, str]:
        """By id, newest first."""
        select = "SELECT id, question FROM misses WHERE at >= ? AND taught = 0"
        return dict(self._sql.rows(f"{select} ORDER BY at DESC, id DESC LIMIT ?", stamp(since), most))

    def chats_that_asked(self, words: str, most_read: int) -> list[str]:
        rows = self._sql.rows(
            "SELECT chat, question FROM misses ORDER BY at DESC, id DESC LIMIT ?", most_read
        )
        return list(dict.fromkeys(chat for chat, question in rows if words in question))

    @locks_chat
    def delete_quoting(self, chat: str, messages: Collection[str]) -> None:
        """A question is a burst's messages on one line, and may have been cut short."""
        beginnings = [text[:_COMPARED] for text in messages if text]
        rows = self._sql.rows("SELECT id, question FROM misses WHERE chat = ?", chat)
        self._sql.run_many(
            "DELETE FROM misses WHERE id = ?",
            ((number,) for number, question in rows if any(one in question for one in beginnings)),
        )

    def mark_taught(self, ids: Iterable[int]) -> None:
        self._sql.run_many("UPDATE misses SET taught = 1 WHERE id = ?", ((one,) for one in ids))

    def drop_old(self, seconds: float) -> None:
        self._sql.run("DELETE FROM misses WHERE at < ?", self._in(-seconds))
