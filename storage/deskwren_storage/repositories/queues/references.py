"""Entries in other people's queues that show something of a chat."""

import json
import re

from deskwren_storage.repositories.base import STAFF_SIDE, Repository, locks_chat
from deskwren_storage.repositories.queues.entries import Entry
from deskwren_storage.timestamps import moment

ABOUT = "about"
"""The key that marks an outbox entry as meant for staff. It lists the chats that it is known to show."""
_COUNTED = re.compile(r"^\d+× (.*\S)", re.MULTILINE)


class QueueReferences(Repository):
    @locks_chat
    def in_outbox(self, chat: str) -> list[Entry]:
        """Alerts and answers to admins that list the chat, name its id or quote one of its questions."""
        aliases = [alias for (alias,) in self._sql.rows("SELECT alias FROM aliases WHERE chat = ?", chat)]
        asked = self._sql.rows("SELECT question FROM misses WHERE chat = ?", chat)
        questions = {question.strip() for (question,) in asked}
        ids = "|".join(map(re.escape, [chat, *aliases]))
        named = re.compile(rf"(?<![\w-])(?:{ids})(?![\w-])", re.ASCII)
        # Dead letters stored without ABOUT are recognised by how cards and lists name a chat.
        listed = re.compile(rf"(?:^| · )(?:{ids})(?:: | \(|$)", re.MULTILINE)

        def shows_chat(queue_key: str, state: str, entry: Entry) -> bool:
            text, about = entry.payload.get("text") or "", entry.payload.get(ABOUT)
            if about and not {chat, *aliases}.isdisjoint(about):
                return True
            # The statistics list each question after how often it was asked.
            if not questions.isdisjoint(_COUNTED.findall(text)):
                return True
            if about is not None or queue_key == STAFF_SIDE:
                return named.search(text) is not None
            return state == "aside" and listed.search(text) is not None

        return [
            entry
            for state in ("waiting", "aside")
            for queue_key, entry in self._entries("outbox", state)
            if shows_chat(queue_key, state, entry)
        ]

    @locks_chat
    def in_inbox(self, chat: str) -> list[Entry]:
        """Admins' replies to posts about the chat. Telegram puts a copy of the post in each."""
        posts = self._sql.rows("SELECT destination, message_id FROM staff_posts WHERE chat = ?", chat)
        found = []
        for admin in {destination for destination, _ in posts if destination > 0}:
            for state in ("waiting", "aside"):
                for _, entry in self._entries("inbox", state, str(admin)):
                    message = entry.payload.get("message") or entry.payload.get("edited_message") or {}
                    if (admin, (message.get("reply_to_message") or {}).get("message_id")) in posts:
                        found.append(entry)
        return found

    def _entries(self, table: str, state: str, *queue_key: str) -> list[tuple[str, Entry]]:
        rows = self._sql.rows(
            f"SELECT chat, id, payload, attempts, created_at FROM {table} WHERE state = '{state}'"
            + " AND chat = ?" * len(queue_key),
            *queue_key,
        )
        # A damaged entry must not stop an erasure.
        return [
            (chat, Entry(entry_id, payload, attempts, moment(at)))
            for chat, entry_id, stored, attempts, at in rows
            if isinstance(payload := json.loads(stored), dict)
        ]
