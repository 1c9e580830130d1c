"""Facts as a model proposes them, before they are verified."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from deskwren.memory.facts.evidence import visible
from deskwren.text.sanitize import one_line, storable
from deskwren_storage.records import Kind
from deskwren_storage.repositories.memory.facts import Origin, Statement

MOST_PROPOSALS = 30
_LONGEST_TEXT = 1000
_LONGEST_REMARK = 160
_LONGEST_LABEL = 40
_MOST_LABEL_DIGITS = 2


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
    listed = value[:MOST_PROPOSALS] if isinstance(value, list) else [value]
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
        Proposal(one.kind, one.value, one.remark, one.label)
        for one in reversed(latest_first)
        if one.origin is Origin.MODEL or one.remark
    ]


def tidied(proposal: Proposal) -> Proposal:
    kind, value, remark = proposal.kind, visible(proposal.value), one_line(proposal.remark)
    return Proposal(
        kind,
        value.lstrip("#") if kind is Kind.ORDER else value,
        remark if len(remark) <= _LONGEST_REMARK else "",
        _label(proposal.label) if kind is Kind.DETAIL else "",
        visible(proposal.replaces),
    )


def _label(text: str) -> str:
    """A few plain words. Nothing verifies a label, so it can hold no markup, link, price or card."""
    if sum(map(str.isnumeric, text)) > _MOST_LABEL_DIGITS:
        return ""
    plain = (one if unicodedata.category(one)[0] in "LMN" or one in "'’-" else " " for one in visible(text))
    return one_line("".join(plain))[:_LONGEST_LABEL].strip()
