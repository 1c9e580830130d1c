"""The transcript."""

from collections.abc import Iterator
from dataclasses import replace

from deskwren_storage.database import Row
from deskwren_storage.records import END, START, Mark, Message, Place, Role
from deskwren_storage.repository import Repository
from deskwren_storage.times import moment_if_dated, stamp

_COLUMNS = "role, text, at, id, source, marks"
_SELECT = f"SELECT {_COLUMNS} FROM messages"
_BETWEEN = f"{_SELECT} WHERE chat = ? AND (at, id) > (?, ?) AND (at, id) < (?, ?)"
_PAGE = 64


class Messages(Repository):
    def add(self, chat: str, message: Message, part: int | None = None) -> Message:
        """`part` is the part of an import that brings it."""
        new_id = self._sql.value(
            "INSERT INTO messages (chat, at, role, text, source, marks, part)"
            " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(chat, stamp(message.at), message.role.value, message.text, message.source),
            " ".join(sorted(message.marks)),
            part,
        )
        return replace(message, id=new_id)

    def with_source(self, chat: str, source: str) -> Message | None:
        row = self._sql.row(f"{_SELECT} WHERE chat = ? AND source = ?", chat, source)
        return _message(row) if row else None

    def oldest_first(self, chat: str, after: Place = START, before: Place = END) -> Iterator[Message]:
        """Read a page at a time, so that a caller who stops early pays for no more."""
        while True:
            rows = self._sql.rows(f"{_BETWEEN} ORDER BY at, id LIMIT {_PAGE}", chat, *after, *before)
            yield from map(_message, rows)
            if len(rows) < _PAGE:
                return
            after = Place(*rows[-1][2:4])

    def newest_first(
        self, chat: str, after: Place = START, before: Place = END, page: int = _PAGE
    ) -> Iterator[Message]:
        while True:
            rows = self._sql.rows(
                f"{_BETWEEN} ORDER BY at DESC, id DESC LIMIT ?", chat, *after, *before, page
            )
            yield from map(_message, rows)
            if len(rows) < page:
                return
            before = Place(*rows[-1][2:4])

    def with_parts(self, chat: str, after: Place, most: int) -> list[tuple[Message, int | None]]:
        """Oldest first, each with the part of an import that brought it, if one did."""
        rows = self._sql.rows(
            f"SELECT {_COLUMNS}, part FROM messages WHERE chat = ? AND (at, id) > (?, ?)"
            " ORDER BY at, id LIMIT ?",
            *(chat, *after, most),
        )
        return [(_message(row[:-1]), row[-1]) for row in rows]

    def move(self, message: Message, chat: str) -> None:
        """It keeps its place, and its source unless that chat has the same one."""
        source = None if message.source and self.with_source(chat, message.source) else message.source
        self._sql.run("UPDATE messages SET chat = ?, source = ? WHERE id = ?", chat, source, message.id)

    def count(self, chat: str, through: Place = END) -> int:
        return int(
            self._sql.value(
                "SELECT count(*) FROM messages WHERE chat = ? AND (at, id) <= (?, ?)", chat, *through
            )
        )


def _message(row: Row) -> Message:
    role, text, at, message_id, source, marks = row
    return Message(
        Role(role), text, moment_if_dated(at), message_id, source, frozenset(map(Mark, marks.split()))
    )
