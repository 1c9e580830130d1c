"""Finding chats by what their customers have said of themselves. For staff only."""

import re

from deskwren.memory.facts.display import by_kind
from deskwren.memory.facts.kinds import IDENTIFIERS, KINDS, key_of
from deskwren.memory.service import facts_of
from deskwren.text.normalize import fold
from deskwren.text.sanitize import one_line, storable
from deskwren_storage.records import Kind
from deskwren_storage.store import Transaction

_SHORTEST_PHONE = 6
_WORD = re.compile(r"[^\W_]+")


def find_chats(tx: Transaction, text: str) -> list[str]:
    """Chats with this order, email or phone, or with this in a name. Superseded values count too."""
    text = storable(text).strip()
    may_be_phone = sum(map(str.isdigit, text)) >= _SHORTEST_PHONE and not any(map(str.isalpha, text))
    # Exact matches are listed first.
    kinds = sorted(IDENTIFIERS, key=lambda kind: KINDS[kind].searched_by_part)
    found = (
        chat
        for kind in kinds
        if (kind is not Kind.PHONE or may_be_phone) and (key := key_of(kind, text))
        for chat in tx.facts.chats_with(kind, key, partly=KINDS[kind].searched_by_part)
    )
    return list(dict.fromkeys(found)) or _found_loosely(tx, text)


def _found_loosely(tx: Transaction, text: str) -> list[str]:
    """As staff type: "muller jose" finds José Müller, and "ab1042" finds AB-1042."""
    words = _WORD.findall(fold(text))
    if not words:
        return []
    if any(map(str.isdigit, text)):
        orders = tx.facts.keys_everywhere(Kind.ORDER)
        found = (chat for chat, key in orders if "".join(_WORD.findall(key)) == "".join(words))
    else:
        names = tx.facts.keys_everywhere(Kind.NAME)
        found = (chat for chat, key in names if set(words) <= set(_WORD.findall(fold(key))))
    return list(dict.fromkeys(found))


def who_is(tx: Transaction, chat: str) -> str:
    """A chat's current identifiers, on one line."""
    facts = [fact for fact in reversed(facts_of(tx, chat)) if fact.current and fact.kind in IDENTIFIERS]
    return one_line(", ".join(fact.value for fact in by_kind(facts)))
