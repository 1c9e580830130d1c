"""Numbers that a customer wrote with no label, and that are shaped like the shop's order numbers."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from deskwren.knowledge.orders.pairs import order_key
from deskwren.knowledge.orders.shapes import shape_of
from deskwren.language.cues import pattern
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import KINDS
from deskwren.memory.facts.rules import stances
from deskwren.memory.facts.rules.codes import find_codes, is_amount_or_date, whole_order
from deskwren.memory.facts.rules.emails import find_emails
from deskwren.memory.facts.rules.message_text import LINKS, MessageText, Span, before
from deskwren_storage.records import Kind, Message, Role

_MOST_READ = 50
_LINK = re.compile(r"(?:https?://|www\.)\S+|\+ ?\d[\d ().-]{6,20}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_POSTCODE = re.compile(r"\d{4,6}|\d{5}-\d{3,4}")
_STATE = re.compile(r"(?:, ?|[a-z] )(?!ID|NO|NR)[A-Z]{2},? \Z")
_CURRENCY_CODE = r"\b(?:usd|eur|gbp|cad|aud|chf|brl|mxn|rub|cny|rmb|jpy|inr)\b"
_OTHER_BEFORE = (
    rf"<other.labels|other.accounts|other.postcodes|phone.cues>{LINKS}"
    rf"|(?:<details.price>(?: <details.price_links|talk.is>)?|<details.paying>|{_CURRENCY_CODE}):? ?"
    r"|\d[,'’]"
)
_OTHER_AFTER = rf" ?(?:<details.currencies|details.units>|{_CURRENCY_CODE})"
# A word for a street counts only with a house number, because "way" and "drive" have other meanings.
_HOUSE = r"\d(?: [^\W\d]{2,20}){1,2} <other.streets>"
_ADDRESS_BEFORE = rf"(?:{_HOUSE}|<other.streets>\.? \d{{1,3}}\b)[^?!\n]{{0,30}}"
_STREET_AFTER = r" [^\W\d]{2,20} <other.streets>"


@dataclass(frozen=True, slots=True)
class Guess:
    key: str
    number: str
    message: Message


def guesses_in(messages: Sequence[Message], shapes: Collection[str], phones: Sequence[str]) -> list[Guess]:
    """The latest message's first. `messages` are oldest first, and `phones` are the customer's own."""
    latest: dict[str, Guess | None] = {}
    for index, message in reversed(list(enumerate(messages))):
        if not (message.by_customer and any(map(str.isdigit, message.text))):
            continue
        text = _without_contacts(message.text, phones)
        asked_postcode = index > 0 and _asks_for_postcode(messages[index - 1])
        for span, key in _shaped(text, shapes):
            if stances.is_disowned(text.lower, span) or stances.is_anothers(text.lower, span, contact=False):
                latest.setdefault(key, None)
            elif not _is_something_else(text, span, asked_postcode):
                latest.setdefault(key, Guess(key, text.text[slice(*span)], message))
    return [guess for guess in latest.values() if guess]


def _without_contacts(written: str, phones: Sequence[str]) -> MessageText:
    text = MessageText.of(written)
    own = [(found.start, found.stop) for phone in phones if (found := locate(phone, text.text))]
    return text.without([*find_emails(text), *(link.span() for link in _LINK.finditer(text.text)), *own])


def _shaped(text: MessageText, shapes: Collection[str]) -> Iterator[tuple[Span, str]]:
    for _, code in zip(range(_MOST_READ), find_codes(text), strict=False):
        # "AB 1042" may be one number, and "1042 1043" two.
        for span in (whole_order(text, code), code):
            number = text.text[slice(*span)]
            if shape_of(key := order_key(number)) in shapes and KINDS[Kind.ORDER].shape.fullmatch(number):
                yield span, key
                break


def _asks_for_postcode(message: Message) -> bool:
    lower = message.text.lower()
    names_postcode = message.role is not Role.CUSTOMER and pattern("<other.postcodes>").search(lower)
    return bool(names_postcode and not pattern("<order.asked_as>").search(lower))


def _is_something_else(text: MessageText, span: Span, asked_postcode: bool) -> bool:
    """Whether it is plainly a price, a quantity, a date, part of an address, or labelled as another thing."""
    (start, end), lower = span, text.lower
    if is_amount_or_date(lower, start) or before(_OTHER_BEFORE, lower, start):
        return True
    if pattern(_OTHER_AFTER).match(lower, end) or pattern(r"[.,]\d\d(?!\d)").match(lower, end):
        return True
    if _YEAR.fullmatch(lower, start, end) and before(
        r"(?:<details.before_date>|<recall.months>\.?(?: \d\d?\w{0,2},?| \w{2})?) ", lower, start
    ):
        return True
    return bool(_POSTCODE.fullmatch(lower, start, end)) and bool(
        asked_postcode
        or before(_ADDRESS_BEFORE, lower, start)
        or pattern(_STREET_AFTER).match(lower, end)
        or _STATE.search(text.text, max(0, start - 6), start)
    )
