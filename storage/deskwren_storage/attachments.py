"""Files that customers sent and staff have yet to see. The files themselves stay with the channel."""

import json

from deskwren_storage.queues import Payload
from deskwren_storage.records import Message
from deskwren_storage.repository import Repository


class Attachments(Repository):
    def add(self, chat: str, message: Message, file: Payload) -> None:
        self._sql.run(
            "INSERT INTO attachments (chat, message, payload) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            *(chat, message.id, json.dumps(file)),
        )

    def take(self, chat: str, most: int) -> list[Payload]:
        """The latest few, oldest first. None is given twice."""
        rows = self._sql.rows("DELETE FROM attachments WHERE chat = ? RETURNING message, payload", chat)
        return [json.loads(payload) for _, payload in sorted(rows)[-most:]]
