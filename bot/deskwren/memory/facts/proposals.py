"""Facts that a model proposes. One is kept only while a message of the customer's has its value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deskwren.memory.facts.evidence import blanked, locate, quote_around
from deskwren.memory.facts.kinds import KINDS, SINGULAR, key_of
from deskwren.memory.facts.rules import is_anothers
from deskwren.memory.recall.exact import indexed_words, messages_holding
from deskwren.text.sanitize import one_line, storable
from deskwren_storage.records import START, Kind, Message, Rank
from deskwren_storage.repositories.memory.fact_mentions import StoredMention
from deskwren_storage.repositories.memory.facts import Origin, Statement
from deskwren_storage.store import Transaction

_MOST_PROPOSALS = 30
_LONGEST_TEXT = 1000
_LONGEST_REMARK = 160
_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|[a-z]{0,20}\d{3}[a-z\d]*", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: Kind
    value: str
    remark: str = ""
    label: str = ""
    replaces: str = ""
    """The old value, if this one corrects it."""


def proposals_in(value: object) -> list[Proposal]:
    """The proposals in a model's `facts`, which may be any JSON value."""
    listed = value[:_MOST_PROPOSALS] if isinstance(value, list) else [value]
    found = (_proposal(one) for one in listed if isinstance(one, dict))
    return [one for one in found if one.value]


def _proposal(fact: dict[object, object]) -> Proposal:
    kind, value, note, label, replaces = (
        _text(fact.get(key)) for key in ("kind", "value", "note", "label", "replaces")
    )
    if kind.lower() in tuple(Kind):
        return Proposal(Kind(kind.lower()), value, note, label, replaces)
    # A model that writes the kind "address" means a detail with that label.
    return Proposal(Kind.DETAIL, value, note, label or kind, replaces)


def _text(value: object) -> str:
    if type(value) is int and abs(value) < 10**40:
        return str(value)
    return storable(value).strip() if isinstance(value, str) and len(value) <= _LONGEST_TEXT else ""


def as_proposals(latest_first: Sequence[Statement]) -> list[Proposal]:
    """The facts and remarks that a model added, oldest first. The rules cannot find these again."""
    return [
        Proposal(one.kind, one.value, one.remark)
        for one in reversed(latest_first)
        if one.origin is Origin.MODEL or one.remark
    ]


def accept(tx: Transaction, chat: str, proposals: Iterable[Proposal]) -> None:
    """Store the proposals that have evidence. Of a value already known, only the remark is taken."""
    for one in map(_tidied, proposals):
        if not KINDS[one.kind].shape.fullmatch(one.value):
            continue
        key = key_of(one.kind, one.value)
        kind = next((kind for kind in (one.kind, *KINDS) if tx.facts.has(chat, kind, key)), None)
        if kind is None:
            # Its position puts it before the rules' mentions in the same message.
            mention = StoredMention(START, -1, one.kind, key, one.value, "", Origin.MODEL)
            tx.facts.mentions.add(chat, with_evidence(tx, chat, [mention]))
        if one.remark and all(_was_written(tx, chat, value) for value in _IDENTIFIER.findall(one.remark)):
            tx.facts.remark_on(chat, kind or one.kind, key, one.remark)


def _tidied(proposal: Proposal) -> Proposal:
    value, remark = one_line(proposal.value), one_line(proposal.remark)
    return Proposal(
        proposal.kind,
        value.lstrip("#") if proposal.kind is Kind.ORDER else value,
        remark if len(remark) <= _LONGEST_REMARK else "",
    )


def with_evidence(tx: Transaction, chat: str, proposed: Iterable[StoredMention]) -> list[StoredMention]:
    """Leave out the mentions whose value the customer did not write, or gave as someone else's.

    A mention whose own message lacks its value moves to the first message that has it. A later one could
    revive a value that the customer has taken back.
    """
    kept = []
    for one in proposed:
        found = _evidence(one.value, tx.messages.at_places(chat, [one.place])) or _evidence(
            one.value, _candidates_oldest_first(tx, chat, one.value)
        )
        if found:
            message, span = found
            if one.kind in SINGULAR and is_anothers(message.text, span):
                continue
            value, quote = one_line(message.text[span]), quote_around(span, message.text)
            kept.append(one._replace(place=message.place, value=value, quote=quote, rank=Rank.GUESS))
    return kept


def _candidates_oldest_first(tx: Transaction, chat: str, value: str) -> Iterable[Message]:
    # A name such as Will is a stop word, which the index cannot find.
    if not indexed_words(value):
        return tx.messages.oldest_first(chat)
    return reversed(list(messages_holding(tx, chat, value)))


def drop_unfounded_remarks(tx: Transaction, chat: str, lost: Iterable[Message] | None = None) -> None:
    """Drop each remark with a number or email that the customer's messages no longer have.

    `lost` is the old text of edited or deleted messages. If it is given, only values in it are checked.
    """
    wording = None if lost is None else "\n".join(message.text for message in lost)
    if wording is not None and not any(character.isdigit() or character in "@＠" for character in wording):
        return
    for kind, key, remark in tx.facts.remarks(chat):
        doubtful = (one for one in _IDENTIFIER.findall(remark) if wording is None or locate(one, wording))
        if not all(_was_written(tx, chat, one) for one in doubtful):
            tx.facts.remark_on(chat, kind, key, "")


def _was_written(tx: Transaction, chat: str, identifier: str) -> bool:
    return _evidence(identifier, messages_holding(tx, chat, identifier)) is not None


def _evidence(value: str, messages: Iterable[Message]) -> tuple[Message, slice] | None:
    for message in messages:
        if message.by_customer and (span := locate(value, blanked(message.text))):
            return message, span
    return None
