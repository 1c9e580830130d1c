"""Turning what the rules find in messages into stored facts."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from deskwren.memory.facts.mention import Mention, Stance, key_of
from deskwren.memory.facts.proposals import accept, as_proposals
from deskwren.memory.facts.rules import LOOKBACK, find_mentions
from deskwren_storage.facts import Origin, Statement
from deskwren_storage.records import START, Message, Place
from deskwren_storage.store import Transaction


@dataclass(slots=True)
class Findings:
    """What the rules found in a chat's first messages, read ahead so that no writer waits for it."""

    mentions: list[tuple[Place, Sequence[Mention]]] = field(default_factory=list)
    last: deque[Message] = field(default_factory=lambda: deque(maxlen=LOOKBACK))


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

    def read(
        self, tx: Transaction, chat: str, messages: Iterable[Message], earlier: Sequence[Message]
    ) -> bool:
        """Read stored messages that follow `earlier`, and say whether they held anything."""
        found = False
        for message, mentions in self.find(messages, earlier):
            keep(tx, chat, message.place, mentions)
            found = found or bool(mentions)
        return found

    def read_ahead(self, transcript: Iterable[Message]) -> Findings:
        findings = Findings()
        for message, mentions in self.find(transcript, []):
            findings.last.append(message)
            if mentions:
                findings.mentions.append((message.place, mentions))
        return findings

    def reread(self, tx: Transaction, chat: str, ahead: Findings | None = None) -> None:
        """Derive the facts afresh. A model's facts and remarks stay while the transcript bears them out."""
        ahead = ahead or Findings()
        before = tx.facts.all(chat)
        tx.facts.clear_derived(chat)
        for place, mentions in ahead.mentions:
            keep(tx, chat, place, mentions)
        rest = tx.messages.oldest_first(chat, after=ahead.last[-1].place if ahead.last else START)
        self.read(tx, chat, rest, ahead.last)
        refound = {one.key for one in tx.facts.all(chat)}
        kept = [one for one in before if one.origin is Origin.MODEL or one.key in refound]
        accept(tx, chat, as_proposals(kept))


def keep(tx: Transaction, chat: str, place: Place, mentions: Sequence[Mention]) -> None:
    """Store what the message at this place mentions."""
    for position, mention in enumerate(mentions):
        _keep(tx, chat, place, position, mention)


def _keep(tx: Transaction, chat: str, place: Place, position: int, mention: Mention) -> None:
    kind = mention.kind
    key = key_of(kind, mention.value)
    if mention.stance is Stance.DISOWNS and mention.value:
        tx.facts.disown(chat, kind, key, place)
        return
    if mention.stance is not Stance.STATES:
        meant = tx.facts.last_before(chat, kind, place)
        if meant and meant.key != key and meant.rank <= mention.rank:
            tx.facts.disown(chat, kind, meant.key, place)
    if mention.value:
        statement = Statement(kind, key, mention.value, mention.quote, place, position, rank=mention.rank)
        tx.facts.state(chat, statement)
