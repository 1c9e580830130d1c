"""The values that each customer has stated, and those that they have taken back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from deskwren_storage.engine.database import Row, Sql
from deskwren_storage.records import Kind, Position, Rank
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.repositories.memory.fact_mentions import FactMentions, StoredMention
from deskwren_storage.repositories.memory.fact_mentions import Origin as Origin
from deskwren_storage.timestamps import moment, stamp


class Statement(NamedTuple):
    """The latest time that a customer gave a value. A tuple, as a long chat reads hundreds at once."""

    kind: Kind
    key: str
    value: str
    quote: str
    place: Position
    position: int = 0
    """Orders the values of one message."""
    origin: Origin = Origin.RULE
    remark: str = ""
    """What a model noted about it."""
    disowned: bool = False
    removed: bool = False
    rank: Rank = Rank.STATED
    label: str = ""

    @property
    def mistaken(self) -> bool:
        """Whether a model said that the rules should not have taken it."""
        return self.origin is Origin.RULE and self.rank is Rank.DOUBTED


@dataclass(frozen=True, slots=True)
class Removal:
    kind: Kind
    key: str
    at: datetime


_RETRACTED = (
    "EXISTS (SELECT 1 FROM retractions AS r WHERE r.chat = facts.chat AND r.kind = facts.kind"
    " AND r.key = facts.key AND r.cause = '{}' AND (r.at, r.message) >= (facts.at, facts.message))"
)
_SELECT = (
    "SELECT kind, key, value, quote, at, message, position, origin, remark,"
    f" {_RETRACTED.format('disowned')} AS disowned, {_RETRACTED.format('removed')} AS removed, rank"
    " FROM facts WHERE chat = ?"
)
# The alias lets `_RETRACTED` test each mention by its own time.
_LABELLED = (
    "SELECT kind, key, value, quote, at, message, position, origin, '',"
    f" {_RETRACTED.format('disowned')}, {_RETRACTED.format('removed')}, rank, label"
    " FROM mentions AS facts WHERE chat = ? AND kind = 'detail' AND label <> '' AND key IN ({keys})"
)
_KEYS_A_QUERY = 500
_LATEST_FIRST = "ORDER BY at DESC, message DESC, position DESC"
_BEST_FIRST = "ORDER BY rank DESC, at DESC, message DESC, position DESC"
_MANY_VALUED = (Kind.ORDER, Kind.DETAIL)
_AFTER_EVERY_MESSAGE = 2**62
# Calling an enum costs more than the rest of reading a row.
_KINDS = {kind.value: kind for kind in Kind}
_RANKS = {rank.value: rank for rank in Rank}
_ORIGINS = {origin.value: origin for origin in Origin}


class Facts(Repository):
    def __init__(self, sql: Sql, now: int) -> None:
        super().__init__(sql, now)
        self.mentions = FactMentions(sql, now)

    @locks_chat
    def state(self, chat: str, new: Statement) -> None:
        """Record a statement. The fact becomes the latest of the value's best-ranked statements."""
        mention = StoredMention(
            new.place,
            new.position,
            new.kind,
            new.key,
            new.value,
            new.quote,
            new.origin,
            new.rank,
            label=new.label,
        )
        self.mentions.add(chat, [mention])

    @locks_chat
    def has(self, chat: str, kind: Kind, key: str) -> bool:
        found = "SELECT 1 FROM facts WHERE chat = ? AND kind = ? AND key = ?"
        return self._sql.row(found, chat, kind.value, key) is not None

    @locks_chat
    def remarks(self, chat: str) -> list[tuple[Kind, str, str]]:
        """The kind, key and remark of each fact that has a remark."""
        rows = self._sql.rows("SELECT kind, key, remark FROM facts WHERE chat = ? AND remark <> ''", chat)
        return [(_KINDS[kind], key, remark) for kind, key, remark in rows]

    @locks_chat
    def remark_on(self, chat: str, kind: Kind, key: str, remark: str) -> None:
        self._sql.run(
            "UPDATE facts SET remark = ? WHERE chat = ? AND kind = ? AND key = ?",
            remark,
            chat,
            kind.value,
            key,
        )

    @locks_chat
    def remove(self, chat: str, removal: Removal) -> None:
        """Hide a value until the customer states it again. Unlike the facts, this outlasts a rebuild."""
        self._sql.run(
            "INSERT INTO retractions (chat, kind, key, cause, at, message) VALUES (?, ?, ?, 'removed', ?, ?)"
            " ON CONFLICT (chat, kind, key, cause) DO UPDATE SET at = excluded.at"
            " WHERE excluded.at > retractions.at",
            *(chat, removal.kind.value, removal.key, stamp(removal.at), _AFTER_EVERY_MESSAGE),
        )
        self.mentions.derive_facts(chat, [(removal.kind, removal.key)])

    @locks_chat
    def removals(self, chat: str) -> list[Removal]:
        rows = self._sql.rows(
            "SELECT kind, key, at FROM retractions WHERE chat = ? AND cause = 'removed' ORDER BY at, key",
            chat,
        )
        return [Removal(Kind(kind), key, moment(at)) for kind, key, at in rows]

    @locks_chat
    def all(self, chat: str) -> list[Statement]:
        """Latest first."""
        return self._statements(chat, self._sql.rows(f"{_SELECT} {_LATEST_FIRST}", chat))

    @locks_chat
    def with_key(self, chat: str, kind: Kind, key: str) -> list[Statement]:
        rows = self._sql.rows(f"{_SELECT} AND kind = ? AND key = ?", chat, kind.value, key)
        return self._statements(chat, rows)

    @locks_chat
    def latest(self, chat: str, limits: Mapping[Kind, int]) -> list[Statement]:
        """The latest few of each kind, latest first, at a cost that does not grow with the chat.

        Of a kind whose values supersede each other, the best-ranked are taken before any others.
        """
        parts = " UNION ALL ".join(
            f"SELECT * FROM ({_SELECT} AND kind = ? {order} LIMIT ?) AS of_{kind}"
            for kind in limits
            for order in [_LATEST_FIRST if kind in _MANY_VALUED else _BEST_FIRST]
        )
        values = [value for kind, limit in limits.items() for value in (chat, kind.value, limit)]
        return self._statements(chat, self._sql.rows(f"{parts} {_LATEST_FIRST}", *values))

    def _statements(self, chat: str, latest_first: Iterable[Row]) -> list[Statement]:
        """A detail is one statement for each of its labels: a shirt and a coat may both be size M."""
        found = [_statement(row) for row in latest_first]
        remarks = {one.key: one.remark for one in found if one.kind is Kind.DETAIL}
        keys, labelled = list(remarks), dict[tuple[str, str], Statement]()
        for start in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[start : start + _KEYS_A_QUERY]
            query = _LABELLED.format(keys=", ".join("?" * len(some)))
            for *row, label in self._sql.rows(f"{query} {_LATEST_FIRST}", chat, *some):
                one = _statement(tuple(row))
                labelled.setdefault(
                    (one.key, label.casefold()), one._replace(label=label, remark=remarks[one.key])
                )
        if not labelled:
            return found
        replaced = {(Kind.DETAIL, key) for key, _ in labelled}
        found = [*(one for one in found if (one.kind, one.key) not in replaced), *labelled.values()]
        return sorted(found, key=lambda one: (one.place, one.position), reverse=True)

    def chats_with(self, kind: Kind, key: str, *, partly: bool = False) -> list[str]:
        test = "LIKE ? ESCAPE '!'" if partly else "= ?"
        if partly:
            key = "%" + key.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"
        rows = self._sql.rows(
            f"SELECT chat FROM facts WHERE kind = ? AND key {test}"
            f" AND NOT {_RETRACTED.format('removed')} GROUP BY chat ORDER BY max(at) DESC",
            *(kind.value, key),
        )
        return [chat for (chat,) in rows]

    def keys_everywhere(self, kind: Kind) -> list[tuple[str, str]]:
        """Each chat with each of its keys of this kind, latest first, for matches that SQL cannot make."""
        rows = self._sql.rows(
            f"SELECT chat, key FROM facts WHERE kind = ?"
            f" AND NOT {_RETRACTED.format('removed')} {_LATEST_FIRST}",
            kind.value,
        )
        return [(chat, key) for chat, key in rows]


def _statement(row: Row) -> Statement:
    kind, key, value, quote, at, message, position, origin, remark, disowned, removed, rank = row
    place = Position(at, message)
    return Statement(
        _KINDS[kind],
        key,
        value,
        quote,
        place,
        position,
        _ORIGINS[origin],
        remark,
        bool(disowned),
        bool(removed),
        _RANKS[rank],
    )
