"""Choosing, through the database, the one worker that polls."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress

from deskwren.telemetry.logs import ThrottledLogger
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.queues.claims import Claim, new_poll_claim
from deskwren_storage.store import Store

_throttled = ThrottledLogger(logging.getLogger(__name__))

# Shorter than a chat's lease: two pollers for a moment do no harm, as the inbox takes an update once.
POLL_LEASE_SECONDS = 4
_RETRY_SECONDS = 0.25


async def while_leading(store: Store, work: Callable[[], Coroutine[object, object, None]]) -> None:
    """Run the work whenever this worker holds the lease, until the work ends or this is cancelled."""
    claim = new_poll_claim()
    task: asyncio.Task[None] | None = None
    try:
        while not (task and task.done()):
            if await _hold(store, claim, leading=task is not None):
                task = task or asyncio.create_task(work())
                await asyncio.wait([task], timeout=POLL_LEASE_SECONDS / 4)
            else:
                await _cancel(task)
                task = None
                await asyncio.sleep(_RETRY_SECONDS)
        task.result()
    finally:
        await _cancel(task)
        with suppress(StorageError):
            await store.write(lambda tx: tx.claims.release([claim]), urgent=True)


async def _hold(store: Store, claim: Claim, *, leading: bool) -> bool:
    try:
        return await store.write(lambda tx: tx.claims.hold(claim, POLL_LEASE_SECONDS), urgent=True)
    except StorageError as error:
        _throttled.warning(str(error))
        return leading


async def _cancel(task: asyncio.Task[None] | None) -> None:
    # The HTTP client can swallow a cancellation that meets one of its own timeouts.
    while task and not task.done():
        task.cancel()
        await asyncio.wait([task], timeout=_RETRY_SECONDS)
