"""Names, order numbers, emails and phones in a customer's message, found by rule."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from deskwren.memory.facts.mention import Mention, Stance, key_of
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.codes import by_shop_pattern
from deskwren.memory.facts.rules.dialogue import LOOKBACK, Dialogue
from deskwren.memory.facts.rules.emails import find_emails, is_shops_mailbox
from deskwren.memory.facts.rules.names import find_names
from deskwren.memory.facts.rules.numbers import find_numbers
from deskwren.memory.facts.rules.passage import Passage, Span
from deskwren_storage.records import Kind, Message

__all__ = ["LOOKBACK", "find_mentions"]

_HAS_DIGIT = re.compile("[0-9]").search


def find_mentions(
    text: str, earlier: Sequence[Message] = (), order_pattern: re.Pattern[str] | None = None
) -> list[Mention]:
    """The values in a customer's message, in text order and once each.

    `earlier` is the chat's last `LOOKBACK` messages, oldest first: they tell what a bare answer is.
    With `order_pattern`, whatever matches it is an order, and nothing else is.
    """
    read = partial(_read, order_pattern=order_pattern)
    return read(text, Dialogue(earlier, read))


def _read(text: str, dialogue: Dialogue, order_pattern: re.Pattern[str] | None) -> list[Mention]:
    passage = Passage.of(text)
    mentions: dict[tuple[Kind, str], Mention] = {}
    for span, kind in sorted(_values(passage, dialogue, order_pattern)):
        value = passage.text[slice(*span)]
        if kind is Kind.EMAIL:
            value = value.replace(" ", "")
        key = (kind, key_of(kind, value))
        stance = _stance(passage, span, kind, dialogue)
        if stance and (key not in mentions or stance is Stance.DISOWNS):
            mentions[key] = Mention(kind, value, passage.quote(span), stance)

    found = list(mentions.values())
    orders = [mention for mention in found if mention.kind is Kind.ORDER]
    if not orders and (retraction := stances.retraction(passage.lower)):
        return [*found, Mention(Kind.ORDER, "", passage.quote(retraction), Stance.DISOWNS)]
    # Where the wrong value is named, its replacement has nothing left to correct.
    named = {mention.kind for mention in found if mention.stance is Stance.DISOWNS}
    return [
        Mention(mention.kind, mention.value, mention.quote)
        if mention.stance is Stance.CORRECTS and mention.kind in named
        else mention
        for mention in found
    ]


def _values(
    passage: Passage, dialogue: Dialogue, order_pattern: re.Pattern[str] | None
) -> Iterator[tuple[Span, Kind]]:
    # The surest rule reads first, and its finds are hidden from the rest: an email's digits are no order.
    emails = list(find_emails(passage))
    yield from ((span, Kind.EMAIL) for span in emails)
    rest = passage.without(emails)
    if order_pattern:
        orders = list(by_shop_pattern(rest.text, order_pattern))
        yield from ((span, Kind.ORDER) for span in orders)
        rest = rest.without(orders)
    if _HAS_DIGIT(rest.text):
        numbers = list(find_numbers(rest, dialogue))
        yield from (number for number in numbers if not order_pattern or number[1] is Kind.PHONE)
        rest = rest.without([span for span, _ in numbers])
    yield from ((span, Kind.NAME) for span in find_names(rest, dialogue))


def _stance(passage: Passage, span: Span, kind: Kind, dialogue: Dialogue) -> Stance | None:
    """None for a value that is plainly someone else's."""
    lower = passage.lower
    if kind is Kind.NAME:
        return Stance.STATES
    if stances.is_disowned(lower, span):
        return Stance.DISOWNS
    if stances.is_anothers(lower, span, contact=kind is not Kind.ORDER):
        return None
    if kind is Kind.EMAIL and is_shops_mailbox(lower, span) and "email" not in dialogue.asked:
        return None
    if kind is Kind.ORDER and (
        stances.is_corrected(lower, span) or (stances.may_be_corrected(lower, span) and dialogue.said(kind))
    ):
        return Stance.CORRECTS
    return Stance.STATES
