"""Which of a chat's facts are current, and how they belong together."""

from collections.abc import Sequence

from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import SINGULAR
from deskwren.text.normalize import fold
from deskwren_storage.records import Fact, Kind, Rank
from deskwren_storage.repositories.memory.facts import Origin, Statement
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import moment_if_dated

FACTS_SHOWN = 30
"""How many orders, and how many details, a turn reads."""
# Enough to find the current name or email behind a few that were disowned.
_SINGULAR_READ = 8


def resolve(latest_first: Sequence[Statement]) -> list[Fact]:
    """Say which facts are current, and give those their notes. Removed ones are left out."""
    current = _current_notes(latest_first)
    notes = (current.get(one, "") for one in latest_first)
    return [
        Fact(
            one.kind,
            one.value,
            one.quote,
            moment_if_dated(one.place.at),
            bool(note),
            note,
            one.label,
            by_staff=one.origin is Origin.STAFF,
        )
        for one, note in zip(latest_first, notes, strict=True)
        if not one.removed
    ]


def latest_statements(tx: Transaction, chat: str, most: int = FACTS_SHOWN) -> list[Statement]:
    """Enough to tell what is current, with at most `most` orders and `most` details."""
    return tx.facts.latest(chat, {kind: _SINGULAR_READ if kind in SINGULAR else most for kind in Kind})


def current_statements(latest_first: Sequence[Statement]) -> list[Statement]:
    standing = [one for one in latest_first if not (one.disowned or one.mistaken)]
    of_kind = {kind: _current_of([one for one in standing if one.kind is kind]) for kind in SINGULAR}
    of_label = {label_key(one.label): one for one in reversed(standing) if one.label}
    # A removed value still supersedes older ones: removing a new email does not bring back the old one.
    return [
        one
        for one in standing
        if (of_label[label_key(one.label)] if one.label else of_kind.get(one.kind, one)) is one
        and not one.removed
    ]


def label_key(label: str) -> str:
    """The form in which two spellings of one label are equal."""
    return fold(label).replace("-", " ")


def _current_notes(latest_first: Sequence[Statement]) -> dict[Statement, str]:
    """The current statements, in order, each with its note.

    Notes are made when read, so that none can name a value that has since been superseded.
    """
    current = current_statements(latest_first)
    latest = {one.kind: one.value for one in reversed(current)}
    of_kind = {kind: _note(kind, latest) for kind in latest}
    notes = {one: of_kind[one.kind] + (f", label: {one.label}" if one.label else "") for one in current}
    if remarked := [one for one in current if one.remark]:
        outdated = [
            one.value
            for one in latest_first
            if one not in notes and not locate(one.value, latest.get(one.kind, ""))
        ]
        for one in remarked:
            if not any(locate(value, one.remark) for value in outdated):
                notes[one] += f"; {one.remark}"
    return notes


def _current_of(latest_first: Sequence[Statement]) -> Statement | None:
    """The latest value of the best rank. A model's guess counts only where there is nothing else."""
    sure = [one for one in latest_first if one.origin is Origin.RULE or one.rank > Rank.GUESS]
    guessed = [one for one in latest_first if one.rank is Rank.GUESS]
    best, to_beat = None, Rank.DOUBTED
    for one in reversed(sure or guessed or latest_first[-1:]):
        if best and not best.removed and one.origin is not Origin.STAFF and _is_short_for(one, best):
            to_beat = max(to_beat, one.rank)
        elif one.rank >= to_beat or (best and _is_short_for(best, one)):
            # A bare answer is enough to replace a removed value.
            best, to_beat = one, min(one.rank, Rank.ANSWER) if one.removed else max(to_beat, one.rank)
    return best


def _is_short_for(one: Statement, other: Statement) -> bool:
    """Whether these are one name, as "Maria" and "Maria Chen" are. The full one is then current."""
    return one.kind is Kind.NAME and set(one.key.split()) < set(other.key.split())


def _note(kind: Kind, latest: dict[Kind, str]) -> str:
    owner = latest.get(Kind.NAME, "the customer")
    parts = ["The customer's name" if kind is Kind.NAME else f"{kind.capitalize()} of {owner}"]
    if kind in (Kind.NAME, Kind.ORDER) and Kind.EMAIL in latest:
        parts.append(f"email {latest[Kind.EMAIL]}")
    if kind in SINGULAR and Kind.ORDER in latest:
        parts.append(f"order {latest[Kind.ORDER]}")
    return ", ".join(parts)
