"""The details that a reply states."""

import re
from dataclasses import dataclass
from typing import Literal

from deskwren.turn.grounding.addresses import extract_addresses
from deskwren.turn.grounding.amounts import extract_amounts
from deskwren.turn.grounding.normalized_text import NormalizedText, Span
from deskwren.turn.grounding.numbers import stated_numbers

Key = str | int

_MAY_HOLD_ONE = re.compile(r"[\d@＠]|[.．]\w\w|://")


@dataclass(frozen=True, slots=True)
class Detail:
    kind: Literal["address", "amount", "number"]
    written: str
    keys: frozenset[Key]
    """A source that offers any one of these has the detail. An amount's is its value in hundredths."""
    parts: tuple[str, ...] = ()
    """If the detail may be a list of numbers, it is also enough that the sources have all of these."""


def may_hold_detail(text: str) -> bool:
    return _MAY_HOLD_ONE.search(text) is not None


def details_in(reply: str, order_pattern: re.Pattern[str] | None = None) -> list[Detail]:
    """In the reply's order."""
    if not may_hold_detail(reply) and not (order_pattern and order_pattern.search(reply)):
        return []
    normalized = NormalizedText(reply)
    found: dict[Span, Detail] = {}
    for span, address in extract_addresses(normalized):
        found[span] = Detail("address", normalized.as_written(span), frozenset({address}))
    for span, amount in extract_amounts(normalized):
        # Zero is another way to say "free", which needs no source.
        if amount:
            found[span] = Detail("amount", normalized.as_written(span), frozenset({amount}))
    for span, keys, parts in stated_numbers(normalized, order_pattern):
        found[span] = Detail("number", normalized.as_written(span), frozenset(keys), parts)
    return [found[span] for span in sorted(found)]
