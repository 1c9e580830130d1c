"""Stores messages together with their facts and search terms. Nothing else adds a message to a chat."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from deskwren.language.terms import terms
from deskwren.memory import recall
from deskwren.memory.card_masking import masked
from deskwren.memory.facts.gaps import stretches_to_read
from deskwren.memory.facts.ledger import current_statements, latest_statements
from deskwren.memory.facts.mention import Mention
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.reader import (
    FactReader,
    as_stored,
    context_of,
    just_after,
    replace_mentions,
    store_mentions,
)
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.facts.verification import accept, drop_unfounded_remarks, retract
from deskwren.text.sanitize import storable
from deskwren_storage.records import END, START, Kind, Message, Position
from deskwren_storage.repositories.memory.fact_mentions import StoredMention, just_before
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

_SLICE_MESSAGES = 200
_SLICE_CHARACTERS = 10_000
_SLICE_MENTIONS = 500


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
        stored = tx.messages.with_source(chat, message.source) if message.source else None
        return stored or self.append_new(tx, chat, message)

    def append_new(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Like `append`, for a caller who knows that it is no repeat."""
        # The rules for facts read only the customer's own words, and need what came before those.
        earlier = tx.messages.last(chat, LOOKBACK if message.by_customer else 1)
        at = min(message.at or tx.now, tx.now)
        if earlier:
            # A clock that steps back must not put an answer before its question.
            at = max(at, earlier[-1].at or at)
        else:
            tx.chats.ensure(chat)
        stored = self._store(tx, chat, replace(message, at=at))
        for _, mentions in self._facts.find([stored], earlier):
            store_mentions(tx, chat, stored.place, mentions)
        return stored

    def insert(self, tx: Transaction, chat: str, message: Message) -> Message:
        """Store a message at its own time."""
        tx.chats.ensure(chat)
        stored = self._store(tx, chat, message)
        if tx.messages.places_after(chat, stored.place, 1):
            tx.summaries.invalidate(chat, stored.place)
            self.before_change(tx, chat, [stored.place])
        self.after_change(tx, chat, [stored.place])
        return stored

    def before_change(self, tx: Transaction, chat: str, places: Iterable[Position]) -> None:
        """Call before the messages at these places are edited or deleted."""
        if tx.facts.mentions.are_missing(chat):
            for first, last in _affected(tx, chat, places):
                for after, through in stretches_to_read(tx, chat, first, last):
                    self._facts.reread(tx, chat, after, through)

    def after_change(self, tx: Transaction, chat: str, places: Iterable[Position]) -> list[StoredMention]:
        """Run the rules again after the messages at these places changed. Return the old mentions nearby."""
        return [
            mention
            for first, last in _affected(tx, chat, places)
            for mention in self._facts.reread(tx, chat, just_before(first), last)
        ]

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
        tx.facts.mentions.add(
            chat, [found for place, one in stored for found in as_stored(place, one.mentions)]
        )
        tx.summaries.invalidate(chat, stored[0][0])

    def reread(self, tx: Transaction, chat: str) -> None:
        """Derive the chat's facts afresh from its transcript. Only what differs is written."""
        self._facts.reread(tx, chat, START, END)
        _finish_reading(tx, chat)

    def rebuild_in_slices(self, slices: Slices, chat: str) -> None:
        """Derive the chat's facts and search terms afresh. The chat stays in use between transactions."""
        after = START
        while after != END:
            with slices.reading() as tx:
                earlier, (messages, through) = context_of(tx, chat, after), next_slice(tx, chat, after)
            found = self._facts.read(messages, earlier)
            counts = {message.place: Counter(terms(message.text)) for message in messages}
            with slices.writing() as tx:
                now = list(tx.messages.oldest_first(chat, after, just_after(through)))
                # A message that has come since is read in the next slice. Any other change repeats this one.
                if now[: len(messages)] != messages or context_of(tx, chat, after) != earlier:
                    continue
                if now != messages:
                    through = just_before(now[len(messages)].place)
                tx.terms.replace(chat, counts)
                replace_mentions(tx, chat, after, through, found, self._order_pattern)
                tx.facts.mentions.derive_facts(chat, ((one.kind, one.key) for one in found))
                after = through
                if after == END:
                    _finish_reading(tx, chat)

    def accept(
        self, tx: Transaction, chat: str, proposals: Iterable[Proposal], burst: Sequence[Message] = ()
    ) -> bool:
        """Store the proposals that have evidence, and say whether the current facts changed."""
        before = _current(tx, chat)
        accept(tx, chat, proposals, self._order_pattern, burst=burst)
        return _current(tx, chat) != before

    def retract(self, tx: Transaction, chat: str, values: Sequence[str], burst: Sequence[Message]) -> bool:
        """Take back values that the rules took from the burst, and say whether the current facts changed.

        Call it before `accept`, which may then store one of the values as another kind.
        """
        before = _current(tx, chat)
        retract(tx, chat, values, burst)
        return _current(tx, chat) != before

    def cleaned(self, tx: Transaction, chat: str, text: str) -> str:
        """The text as it may be stored."""
        return masked(tx, chat, storable(text), self._order_pattern)

    def _store(self, tx: Transaction, chat: str, message: Message) -> Message:
        stored = tx.messages.add(chat, replace(message, text=self.cleaned(tx, chat, message.text)))
        recall.index(tx, chat, [stored])
        return stored


def next_slice(tx: Transaction, chat: str, after: Position) -> tuple[list[Message], Position]:
    """As many of the messages after a place as one short transaction can take, and where they end."""
    through = tx.facts.mentions.place_of_nth(chat, after, _SLICE_MENTIONS)
    messages, characters = [], 0
    for message in tx.messages.oldest_first(chat, after, just_after(through)):
        messages.append(message)
        characters += len(message.text)
        if len(messages) == _SLICE_MESSAGES or characters >= _SLICE_CHARACTERS:
            return messages, message.place
    return messages, through


def _affected(tx: Transaction, chat: str, places: Iterable[Position]) -> list[tuple[Position, Position]]:
    """The first and last place of each stretch whose mentions depend on the messages at these places."""
    stretches: list[tuple[Position, Position]] = []
    for place in sorted(places):
        last = max(tx.messages.places_after(chat, place, LOOKBACK), default=place)
        first = stretches.pop()[0] if stretches and place <= stretches[-1][1] else place
        stretches.append((first, last))
    return stretches


def _finish_reading(tx: Transaction, chat: str) -> None:
    tx.facts.mentions.mark_complete(chat)
    drop_unfounded_remarks(tx, chat)


def _current(tx: Transaction, chat: str) -> set[tuple[Kind, str, str]]:
    return {(one.kind, one.key, one.label) for one in current_statements(latest_statements(tx, chat))}
