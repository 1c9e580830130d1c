"""Turning what the rules find in messages into stored facts."""

import re
from collections import deque
from collections.abc import Iterable, Sequence

from deskwren.memory.facts.mention import Mention, Stance, key_of
from deskwren.memory.facts.proposals import Proposal, accept
from deskwren.memory.facts.rules import LOOKBACK, find_mentions
from deskwren_storage.facts import Origin, Statement
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction


class FactReader:
    def __init__(self, order_pattern: re.Pattern[str] | None) -> None:
        self._order_pattern = order_pattern

    def read(
        self, tx: Transaction, chat: str, messages: Iterable[Message], earlier: Sequence[Message]
    ) -> bool:
        """Read stored messages that follow `earlier`, and say whether they held anything."""
        window, found = deque(earlier, LOOKBACK), False
        for message in messages:
            if message.by_customer:
                for position, mention in enumerate(
                    find_mentions(message.text, list(window), self._order_pattern)
                ):
                    _keep(tx, chat, message, position, mention)
                    found = True
            window.append(message)
        return found

    def reread(self, tx: Transaction, chat: str) -> None:
        """Derive the facts afresh. A model's facts and remarks stay while the transcript bears them out."""
        before = tx.facts.all(chat)
        tx.facts.clear_derived(chat)
        self.read(tx, chat, tx.messages.oldest_first(chat), [])
        refound = {one.key for one in tx.facts.all(chat)}
        kept = [one for one in before if one.origin is Origin.MODEL or (one.remark and one.key in refound)]
        accept(tx, chat, [Proposal(one.kind, one.value, one.remark) for one in reversed(kept)])


def _keep(tx: Transaction, chat: str, message: Message, position: int, mention: Mention) -> None:
    kind, place = mention.kind, message.place
    key = key_of(kind, mention.value)
    if mention.stance is Stance.DISOWNS and mention.value:
        tx.facts.disown(chat, kind, key, place)
        return
    if mention.stance is not Stance.STATES:
        meant = tx.facts.last_before(chat, kind, place)
        if meant and meant.key != key:
            tx.facts.disown(chat, kind, meant.key, place)
    if mention.value:
        tx.facts.state(chat, Statement(kind, key, mention.value, mention.quote, place, position))
