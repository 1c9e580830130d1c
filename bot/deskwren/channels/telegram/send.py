"""Queueing replies, and sending them."""

from datetime import timedelta

from telegram import Bot
from telegram.error import BadRequest, Forbidden, RetryAfter, TelegramError

from deskwren.channels.telegram.connection import UNREACHABLE
from deskwren.errors import TryLater, Undeliverable
from deskwren.text import pieces, utf16_length
from deskwren_storage.queues import Entry
from deskwren_storage.store import Transaction

MESSAGE_LIMIT = 4096


def queue_text(tx: Transaction, chat: str, text: str) -> None:
    """Each piece gets its own entry, so that a retry repeats none that has arrived."""
    for piece in pieces(text, MESSAGE_LIMIT, utf16_length):
        if piece.strip():
            tx.outbox.add(chat, {"text": piece})


async def send(bot: Bot, chat: str, entry: Entry) -> None:
    try:
        await bot.send_message(int(chat), entry.payload["text"])
    except RetryAfter as error:
        wait = error.retry_after
        seconds = wait.total_seconds() if isinstance(wait, timedelta) else wait
        raise TryLater("Telegram asked deskwren to slow down, so some replies wait.", seconds) from None
    except (BadRequest, Forbidden) as error:
        raise Undeliverable(error.message) from None
    except (TelegramError, KeyError, TypeError):
        raise TryLater(UNREACHABLE) from None
