"""What became of one question."""

from dataclasses import asdict, dataclass, field
from typing import Any

from deskwren.evaluation.questions import Question


@dataclass(frozen=True, slots=True)
class Result:
    """Its JSON is read back as a baseline, so a field is never renamed."""

    question: Question
    reply: str = ""
    """Empty after a failure, so that nothing can score what no-model mode said instead."""
    evidence_shown: bool | None = None
    correct: bool | None = None
    failure: str | None = None
    """Why the model did not answer one of the turns."""
    stopped: list[dict[str, Any]] = field(default_factory=list)
    """The drafts of the last turn that the check stopped."""
    handed_over: bool = False
    asked_again: list[str] = field(default_factory=list)
    model: str | None = None
    calls: int = 0
    """Like the figures below, it covers all the turns, and their summaries."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None
    seconds: float = 0
    original_reply: str | None = None

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        question = fields.pop("question")
        return {**question["labels"], "turns": question["turns"], "answer": question["answers"], **fields}
