"""Sparing customers the wait for a model that keeps failing, and noticing its return."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from deskwren.llm.chat import PROBE, ChatModel
from deskwren.llm.model import Completion, ModelError, PromptMessage

FAILURES_TO_OPEN = 3
FIRST_PROBE_SECONDS = 5
LONGEST_PROBE_SECONDS = 30
TRIAL_SECONDS = 15
"""How long a probe must be overdue before a real call is risked in its place."""

_LONGEST_RETRY_AFTER_SECONDS = 300


class Breaker:
    """Guards `model`. `brief` is the same model with a tiny cap on its answer, for probes."""

    def __init__(self, model: ChatModel, brief: ChatModel, now: Callable[[], float]) -> None:
        self._model = model
        self._brief = brief
        self._now = now
        self._failures = 0
        self._pause_seconds: float = FIRST_PROBE_SECONDS
        self._probe_at = 0.0
        self._came_back = False
        self.cause: ModelError | None = None
        """The latest failure, while the breaker is open."""

    @property
    def left_out(self) -> list[str]:
        return self._model.left_out

    async def complete(self, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        if self.cause is None:
            return await self._watch(self._model, messages, seconds)
        if self._now() < self._probe_at + TRIAL_SECONDS:
            # One exception raised again and again would keep every caller's frames alive.
            raise ModelError(str(self.cause), outage=True)
        return await self._try(self._model, messages, seconds)

    async def probe(self, seconds: float) -> bool:
        """Call the model if it is down and a probe is due. True once for each time that it comes back."""
        if self.cause and self._now() >= self._probe_at:
            with suppress(ModelError):
                await self._try(self._brief, PROBE, seconds)
        came_back, self._came_back = self._came_back, False
        return came_back

    async def _try(self, model: ChatModel, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        self._pause_seconds = min(self._pause_seconds * 2, LONGEST_PROBE_SECONDS)
        # Nobody else tries while this call is under way.
        self._probe_at = self._now() + seconds
        try:
            return await self._watch(model, messages, seconds)
        except ModelError as error:
            if error.outage:
                self._wait_after(error)
            elif model is self._brief:
                # A server that objects to the probe itself is at least there; real calls will tell the rest.
                self._close()
            else:
                # The caller will mend its request, and the trial is still its own.
                self._probe_at = self._now() - TRIAL_SECONDS
            raise

    async def _watch(self, model: ChatModel, messages: Sequence[PromptMessage], seconds: float) -> Completion:
        try:
            completion = await model.complete(messages, seconds)
        except ModelError as error:
            if error.outage:
                self._count(error)
            raise
        self._close()
        return completion

    def _count(self, error: ModelError) -> None:
        self._failures += 1
        if self._failures == FAILURES_TO_OPEN:
            self._pause_seconds, self._came_back = FIRST_PROBE_SECONDS, False
            self._wait_after(error)
        if self._failures >= FAILURES_TO_OPEN:
            self.cause = ModelError(str(error), outage=True)

    def _wait_after(self, error: ModelError) -> None:
        asked = min(error.retry_seconds or 0, _LONGEST_RETRY_AFTER_SECONDS)
        self._probe_at = self._now() + max(self._pause_seconds, asked)

    def _close(self) -> None:
        self._came_back |= self.cause is not None
        self._failures, self.cause = 0, None
