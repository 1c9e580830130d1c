"""Masking card numbers in an update before it is stored."""

import re
from typing import Any

from deskwren.channels.telegram.content import entities_field, files_in, linked_text, text_of
from deskwren.channels.telegram.updates import read_update
from deskwren.memory.card_masking import masked
from deskwren.memory.payment_cards import may_hold_card
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.store import Transaction

# Fields that cannot hold a card: Telegram's own ids and data, and a contact's phone number.
_NOT_TYPED = re.compile(r"(.*_)?id|chat_instance|data|phone_number")


def with_cards_masked(
    tx: Transaction, queue_key: str, update: Payload, order_pattern: re.Pattern[str] | None
) -> Payload:
    """Every text is looked at, as a card can also stand in a quote, a reply or a file's name."""

    def mask(text: str) -> str:
        if not may_hold_card(text):
            return text
        return masked(tx, queue_key.removeprefix(STAFF_SIDE), text, order_pattern, _waiting(tx, queue_key))

    def mask_all(value: Any) -> Any:
        if isinstance(value, str):
            return mask(value)
        if isinstance(value, list):
            return [mask_all(item) for item in value]
        if not isinstance(value, dict):
            return value
        clean = {name: item if _NOT_TYPED.fullmatch(name) else mask_all(item) for name, item in value.items()}
        for name, item in value.items():
            if isinstance(item, str) and clean[name] != item and clean.pop(entities_field(value, name), None):
                # The entities' offsets no longer fit, so their addresses move into the text.
                clean[name] = mask(linked_text(value, name))
        # A number can be split over styled runs, so a rich message is judged by its whole text.
        if "rich_message" in value and may_hold_card(text := text_of(value)):
            files = [{kind: [file] if kind == "photo" else file} for kind, file in files_in(clean)]
            clean["rich_message"] = {"blocks": [{"type": "paragraph", "text": mask(text)}, *files]}
        return clean

    result: Payload = mask_all(update)
    return result


def _waiting(tx: Transaction, queue_key: str) -> list[Message]:
    """The words that announce an order number may be a message that has not had its turn yet."""
    updates = (
        read_update(entry.payload) for entry in tx.inbox.waiting(queue_key, 40) if queue_key[:1].isdigit()
    )
    return [
        Message(Role.CUSTOMER, incoming.text) for incoming in updates if incoming and incoming.is_dialogue
    ]
