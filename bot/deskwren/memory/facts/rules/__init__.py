"""Names, order numbers, emails and phones in a customer's message, found by rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from deskwren.memory.facts.kinds import key_of
from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.codes import SPELLED_OUT, by_shop_pattern, completes
from deskwren.memory.facts.rules.dialogue import LOOKBACK, Dialogue
from deskwren.memory.facts.rules.emails import find_emails, is_shops_mailbox
from deskwren.memory.facts.rules.message_text import MessageText, Span
from deskwren.memory.facts.rules.names import find_names
from deskwren.memory.facts.rules.numbers import find_numbers
from deskwren.memory.facts.rules.owners import Owner, owner_of
from deskwren_storage.records import Kind, Message, Rank

__all__ = ["LOOKBACK", "find_mentions", "is_anothers"]

_HAS_DIGIT = re.compile("[0-9]").search


def find_mentions(
    text: str, earlier: Sequence[Message] = (), order_pattern: re.Pattern[str] | None = None
) -> list[Mention]:
    """The values in a customer's message, in text order. A former one is stated, then disowned.

    `earlier` is the chat's last `LOOKBACK` messages, oldest first: they tell what a bare answer is.
    With `order_pattern`, whatever matches it is an order, and nothing else is.
    """
    read = partial(_read, order_pattern=order_pattern)
    return read(text, Dialogue(earlier, read))


def is_anothers(text: str, found: slice, *, contact: bool = True) -> bool:
    """Whether the words before this value plainly make it someone else's."""
    message = MessageText.of(text[: found.start])
    end = len(message.text)
    nothing_earlier = Dialogue((), partial(_read, order_pattern=None))
    return stances.is_anothers(message.lower, (end, end), contact=contact) or (
        contact and owner_of(message, end, nothing_earlier) is Owner.ANOTHER
    )


def _read(text: str, dialogue: Dialogue, order_pattern: re.Pattern[str] | None) -> list[Mention]:
    message = MessageText.of(text)
    mentions: dict[tuple[Kind, str], list[Mention]] = {}
    for span, kind, evidence in sorted(_values(message, dialogue, order_pattern)):
        value = _without_gaps(kind, message.text[slice(*span)])
        key = (kind, key_of(kind, value))
        taken = _stances(message, span, kind, dialogue)
        if taken and (key not in mentions or Stance.DISOWNS in taken):
            rank = evidence if Stance.DISOWNS in taken else _rank(message, span, kind, evidence, dialogue)
            if rank:
                mentions[key] = [Mention(kind, value, message.quote(span), stance, rank) for stance in taken]

    found = list(chain.from_iterable(mentions.values()))
    names_order = any(mention.kind is Kind.ORDER for mention in found)
    if not names_order and (retraction := stances.retraction(message.lower)):
        return [*found, Mention(Kind.ORDER, "", message.quote(retraction), Stance.DISOWNS)]
    # If the message names the wrong value, its replacement must not take back another one as well.
    named = {mention.kind for mention in found if mention.stance is Stance.DISOWNS}
    return [
        replace(mention, stance=Stance.STATES)
        if mention.stance is Stance.CORRECTS and mention.kind in named
        else mention
        for mention in found
    ]


def _rank(message: MessageText, span: Span, kind: Kind, evidence: Rank, dialogue: Dialogue) -> Rank | None:
    """A value that may be someone else's is a guess, and an email or phone that plainly is has no rank."""
    owner = Owner.CUSTOMER if kind is Kind.ORDER else owner_of(message, span[0], dialogue)
    if owner is Owner.CUSTOMER:
        return evidence
    return Rank.GUESS if owner is Owner.UNCLEAR or kind is Kind.NAME else None


def _without_gaps(kind: Kind, typed: str) -> str:
    """Without the gaps that a keyboard puts in an email, or a voice transcript in an order."""
    if kind is Kind.ORDER and SPELLED_OUT.fullmatch(typed):
        return re.sub("[ ,-]", "", typed)
    return typed.replace(" ", "") if kind is Kind.EMAIL else typed


def _values(
    message: MessageText, dialogue: Dialogue, order_pattern: re.Pattern[str] | None
) -> Iterator[tuple[Span, Kind, Rank]]:
    """Only names vary in rank, because only a name can be mistaken for an everyday word."""
    # Each rule's values are hidden from the later rules, so that an email's digits are not an order.
    emails = list(find_emails(message))
    yield from ((span, Kind.EMAIL, Rank.STATED) for span in emails)
    rest = message.without(emails)
    if order_pattern:
        orders = list(by_shop_pattern(rest.text, order_pattern))
        yield from ((span, Kind.ORDER, Rank.STATED) for span in orders)
        rest = rest.without(orders)
    if _HAS_DIGIT(rest.text):
        numbers = list(find_numbers(rest, dialogue))
        yield from (
            (span, kind, Rank.STATED) for span, kind in numbers if not order_pattern or kind is Kind.PHONE
        )
        rest = rest.without([span for span, _ in numbers])
    yield from ((span, Kind.NAME, rank) for span, rank in find_names(rest, dialogue))


def _stances(message: MessageText, span: Span, kind: Kind, dialogue: Dialogue) -> list[Stance]:
    """There are none for a value that is someone else's, or that the customer only asks about."""
    lower, contact = message.lower, kind is not Kind.ORDER
    if stances.is_asked_about(lower, span, contact=contact) and not dialogue.was_just_asked(kind):
        return []
    if kind is Kind.NAME:
        return [Stance.STATES]
    if contact and stances.is_former(lower, span):
        # It was the customer's, so it goes on record, where staff can find it.
        return [Stance.STATES, Stance.DISOWNS]
    if stances.is_disowned(lower, span):
        return [Stance.DISOWNS]
    if stances.is_anothers(lower, span, contact=contact):
        return []
    if kind is Kind.EMAIL and is_shops_mailbox(lower, span) and "email" not in dialogue.asked:
        return []
    return [Stance.CORRECTS if kind is Kind.ORDER and _corrects(lower, span, dialogue) else Stance.STATES]


def _corrects(lower: str, span: Span, dialogue: Dialogue) -> bool:
    if stances.is_corrected(lower, span):
        return True
    if stances.may_be_corrected(lower, span, rejected=dialogue.order_was_rejected):
        return bool(dialogue.stated(Kind.ORDER))
    code = lower[slice(*span)]
    return code[0].isalpha() and any(completes(code, last) for last in dialogue.stated(Kind.ORDER)[-1:])
