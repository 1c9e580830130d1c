"""Connecting to the Bot API."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from telegram import Bot
from telegram.error import InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError, SettingsError
from deskwren.telemetry.logs import ThrottledLogger

_throttled = ThrottledLogger(logging.getLogger(__name__))

UNREACHABLE = (
    "Telegram cannot be reached, so deskwren keeps trying: "
    "check the network, TELEGRAM_API_URL and TELEGRAM_PROXY."
)
SLOW_DOWN = "Telegram asked deskwren to slow down, so some replies wait."
RETRY_SECONDS = 1
_SEND_SECONDS = 15


class TokenRefused(DeskwrenError):
    def __init__(self) -> None:
        super().__init__(
            "Telegram refused the bot's token: copy it again from @BotFather into TELEGRAM_BOT_TOKEN."
        )


class _CheckedRequest(HTTPXRequest):
    """For a 200 with no result, the library raises `KeyError` or `TypeError`, as a bug of ours would."""

    async def do_request(self, url: str, method: str, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, body = await super().do_request(url, method, *args, **kwargs)
        # Calls are POSTs, and downloads are GETs.
        if method == "POST" and status < HTTPStatus.MULTIPLE_CHOICES and not _has_result(body):
            raise NetworkError("The answer has no result.")
        return status, body


def _has_result(body: bytes) -> bool:
    with suppress(ValueError):
        answer = json.loads(body.decode(errors="replace"))
        return isinstance(answer, dict) and "result" in answer
    return False


def seconds_asked(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def bot_token(settings: Settings) -> str:
    if settings.telegram_bot_token is None:
        raise SettingsError("TELEGRAM_BOT_TOKEN is not set: get one from @BotFather, then run deskwren init.")
    return settings.telegram_bot_token.get_secret_value()


@asynccontextmanager
async def open_bot(settings: Settings) -> AsyncIterator[Bot]:
    """The caller must `sign_in` before using the bot."""
    bot = Bot(
        bot_token(settings),
        base_url=f"{settings.telegram_api_url}/bot",
        base_file_url=f"{settings.telegram_api_url}/file/bot",
        # A send that times out may have arrived, and its retry would repeat it: be slow to give up.
        request=_CheckedRequest(proxy=settings.telegram_proxy, read_timeout=_SEND_SECONDS),
        get_updates_request=_CheckedRequest(proxy=settings.telegram_proxy),
    )
    try:
        yield bot
    finally:
        await bot.shutdown()


async def sign_in(bot: Bot) -> None:
    """Wait until Telegram answers: hosts restart a worker that exits with ever longer delays."""
    while True:
        try:
            return await bot.initialize()
        except InvalidToken:
            # Its message quotes the token.
            raise TokenRefused from None
        except TelegramError as error:
            await wait_to_retry(error, UNREACHABLE)


async def wait_to_retry(error: Exception, warning: str) -> None:
    """Log the warning and pause. If Telegram asked for a pause, log that instead and wait as long."""
    _throttled.warning(SLOW_DOWN if isinstance(error, RetryAfter) else warning)
    await asyncio.sleep(seconds_asked(error) if isinstance(error, RetryAfter) else RETRY_SECONDS)
