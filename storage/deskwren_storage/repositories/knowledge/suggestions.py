"""Drafts of articles that wait for an admin, and the staff messages that have been looked at for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from deskwren_storage.engine.database import Row
from deskwren_storage.records import Mark, Role
from deskwren_storage.repositories.base import Repository, locks_chat


class SuggestionState(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Suggestion:
    chat: str
    """The one chat whose words it was made from."""
    question: str
    answer: str
    answered_on: date | None = None
    last_day: date | None = None
    first_message: int = 0
    last_message: int = 0
    state: SuggestionState = SuggestionState.PENDING
    id: int = 0
    chats: int = 1
    """In how many chats staff answered this question."""


_COLUMNS = "chat, question, answer, answered_on, last_day, first_message, last_message, state"
_CHATS = "SELECT count(DISTINCT r.chat) FROM reviewed_messages AS r WHERE r.suggestion = suggestions.id"
_IS_UNREVIEWED = (
    f"role = '{Role.AGENT}' AND marks = replace(marks, '{Mark.AUTOMATIC}', '') AND NOT EXISTS ("
    "SELECT 1 FROM reviewed_messages AS r WHERE r.chat = messages.chat AND r.message = messages.id"
    " AND (r.suggestion IS NULL OR EXISTS (SELECT 1 FROM suggestions AS s WHERE s.id = r.suggestion)))"
)


class Suggestions(Repository):
    @locks_chat
    def add(self, chat: str, draft: Suggestion) -> Suggestion:
        new_id = self._sql.value(
            f"INSERT INTO suggestions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(chat, draft.question, draft.answer, str(draft.answered_on or ""), str(draft.last_day or "")),
            *(draft.first_message, draft.last_message, draft.state.value),
        )
        return replace(draft, id=new_id)

    def get(self, number: int) -> Suggestion | None:
        found = next(iter(self._where("id = ?", number)), None)
        return self.get(number) if found and self._lock(found.chat) else found

    def in_state(self, state: SuggestionState) -> list[Suggestion]:
        """The commonest first, and then the oldest."""
        return sorted(self._where("state = ?", state.value), key=lambda one: -one.chats)

    @locks_chat
    def of(self, chat: str) -> list[Suggestion]:
        return self._where("chat = ?", chat)

    @locks_chat
    def decide(self, chat: str, number: int, state: SuggestionState) -> None:
        self._sql.run("UPDATE suggestions SET state = ? WHERE chat = ? AND id = ?", state.value, chat, number)

    @locks_chat
    def delete_made_from(self, chat: str, messages: Iterable[int]) -> None:
        self._sql.run_many(
            "DELETE FROM suggestions WHERE chat = ? AND first_message <= ? AND last_message >= ?",
            ((chat, message, message) for message in messages),
        )

    @locks_chat
    def delete_without_messages(self, chat: str) -> None:
        """Delete what was made from messages that the chat no longer has."""
        kept = "(SELECT id FROM messages WHERE chat = ?)"
        self._sql.run(
            "DELETE FROM suggestions WHERE chat = ? AND last_message > 0"
            f" AND (first_message NOT IN {kept} OR last_message NOT IN {kept})",
            *(chat, chat, chat),
        )
        self._sql.run(f"DELETE FROM reviewed_messages WHERE chat = ? AND message NOT IN {kept}", chat, chat)

    @locks_chat
    def move(self, chat: str, into: str) -> None:
        self._lock(into)
        for table in ("suggestions", "reviewed_messages"):
            self._sql.run(f"UPDATE {table} SET chat = ? WHERE chat = ?", into, chat)

    def chats_to_review(self) -> list[str]:
        """Those with staff messages that have not been looked at, the latest written first."""
        rows = self._sql.rows(
            f"SELECT chat FROM messages WHERE {_IS_UNREVIEWED}"
            " GROUP BY chat ORDER BY max(at) DESC, max(id) DESC"
        )
        return [chat for (chat,) in rows]

    @locks_chat
    def unreviewed(self, chat: str) -> set[int]:
        rows = self._sql.rows(f"SELECT id FROM messages WHERE chat = ? AND {_IS_UNREVIEWED}", chat)
        return {message for (message,) in rows}

    @locks_chat
    def mark_reviewed(self, chat: str, messages: Iterable[int], suggestion: int | None) -> None:
        """A message that has been erased meanwhile gets no row."""
        self._sql.run_many(
            "INSERT INTO reviewed_messages (chat, message, suggestion)"
            " SELECT chat, id, CAST(? AS BIGINT) FROM messages WHERE chat = ? AND id = ?"
            " ON CONFLICT (chat, message) DO UPDATE SET suggestion = excluded.suggestion",
            ((suggestion, chat, message) for message in messages),
        )

    def _where(self, condition: str, *values: object) -> list[Suggestion]:
        select = f"SELECT {_COLUMNS}, id, ({_CHATS}) FROM suggestions WHERE {condition} ORDER BY id"
        return [_suggestion(row) for row in self._sql.rows(select, *values)]


def _suggestion(row: Row) -> Suggestion:
    chat, question, answer, *days, first, last, state, number, chats = row
    answered_on, last_day = (date.fromisoformat(day) if day else None for day in days)
    return Suggestion(
        chat, question, answer, answered_on, last_day, first, last, SuggestionState(state), number, chats or 1
    )
