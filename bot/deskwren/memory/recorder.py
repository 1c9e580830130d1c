"""The one way in which messages, their facts and their search terms enter a chat."""

import re
from dataclasses import replace
from itertools import islice

from deskwren.memory import recall
from deskwren.memory.facts.reader import FactReader
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.text import storable
from deskwren_storage.records import END, Message, Place
from deskwren_storage.store import Transaction


class Recorder:
    def __init__(self, order_pattern: re.Pattern[str] | None = None) -> None:
        self._facts = FactReader(order_pattern)

    def append(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a live message at the end of its chat. A repeat gives back the one already stored."""
        if message.source and (stored := tx.messages.with_source(chat, message.source)):
            return stored
        earlier = _earlier(tx, chat, END)
        # A clock that steps back must not put an answer before its question.
        at = max(tx.now, earlier[-1].at or tx.now) if earlier else tx.now
        stored = _store(tx, chat, replace(message, at=at), earlier)
        self._facts.read(tx, chat, [stored], earlier)
        return stored

    def insert(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a message at its own time."""
        earlier = _earlier(tx, chat, Place(message.place.at + 1, 0))
        stored = _store(tx, chat, message, earlier)
        has_facts = self._facts.read(tx, chat, [stored], earlier)
        if next(tx.messages.newest_first(chat, after=stored.place, page=1), None):
            tx.summaries.invalidate(chat, stored.place)
            if has_facts:
                # A later "sorry, I meant" may now refer to this message.
                self._facts.reread(tx, chat)
        return stored

    def rebuild(self, tx: Transaction, chat: str) -> None:
        """Derive the chat's facts and search terms afresh from its transcript."""
        self._facts.reread(tx, chat)
        tx.terms.clear(chat)
        recall.index(tx, chat, list(tx.messages.oldest_first(chat)))


def _store(tx: Transaction, chat: str, message: Message, earlier: list[Message]) -> Message:
    if not earlier:
        tx.chats.ensure(chat)
    stored = tx.messages.add(chat, replace(message, text=storable(message.text)))
    recall.index(tx, chat, [stored])
    return stored


def _earlier(tx: Transaction, chat: str, before: Place) -> list[Message]:
    return list(islice(tx.messages.newest_first(chat, before=before, page=LOOKBACK), LOOKBACK))[::-1]
