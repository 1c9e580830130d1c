"""Questions that found no article, which tell the owner what to write next."""

import re
from collections import Counter
from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import stamp


class Misses(Repository):
    @locks_chat
    def add(self, chat: str, question: str) -> None:
        self._sql.run("INSERT INTO misses (chat, at, question) VALUES (?, ?, ?)", chat, self._now, question)

    def commonest(self, since: datetime, most: int) -> list[tuple[str, int]]:
        """Ignores case and punctuation. The counting is done here because SQLite folds only ASCII."""
        rows = self._sql.rows("SELECT question FROM misses WHERE at >= ? ORDER BY at DESC", stamp(since))
        times: Counter[str] = Counter()
        first_asked: dict[str, str] = {}
        for (question,) in rows:
            words = re.sub(r"\W+", " ", question.casefold()).strip()
            times[words] += 1
            first_asked[words] = question
        return [(first_asked[words], count) for words, count in times.most_common(most)]

    def drop_old(self, seconds: float) -> None:
        self._sql.run("DELETE FROM misses WHERE at < ?", self._in(-seconds))
