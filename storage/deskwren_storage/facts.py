"""The values that each customer has stated."""

from collections.abc import Mapping

from deskwren_storage.database import Row
from deskwren_storage.records import Fact, Kind, Message
from deskwren_storage.repository import Repository
from deskwren_storage.times import moment_if_dated

_SELECT = "SELECT kind, value, quote, at, message, position FROM facts WHERE chat = ?"
_LATEST_FIRST = "ORDER BY at DESC, message DESC, position DESC"


class Facts(Repository):
    def state(
        self, chat: str, message: Message, position: int, kind: Kind, key: str, value: str, quote: str
    ) -> None:
        """Keep the latest statement of a value, in whatever order the statements are stored."""
        self._sql.run(
            "INSERT INTO facts (chat, kind, key, value, quote, at, message, position)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (chat, kind, key) DO UPDATE"
            " SET value = excluded.value, quote = excluded.quote,"
            " at = excluded.at, message = excluded.message, position = excluded.position"
            " WHERE (excluded.at, excluded.message) > (facts.at, facts.message)",
            *(chat, kind.value, key, value, quote, *message.place, position),
        )

    def all(self, chat: str) -> list[Fact]:
        """Latest first."""
        return [_fact(row) for row in self._sql.rows(f"{_SELECT} {_LATEST_FIRST}", chat)]

    def latest(self, chat: str, limits: Mapping[Kind, int]) -> list[Fact]:
        """The latest few of each kind, latest first, at a cost that does not grow with the chat."""
        parts = " UNION ALL ".join(
            f"SELECT * FROM ({_SELECT} AND kind = ? {_LATEST_FIRST} LIMIT ?) AS of_{kind}" for kind in limits
        )
        values = [value for kind, limit in limits.items() for value in (chat, kind.value, limit)]
        return [_fact(row) for row in self._sql.rows(f"{parts} {_LATEST_FIRST}", *values)]


def _fact(row: Row) -> Fact:
    kind, value, quote, at, *_ = row
    return Fact(Kind(kind), value, quote, moment_if_dated(at))
