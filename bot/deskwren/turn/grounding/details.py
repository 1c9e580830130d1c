"""The details that a reply states."""

import re
from dataclasses import dataclass
from typing import Literal

from deskwren.turn.grounding.addresses import take_addresses
from deskwren.turn.grounding.amounts import take_amounts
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
    """Or the sources offer every one of these."""


def may_hold_detail(text: str) -> bool:
    return _MAY_HOLD_ONE.search(text) is not None


def details_in(reply: str, order_pattern: re.Pattern[str] | None = None) -> list[Detail]:
    """In the reply's order."""
    if not may_hold_detail(reply) and not (order_pattern and order_pattern.search(reply)):
        return []
    page = NormalizedText(reply)
    found: dict[Span, Detail] = {}
    for span, address in take_addresses(page):
        found[span] = Detail("address", page.as_written(span), frozenset({address}))
    for span, amount in take_amounts(page):
        found[span] = Detail("amount", page.as_written(span), frozenset({amount}))
    for span, keys, parts in stated_numbers(page, order_pattern):
        found[span] = Detail("number", page.as_written(span), frozenset(keys), parts)
    return [found[span] for span in sorted(found)]
