"""Every time that a message states a value or takes one back, and deriving the facts from those."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from deskwren_storage.engine.database import Row
from deskwren_storage.records import END, Kind, Position, Rank
from deskwren_storage.repositories.base import Repository, locks_chat


class Origin(StrEnum):
    RULE = "rule"
    MODEL = "model"
    STAFF = "staff"


class StoredMention(NamedTuple):
    place: Position
    position: int
    kind: Kind
    key: str | None
    """The key of the value that it states, if it states one."""
    value: str
    quote: str
    origin: Origin = Origin.RULE
    rank: Rank = Rank.STATED
    corrects: bool = False
    """Whether it takes back whichever value of its kind was stated last before it."""
    disowns: str | None = None
    """The key of the value that it takes back. Where it corrects, storing it works this out."""
    label: str = ""

    @property
    def mistaken(self) -> bool:
        """Whether a model said that the rules should not have taken it."""
        return self.origin is Origin.RULE and self.rank is Rank.DOUBTED

    def as_mistaken(self) -> "StoredMention":
        return self._replace(rank=Rank.DOUBTED, corrects=False, disowns=None)


_COLUMNS = "at, message, position, kind, key, value, quote, origin, rank, corrects, disowns, label"
_BETWEEN = "(at, message) > (?, ?) AND (at, message) <= (?, ?)"
# With `key IS NOT NULL`, SQLite may take the index by key and sort all that it finds.
_STATES = "coalesce(key, '') <> ''"
_OF_THE_KEY = "chat = ? AND kind = ? AND key = ?"
_FACT_COLUMNS = "chat, kind, key, value, quote, at, message, position, origin, rank"
_STORE_BEST = (
    f"INSERT INTO facts ({_FACT_COLUMNS}) SELECT {_FACT_COLUMNS} FROM mentions WHERE {_OF_THE_KEY} {{}}"
    " ORDER BY rank DESC, at DESC, message DESC, position DESC LIMIT 1 ON CONFLICT (chat, kind, key)"
    " DO UPDATE SET value = excluded.value, quote = excluded.quote, at = excluded.at,"
    " message = excluded.message, position = excluded.position, origin = excluded.origin,"
    " rank = excluded.rank"
)
# These run in order for each value. Each seeks a few rows, however often the value was mentioned.
_DERIVE = (
    f"DELETE FROM retractions WHERE {_OF_THE_KEY} AND cause = 'disowned'",
    # The latest disowning counts, of those that follow no statement of a higher rank.
    "INSERT INTO retractions (chat, kind, key, cause, at, message)"
    " SELECT chat, kind, disowns, 'disowned', at, message FROM mentions AS d"
    " WHERE chat = ? AND kind = ? AND disowns = ? AND NOT EXISTS (SELECT 1 FROM mentions AS s"
    " WHERE s.chat = d.chat AND s.kind = d.kind AND s.key = d.disowns AND s.rank > d.rank"
    " AND (s.at, s.message) < (d.at, d.message)) ORDER BY at DESC, message DESC LIMIT 1",
    # The fact is the latest of the best-ranked statements.
    _STORE_BEST.format(""),
    # A value that was taken back and then given again counts with the rank that it has had since.
    _STORE_BEST.format(
        f"AND rank IN ({', '.join(str(rank.value) for rank in Rank)}) AND (at, message) >"
        f" (SELECT at, message FROM retractions WHERE {_OF_THE_KEY} ORDER BY at DESC, message DESC LIMIT 1)"
    ),
    f"DELETE FROM facts WHERE {_OF_THE_KEY} AND NOT EXISTS (SELECT 1 FROM mentions WHERE {_OF_THE_KEY})",
)


class FactMentions(Repository):
    """Each change here updates the facts of the values concerned, and no others."""

    @locks_chat
    def add(self, chat: str, new: Sequence[StoredMention]) -> None:
        if len(new) == 1 and self._is_plain(chat, new[0]):
            # Most mentions are such, and then only one step of deriving has anything to do.
            self._insert(chat, new)
            self._sql.run(_STORE_BEST.format(""), chat, new[0].kind.value, new[0].key)
        else:
            self._change(chat, [], new)

    def _is_plain(self, chat: str, one: StoredMention) -> bool:
        """Whether it takes nothing back, its value was never taken back, and no correction can mean it."""
        if one.key is None or one.corrects or one.disowns:
            return False
        of_kind = (chat, one.kind.value)
        return not self._sql.value(
            "SELECT EXISTS (SELECT 1 FROM mentions WHERE chat = ? AND kind = ? AND (at, message) >= (?, ?))"
            " OR EXISTS (SELECT 1 FROM mentions WHERE chat = ? AND kind = ? AND disowns = ?)"
            f" OR EXISTS (SELECT 1 FROM retractions WHERE {_OF_THE_KEY})",
            *(*of_kind, *one.place, *of_kind, one.key, *of_kind, one.key),
        )

    def _insert(self, chat: str, new: Sequence[StoredMention]) -> None:
        self._sql.run_many(
            f"INSERT INTO mentions (chat, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((chat, *_row(one)) for one in new),
        )

    @locks_chat
    def replace(self, chat: str, old: Iterable[StoredMention], new: Iterable[StoredMention]) -> None:
        """`old` is all that is stored for some messages. Only messages whose mentions differ are written."""
        old, new = list(old), list(new)
        as_found = {one._replace(disowns=None) if one.corrects else one for one in old}
        changed = {one.place for one in as_found.symmetric_difference(new)}
        self._change(chat, *([one for one in side if one.place in changed] for side in (old, new)))

    @locks_chat
    def between(self, chat: str, after: Position, through: Position) -> list[StoredMention]:
        rows = self._sql.rows(
            f"SELECT {_COLUMNS} FROM mentions WHERE chat = ? AND {_BETWEEN}", chat, *after, *through
        )
        return [_mention(row) for row in rows]

    @locks_chat
    def place_of_nth(self, chat: str, after: Position, number: int) -> Position:
        """The position of the mention that follows the next `number`, or END if there is none."""
        row = self._sql.row(
            "SELECT at, message FROM mentions WHERE chat = ? AND (at, message) > (?, ?)"
            " ORDER BY at, message LIMIT 1 OFFSET ?",
            *(chat, *after, number),
        )
        return Position(*row) if row else END

    @locks_chat
    def next_place(self, chat: str, kind: Kind, after: Position, *, stating: bool = False) -> Position:
        """Where this kind is next mentioned, or with `stating` where a value of it is next stated, or END."""
        row = self._sql.row(
            "SELECT at, message FROM mentions WHERE chat = ? AND kind = ? AND (at, message) > (?, ?)"
            f" {f'AND {_STATES} AND rank > 0' if stating else ''} ORDER BY at, message LIMIT 1",
            *(chat, kind.value, *after),
        )
        return Position(*row) if row else END

    @locks_chat
    def are_missing(self, chat: str) -> bool:
        """Whether the chat was stored before mentions were, and has not been read again since."""
        return bool(self._sql.value("SELECT mentions_missing FROM chats WHERE chat = ?", chat))

    @locks_chat
    def mark_complete(self, chat: str) -> None:
        """Call once every message has been read. It deletes the facts that no message mentions."""
        self._sql.run("UPDATE chats SET mentions_missing = 0 WHERE chat = ? AND mentions_missing = 1", chat)
        self._sql.run(
            "DELETE FROM facts WHERE chat = ? AND NOT EXISTS (SELECT 1 FROM mentions AS m"
            " WHERE m.chat = facts.chat AND m.kind = facts.kind AND m.key = facts.key)",
            chat,
        )

    @locks_chat
    def derive_facts(self, chat: str, keys: Iterable[tuple[Kind, str | None]]) -> None:
        values = sorted({(chat, kind.value, key) for kind, key in keys if key is not None})
        for statement in _DERIVE if values else ():
            repeats = statement.count("?") // 3
            self._sql.run_many(statement, (value * repeats for value in values))

    def _change(self, chat: str, old: Sequence[StoredMention], new: Sequence[StoredMention]) -> None:
        if not (changed := [*old, *new]):
            return
        self._sql.run_many(
            "DELETE FROM mentions WHERE chat = ? AND at = ? AND message = ?",
            {(chat, *one.place) for one in old},
        )
        self._insert(chat, new)
        keys = [(one.kind, key) for one in changed for key in (one.key, one.disowns)]
        for kind in {one.kind for one in changed}:
            places = [one.place for one in changed if one.kind is kind]
            keys += [(kind, key) for key in self._resolve_corrections(chat, kind, min(places), max(places))]
        self.derive_facts(chat, keys)

    def _resolve_corrections(
        self, chat: str, kind: Kind, first: Position, last: Position
    ) -> list[str | None]:
        """Work out what the corrections near a change take back. Give their old and new keys."""
        rows = self._sql.rows(
            "SELECT at, message, position, disowns, nullif((SELECT s.key FROM mentions AS s"
            " WHERE s.chat = c.chat AND s.kind = c.kind AND (s.at, s.message) < (c.at, c.message)"
            f" AND {_STATES} AND s.rank > 0 ORDER BY s.at DESC, s.message DESC, s.position DESC, s.key"
            " LIMIT 1), c.key) FROM mentions AS c"
            f" WHERE chat = ? AND kind = ? AND corrects = 1 AND {_BETWEEN}",
            *(chat, kind.value, *just_before(first), *self.next_place(chat, kind, last, stating=True)),
        )
        changed = [row for row in rows if row[3] != row[4]]
        self._sql.run_many(
            "UPDATE mentions SET disowns = ? WHERE chat = ? AND kind = ? AND at = ? AND message = ?"
            " AND position = ? AND corrects = 1",
            ((meant, chat, kind.value, at, message, position) for at, message, position, _, meant in changed),
        )
        return [key for row in changed for key in row[3:]]


def just_before(place: Position) -> Position:
    """The position that directly precedes this one."""
    return Position(place.at, place.id - 1)


def _row(one: StoredMention) -> Row:
    return (
        *(*one.place, one.position, one.kind.value, one.key, one.value, one.quote),
        *(one.origin.value, one.rank.value, int(one.corrects), one.disowns, one.label),
    )


def _mention(row: Row) -> StoredMention:
    at, message, position, kind, key, value, quote, origin, rank, corrects, disowns, label = row
    return StoredMention(
        Position(at, message),
        position,
        Kind(kind),
        key,
        value,
        quote,
        Origin(origin),
        Rank(rank),
        bool(corrects),
        disowns,
        label,
    )
