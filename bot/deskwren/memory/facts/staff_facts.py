"""Facts that staff set. Each is a mention with a time but no message, so no reading of messages undoes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from deskwren.memory.facts.kinds import KINDS, key_of
from deskwren.memory.facts.proposals import Proposal, tidied
from deskwren.memory.facts.verification import mentions_at
from deskwren_storage.records import Position
from deskwren_storage.repositories.memory.fact_mentions import Origin, StoredMention
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import moment, stamp


@dataclass(frozen=True, slots=True)
class StaffFact:
    fact: Proposal
    at: datetime


def time_after_messages(tx: Transaction, chat: str) -> datetime:
    """Now, unless another worker's clock has dated the chat's last message later."""
    return max([tx.now, *(one.at + timedelta(microseconds=1) for one in tx.messages.last(chat, 1) if one.at)])


def staff_facts_in(mentions: Iterable[StoredMention]) -> list[StaffFact]:
    """Oldest first."""
    return [
        StaffFact(Proposal(one.kind, one.value, label=one.label), moment(one.place.at))
        for one in sorted(mentions, key=lambda one: (one.place, one.position))
        if one.origin is Origin.STAFF
    ]


def store_staff_facts(tx: Transaction, chat: str, oldest_first: Iterable[StaffFact]) -> None:
    """One that the chat already has for that time is skipped, so an import can be repeated."""
    for one in oldest_first:
        fact, place = tidied(one.fact), Position(stamp(one.at), 0)
        others = mentions_at(tx, chat, place)
        if KINDS[fact.kind].shape.fullmatch(fact.value) and one not in staff_facts_in(others):
            key, command = key_of(fact.kind, fact.value), f"/fact {fact.kind} {fact.value}"
            mention = StoredMention(
                place, len(others), fact.kind, key, fact.value, command, Origin.STAFF, label=fact.label
            )
            tx.facts.mentions.add(chat, [mention])
