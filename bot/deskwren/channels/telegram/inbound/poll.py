"""Our own polling loop, which confirms an update only after it is in the inbox."""

import warnings
from collections.abc import Callable
from functools import partial

from telegram import Bot
from telegram.error import Conflict, EndPointNotFound, TelegramError
from telegram.warnings import PTBUserWarning

from deskwren.channels.telegram.connection import UNREACHABLE, TokenRefused, wait_to_retry
from deskwren.channels.telegram.inbound.intake import Intake
from deskwren.channels.telegram.updates import UPDATE_KINDS
from deskwren.telemetry.logs import describe
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.store import Store

POLL_SECONDS = 10
_SLACK_SECONDS = 5


async def poll(
    bot: Bot, store: Store, intake: Intake, on_updates: Callable[[], None], on_success: Callable[[], None]
) -> None:
    """Run until cancelled, or until Telegram refuses the token."""
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'", PTBUserWarning)
    offset, bot_noted = None, False
    while True:
        try:
            if not bot_noted:
                await store.write(intake.record_bot_id)
                bot_noted = True
            updates = await _fetch(bot, offset)
            if updates:
                await store.write(partial(intake.store_batch, updates))
                on_updates()
            # After a week with no updates Telegram may restart its ids lower, so no older offset is kept.
            offset = updates[-1]["update_id"] + 1 if updates else None
            on_success()
        except EndPointNotFound:
            raise TokenRefused from None
        except (TelegramError, StorageError, KeyError, TypeError) as error:
            await wait_to_retry(error, _explain(error))


async def _fetch(bot: Bot, offset: int | None) -> list[Payload]:
    # `Bot.get_updates` would fail the whole batch for one update that it cannot parse.
    updates: list[Payload] = await bot.do_api_request(
        "getUpdates",
        {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": UPDATE_KINDS},
        read_timeout=POLL_SECONDS + _SLACK_SECONDS,
    )
    return updates


def _explain(error: Exception) -> str:
    if isinstance(error, KeyError | TypeError):
        return f"Updates cannot be taken in because of a fault in deskwren: {describe(error)}."
    if isinstance(error, StorageError):
        return str(error)
    if isinstance(error, Conflict) and "webhook" in error.message.lower():
        return "This bot has a webhook, which blocks polling: remove it with the Bot API's deleteWebhook."
    if isinstance(error, Conflict):
        return "Another program is polling with this token: stop it, or give deskwren a bot of its own."
    return UNREACHABLE
