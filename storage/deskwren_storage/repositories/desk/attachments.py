"""Files that customers sent and staff have yet to see. The files themselves stay with the channel."""

import json

from deskwren_storage.records import Message
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.repositories.queues.entries import Payload


class Attachments(Repository):
    @locks_chat
    def add(self, chat: str, message: Message, *files: Payload) -> None:
        self._sql.run(
            "INSERT INTO attachments (chat, message, payload) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            *(chat, message.id, json.dumps(files)),
        )

    @locks_chat
    def take(self, chat: str, most: int) -> list[Payload]:
        """Delete the chat's attachments, and return the latest `most`, oldest first."""
        rows = self._sql.rows("DELETE FROM attachments WHERE chat = ? RETURNING message, payload", chat)
        stored = [json.loads(payload) for _, payload in sorted(rows)]
        # Older rows hold one file, and no list.
        return [file for files in stored for file in (files if isinstance(files, list) else [files])][-most:]
