"""Which import brought which messages, and which chats have been joined."""

from dataclasses import dataclass
from datetime import datetime

from deskwren_storage.records import NO_LIMIT, Position
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment

_OF_THE_IMPORT = "chat = ? AND part IN (SELECT id FROM import_parts WHERE chat = ? AND import_id = ?)"


@dataclass(frozen=True, slots=True)
class Import:
    """An import as it stands now: chats erased since then are in none of its figures."""

    id: int
    at: datetime
    finished: bool
    chats: int
    messages: int
    files: int
    first_file: str


class Imports(Repository):
    def begin(self) -> int:
        return int(self._sql.value("INSERT INTO imports (at) VALUES (?) RETURNING id", self._now))

    def finish(self, import_id: int) -> None:
        self._sql.run("UPDATE imports SET finished = 1 WHERE id = ?", import_id)

    def exists(self, import_id: int) -> bool:
        return self._sql.row("SELECT 1 FROM imports WHERE id = ?", import_id) is not None

    def all(self) -> list[Import]:
        """Oldest first."""
        rows = self._sql.rows(
            "SELECT i.id, i.at, i.finished, count(DISTINCT p.chat), coalesce(sum(p.messages), 0),"
            " count(DISTINCT p.file), coalesce(min(p.file), '')"
            " FROM imports AS i LEFT JOIN import_parts AS p ON p.import_id = i.id"
            " GROUP BY i.id, i.at, i.finished ORDER BY i.id"
        )
        return [
            Import(import_id, moment(at), bool(finished), chats, int(messages), files, first_file)
            for import_id, at, finished, chats, messages, files, first_file in rows
        ]

    @locks_chat
    def open_part(self, import_id: int, chat: str, file: str) -> int:
        statement = "INSERT INTO import_parts (import_id, chat, file) VALUES (?, ?, ?) RETURNING id"
        return int(self._sql.value(statement, import_id, chat, file))

    def add_to_part(self, part: int, messages: int) -> None:
        self._sql.run("UPDATE import_parts SET messages = messages + ? WHERE id = ?", messages, part)

    @locks_chat
    def unfinished_parts(self, chat: str, besides: int | None) -> dict[int, int]:
        """The chat's parts in other imports that did not finish, each with its number of messages."""
        rows = self._sql.rows(
            "SELECT p.id, p.messages FROM import_parts AS p JOIN imports AS i ON i.id = p.import_id"
            " WHERE p.chat = ? AND i.finished = 0 AND i.id != ?",
            *(chat, besides or 0),
        )
        return {int(part): int(messages) for part, messages in rows}

    def move_part(self, part: int, import_id: int) -> None:
        """Give a part to another import. An import that is left with none is deleted."""
        old = self._sql.value("SELECT import_id FROM import_parts WHERE id = ?", part)
        self._sql.run("UPDATE import_parts SET import_id = ? WHERE id = ?", import_id, part)
        if old and not self.chats(old, 1):
            self.delete(old)

    @locks_chat
    def mark_complete(self, chat: str) -> None:
        self._sql.run("UPDATE import_parts SET settled = 1 WHERE chat = ? AND settled = 0", chat)

    @locks_chat
    def has_incomplete_parts(self, chat: str) -> bool:
        return self._sql.row("SELECT 1 FROM import_parts WHERE chat = ? AND settled = 0", chat) is not None

    @locks_chat
    def facts_in(self, chat: str) -> int:
        return int(self._sql.value("SELECT count(*) FROM facts WHERE chat = ?", chat))

    def chats(self, import_id: int, most: int) -> list[str]:
        rows = self._sql.rows(
            "SELECT chat FROM import_parts WHERE import_id = ? ORDER BY id LIMIT ?", import_id, most
        )
        return list(dict.fromkeys(chat for (chat,) in rows))

    @locks_chat
    def first_place(self, import_id: int, chat: str) -> Position | None:
        row = self._sql.row(
            f"SELECT at, id FROM messages WHERE {_OF_THE_IMPORT} ORDER BY at, id LIMIT 1",
            chat,
            chat,
            import_id,
        )
        return Position(*row) if row else None

    @locks_chat
    def delete_terms(self, import_id: int, chat: str, after: str = "", rows: int = NO_LIMIT) -> str | None:
        """Delete the import's terms among about `rows` rows. Return the next `after`, or None if done."""
        last: str | None = self._sql.value(
            "SELECT term FROM terms WHERE chat = ? AND term > ? ORDER BY term LIMIT 1 OFFSET ?",
            chat,
            after,
            rows,
        )
        bound = [] if last is None else [last]
        self._sql.run(
            f"DELETE FROM terms WHERE chat = ? AND term > ? {'AND term <= ?' * len(bound)} AND EXISTS"
            " (SELECT 1 FROM messages AS m JOIN import_parts AS p ON p.id = m.part"
            " WHERE m.id = terms.message AND p.import_id = ?)",
            *(chat, after, *bound, import_id),
        )
        return last

    @locks_chat
    def delete_messages(self, import_id: int, chat: str, most: int = NO_LIMIT) -> int:
        return self._sql.run(
            f"DELETE FROM messages WHERE id IN (SELECT id FROM messages WHERE {_OF_THE_IMPORT} LIMIT ?)",
            *(chat, chat, import_id, most),
        )

    @locks_chat
    def delete_parts(self, import_id: int, chat: str) -> None:
        self._sql.run("DELETE FROM import_parts WHERE chat = ? AND import_id = ?", chat, import_id)

    def delete(self, import_id: int) -> None:
        self._sql.run("DELETE FROM imports WHERE id = ?", import_id)

    @locks_chat
    def resolve_link(self, chat: str) -> str:
        """The chat that this one was joined to, or itself."""
        return str(self._sql.value("SELECT chat FROM aliases WHERE alias = ?", chat) or chat)

    @locks_chat
    def is_live(self, chat: str) -> bool:
        """Whether its customer has written to the bot."""
        return self._sql.row("SELECT 1 FROM contacts WHERE chat = ?", chat) is not None

    @locks_chat
    def join(self, alias: str, chat: str) -> None:
        for table in ("import_parts", "aliases"):
            self._sql.run(f"UPDATE {table} SET chat = ? WHERE chat = ?", chat, alias)
        self._sql.run(
            "INSERT INTO aliases (alias, chat) VALUES (?, ?)"
            " ON CONFLICT (alias) DO UPDATE SET chat = excluded.chat",
            *(alias, chat),
        )
