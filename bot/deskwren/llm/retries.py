"""Making a request within a deadline, again if that can help."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

import openai

from deskwren.llm.connection import ServerError
from deskwren.llm.model import ModelError

T = TypeVar("T")

PAUSES_SECONDS = (0.2, 0.8)
LONGEST_WAIT_SECONDS = 5
"""A customer is waiting. A server that asks for longer is not asked again."""


async def call_with_retries(
    request: Callable[[], Awaitable[T]], explain: Callable[[Exception], ModelError], seconds: float
) -> T:
    now = asyncio.get_running_loop().time
    deadline = now() + seconds
    pauses = iter(PAUSES_SECONDS)
    while True:
        try:
            # The SDK's timeout limits each read, not the call.
            async with asyncio.timeout_at(deadline):
                return await request()
        except (ServerError, openai.OpenAIError, TimeoutError, ValueError, RecursionError) as error:
            failure = explain(error)
        pause = next(pauses, None)
        if pause is None or failure.retry_seconds is None:
            raise failure
        # Chats that failed together should not come back together.
        wait = max(failure.retry_seconds, pause * random.uniform(0.5, 1))
        if wait > LONGEST_WAIT_SECONDS or now() + wait >= deadline:
            raise failure
        await asyncio.sleep(wait)
