"""Keeping under Telegram's limits on sending. The allowances are in the database, so workers share them."""

import asyncio

from deskwren.errors import TryLater
from deskwren_storage.repositories.queues.limits import Rate
from deskwren_storage.store import Store, Transaction

# Each burst, plus what the rate adds in Telegram's window, stays within the limit for that window.
_OVERALL = Rate("all", 1 / 26, 3)
_PRIVATE_SECONDS, _PRIVATE_BURST = 1.05, 3
# A group takes 20 a minute. Each post of a larger burst would cost one of them in every busy minute.
_GROUP_SECONDS, _GROUP_BURST = 60.4 / 19, 2
# A longer wait gives up its slot, so that one busy chat holds up no other.
_CHAT_MAX_WAIT_SECONDS = 0.05
# This is also about the longest that sends can wait after the clock has gone back.
_OVERALL_MAX_WAIT_SECONDS = 2


async def wait_to_send(store: Store, chat_id: int) -> None:
    """Return when a message may go to this chat, or raise `TryLater` if that is not soon."""
    every, burst = (_GROUP_SECONDS, _GROUP_BURST) if chat_id < 0 else (_PRIVATE_SECONDS, _PRIVATE_BURST)

    def reserve(tx: Transaction) -> tuple[float, float]:
        for_chat = tx.limits.reserve(Rate(str(chat_id), every, burst), _CHAT_MAX_WAIT_SECONDS)
        if for_chat > _CHAT_MAX_WAIT_SECONDS:
            return for_chat, 0
        return for_chat, tx.limits.reserve(_OVERALL, _OVERALL_MAX_WAIT_SECONDS)

    for_chat, overall = await store.write(reserve, urgent=True)
    if for_chat > _CHAT_MAX_WAIT_SECONDS or overall > _OVERALL_MAX_WAIT_SECONDS:
        raise TryLater("", max(for_chat, overall))
    await asyncio.sleep(max(for_chat, overall))
