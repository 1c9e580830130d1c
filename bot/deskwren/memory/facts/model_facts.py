"""A model's facts and remarks stay only while the customer's messages bear them out."""

import re
from collections.abc import Iterable

from deskwren.memory.facts.evidence import locate, quote_around
from deskwren.memory.facts.ledger import SINGULAR
from deskwren.memory.facts.placeholders import blanked
from deskwren.memory.facts.rules import is_anothers
from deskwren.memory.recall.exact import messages_holding
from deskwren.text import one_line
from deskwren_storage.fact_mentions import StoredMention
from deskwren_storage.records import Message, Rank
from deskwren_storage.store import Transaction

_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|[a-z]{0,20}\d{3}[a-z\d]*", re.ASCII | re.IGNORECASE)


def with_evidence(tx: Transaction, chat: str, proposed: Iterable[StoredMention]) -> list[StoredMention]:
    """Each at its own message if that still has its value, else at the first that has, else left out."""
    kept = []
    for one in proposed:
        found = _evidence(one.value, tx.messages.at_places(chat, [one.place])) or _evidence(
            one.value, reversed(list(messages_holding(tx, chat, one.value)))
        )
        if found:
            message, span = found
            if one.kind in SINGULAR and is_anothers(message.text, span):
                continue
            value, quote = one_line(message.text[span]), quote_around(span, message.text)
            kept.append(one._replace(place=message.place, value=value, quote=quote, rank=Rank.GUESS))
    return kept


def drop_unfounded_remarks(tx: Transaction, chat: str, lost: Iterable[Message] | None = None) -> None:
    """Drop each remark with a number or email that the customer's messages no longer have.

    With `lost`, the wordings that have just left the chat, only what those had is looked for.
    """
    wording = None if lost is None else "\n".join(message.text for message in lost)
    if wording is not None and not any(character.isdigit() or character in "@＠" for character in wording):
        return
    for kind, key, remark in tx.facts.remarks(chat):
        doubtful = (one for one in _IDENTIFIER.findall(remark) if wording is None or locate(one, wording))
        if not all(_evidence(one, messages_holding(tx, chat, one)) for one in doubtful):
            tx.facts.remark_on(chat, kind, key, "")


def _evidence(value: str, messages: Iterable[Message]) -> tuple[Message, slice] | None:
    for message in messages:
        if message.by_customer and (span := locate(value, blanked(message.text))):
            return message, span
    return None
