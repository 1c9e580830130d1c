"""The first model, and the optional second that takes over from it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskwren.llm.breaker import Breaker
from deskwren.llm.model import CannotSee, Completion, ModelError, PromptMessage, PromptTooLong

FIRST_SHARE = 0.6
"""How much of the deadline the first model may use when a second is standing by."""


@dataclass(frozen=True, slots=True)
class FallbackModel:
    seconds: float
    first: Breaker
    second: Breaker | None = None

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
