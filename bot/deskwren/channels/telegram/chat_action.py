"""Showing "typing" while a reply takes its time."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from telegram.constants import ChatAction
from telegram.error import TelegramError

from deskwren.channels.telegram.visit import Visit

_AFTER_SECONDS = 0.3
# Telegram shows it for five seconds.
_EVERY_SECONDS = 4.5


@contextmanager
def typing_shown(visit: Visit) -> Iterator[None]:
    task = asyncio.create_task(_keep_typing(visit))
    try:
        yield
    finally:
        task.cancel()


async def _keep_typing(visit: Visit) -> None:
    await asyncio.sleep(_AFTER_SECONDS)
    while visit.can_reply:
        # It is a courtesy: when many chats wait at once, replies matter more, and it is left out.
        if not visit.shop.typing_slots.locked():
            async with visit.shop.typing_slots:
                with suppress(TelegramError):
                    await visit.shop.bot.send_chat_action(
                        visit.incoming.chat_id,
                        ChatAction.TYPING,
                        message_thread_id=visit.incoming.thread_id,
                        business_connection_id=visit.incoming.connection,
                    )
        await asyncio.sleep(_EVERY_SECONDS)
