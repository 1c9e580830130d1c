"""Counting and logging each call to a model."""

import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec

from deskwren.llm.model import Completion, ModelError
from deskwren.telemetry.metrics import CACHE_TOKENS, MODEL_CALLS, MODEL_SECONDS, MODEL_TOKENS

log = logging.getLogger(__name__)

P = ParamSpec("P")


def metered(call: Callable[P, Awaitable[Completion]]) -> Callable[P, Coroutine[Any, Any, Completion]]:
    @wraps(call)
    async def run(*args: P.args, **kwargs: P.kwargs) -> Completion:
        started = time.monotonic()
        try:
            completion = await call(*args, **kwargs)
        except ModelError:
            _record("failed", started)
            raise
        _record("done", started)
        usage = completion.usage
        for kind, tokens in (("prompt", usage.prompt_tokens), ("completion", usage.completion_tokens)):
            # A server may report a negative count, which would make the counter raise.
            MODEL_TOKENS.labels(usage.model, kind).inc(max(tokens, 0))
        CACHE_TOKENS.labels(usage.model, "read").inc(usage.cached_tokens)
        CACHE_TOKENS.labels(usage.model, "written").inc(usage.cache_write_tokens)
        return completion

    return run


def _record(outcome: str, started: float) -> None:
    seconds = time.monotonic() - started
    MODEL_CALLS[outcome].inc()
    MODEL_SECONDS.observe(seconds)
    fields = {"event": "model_call", "seconds": round(seconds, 3), "outcome": outcome}
    log.debug("Model call: %s in %.2f s.", outcome, seconds, extra=fields)
