"""Which updates enter the inbox, and behind which others they wait."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwren_storage.chats import STAFF_SIDE
from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction

UPDATE_KINDS = ["message", "callback_query"]


@dataclass(frozen=True, slots=True)
class Intake:
    bot_id: int
    staff_group: int | None

    def keep(self, updates: Sequence[Payload], tx: Transaction) -> None:
        for update in updates:
            if line := self._line_for(tx, update):
                tx.inbox.add(line, update, source=f"{self.bot_id}:{update['update_id']}")

    def _line_for(self, tx: Transaction, update: Payload) -> str | None:
        """Staff wait in a line of their own, so that they can step in while a turn is under way."""
        match update.get("message") or update.get("callback_query", {}).get("message"):
            case {"chat": {"type": "private", "id": int(chat_id)}}:
                return str(chat_id)
            case {
                "chat": {"id": self.staff_group},
                "is_topic_message": True,
                "message_thread_id": int(thread_id),
            }:
                chat = tx.topics.chat_in(self.staff_group or 0, thread_id)
                return chat and STAFF_SIDE + chat
        return None
