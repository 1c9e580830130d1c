"""The transcript, and the earlier wording of edited messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from deskwren_storage.engine.database import Row, marks
from deskwren_storage.records import END, START, Mark, Message, Position, Role
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment_if_dated, stamp

_COLUMNS = "at, id, role, text, source, marks, author"
_SELECT = f"SELECT {_COLUMNS} FROM messages"
_PAGE = 64
_ROLES = {role.value: role for role in Role}


class Messages(Repository):
    @locks_chat
    def add(self, chat: str, message: Message, part: int | None = None) -> Message:
        """`part` is the part of an import that brings it."""
        new_id = self._sql.value(
            "INSERT INTO messages (chat, at, role, text, source, marks, author, part)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(chat, stamp(message.at), message.role.value, message.text, message.source),
            " ".join(sorted(message.marks)),
            *(message.author, part),
        )
        return replace(message, id=new_id)

    @locks_chat
    def with_source(self, chat: str, source: str) -> Message | None:
        row = self._sql.row(f"{_SELECT} WHERE chat = ? AND source = ?", chat, source)
        return _message(row) if row else None

    @locks_chat
    def at_places(self, chat: str, places: Iterable[Position]) -> list[Message]:
        """In the order given."""
        rows = (self._sql.row(f"{_SELECT} WHERE chat = ? AND id = ?", chat, place.id) for place in places)
        return [_message(row) for row in rows if row]

    @locks_chat
    def oldest_first(self, chat: str, after: Position = START, before: Position = END) -> Iterator[Message]:
        """Read a page at a time, so that a caller who stops early pays for no more."""
        return self._paged(chat, after, before, _PAGE) if after < before else iter(())

    @locks_chat
    def newest_first(
        self, chat: str, after: Position = START, before: Position = END, page: int = _PAGE
    ) -> Iterator[Message]:
        return self._paged(chat, before, after, page) if after < before else iter(())

    @locks_chat
    def last(self, chat: str, most: int, before: Position = END) -> list[Message]:
        """Oldest first."""
        return [_message(row) for row in reversed(self._rows_between(_COLUMNS, chat, before, START, most))]

    @locks_chat
    def places_after(self, chat: str, after: Position, most: int, before: Position = END) -> list[Position]:
        """The positions of the chat's next messages, nearest first."""
        return [Position(*row) for row in self._rows_between("at, id", chat, after, max(after, before), most)]

    @locks_chat
    def places_before(self, chat: str, before: Position, most: int) -> list[Position]:
        return [Position(*row) for row in self._rows_between("at, id", chat, before, START, most)]

    @locks_chat
    def with_parts(self, chat: str, after: Position, most: int) -> list[tuple[Message, int | None]]:
        """Oldest first, each with the part of an import that brought it, if one did."""
        return [
            (_message(row[:-1]), row[-1])
            for row in self._rows_between(f"{_COLUMNS}, part", chat, after, END, most)
        ]

    def _paged(self, chat: str, start: Position, stop: Position, page: int) -> Iterator[Message]:
        while True:
            rows = self._rows_between(_COLUMNS, chat, start, stop, page)
            yield from map(_message, rows)
            if len(rows) < page:
                return
            start = Position(*rows[-1][:2])

    def _rows_between(self, columns: str, chat: str, start: Position, stop: Position, most: int) -> list[Row]:
        """The rows strictly between two places, nearest to `start` first. Columns begin with `at, id`."""
        on, short, order = (">", "<", "") if start < stop else ("<", ">", "DESC")
        select = f"SELECT {columns} FROM messages WHERE chat = ?"
        nearest = f"ORDER BY at {order}, id {order} LIMIT ?"
        # SQLite seeks by `at` alone in `(at, id) > (?, ?)`, and would walk the whole of an undated import.
        # So this looks within the start's own instant, then between the two, and then within the stop's.
        ranges: list[tuple[str, tuple[int, ...]]] = [] if start == END else [(f"at = ? AND id {on} ?", start)]
        if start.at == stop.at:
            ranges = [(f"at = ? AND id {on} ? AND id {short} ?", (*start, stop.id))]
        elif stop in (START, END):
            ranges.append((f"at {on} ?", (start.at,)))
        else:
            ranges.append((f"at {on} ? AND at {short} ?", (start.at, stop.at)))
            ranges.append((f"at = ? AND id {short} ?", stop))
        rows: list[Row] = []
        for test, values in ranges:
            if len(rows) < most:
                rows += self._sql.rows(f"{select} AND {test} {nearest}", chat, *values, most - len(rows))
        return rows

    def rewrite(self, message: Message) -> None:
        self._sql.run("UPDATE messages SET text = ? WHERE id = ?", message.text, message.id)

    @locks_chat
    def delete(self, chat: str, message: Message) -> None:
        self._sql.run("DELETE FROM messages WHERE id = ?", message.id)
        for table in ("revisions", "attachments"):
            self._sql.run(f"DELETE FROM {table} WHERE chat = ? AND message = ?", chat, message.id)

    @locks_chat
    def move(self, message: Message, chat: str) -> None:
        """Move it into `chat`. It keeps its position, and its source unless that chat has the same."""
        source = None if message.source and self.with_source(chat, message.source) else message.source
        self._sql.run("UPDATE messages SET chat = ?, source = ? WHERE id = ?", chat, source, message.id)

    @locks_chat
    def count(self, chat: str, through: Position = END) -> int:
        return int(
            self._sql.value(
                "SELECT count(*) FROM messages WHERE chat = ? AND (at, id) <= (?, ?)", chat, *through
            )
        )

    @locks_chat
    def count_up_to(self, chat: str, most: int) -> int:
        """Counting stops at `most`, which bounds its cost."""
        counted = "SELECT count(*) FROM (SELECT 1 FROM messages WHERE chat = ? LIMIT ?) AS found"
        return int(self._sql.value(counted, chat, most))


def _message(row: Row) -> Message:
    at, message_id, role, text, source, marked, author = row
    return Message(_ROLES[role], text, moment_if_dated(at), message_id, source, _marks_in(marked), author)


@cache
def _marks_in(stored: str) -> frozenset[Mark]:
    return frozenset(map(Mark, stored.split()))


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


class Sources(Repository):
    def in_inbox(self, sources: Sequence[str]) -> set[str]:
        rows = self._sql.rows(f"SELECT source FROM inbox WHERE source IN ({marks(sources)})", *sources)
        return {source for (source,) in rows}

    @locks_chat
    def release(self, chat: str, source: str) -> None:
        """Free a source for a new message. The message that had it stays."""
        self._sql.run("UPDATE messages SET source = NULL WHERE chat = ? AND source = ?", chat, source)
