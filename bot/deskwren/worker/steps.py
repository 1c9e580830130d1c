"""Working through a chat's inbox and outbox, with retries."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta

from deskwren.errors import TryLater, Undeliverable
from deskwren.telemetry.logs import ThrottledLogger, describe, in_turn
from deskwren.telemetry.metrics import SENDS, TURN_SECONDS, TURNS
from deskwren_storage.errors import ClaimLost, StorageError
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry, Queue
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)
_throttled = ThrottledLogger(log)

MAX_ATTEMPTS = 3
SEND_RETRY_PERIOD = timedelta(days=2)
LONGEST_RETRY_SECONDS = 60
_SETTLE_RETRY_SECONDS = 0.5

Handle = Callable[[Claim, Sequence[Entry]], Awaitable[None]]
"""Acts on one or more of the first waiting entries, and settles them as it queues their reply."""
OnDeadLetter = Callable[[Transaction, str, Entry], None]
"""Reports that an entry of this chat's queue was set aside."""
Send = Callable[[Claim, Entry], Awaitable[None]]
"""Delivers an outbox entry, or raises `TryLater` or `Undeliverable`."""


def _backoff_seconds(entry: Entry) -> float:
    return float(min(2 ** min(entry.attempts, 10), LONGEST_RETRY_SECONDS))


async def take_turn(store: Store, handle: Handle, on_dead_letter: OnDeadLetter, claim: Claim) -> None:
    entries = claim.entries
    if not entries:
        return
    started, outcome = time.monotonic(), "released"
    # A turn's id is that of its first entry, which is the same in every attempt and on every worker.
    with in_turn(str(entries[0].id)):
        try:
            outcome = await _attempt_turn(store, handle, on_dead_letter, claim, entries)
        except StorageError:
            outcome = "failed"
            raise
        finally:
            seconds = time.monotonic() - started
            TURNS[outcome].inc()
            TURN_SECONDS.observe(seconds)
            fields = {"event": "turn", "chat": claim.chat, "seconds": round(seconds, 3), "outcome": outcome}
            log.info("Chat %s: %s in %.2f s.", claim.chat, outcome, seconds, extra=fields)


async def _attempt_turn(
    store: Store, handle: Handle, on_dead_letter: OnDeadLetter, claim: Claim, entries: Sequence[Entry]
) -> str:
    def claimed_inbox(tx: Transaction) -> Queue:
        tx.claims.require(claim)
        return tx.inbox

    try:
        await handle(claim, entries)
    except (ClaimLost, StorageError):
        raise
    except Exception as error:
        entry = entries[0]
        if entry.attempts + 1 < MAX_ATTEMPTS:
            await store.write(lambda tx: claimed_inbox(tx).postpone(entry, _backoff_seconds(entry)))
            return "failed"
        await _dead_letter(store, claimed_inbox, claim.chat, entry, on_dead_letter)
        log.error("Inbox entry %d keeps failing and is set aside: %s.", entry.id, describe(error))
        return "set_aside"
    return "done"


async def _dead_letter(
    store: Store, queue: Callable[[Transaction], Queue], chat: str, entry: Entry, on_dead_letter: OnDeadLetter
) -> None:
    """The entry is set aside even if reporting it fails, or it would be tried for ever."""

    def with_report(tx: Transaction) -> None:
        # An entry that was erased meanwhile must not be named in an alert.
        if queue(tx).dead_letter(entry):
            on_dead_letter(tx, chat, entry)

    try:
        await store.write(with_report)
    except (ClaimLost, StorageError):
        raise
    except Exception as error:
        log.error("Nobody could be told that entry %d is set aside: %s.", entry.id, describe(error))
        await store.write(lambda tx: queue(tx).dead_letter(entry))


async def send_next(store: Store, send: Send, on_dead_letter: OnDeadLetter, claim: Claim) -> None:
    entries = claim.entries
    if not entries:
        return
    entry = entries[0]
    with in_turn(entry.payload.get("turn")):
        try:
            await send(claim, entry)
        except (ClaimLost, StorageError):
            raise
        except Exception as error:
            outcome = await _send_failed(store, on_dead_letter, claim, entry, error)
        else:
            outcome = "sent"
            await _record_sent(store, entry)
        SENDS[outcome].inc()
        fields = {"event": "send", "chat": claim.chat, "outcome": outcome}
        log.debug("Message for chat %s: %s.", claim.chat, outcome, extra=fields)


async def _send_failed(
    store: Store, on_dead_letter: OnDeadLetter, claim: Claim, entry: Entry, error: Exception
) -> str:
    cause = (
        str(error) if isinstance(error, TryLater | Undeliverable) else f"A send failed: {describe(error)}."
    )
    if isinstance(error, TryLater):
        again = (
            bool(error.seconds) or store.clock() - entry.created_at < SEND_RETRY_PERIOD or not entry.attempts
        )
    else:
        again = not isinstance(error, Undeliverable) and entry.attempts + 1 < MAX_ATTEMPTS
    if not again:
        log.warning("A message for chat %s is set aside: %s.", claim.chat, cause.rstrip("."))
        if isinstance(error, Undeliverable):
            # A refusal, such as from a customer who has blocked the bot, needs no alert to admins.
            await store.write(lambda tx: tx.outbox.dead_letter(entry))
        else:
            await _dead_letter(store, lambda tx: tx.outbox, claim.chat, entry, on_dead_letter)
        return "set_aside"
    if cause:
        _throttled.warning(cause)
    asked = error.seconds if isinstance(error, TryLater) else None
    await store.write(
        lambda tx: tx.outbox.postpone(entry, asked or _backoff_seconds(entry), failed=not asked)
    )
    return "paced" if asked else "failed"


async def _record_sent(store: Store, entry: Entry) -> None:
    """Until this commits, a crash repeats the reply. So it is urgent, and is retried until it does."""
    while True:
        try:
            return await store.write(lambda tx: tx.outbox.settle([entry]), urgent=True)
        except StorageError as error:
            _throttled.warning(str(error))
            await asyncio.sleep(_SETTLE_RETRY_SECONDS)
