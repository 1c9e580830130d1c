"""Masking card numbers with all that a chat knows about which long numbers are something else."""

import re
from collections.abc import Sequence

from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.payment_cards import mask_cards, may_hold_card
from deskwren_storage.records import Kind, Message
from deskwren_storage.store import Transaction


def masked(
    tx: Transaction,
    chat: str,
    text: str,
    order_pattern: re.Pattern[str] | None,
    unstored: Sequence[Message] = (),
) -> str:
    """`unstored` are messages that come before the text and are not yet in the transcript."""
    if not may_hold_card(text):
        return text
    known = {_digits(fact.value) for fact in tx.facts.all(chat) if fact.kind in (Kind.ORDER, Kind.PHONE)}

    def is_order(number: str) -> bool:
        return _digits(key_of(Kind.ORDER, number)) in known or is_loaded_order(tx, number)

    earlier = [*tx.messages.last(chat, LOOKBACK), *unstored][-LOOKBACK:]
    return mask_cards(text, earlier=earlier, order_pattern=order_pattern, is_order=is_order)


def is_loaded_order(tx: Transaction, number: str) -> bool:
    """Whether it is a loaded order's number, even if typed in groups."""
    key = key_of(Kind.ORDER, number)
    return any(tx.orders.find(spelling) for spelling in {key, _digits(key)})


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
