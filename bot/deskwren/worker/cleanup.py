"""Deleting expired rows and idle chats, and purging deleted data from the database's file."""

import asyncio
import logging
from datetime import timedelta, tzinfo
from functools import partial

from deskwren.telemetry.logs import ThrottledLogger
from deskwren_storage.engine.database import PurgeResult
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)
_throttled = ThrottledLogger(log)

_DAY = 24 * 3600
# Telegram repeats an unconfirmed update for one day, so settled entries are remembered for two.
SETTLED_SECONDS = 2 * _DAY
DEAD_LETTER_SECONDS = 14 * _DAY
MISS_SECONDS = 90 * _DAY
_NIGHT = ("04:00", "04:01")


def delete_expired(tx: Transaction) -> None:
    for queue in (tx.inbox, tx.outbox):
        queue.drop_old(settled_seconds=SETTLED_SECONDS, dead_letter_seconds=DEAD_LETTER_SECONDS)
    tx.callbacks.drop_expired()
    tx.order_checks.drop_old()
    tx.limits.drop_old()
    tx.traces.drop_old()
    tx.articles.drop_ended()
    tx.misses.drop_old(MISS_SECONDS)
    tx.claims.drop_expired(SETTLED_SECONDS)


async def purge_deleted(store: Store, zone: tzinfo) -> None:
    """Rewriting a large database holds up replies, so that waits for the shop's night."""
    at_night = store.clock().astimezone(zone).strftime("%H:%M") in _NIGHT
    if await asyncio.to_thread(store.purge_deleted, at_any_size=at_night) is PurgeResult.NO_ROOM:
        _throttled.warning(
            "Scraps of erased chats may stay in the database's file until it is rewritten: "
            "free twice its size on its disk."
        )


async def erase_idle(store: Store, days: int) -> None:
    since = store.clock() - timedelta(days=days)

    def erase(chat: str, tx: Transaction) -> bool:
        # The customer may have written since the list was made.
        still_idle = bool(tx.chats.idle(since, only=chat))
        if still_idle:
            tx.chats.erase(chat)
        return still_idle

    idle = await store.read(lambda tx: tx.chats.idle(since))
    if erased := sum([await store.write(partial(erase, chat)) for chat in idle]):
        log.info("Chats erased after %d idle days: %d.", days, erased)
