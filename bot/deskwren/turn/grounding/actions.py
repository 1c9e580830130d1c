"""Claims that something was cancelled, refunded, changed or sent, which the bot itself cannot do."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from deskwren.language.cues import Languages, pattern, words
from deskwren.language.detect import likeliest
from deskwren.turn.grounding.normalized_text import NormalizedText
from deskwren.turn.grounding.sentences import statements
from deskwren_prompts import LOCALES

_VERBS = ("cancelled", "refunded", "changed", "sent", "delivered", "carried_out")
_VERB = "|".join(f"(?P<{verb}><actions.{verb}>)" for verb in _VERBS)
_ACTION_OF_NOUN = {
    "refund": "refunded",
    "cancellation": "cancelled",
    "other_thing": "sent another thing",
    "change": "changed",
}
_LANGUAGES = {code: frozenset({code}) for code in LOCALES if code != "mul"}
_ORDER_NUMBER = re.compile(r"[0-9]{3,}")
_TRACKED = re.compile(r"tracking: .*[0-9]")
_ITEM_WITH_STATE = re.compile(r"(?:items:|;) ([^;|]*) \[([^\]]*)\]")
_WORD = re.compile(r"[^\W\d]{3,}")
_REACH_CHARS = 120


class Claim(NamedTuple):
    action: str
    written: str


def claims_in(text: str, *, by_staff: bool = False, codes: Iterable[str] = _LANGUAGES) -> Iterator[Claim]:
    """Staff write tersely, so from them the verb alone is enough: "refunded, sorry!"."""
    normalized = NormalizedText(text)
    if not pattern(_VERB).search(normalized.lower):
        return
    languages = [_LANGUAGES[code] for code in codes]
    for start, end in statements(normalized.lower):
        clause = normalized.lower[start:end]
        # One language's denial is another's preposition, so each is read with its own words.
        for language in languages:
            for verb in pattern(_VERB, language).finditer(clause):
                if _is_asserted(verb, language, by_staff) and (action := _action(verb, language)):
                    yield Claim(action, normalized.as_written((start, end)).strip())


def _is_asserted(verb: re.Match[str], language: Languages, by_staff: bool) -> bool:
    clause, start = verb.string, max(0, verb.start() - _REACH_CHARS)
    if pattern("<actions.unsure>", language).search(clause, start, verb.start()):
        return False
    if pattern("<actions.unsure_after>", language).match(clause, verb.end()):
        return False
    return bool(
        by_staff
        or pattern(r"<actions.done>\Z", language).search(clause[start : verb.start()])
        or pattern("<actions.done_alone>", language).match(clause, verb.start())
    )


def _action(verb: re.Match[str], language: Languages) -> str | None:
    clause = verb.string
    if verb.lastgroup in ("cancelled", "refunded", "delivered"):
        return verb.lastgroup
    if pattern("<actions.in_chat>", language).search(clause, verb.start()):
        return None
    if verb.lastgroup == "changed":
        return "changed"
    for noun, action in _ACTION_OF_NOUN.items():
        if pattern(f"<actions.{noun}>", language).search(clause):
            return action
    return "sent" if verb.lastgroup == "sent" else None


def unconfirmed(claims: Iterable[Claim], orders: Sequence[str], staff: Iterable[str]) -> list[str]:
    """The claims, as written, that neither an order's record nor staff bear out."""
    left = [claim for claim in claims if claim.action not in _on_record(claim, orders)]
    for text in staff if left else ():
        # Languages share verbs but not denials: "não foi cancelado" would be a claim in Spanish.
        codes = likeliest(text).intersection(_LANGUAGES) or _LANGUAGES
        done = {claim.action for claim in claims_in(text, by_staff=True, codes=codes)}
        if not (left := [claim for claim in left if claim.action not in done]):
            break
    return list(dict.fromkeys(claim.written for claim in left))


def _on_record(claim: Claim, orders: Sequence[str]) -> set[str]:
    """A claim that names one of the orders is borne out only by that one."""
    numbers = set(_ORDER_NUMBER.findall(claim.written))
    named = [order for order in orders if numbers.intersection(_ORDER_NUMBER.findall(order.split("|")[0]))]
    # With no record to deny it, a delivery is the customer's own news.
    done = set() if orders else {"delivered"}
    for order in named or orders:
        # The items' names are left out: a "Cancelled Plans" mug says nothing of the order.
        fields = [field for field in order.lower().replace("_", " ").split("|") if " items: " not in field]
        fields += (f"status: {state}" for state in _states_of_items_named(claim, order))
        record = "\n".join(fields)
        done |= {found.action for found in claims_in(record, by_staff=True)}
        if pattern("status: <actions.status_sent>").search(record) or _TRACKED.search(record):
            done.add("sent")
        if pattern("status: <actions.status_delivered>").search(record):
            done.add("delivered")
    return done


def _states_of_items_named(claim: Claim, order: str) -> Iterator[str]:
    """One cancelled item bears out a claim about that item, but not one about the order."""
    said = set(_WORD.findall(claim.written.lower())) - words("writing.stop_words")
    for name, state in _ITEM_WITH_STATE.findall(order.lower()):
        if said.intersection(_WORD.findall(pattern(_VERB).sub("", name))):
            yield state
