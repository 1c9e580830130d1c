"""Working through a chat's inbox and outbox, with retries."""

import logging
from collections.abc import Awaitable, Callable, Sequence

from deskwren.errors import TryLater, Undeliverable
from deskwren.logs import Complaints, describe
from deskwren_storage.claims import Claim
from deskwren_storage.errors import ClaimLost, StorageError
from deskwren_storage.queues import Entry
from deskwren_storage.store import Store

log = logging.getLogger(__name__)
_complaints = Complaints(log)

TURN_ATTEMPTS = 3
_LONGEST_BURST = 40
_LONGEST_RETRY_SECONDS = 60

Handle = Callable[[Claim, Sequence[Entry]], Awaitable[None]]
"""Acts on one or more of the first waiting entries, and settles them as it queues their reply."""
Send = Callable[[Claim, Entry], Awaitable[None]]
"""Delivers an outbox entry, or raises `TryLater` or `Undeliverable`."""


def _backoff_seconds(entry: Entry) -> float:
    return float(min(2 ** min(entry.attempts, 10), _LONGEST_RETRY_SECONDS))


async def take_turn(store: Store, handle: Handle, claim: Claim) -> None:
    entries = await store.read(lambda tx: tx.inbox.waiting(claim.chat, _LONGEST_BURST))
    if not entries:
        return
    entry = entries[0]
    try:
        await handle(claim, entries)
    except (ClaimLost, StorageError):
        raise
    except Exception as error:
        if entry.attempts + 1 < TURN_ATTEMPTS:
            await store.write(lambda tx: tx.inbox.postpone(entry, _backoff_seconds(entry)))
        else:
            log.error("Inbox entry %d keeps failing and is set aside: %s.", entry.id, describe(error))
            await store.write(lambda tx: tx.inbox.set_aside(entry))


async def send_next(store: Store, send: Send, claim: Claim) -> None:
    entries = await store.read(lambda tx: tx.outbox.waiting(claim.chat))
    if not entries:
        return
    entry = entries[0]
    try:
        await send(claim, entry)
    except TryLater as error:
        _complaints.say(str(error))
        seconds = error.seconds or _backoff_seconds(entry)
        await store.write(lambda tx: tx.outbox.postpone(entry, seconds))
    except Undeliverable as error:
        log.warning("A message for chat %s is set aside: %s.", claim.chat, error)
        await store.write(lambda tx: tx.outbox.set_aside(entry))
    else:
        await store.write(lambda tx: tx.outbox.settle([entry]))
