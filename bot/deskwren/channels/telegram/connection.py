"""Connecting to the Bot API."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from telegram import Bot
from telegram.error import InvalidToken, RetryAfter, TelegramError

from deskwren.channels.telegram.transport import Transport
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
    token = bot_token(settings)
    # A send that times out may have arrived, and its retry would repeat it: be slow to give up.
    calls, polls = Transport(settings.telegram_proxy, _SEND_SECONDS), Transport(settings.telegram_proxy)
    bot = Bot(
        token,
        base_url=f"{settings.telegram_api_url}/bot",
        base_file_url=f"{settings.telegram_api_url}/file/bot",
        request=calls,
        get_updates_request=polls,
    )
    # `Bot.shutdown` would leave them open if the bot never signed in, as in `init` and `doctor`.
    async with calls, polls:
        yield bot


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
