"""Questions that found no article, which tell the owner what to write next."""

from datetime import datetime

from deskwren_storage.repository import Repository
from deskwren_storage.times import stamp


class Misses(Repository):
    def add(self, chat: str, question: str) -> None:
        self._sql.run("INSERT INTO misses (chat, at, question) VALUES (?, ?, ?)", chat, self._now, question)

    def commonest(self, since: datetime, most: int) -> list[tuple[str, int]]:
        rows = self._sql.rows(
            "SELECT min(question), count(*) FROM misses WHERE at >= ? GROUP BY lower(question)"
            " ORDER BY count(*) DESC, max(at) DESC LIMIT ?",
            *(stamp(since), most),
        )
        return [(question, times) for question, times in rows]

    def drop_old(self, seconds: float) -> None:
        self._sql.run("DELETE FROM misses WHERE at < ?", self._in(-seconds))
