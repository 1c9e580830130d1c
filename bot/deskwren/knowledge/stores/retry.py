"""Asking a store again after throttling or a passing fault."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from deskwren.knowledge.stores.errors import StoreThrottled, StoreUnavailable

T = TypeVar("T")

MOST_THROTTLED_SECONDS = 60.0
RETRY_PAUSES = (0.25, 1.0)
_SLOW_FAILURE_SECONDS = 10


async def after_throttling(ask: Callable[[], Awaitable[T]]) -> T:
    """Wait as long as the store asks, and longer each time that it was not enough."""
    waited = 0.0
    while True:
        try:
            return await ask()
        except StoreThrottled as error:
            pause = max(error.seconds, waited / 2, 0.05)
            if (waited := waited + pause) > MOST_THROTTLED_SECONDS:
                raise StoreUnavailable(str(error)) from None
            await asyncio.sleep(pause)


async def with_retries(ask: Callable[[], Awaitable[T]]) -> T:
    """A store that takes long to fail is overloaded, and is not asked again."""
    started = monotonic()
    for pause in RETRY_PAUSES:
        try:
            return await after_throttling(ask)
        except StoreUnavailable:
            if monotonic() - started > _SLOW_FAILURE_SECONDS:
                raise
        await asyncio.sleep(pause)
    return await after_throttling(ask)
