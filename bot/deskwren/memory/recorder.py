"""The one way in which messages and their facts enter a chat."""

import re
from dataclasses import replace
from itertools import islice

from deskwren.memory.facts.mention import key_of
from deskwren.memory.facts.rules import LOOKBACK, find_mentions
from deskwren.text import storable
from deskwren_storage.records import END, Message, Place, Role
from deskwren_storage.store import Transaction


class Recorder:
    def __init__(self, order_pattern: re.Pattern[str] | None = None) -> None:
        self._order_pattern = order_pattern

    def append(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a live message at the end of its chat. A repeat gives back the one already stored."""
        if message.source and (stored := tx.messages.with_source(chat, message.source)):
            return stored
        earlier = _earlier(tx, chat, END)
        # A clock that steps back must not put an answer before its question.
        at = max(tx.now, earlier[-1].at or tx.now) if earlier else tx.now
        return self._store(tx, chat, replace(message, at=at), earlier)

    def insert(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a message at its own time."""
        earlier = _earlier(tx, chat, Place(message.place.at + 1, 0))
        stored = self._store(tx, chat, message, earlier)
        if next(tx.messages.newest_first(chat, after=stored.place, page=1), None):
            tx.summaries.invalidate(chat, stored.place)
        return stored

    def _store(self, tx: Transaction, chat: str, message: Message, earlier: list[Message]) -> Message:
        if not earlier:
            tx.chats.ensure(chat)
        stored = tx.messages.add(chat, replace(message, text=storable(message.text)))
        if stored.role is Role.CUSTOMER:
            for position, found in enumerate(find_mentions(stored.text, earlier, self._order_pattern)):
                key = key_of(found.kind, found.value)
                tx.facts.state(chat, stored, position, found.kind, key, found.value, found.quote)
        return stored


def _earlier(tx: Transaction, chat: str, before: Place) -> list[Message]:
    return list(islice(tx.messages.newest_first(chat, before=before, page=LOOKBACK), LOOKBACK))[::-1]
