"""Turning what the rules find in messages into stored mentions, from which the facts derive."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.rules import LOOKBACK, find_mentions
from deskwren.memory.facts.verification import OrderPattern, fits_the_shop, with_evidence
from deskwren_storage.records import Message, Position, Rank
from deskwren_storage.repositories.memory.fact_mentions import Origin, StoredMention
from deskwren_storage.store import Transaction


class FactReader:
    def __init__(self, order_pattern: re.Pattern[str] | None) -> None:
        self._order_pattern = order_pattern

    def find(
        self, messages: Iterable[Message], earlier: Iterable[Message]
    ) -> Iterator[tuple[Message, Sequence[Mention]]]:
        """What each of the messages that follow `earlier` mentions. They need not be stored yet."""
        window = deque(earlier, LOOKBACK)
        for message in messages:
            found = (
                find_mentions(message.text, list(window), self._order_pattern) if message.by_customer else ()
            )
            yield message, found
            window.append(message)

    def read(self, messages: Iterable[Message], earlier: Iterable[Message]) -> list[StoredMention]:
        """The mentions in stored messages. This needs no transaction."""
        found = self.find(messages, earlier)
        return [one for message, mentions in found for one in as_stored(message.place, mentions)]

    def reread(self, tx: Transaction, chat: str, after: Position, through: Position) -> list[StoredMention]:
        """Read a stretch of the chat again, and give the mentions that it had."""
        messages = tx.messages.oldest_first(chat, after, just_after(through))
        found = self.read(messages, context_of(tx, chat, after))
        return replace_mentions(tx, chat, after, through, found, self._order_pattern)


def just_after(place: Position) -> Position:
    return Position(place.at, place.id + 1)


def context_of(tx: Transaction, chat: str, through: Position) -> list[Message]:
    """The messages that give meaning to the one after this place."""
    return tx.messages.last(chat, LOOKBACK, just_after(through))


def replace_mentions(
    tx: Transaction,
    chat: str,
    after: Position,
    through: Position,
    found: Sequence[StoredMention],
    order_pattern: OrderPattern,
) -> list[StoredMention]:
    """Replace a stretch's mentions, and give the old ones. Staff's stay, and a model's with evidence."""
    old = tx.facts.mentions.between(chat, after, through)
    mistaken = {(one.place, one.kind, one.key) for one in old if one.mistaken}
    found = [one.as_mistaken() if (one.place, one.kind, one.key) in mistaken else one for one in found]
    by_model = [one for one in old if one.origin is Origin.MODEL and fits_the_shop(one, order_pattern)]
    proposed = with_evidence(tx, chat, list(map(_ranked, by_model)))
    inside = [one for one in proposed if after < one.place <= through]
    # These go in first, so that their facts, which hold the remarks, are never without a mention.
    tx.facts.mentions.add(chat, [one for one in proposed if one not in inside])
    by_staff = [one for one in old if one.origin is Origin.STAFF]
    tx.facts.mentions.replace(chat, old, [*found, *inside, *by_staff])
    return old


def _ranked(by_model: StoredMention) -> StoredMention:
    """Only a model's correction ranks as stated. In a database from before ranks, all its mentions do."""
    unranked = by_model.rank is Rank.STATED and by_model.disowns is None
    return by_model._replace(rank=Rank.GUESS) if unranked else by_model


def store_mentions(tx: Transaction, chat: str, place: Position, mentions: Sequence[Mention]) -> None:
    """Store what a new message at this place mentions."""
    tx.facts.mentions.add(chat, as_stored(place, mentions))


def as_stored(place: Position, mentions: Sequence[Mention]) -> list[StoredMention]:
    stored = []
    for position, one in enumerate(mentions):
        key = key_of(one.kind, one.value) if one.value else None
        if key and one.stance is Stance.DISOWNS:
            stored.append(StoredMention(place, position, one.kind, None, "", "", disowns=key))
        else:
            corrects = one.stance is not Stance.STATES
            stored.append(
                StoredMention(
                    place, position, one.kind, key, one.value, one.quote, rank=one.rank, corrects=corrects
                )
            )
    return stored
