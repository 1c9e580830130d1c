"""Working through an outage: a circuit breaker on each model, and a second model to fall back on."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from deskwren.llm.chat import PROBE, ChatModel
from deskwren.llm.model import CannotSee, Completion, ModelError, PromptMessage, PromptTooLong

FIRST_SHARE = 0.6
"""How much of the deadline the first model may use when there is a second."""
FAILURES_TO_OPEN = 3
FIRST_PROBE_SECONDS = 5
LONGEST_PROBE_SECONDS = 30
TRIAL_SECONDS = 15
"""If a probe is overdue by this long, a real call is let through instead."""

_LONGEST_RETRY_AFTER_SECONDS = 300


class CircuitBreaker:
    """Fails at once while `model` is down. `probe_model` is the same model with a tiny cap on its answer."""

    def __init__(self, model: ChatModel, probe_model: ChatModel, now: Callable[[], float]) -> None:
        self._model = model
        self._probe_model = probe_model
        self._now = now
        self._failures = 0
        self._pause_seconds: float = FIRST_PROBE_SECONDS
        self._probe_at = 0.0
        self._recovered = False
        self.cause: ModelError | None = None
        """The latest failure, while the breaker is open."""

    @property
    def left_out(self) -> list[str]:
        return self._model.left_out

    async def complete(self, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        if self.cause is None:
            return await self._call(self._model, messages, seconds)
        if self._now() < self._probe_at + TRIAL_SECONDS:
            # One exception raised again and again would keep every caller's frames alive.
            raise ModelError(str(self.cause), outage=True)
        return await self._call_while_open(self._model, messages, seconds)

    async def probe(self, seconds: float) -> bool:
        """Call the model if it is down and a probe is due. True once for each recovery."""
        if self.cause and self._now() >= self._probe_at:
            with suppress(ModelError):
                await self._call_while_open(self._probe_model, PROBE, seconds)
        recovered, self._recovered = self._recovered, False
        return recovered

    async def _call_while_open(
        self, model: ChatModel, messages: Sequence[PromptMessage], seconds: float
    ) -> Completion:
        self._pause_seconds = min(self._pause_seconds * 2, LONGEST_PROBE_SECONDS)
        # Other callers fail at once while this call is under way.
        self._probe_at = self._now() + seconds
        try:
            return await self._call(model, messages, seconds)
        except ModelError as error:
            if error.outage:
                self._schedule_probe(error)
            elif model is self._probe_model:
                # A server that refuses the probe is reachable, so real calls may try it again.
                self._close()
            else:
                # A bad request is not an outage: let the caller retry at once.
                self._probe_at = self._now() - TRIAL_SECONDS
            raise

    async def _call(self, model: ChatModel, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        try:
            completion = await model.complete(messages, seconds)
        except ModelError as error:
            if error.outage:
                self._count_failure(error)
            raise
        self._close()
        return completion

    def _count_failure(self, error: ModelError) -> None:
        self._failures += 1
        if self._failures == FAILURES_TO_OPEN:
            self._pause_seconds, self._recovered = FIRST_PROBE_SECONDS, False
            self._schedule_probe(error)
        if self._failures >= FAILURES_TO_OPEN:
            self.cause = ModelError(str(error), outage=True)

    def _schedule_probe(self, error: ModelError) -> None:
        asked = min(error.retry_seconds or 0, _LONGEST_RETRY_AFTER_SECONDS)
        self._probe_at = self._now() + max(self._pause_seconds, asked)

    def _close(self) -> None:
        self._recovered |= self.cause is not None
        self._failures, self.cause = 0, None


@dataclass(frozen=True, slots=True)
class FallbackModel:
    seconds: float
    first: CircuitBreaker
    second: CircuitBreaker | None = None

    async def complete(self, messages: Sequence[PromptMessage]) -> Completion:
        if self.second is None:
            return await self.first.complete(messages, self.seconds)
        deadline = time.monotonic() + self.seconds
        try:
            return await self.first.complete(
                messages, self.seconds * (1 if self.second.cause else FIRST_SHARE)
            )
        except (PromptTooLong, CannotSee):
            raise
        except ModelError as error:
            failure = error
        if (left := deadline - time.monotonic()) <= 0:
            raise failure
        try:
            return replace(await self.second.complete(messages, left), first_failure=failure)
        except (PromptTooLong, CannotSee):
            raise
        except ModelError as error:
            raise ModelError(f"{failure} {error}", outage=failure.outage) from None
