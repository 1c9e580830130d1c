"""Finding in a text what belongs to one customer: their facts, their orders, and favours done for them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.pairs import order_key
from deskwren.knowledge.orders.verified import ORDERS_LOOKED_AT, verified_orders
from deskwren.language.cues import ENGLISH, LETTER, pattern, words
from deskwren.language.intents import is_small_talk
from deskwren.language.terms import query_words
from deskwren.memory.facts.evidence import locate
from deskwren.memory.service import facts_of
from deskwren.text.normalize import fold, lower_case
from deskwren.turn.grounding.actions import claims_in
from deskwren.turn.grounding.dates import extract_dates
from deskwren.turn.grounding.details import Detail, details_in
from deskwren.turn.grounding.normalized_text import NormalizedText
from deskwren_prompts import LANGUAGES
from deskwren_storage.records import Kind, Mark, Role
from deskwren_storage.repositories.knowledge.articles import StoredPassage
from deskwren_storage.store import Transaction

MASK = "[…]"
_MESSAGES_READ = 200
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_NAME_PART = re.compile(rf"{LETTER}{{2,}}")
_STREET = re.compile(r"\b\d{1,5}[a-z]?(?: [A-Z][^\W\d]+){2,3}")
_NUMBER_FIRST = r"\b\d{1,5}[a-z]?,?(?: [^\W\d]{2,20}){1,2} <other.streets>"
_STREET_FIRST = (
    r"\b\d{1,5},? <other.streets>(?: [^\W\d]{1,20}){1,3}"
    r"|<other.streets>\.?(?: [^\W\d]{1,20}){0,3},? \d{1,4}\b"
)
_ADDRESSED = (
    r"(?:<name.greetings>(?P<pause>,)?|(?P<thanks><intents.thanks>),?) (?:<name.titles>\.? )?"
    rf"(?P<name>{LETTER}{{2,}})(?: (?P<surname>{LETTER}{{2,}})(?=[,.!]|$))?(?P<end>[,.!]|$)?"
)
_WORD_AND_DIGITS = re.compile(rf"\b({LETTER}{{2,30}})-?\d{{1,4}}\b")
_HOLDS_ID = re.compile(r"\d{5}")


class ShopText:
    """What the shop tells everybody is not private, even if it is also one customer's."""

    def __init__(self, passages: Callable[[], Iterable[StoredPassage]]) -> None:
        self._passages = passages

    @cached_property
    def _folded(self) -> str:
        return fold("\n".join(f"{one.title}\n{one.text}" for one in self._passages()))

    def has(self, value: str) -> bool:
        whole = rf"(?<![a-z\d]){re.escape(fold(value))}(?![a-z\d]|[.,]\d)"
        return fold(value) in self._folded and re.search(whole, self._folded) is not None


class PrivateDetails:
    """Superseded and removed facts count too, as does an order that the chat only named."""

    def __init__(
        self, tx: Transaction, chat: str, shop: ShopText, order_pattern: re.Pattern[str] | None
    ) -> None:
        self._shop, self._order_pattern = shop, order_pattern
        facts = [(fact.kind, fact.value) for fact in facts_of(tx, chat)]
        facts += [(one.kind, one.key) for one in tx.facts.removals(chat)]
        orders = verified_orders(tx, chat, ORDERS_LOOKED_AT)
        for number in [value for kind, value in facts if kind is Kind.ORDER][-ORDERS_LOOKED_AT:]:
            orders += map(Order.of, tx.orders.known_as(order_key(number)))
        # An imported chat's id may be its customer's name, as in "whatsapp:Lena Vogt".
        names = [tx.contacts.get(chat).name, chat.partition(":")[2]]
        names += [value for kind, value in facts if kind is Kind.NAME]
        messages = tx.messages.last(chat, _MESSAGES_READ)
        # A helpdesk knew who wrote, so an imported chat may have the name only in staff's greeting.
        by_staff = (one for one in messages if one.role is Role.AGENT and Mark.AUTOMATIC not in one.marks)
        names += [name for one in by_staff for name in _names_addressed(one.text)]
        self._names = {part for name in names for part in _NAME_PART.findall(name) or [name] if part[1:]}
        self._identifiers = {value for kind, value in facts if kind not in (Kind.NAME, Kind.DETAIL)}
        self._identifiers.update(value for order in orders for value in _identifiers_of(order))
        written = "\n".join(one.text for one in messages if one.role is Role.CUSTOMER)
        self._details = {value for kind, value in facts if kind is Kind.DETAIL}
        self._streets = {*_STREET.findall(written), *_streets_in(written)}
        amounts = (
            amount for order in orders for amount in (order.total, *(one.amount for one in order.refunds))
        )
        self._amounts = {key for amount in amounts for key in _amount_keys(amount)}
        self._days = [
            day
            for order in orders
            for day in (order.placed_at, order.shipped_at, order.expected_at, order.delivered_at)
            if day
        ]

    def found_in(self, text: str) -> list[str]:
        """As they are written there. There are none in a text that any customer may read."""
        masks = [MASK] if MASK in text else []
        claims = (claim.written for claim in claims_in(text))
        return list(dict.fromkeys([*masks, *self._values_in(text), *favours_in(text), *claims]))

    def masked(self, text: str) -> str:
        """For a model to read. A sentence that grants a favour goes whole."""
        return self.without_values(
            " ".join(MASK if favours_in(one) else one for one in SENTENCE_BREAK.split(text))
        )

    def without_values(self, text: str) -> str:
        while found := max(self._values_in(text), key=len, default=""):
            text = _replaced(found, MASK, text)
        return text

    def removed_from(self, text: str) -> str:
        """The sentences that have nothing private once the customer's name is taken out."""
        while name := next(self._names_in(text), ""):
            text = re.sub(r"[, ]*\0(?=[\0,.!?]|$)|\0[, ]*", "", _replaced(name, "\0", text)).lstrip(", ")
        return " ".join(one for one in SENTENCE_BREAK.split(text) if one and not self.found_in(one))

    def _values_in(self, text: str) -> Iterator[str]:
        yield from self.identifying_in(text)
        yield from self._not_the_shops(self._details, text)

    def _not_the_shops(self, values: Iterable[str], text: str) -> Iterator[str]:
        return (text[span] for one in values if (span := _located(one, text)) and not self._shop.has(one))

    def identifying_in(self, text: str) -> Iterator[str]:
        """All values but the details, such as a size or a country, that many customers share."""
        yield from self._names_in(text)
        yield from (text[span] for value in self._identifiers if (span := _located(value, text)))
        # A personal discount code is often made from the name: ANA10.
        names = set(map(fold, self._names))
        codes = [found[0] for found in _WORD_AND_DIGITS.finditer(text) if fold(found[1]) in names]
        yield from self._not_the_shops(codes, text)
        # Staff copy an address from the order. In lower case, "a 5 minute drive" would be one.
        streets = {one for one in _streets_in(text) if not one.islower()}
        yield from self._not_the_shops(self._streets | streets, text)
        for detail in details_in(text, self._order_pattern):
            if self._is_private(detail) and not self._shop.has(detail.written):
                yield detail.written
        normalized = NormalizedText(text)
        for dates, days in extract_dates(normalized) if self._days else ():
            if any(day.is_on(moment) for day in days for moment in self._days):
                yield normalized.as_written(dates)

    def _is_private(self, detail: Detail) -> bool:
        """Any email, long number or code may be an order's, even one that no record has."""
        if detail.kind == "amount":
            return not self._amounts.isdisjoint(detail.keys)
        if detail.kind == "address":
            return "@" in detail.written or bool(_HOLDS_ID.search(detail.written))
        return True

    def _names_in(self, text: str) -> Iterator[str]:
        for name in self._names:
            if not (span := _located(name, text)):
                continue
            if query_words(name) and not self._shop.has(name):
                yield text[span]
            # "Will" and "Rose" are also words, and then have a capital only at the start of a sentence.
            elif re.search(rf"(?<=[\w,] ){re.escape(name.title())}\b|\b{re.escape(name.title())},", text):
                yield name.title()


def favours_in(text: str) -> list[str]:
    return [found[0] for found in pattern("<teaching.favours>").finditer(lower_case(text))]


def _names_addressed(text: str) -> Iterator[str]:
    """After a comma or thanks, a sentence may begin instead, so there a sign must end the name."""
    normalized = NormalizedText(text)
    for found in pattern(_ADDRESSED).finditer(normalized.lower):
        if found["end"] is None and (found["pause"] or found["thanks"]):
            continue
        for name in (normalized.as_written(found.span(part)) for part in ("name", "surname") if found[part]):
            if is_small_talk(name) or not (name[0].isupper() or name in words("name.given")):
                break
            yield name


def _streets_in(text: str) -> Iterator[str]:
    patterns = (
        pattern(_NUMBER_FIRST, ENGLISH),
        pattern(_STREET_FIRST, frozenset(LANGUAGES) - ENGLISH),
        pattern(rf"\b{LETTER}{{2,30}}(?:{'|'.join(sorted(words('other.street_endings')))})\.? \d{{1,4}}\b"),
    )
    normalized = NormalizedText(text)
    spans = (found.span() for one in patterns for found in one.finditer(normalized.lower))
    return map(normalized.as_written, spans)


def _located(value: str, text: str) -> slice | None:
    """A name of signs alone would be found in every mask."""
    return locate(value, text) if any(map(str.isalnum, value)) else None


def _identifiers_of(order: Order) -> Iterator[str]:
    yield from (order.number, *order.other_numbers)
    yield from filter(None, [order.tracking, *(one.tracking for one in order.shipments)])
    yield from filter(None, (one.url for one in order.shipments))


def _amount_keys(amount: str) -> set[str | int]:
    """An export's total may have no currency."""
    details = details_in(amount) or details_in(f"${amount}")
    return {key for one in details if one.kind == "amount" for key in one.keys}


def _replaced(written: str, by: str, text: str) -> str:
    """Whole words where there are any, so that "Ana" leaves "Canada" as it is."""
    whole, count = re.subn(rf"(?<!\w){re.escape(written)}(?!\w)", by, text)
    return whole if count else text.replace(written, by, 1)
