"""What a model made of single messages, in a form that can go to another chat or database."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from deskwren.memory.facts.kinds import KINDS, key_of
from deskwren.memory.facts.proposals import Proposal, tidied
from deskwren.memory.facts.verification import add_once, retract, with_evidence
from deskwren_storage.records import START, Position, Rank
from deskwren_storage.repositories.memory.fact_mentions import Origin, StoredMention, just_before
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import moment_if_dated, stamp


@dataclass(frozen=True, slots=True)
class Reading:
    """Message ids mean nothing elsewhere, so its message is known by its time and a quote."""

    fact: Proposal
    at: datetime | None
    quote: str
    rank: Rank
    wrong: bool = False
    """The rules took the value, and the model called that a mistake."""


def readings_in(mentions: Iterable[StoredMention]) -> list[Reading]:
    """Oldest first."""
    return [
        Reading(
            Proposal(one.kind, one.value, label=one.label, replaces=one.disowns or ""),
            moment_if_dated(one.place.at),
            one.quote,
            one.rank,
            one.mistaken,
        )
        for one in sorted(mentions, key=lambda one: (one.place, one.position))
        if one.origin is Origin.MODEL or one.mistaken
    ]


def restore(tx: Transaction, chat: str, oldest_first: Iterable[Reading]) -> None:
    """Store each reading again, if the chat has its message and that message has its value."""
    last = START
    for reading in oldest_first:
        at, fact = stamp(reading.at), tidied(reading.fact)
        after = just_before(max(last, Position(at, 0)))
        at_that_time = tx.messages.oldest_first(chat, after, Position(at + 1, 0))
        message = next((one for one in at_that_time if one.by_customer and reading.quote in one.text), None)
        if message is None:
            continue
        last = message.place
        if reading.wrong:
            retract(tx, chat, [fact.value], [message])
        elif KINDS[fact.kind].shape.fullmatch(fact.value):
            mention = StoredMention(
                *(
                    last,
                    0,
                    fact.kind,
                    key_of(fact.kind, fact.value),
                    fact.value,
                    "",
                    Origin.MODEL,
                    reading.rank,
                ),
                disowns=fact.replaces if tx.facts.has(chat, fact.kind, fact.replaces) else None,
                label=fact.label,
            )
            for one in with_evidence(tx, chat, [mention]):
                add_once(tx, chat, one)
