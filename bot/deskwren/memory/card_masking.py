"""Masks card numbers in a chat's new text, sparing the orders and phones that the chat or the shop knows."""

import re
from collections.abc import Sequence

from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.payment_cards import mask_cards, may_hold_card
from deskwren.text.phones import digits_of
from deskwren_storage.records import Kind, Message
from deskwren_storage.store import Transaction

# These match by their digits alone. An older order is looked up by its key.
_LATEST_READ = {Kind.ORDER: 30, Kind.PHONE: 30}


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
    latest = {digits_of(fact.value) for fact in tx.facts.latest(chat, _LATEST_READ)}

    def is_order(number: str) -> bool:
        return (
            digits_of(key_of(Kind.ORDER, number)) in latest
            or any(tx.facts.has(chat, Kind.ORDER, key) for key in _spellings(number))
            or is_loaded_order(tx, number)
        )

    earlier = [*tx.messages.last(chat, LOOKBACK), *unstored][-LOOKBACK:]
    return mask_cards(text, earlier=earlier, order_pattern=order_pattern, is_order=is_order)


def is_loaded_order(tx: Transaction, number: str) -> bool:
    """Whether it is a loaded order's number, even if typed in groups."""
    return any(tx.orders.find(key) for key in _spellings(number))


def _spellings(number: str) -> set[str]:
    key = key_of(Kind.ORDER, number)
    return {key, digits_of(key)}
