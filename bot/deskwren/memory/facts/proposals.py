"""Facts that a model proposes. One is kept only while a message of the customer's has its value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from deskwren.memory.facts.evidence import locate, quote_around
from deskwren.memory.facts.kinds import KINDS, SINGULAR, key_of
from deskwren.memory.facts.placeholders import blanked
from deskwren.memory.facts.rules import is_anothers
from deskwren.memory.recall.exact import messages_holding
from deskwren.text.sanitize import one_line
from deskwren_storage.records import Kind, Message, Rank
from deskwren_storage.repositories.memory.fact_mentions import StoredMention
from deskwren_storage.repositories.memory.facts import Origin, Statement
from deskwren_storage.store import Transaction

_LONGEST_REMARK = 160
_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w.-]+\w|[a-z]{0,20}\d{3}[a-z\d]*", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: Kind
    value: str
    remark: str = ""


def as_proposals(latest_first: Sequence[Statement]) -> list[Proposal]:
    """The facts and remarks that a model added, oldest first. The rules cannot find these again."""
    return [
        Proposal(one.kind, one.value, one.remark)
        for one in reversed(latest_first)
        if one.origin is Origin.MODEL or one.remark
    ]


def accept(tx: Transaction, chat: str, proposals: Iterable[Proposal]) -> None:
    """Store the proposals that have evidence. Of a value already known, only the remark is taken."""
    sound = [one for one in map(_tidied, proposals) if KINDS[one.kind].shape.fullmatch(one.value)]
    if not sound:
        return
    known = {statement.key: statement.kind for statement in tx.facts.all(chat)}
    wanted = {one.value for one in sound if key_of(one.kind, one.value) not in known}
    wanted |= {identifier for one in sound for identifier in _IDENTIFIER.findall(one.remark)}
    evidence = _first_written(tx, chat, wanted)
    for one in sound:
        key = key_of(one.kind, one.value)
        if key not in known and one.value in evidence:
            message, found = evidence[one.value]
            if one.kind in SINGULAR and is_anothers(message.text, found):
                continue
            value, quote = one_line(message.text[found]), quote_around(found, message.text)
            # Its position puts it before the rules' finds in the same message.
            statement = Statement(one.kind, key, value, quote, message.place, -1, Origin.MODEL)
            tx.facts.state(chat, statement._replace(rank=Rank.GUESS))
            known[key] = one.kind
        if key in known and one.remark and evidence.keys() >= set(_IDENTIFIER.findall(one.remark)):
            tx.facts.remark_on(chat, known[key], key, one.remark)


def _tidied(proposal: Proposal) -> Proposal:
    value, remark = one_line(proposal.value), one_line(proposal.remark)
    return Proposal(
        proposal.kind,
        value.lstrip("#") if proposal.kind is Kind.ORDER else value,
        remark if len(remark) <= _LONGEST_REMARK else "",
    )


def _first_written(tx: Transaction, chat: str, values: set[str]) -> dict[str, tuple[Message, slice]]:
    """The first mention is taken, so that a proposal cannot revive what was later taken back."""
    evidence: dict[str, tuple[Message, slice]] = {}
    for message in tx.messages.oldest_first(chat):
        if len(evidence) == len(values):
            break
        if message.by_customer:
            typed = blanked(message.text)
            for value in values - evidence.keys():
                if found := locate(value, typed):
                    evidence[value] = message, found
    return evidence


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
