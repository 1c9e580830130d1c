"""How much work is waiting, for those who watch the worker."""

from dataclasses import dataclass

from deskwren_storage.queues import Queue
from deskwren_storage.repository import Repository


@dataclass(frozen=True, slots=True)
class Depth:
    waiting: int
    oldest_seconds: float
    aside: int


class Backlog(Repository):
    def head(self, queue: Queue) -> int | None:
        """The id of the entry that has waited longest, whatever it waits for."""
        # Grouping by chat makes both engines use the index of waiting entries and skip the settled ones.
        entry: int | None = self._sql.value(
            f"SELECT min(head) FROM (SELECT min(id) AS head FROM {queue.table} WHERE state = 'waiting'"
            " GROUP BY chat) AS heads"
        )
        return entry

    def depth(self, queue: Queue) -> Depth:
        [(waiting, oldest)] = self._sql.rows(
            f"SELECT count(*), min(created_at) FROM {queue.table} WHERE state = 'waiting'"
        )
        aside = self._sql.value(f"SELECT count(*) FROM {queue.table} WHERE state = 'aside'")
        return Depth(waiting, max(0, self._now - oldest) / 1e6 if waiting else 0, aside)

    def open_cases(self) -> int:
        return int(self._sql.value("SELECT count(*) FROM cases WHERE closed_at IS NULL"))
