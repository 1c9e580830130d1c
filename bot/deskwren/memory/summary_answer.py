"""Reading the memory model's answer, which may be JSON or plain prose."""

import json
import re
from dataclasses import dataclass, field

from deskwren.memory.facts.proposals import Proposal
from deskwren.text import storable
from deskwren_storage.records import Kind

_FENCE = re.compile(r"```\w*")
_STRUCTURED = re.compile(r'\{\s*["\']|\{\s*$')
_LABEL = re.compile(r"^(?:(?:new|updated) )?summary\s*:\s*", re.IGNORECASE)
_MOST_PROPOSALS = 30


@dataclass(frozen=True, slots=True)
class SummaryAnswer:
    summary: str
    proposals: list[Proposal] = field(default_factory=list)


def read_answer(answer: str) -> SummaryAnswer | None:
    """None if the answer is too broken to replace a good summary."""
    text = _FENCE.sub("", answer).strip()
    start = _STRUCTURED.search(text)
    if start is None:
        prose = _LABEL.sub("", text)
        return SummaryAnswer(prose) if prose else None
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
    except (ValueError, RecursionError):
        return None
    if not (summary := _text(found.get("summary"))):
        return None
    facts = found.get("facts")
    listed = facts[:_MOST_PROPOSALS] if isinstance(facts, list) else []
    return SummaryAnswer(summary, [_proposal(fact) for fact in listed if isinstance(fact, dict)])


def _proposal(fact: dict[str, object]) -> Proposal:
    kind, value = _text(fact.get("kind")).lower(), fact.get("value")
    return Proposal(
        Kind(kind) if kind in tuple(Kind) else Kind.DETAIL,
        _text(str(value) if type(value) is int else value),
        _text(fact.get("note")),
    )


def _text(value: object) -> str:
    return storable(value).strip() if isinstance(value, str) else ""
