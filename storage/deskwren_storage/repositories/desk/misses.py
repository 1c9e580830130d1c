"""Questions that found no article, which tell the owner what to write next."""

from collections.abc import Iterable
from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import stamp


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

    def mark_taught(self, ids: Iterable[int]) -> None:
        self._sql.run_many("UPDATE misses SET taught = 1 WHERE id = ?", ((one,) for one in ids))

    def drop_old(self, seconds: float) -> None:
        self._sql.run("DELETE FROM misses WHERE at < ?", self._in(-seconds))
