"""Sending what is in the outbox."""

from contextlib import suppress
from datetime import timedelta

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, Forbidden, RetryAfter, TelegramError

from deskwren.channels.telegram.connection import UNREACHABLE
from deskwren.channels.telegram.outgoing import Keyboard
from deskwren.errors import TryLater, Undeliverable
from deskwren_storage.queues import Entry, Payload


async def send(bot: Bot, chat: str, entry: Entry) -> None:
    try:
        await _call(bot, int(chat), entry.payload)
    except RetryAfter as error:
        wait = error.retry_after
        seconds = wait.total_seconds() if isinstance(wait, timedelta) else wait
        raise TryLater("Telegram asked deskwren to slow down, so some replies wait.", seconds) from None
    except (BadRequest, Forbidden) as error:
        raise Undeliverable(error.message) from None
    except (TelegramError, KeyError, TypeError):
        raise TryLater(UNREACHABLE) from None


async def _call(bot: Bot, chat_id: int, payload: Payload) -> None:
    if payload["op"] == "remove_buttons":
        with suppress(BadRequest):
            await bot.edit_message_reply_markup(chat_id, payload["message_id"])
    else:
        await bot.send_message(chat_id, payload["text"], reply_markup=_markup(payload.get("keyboard")))


def _markup(keyboard: Keyboard | None) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in keyboard or ()
    ]
    return InlineKeyboardMarkup(rows) if rows else None
