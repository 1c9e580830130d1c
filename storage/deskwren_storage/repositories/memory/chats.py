"""Which chats exist, and erasing one."""

import secrets
from datetime import datetime

from deskwren_storage.repositories.base import STAFF_SIDE as STAFF_SIDE
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.repositories.desk.topics import Topics
from deskwren_storage.repositories.queues.entries import Inbox, Outbox
from deskwren_storage.repositories.queues.references import QueueReferences
from deskwren_storage.repositories.state import SHOP, State
from deskwren_storage.timestamps import stamp

PURGE_PENDING = "unscrubbed"
"""The name of the marker which says that erased text may still lie in the database's files."""
_EVERY_ENTRY = 2**62
UNREADABLE = f"{STAFF_SIDE}unreadable"
"""The key of the inbox's queue for updates that could not be read far enough to tell whose they are."""

_MEMORY = (
    "facts",
    "retractions",
    "mentions",
    "terms",
    "messages",
    "revisions",
    "traces",
    "suggestions",
    "reviewed_messages",
    "import_parts",
    "aliases",
    "verified_orders",
    "proven_contacts",
    "chats",
)
_DESK = (
    "cases",
    "promises",
    "contacts",
    "state",
    "topics",
    "staff_posts",
    "sent_messages",
    "misses",
    "offers",
    "order_watches",
    "order_requests",
    "attachments",
)


class Chats(Repository):
    @locks_chat
    def ensure(self, chat: str) -> None:
        self._sql.run("INSERT INTO chats (chat) VALUES (?) ON CONFLICT DO NOTHING", chat)

    @locks_chat
    def exists(self, chat: str) -> bool:
        return self._sql.row("SELECT 1 FROM chats WHERE chat = ?", chat) is not None

    def ids(self) -> list[str]:
        return sorted(chat for (chat,) in self._sql.rows("SELECT chat FROM chats"))

    def latest_first(self) -> list[str]:
        """The chats that have messages, by the time of their last one."""
        rows = self._sql.rows(
            "SELECT (SELECT max(at) FROM messages WHERE chat = chats.chat), chat FROM chats"
        )
        return [chat for _, chat in sorted((row for row in rows if row[0] is not None), reverse=True)]

    @locks_chat
    def drop(self, chat: str) -> None:
        """Delete what is remembered of a chat. Its cases and its queues stay."""
        self._delete(chat, _MEMORY)

    @locks_chat
    def has_traces(self, chat: str) -> bool:
        """Whether anything is stored about the chat, even if it has had no turn yet."""
        return any(
            self._sql.row(f"SELECT 1 FROM {table} WHERE chat = ? LIMIT 1", chat)
            for table in (*_MEMORY, *_DESK, "inbox", "outbox")
        ) or bool(Inbox(self._sql, self._now).referring_to(UNREADABLE, chat))

    def idle(self, since: datetime, only: str | None = None) -> list[str]:
        """The chats in which nothing has happened since then, and nothing is open or owed."""
        busy = (
            "messages WHERE chat = chats.chat AND at >= ?",
            "import_parts JOIN imports ON imports.id = import_id WHERE chat = chats.chat AND at >= ?",
            "contacts WHERE chat = chats.chat AND heard_at >= ?",
            "cases WHERE chat = chats.chat AND (closed_at IS NULL OR closed_at >= ?)",
            "promises WHERE chat = chats.chat AND raised = 0",
            "inbox WHERE chat = chats.chat AND state = 'waiting'",
        )
        tests = [f"NOT EXISTS (SELECT 1 FROM {rows})" for rows in busy] + ["chat = ?"] * bool(only)
        values = [*(stamp(since) for rows in busy if "?" in rows), *([only] if only else [])]
        return [
            chat for (chat,) in self._sql.rows(f"SELECT chat FROM chats WHERE {' AND '.join(tests)}", *values)
        ]

    @locks_chat
    def erase(self, chat: str, keep_after: int = _EVERY_ENTRY) -> None:
        """Erase all but the inbox entries after `keep_after`. Call `Store.purge_deleted` afterwards."""
        self._sql.lock_exclusive()
        now = self._now
        inbox, outbox = Inbox(self._sql, now), Outbox(self._sql, now)
        inbox.erase(chat, keep_after)
        references = QueueReferences(self._sql, now)
        for entry in inbox.referring_to(UNREADABLE, chat) + references.in_inbox(chat):
            inbox.settle([entry])
        for entry in references.in_outbox(chat):
            outbox.settle([entry])
        for queue, queue_key in ((inbox, STAFF_SIDE + chat), (outbox, chat), (outbox, STAFF_SIDE + chat)):
            queue.erase(queue_key, _EVERY_ENTRY)
        for topic in Topics(self._sql, now).of(chat):
            outbox.add(str(topic.group_id), {"op": "delete_topic", "thread_id": topic.thread_id})
        self._delete(chat, _MEMORY + _DESK)
        # Without its claim, work that is under way cannot commit.
        self._sql.run("DELETE FROM claims WHERE chat IN (?, ?)", chat, STAFF_SIDE + chat)
        State(self._sql, now).set(SHOP, PURGE_PENDING, secrets.token_hex(4))

    @locks_chat
    def drop_pending(self, chat: str) -> None:
        """Drop the chat's unanswered messages, unsent posts, promises, buttons, watches and requests."""
        Inbox(self._sql, self._now).erase(chat, _EVERY_ENTRY)
        Outbox(self._sql, self._now).erase(STAFF_SIDE + chat, _EVERY_ENTRY)
        self._delete(chat, ("promises", "offers", "order_watches", "order_requests"))
        # Without its claim, a turn that is under way cannot commit.
        self._sql.run("DELETE FROM claims WHERE chat = ? AND work = 'turn'", chat)

    def _delete(self, chat: str, tables: tuple[str, ...]) -> None:
        for table in tables:
            self._sql.run(f"DELETE FROM {table} WHERE chat = ?", chat)
