"""Which of a chat's facts are current, and how they belong together."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren_storage.records import Fact, Kind

SINGULAR = (Kind.NAME, Kind.EMAIL, Kind.PHONE)
"""A customer has one of each of these at a time. Orders stand side by side."""


def resolve(latest_first: Sequence[Fact]) -> list[Fact]:
    """Mark superseded facts, and give each current one its note."""
    holder = {fact.kind: fact for fact in reversed(latest_first) if fact.kind in SINGULAR}
    latest_order = next((fact.value for fact in latest_first if fact.kind is Kind.ORDER), None)
    identity = {kind: fact.value for kind, fact in holder.items()}
    return [
        replace(fact, note=_note(fact.kind, identity, latest_order))
        if holder.get(fact.kind, fact) is fact
        else replace(fact, current=False)
        for fact in latest_first
    ]


def _note(kind: Kind, identity: dict[Kind, str], latest_order: str | None) -> str:
    # Notes are made when read, so that none can name a value that has since been superseded.
    owner = identity.get(Kind.NAME, "the customer")
    lead = "The customer's name" if kind is Kind.NAME else f"{kind.capitalize()} of {owner}"
    ties = []
    if kind in (Kind.NAME, Kind.ORDER) and Kind.EMAIL in identity:
        ties.append(f"email {identity[Kind.EMAIL]}")
    if kind in SINGULAR and latest_order:
        ties.append(f"order {latest_order}")
    return ", ".join([lead, *ties])
