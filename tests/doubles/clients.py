"""The real Telegram client, as the doubles' own tests use it."""

import pytest
from telegram import Bot, error

from .telegram import TOKEN


def bot_for(telegram, token=TOKEN, **options):
    return Bot(token, base_url=f"{telegram.url}/bot", base_file_url=f"{telegram.url}/file/bot", **options)


async def refused(call, reason, kind=error.BadRequest):
    with pytest.raises(kind, match=f"(?i){reason}"):
        await call
