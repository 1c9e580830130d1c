"""The one way in which messages, their facts and their search terms enter a chat."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from deskwren.memory import recall
from deskwren.memory.facts.mention import Mention
from deskwren.memory.facts.reader import FactReader, Findings, keep
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.masking import masked
from deskwren.terms import terms
from deskwren.text import storable
from deskwren_storage.records import END, Message, Place
from deskwren_storage.store import Transaction


@dataclass(frozen=True, slots=True)
class Prepared:
    """A message with all that derives from it, so that storing it is only writing."""

    message: Message
    mentions: Sequence[Mention]
    terms: Mapping[str, int]


class Recorder:
    def __init__(self, order_pattern: re.Pattern[str] | None = None) -> None:
        self._order_pattern = order_pattern
        self._facts = FactReader(order_pattern)

    def append(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a live message at the end of its chat. A repeat gives back the one already stored.

        It keeps the time that it was sent, unless that is in the future or before the chat's last message.
        """
        if message.source and (stored := tx.messages.with_source(chat, message.source)):
            return stored
        earlier = _earlier(tx, chat, END)
        at = min(message.at or tx.now, tx.now)
        if earlier:
            # A clock that steps back must not put an answer before its question.
            at = max(at, earlier[-1].at or at)
        stored = self._store(tx, chat, replace(message, at=at), earlier)
        self._facts.read(tx, chat, [stored], earlier)
        return stored

    def insert(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a message at its own time."""
        earlier = _earlier(tx, chat, Place(message.place.at + 1, 0))
        stored = self._store(tx, chat, message, earlier)
        has_facts = self._facts.read(tx, chat, [stored], earlier)
        if next(tx.messages.newest_first(chat, after=stored.place, page=1), None):
            tx.summaries.invalidate(chat, stored.place)
            if has_facts:
                # A later "sorry, I meant" may now refer to this message.
                self._facts.reread(tx, chat)
        return stored

    def prepare(self, messages: Iterable[Message], earlier: Iterable[Message]) -> list[Prepared]:
        """Do the slow part of `insert_all`, which needs no transaction."""
        cleaned = (replace(message, text=storable(message.text)) for message in messages)
        return [
            Prepared(message, mentions, Counter(terms(message.text)))
            for message, mentions in self._facts.find(cleaned, earlier)
        ]

    def insert_all(self, tx: Transaction, chat: str, batch: Sequence[Prepared], part: int | None) -> None:
        """Store messages, oldest first, at their own times. Unless they end the chat, `reread` it after."""
        tx.chats.ensure(chat)
        stored = [(tx.messages.add(chat, one.message, part).place, one) for one in batch]
        tx.terms.add(chat, ((place, one.terms) for place, one in stored))
        for place, one in stored:
            keep(tx, chat, place, one.mentions)
        tx.summaries.invalidate(chat, stored[0][0])

    def read_ahead(self, transcript: Iterable[Message]) -> Findings:
        """Do the slow part of `reread`, which needs no transaction."""
        return self._facts.read_ahead(transcript)

    def reread(self, tx: Transaction, chat: str, ahead: Findings | None = None) -> None:
        """Derive the chat's facts afresh from its transcript."""
        self._facts.reread(tx, chat, ahead)

    def rebuild(self, tx: Transaction, chat: str) -> None:
        """Derive the chat's facts and search terms afresh from its transcript."""
        self._facts.reread(tx, chat)
        tx.terms.clear(chat)
        recall.index(tx, chat, list(tx.messages.oldest_first(chat)))

    def cleaned(self, tx: Transaction, chat: str, text: str) -> str:
        """The text as it may be stored."""
        return masked(tx, chat, storable(text), self._order_pattern)

    def _store(self, tx: Transaction, chat: str, message: Message, earlier: list[Message]) -> Message:
        if not earlier:
            tx.chats.ensure(chat)
        stored = tx.messages.add(chat, replace(message, text=self.cleaned(tx, chat, message.text)))
        recall.index(tx, chat, [stored])
        return stored


def _earlier(tx: Transaction, chat: str, before: Place) -> list[Message]:
    return tx.messages.last(chat, LOOKBACK, before)
