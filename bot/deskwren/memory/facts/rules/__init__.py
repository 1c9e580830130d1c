"""Names, order numbers and emails in a customer's message, found by rule."""

import re
from collections.abc import Sequence

from deskwren.memory.facts.mention import Mention, key_of
from deskwren.memory.facts.rules.emails import find_emails
from deskwren.memory.facts.rules.names import find_names
from deskwren.memory.facts.rules.orders import find_orders
from deskwren.memory.facts.rules.passage import Passage, Span
from deskwren.memory.facts.rules.questions import LOOKBACK
from deskwren_storage.records import Kind, Message

__all__ = ["LOOKBACK", "find_mentions"]


def find_mentions(
    text: str, earlier: Sequence[Message] = (), order_pattern: re.Pattern[str] | None = None
) -> list[Mention]:
    """The values in a customer's message, in text order and once each.

    `earlier` is the chat's last `LOOKBACK` messages, oldest first: they tell what a bare answer is.
    With `order_pattern`, whatever matches it is an order, and nothing else is.
    """
    passage = Passage.of(text)

    # The surest rule reads first, and its finds are hidden from the rest: an email's digits are no order.
    emails = list(find_emails(passage))
    rest = passage.without(emails)
    orders = list(find_orders(rest, earlier, order_pattern))
    names = list(find_names(rest.without(orders), earlier))

    found: list[tuple[Span, Kind]] = [
        (span, kind)
        for kind, spans in ((Kind.EMAIL, emails), (Kind.ORDER, orders), (Kind.NAME, names))
        for span in spans
    ]
    mentions: dict[tuple[Kind, str], Mention] = {}
    for (start, end), kind in sorted(found):
        value = passage.text[start:end]
        key = (kind, key_of(kind, value))
        if key not in mentions:
            mentions[key] = Mention(kind, value, passage.quote((start, end)))
    return list(mentions.values())
