"""What a reply was made from. A trace holds references, so that it is no second copy of the chat."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from deskwren.text.sanitize import digest
from deskwren.turn.metadata import NO_METADATA, Metadata
from deskwren_storage.records import Fact

_MOST_STABLE_IDS = 20


@dataclass(frozen=True, slots=True)
class StoppedDraft:
    text: str
    objections: Sequence[str]


@dataclass(slots=True)
class Trace:
    """It is stored as JSON, so a field is never renamed, and a new one has a default."""

    asked: Sequence[Sequence[int]] = ()
    """The places of the burst's messages."""
    facts: Sequence[str] = ()
    """As `fact_reference` gives them."""
    recalled: Sequence[Sequence[int]] = ()
    summary: bool = False
    recent: int = 0
    """How many recent messages the prompt had."""
    records: dict[str, Sequence[str]] = field(default_factory=dict)
    """By section, the ids of the records that were shown, best first."""
    stable: Sequence[str] = ()
    """The first ids of what is in every prompt."""
    stable_count: int = 0
    stopped: list[StoppedDraft] = field(default_factory=list)
    metadata: list[dict[str, Any]] = field(default_factory=list)
    """Each block that the model wrote, as it was read."""
    model: str = ""
    """Empty if the reply was made without one."""
    failure: str = ""
    by_rules: bool = False
    """Whether no-model mode wrote the reply, as it does when a model's answer is empty."""
    calls: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0

    def add_metadata(self, metadata: Metadata) -> None:
        if metadata != NO_METADATA and (block := _without_empty(asdict(metadata))):
            self.metadata.append(block)

    def set_stable(self, ids: Sequence[str]) -> None:
        self.stable, self.stable_count = ids[:_MOST_STABLE_IDS], len(ids)

    def as_json(self) -> dict[str, Any]:
        # `asdict` would copy every value.
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        return values | {"stopped": list(map(asdict, self.stopped))}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Trace":
        return replace(cls(**stored), stopped=[StoppedDraft(**one) for one in stored["stopped"]])


def fact_reference(fact: Fact) -> str:
    return digest(f"{fact.kind} {fact.label} {fact.value}")


def _without_empty(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_empty(one) for key, one in value.items() if one}
    return [_without_empty(one) for one in value] if isinstance(value, list | tuple) else value
