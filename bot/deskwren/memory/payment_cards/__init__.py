"""Masking payment cards in text, and no other number: a mask cannot be undone."""

import re
from collections.abc import Callable, Sequence

from deskwren.memory.payment_cards.candidates import CardCandidate, find_candidates
from deskwren.memory.payment_cards.context import RecentDialogue, Verdict, verdict_from_context
from deskwren_storage.records import Message

_PATTERN_REACH_CHARS = 24


def may_hold_card(text: str) -> bool:
    """False if `mask_cards` would change nothing, whatever its context."""
    return any(find_candidates(text))


def mask_cards(
    text: str,
    *,
    earlier: Sequence[Message] = (),
    order_pattern: re.Pattern[str] | None = None,
    is_order: Callable[[str], bool] = lambda number: False,
) -> str:
    """Replace each card by `[card ending 4242]`.

    `earlier` are the chat's last messages, oldest first. `is_order` is asked about a number as it is written,
    and about its digits alone.
    """
    dialogue = RecentDialogue(earlier)

    def is_card(text: str, number: CardCandidate) -> bool:
        if any(map(is_order, {text[number.start : number.end], number.digits, *number.within})):
            return False
        verdict = verdict_from_context(text, number, dialogue)
        if verdict is Verdict.CARD:
            return True
        if verdict is Verdict.OTHER or number.doubtful or _fits(order_pattern, text, number):
            return False
        return not dialogue.explains(number)

    return _mask_each(text, is_card)


def mask_blindly(text: str) -> str:
    """Mask all that could be a card. This is for comparing texts that were masked in different contexts."""
    return _mask_each(text, lambda text, number: True)


def _mask_each(text: str, is_card: Callable[[str, CardCandidate], bool]) -> str:
    # Masking splits a run of digits, and what is left of the run may be a card too.
    while (masked := _mask(text, is_card)) != text:
        text = masked
    return text


def _mask(text: str, is_card: Callable[[str, CardCandidate], bool]) -> str:
    cards: list[CardCandidate] = []
    taken: set[int] = set()
    for number in find_candidates(text):
        place = range(number.start, number.end)
        if taken.isdisjoint(place) and is_card(text, number):
            taken.update(place)
            cards.append(number)
    parts, end = [], 0
    for card in sorted(cards):
        parts += [text[end : card.start], f"[card ending {card.digits[-4:]}]"]
        end = card.end
    return "".join(parts) + text[end:]


def _fits(order_pattern: re.Pattern[str] | None, text: str, number: CardCandidate) -> bool:
    """Whether one match covers the whole number: a pattern of four digits must not excuse a spaced card."""
    if order_pattern is None:
        return False
    reach = max(0, number.start - _PATTERN_REACH_CHARS), number.end + _PATTERN_REACH_CHARS
    return order_pattern.fullmatch(number.digits) is not None or any(
        match.start() <= number.start and number.end <= match.end()
        for match in order_pattern.finditer(text, *reach)
    )
