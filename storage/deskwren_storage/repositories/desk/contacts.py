"""How each live customer last reached us."""

from dataclasses import dataclass
from datetime import datetime

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.timestamps import moment, stamp


@dataclass(frozen=True, slots=True)
class Contact:
    name: str = ""
    """Their account's display name. Staff see it, but it is not stored as a fact."""
    language: str | None = None
    """Their app's language tag."""
    route: str | None = None
    """Which of the channel's routes they wrote through, such as a Business connection."""


class Contacts(Repository):
    @locks_chat
    def heard_from(self, chat: str, contact: Contact) -> None:
        self._sql.run(
            "INSERT INTO contacts (chat, name, language, route, heard_at) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (chat) DO UPDATE SET name = excluded.name, language = excluded.language,"
            " route = excluded.route, heard_at = excluded.heard_at",
            *(chat, contact.name, contact.language, contact.route, self._now),
        )

    @locks_chat
    def get(self, chat: str) -> Contact:
        row = self._sql.row("SELECT name, language, route FROM contacts WHERE chat = ?", chat)
        return Contact(*row) if row else Contact()

    def latest(self, most: int) -> list[tuple[str, datetime]]:
        rows = self._sql.rows("SELECT chat, heard_at FROM contacts ORDER BY heard_at DESC LIMIT ?", most)
        return [(chat, moment(heard_at)) for chat, heard_at in rows]

    def names(self) -> list[tuple[str, str]]:
        """Each chat with its account's name, the latest heard first."""
        rows = self._sql.rows("SELECT chat, name FROM contacts ORDER BY heard_at DESC")
        return [(chat, name) for chat, name in rows]

    @locks_chat
    def mark_unanswered(self, chat: str) -> None:
        self._sql.run("UPDATE contacts SET unanswered_at = ? WHERE chat = ?", self._now, chat)

    def unanswered_since(self, since: datetime) -> set[str]:
        rows = self._sql.rows("SELECT chat FROM contacts WHERE unanswered_at >= ?", stamp(since))
        return {chat for (chat,) in rows}

    def with_cases(self) -> set[str]:
        """The live chats that have had a case. A chat that exists only in the terminal has no contact."""
        rows = self._sql.rows("SELECT chat FROM contacts WHERE chat IN (SELECT chat FROM cases)")
        return {chat for (chat,) in rows}

    def heard_since(self, since: datetime) -> set[str]:
        return {
            chat for (chat,) in self._sql.rows("SELECT chat FROM contacts WHERE heard_at >= ?", stamp(since))
        }
