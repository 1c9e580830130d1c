"""Showing "typing" while a reply is being prepared."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from telegram.constants import ChatAction
from telegram.error import TelegramError

from deskwren.channels.telegram.commands.context import UpdateContext

_AFTER_SECONDS = 0.3
# Telegram shows it for five seconds.
_EVERY_SECONDS = 4.5


@contextmanager
def typing_shown(ctx: UpdateContext) -> Iterator[None]:
    task = asyncio.create_task(_keep_typing(ctx))
    try:
        yield
    finally:
        task.cancel()


async def _keep_typing(ctx: UpdateContext) -> None:
    await asyncio.sleep(_AFTER_SECONDS)
    while ctx.can_reply:
        # When many chats wait at once it is skipped, to leave the connections free for replies.
        if not ctx.services.typing_slots.locked():
            async with ctx.services.typing_slots:
                with suppress(TelegramError):
                    await ctx.services.bot.send_chat_action(
                        ctx.incoming.chat_id,
                        ChatAction.TYPING,
                        message_thread_id=ctx.incoming.thread_id,
                        business_connection_id=ctx.incoming.connection,
                    )
        await asyncio.sleep(_EVERY_SECONDS)
