"""Questions that found no article, which tell the owner what to write next."""

from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import stamp


class Misses(Repository):
    @locks_chat
    def add(self, chat: str, question: str) -> None:
        self._sql.run("INSERT INTO misses (chat, at, question) VALUES (?, ?, ?)", chat, self._now, question)

    def since(self, since: datetime, most: int) -> list[str]:
        """Newest first."""
        statement = "SELECT question FROM misses WHERE at >= ? ORDER BY at DESC, id DESC LIMIT ?"
        return [question for (question,) in self._sql.rows(statement, stamp(since), most)]

    def drop_old(self, seconds: float) -> None:
        self._sql.run("DELETE FROM misses WHERE at < ?", self._in(-seconds))
