"""What this process has counted since it started. No label holds a chat's id or anybody's words."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)


def _outcomes(name: str, meaning: str, *outcomes: str) -> dict[str, Counter]:
    """Each starts at zero, or a rate would miss its first event."""
    counter = Counter(name, meaning, ["outcome"], registry=REGISTRY)
    return {outcome: counter.labels(outcome) for outcome in outcomes}


TURNS = _outcomes("deskwren_turns", "Turns taken.", "done", "failed", "set_aside", "released")
TURN_SECONDS = Histogram("deskwren_turn_seconds", "The time of a turn.", buckets=_SECONDS, registry=REGISTRY)
SENDS = _outcomes("deskwren_sends", "Attempts to send.", "sent", "paced", "failed", "set_aside")
MODEL_CALLS = _outcomes("deskwren_model_calls", "Model calls, each with its retries.", "done", "failed")
MODEL_SECONDS = Histogram(
    "deskwren_model_seconds", "The time of a model call.", buckets=_SECONDS, registry=REGISTRY
)
MODEL_TOKENS = Counter("deskwren_model_tokens", "Tokens used.", ["model", "kind"], registry=REGISTRY)
CACHE_TOKENS = Counter(
    "deskwren_model_cache_tokens",
    "Prompt tokens read from or written to the provider's cache.",
    ["model", "kind"],
    registry=REGISTRY,
)
BACKUPS = _outcomes("deskwren_backups", "Scheduled backups.", "done", "failed")
LAST_BACKUP = Gauge(
    "deskwren_last_backup_timestamp_seconds", "When the newest scheduled backup was made.", registry=REGISTRY
)
