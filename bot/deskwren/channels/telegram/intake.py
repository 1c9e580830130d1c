"""Which updates enter the inbox, and behind which others they wait."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction

UPDATE_KINDS = ["message", "callback_query"]


@dataclass(frozen=True, slots=True)
class Intake:
    bot_id: int

    def keep(self, updates: Sequence[Payload], tx: Transaction) -> None:
        for update in updates:
            if chat := _chat_of(update):
                tx.inbox.add(chat, update, source=f"{self.bot_id}:{update['update_id']}")


def _chat_of(update: Payload) -> str | None:
    """The private chat that an update belongs to. Nothing is kept of any other."""
    match update:
        case {"message": message} | {"callback_query": {"message": message}}:
            match message:
                case {"chat": {"type": "private", "id": int(chat_id)}}:
                    return str(chat_id)
    return None
