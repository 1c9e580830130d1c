"""What each model call cost. Rows name no chat, so they outlive an erasure."""

from dataclasses import dataclass
from datetime import datetime

from deskwren_storage.repositories.base import Repository
from deskwren_storage.timestamps import stamp


@dataclass(frozen=True, slots=True)
class Usage:
    model: str
    prompt_tokens: int
    completion_tokens: int
    estimated: bool = False


class UsageLog(Repository):
    def add(self, purpose: str, usage: Usage) -> None:
        self._sql.run(
            "INSERT INTO usage (at, purpose, model, prompt_tokens, completion_tokens, estimated)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(self._now, purpose, usage.model),
            *(usage.prompt_tokens, usage.completion_tokens, int(usage.estimated)),
        )

    def totals(self, since: datetime) -> tuple[int, int, int]:
        """Calls, prompt tokens and completion tokens."""
        [(calls, prompt, completion)] = self._sql.rows(
            "SELECT count(*), sum(prompt_tokens), sum(completion_tokens) FROM usage WHERE at >= ?",
            stamp(since),
        )
        return calls, int(prompt or 0), int(completion or 0)
