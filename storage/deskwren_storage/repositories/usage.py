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
    cached_tokens: int = 0
    """Those of the prompt's tokens that the provider read from its cache."""
    cache_write_tokens: int = 0


class UsageLog(Repository):
    def add(self, purpose: str, usage: Usage) -> None:
        self._sql.run(
            "INSERT INTO usage (at, purpose, model, prompt_tokens, completion_tokens, estimated,"
            " cached_tokens, cache_write_tokens) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._now, purpose, usage.model),
            *(usage.prompt_tokens, usage.completion_tokens, int(usage.estimated)),
            *(usage.cached_tokens, usage.cache_write_tokens),
        )

    def totals(self, since: datetime) -> tuple[int, int, int]:
        """Calls, prompt tokens and completion tokens."""
        [(calls, prompt, completion)] = self._sql.rows(
            "SELECT count(*), sum(prompt_tokens), sum(completion_tokens) FROM usage WHERE at >= ?",
            stamp(since),
        )
        return calls, int(prompt or 0), int(completion or 0)

    def cache_totals(self, since: datetime) -> tuple[int, int]:
        """Prompt tokens read from the provider's cache, and written to it."""
        [(read, written)] = self._sql.rows(
            "SELECT sum(cached_tokens), sum(cache_write_tokens) FROM usage WHERE at >= ?", stamp(since)
        )
        return int(read or 0), int(written or 0)
