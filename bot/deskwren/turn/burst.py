"""What a channel hands to a turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from deskwren_storage.contacts import Contact
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Burst:
    """One or more messages that a customer sent in a row."""

    chat: str
    messages: Sequence[Message]
    contact: Contact = field(default_factory=Contact)

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)

    @property
    def own_words(self) -> str:
        return "\n".join(message.text for message in self.messages if message.by_customer)


class Delivery(Protocol):
    """A channel's part in a turn's transactions."""

    def check(self, tx: Transaction) -> None:
        """Raise if this turn may no longer write to its chat."""

    def finish(self, tx: Transaction, reply: str) -> None:
        """Mark the burst as answered, and see to it that the reply, if any, reaches the customer."""
