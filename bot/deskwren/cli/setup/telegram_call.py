"""Calling Telegram once, for someone who is waiting at a terminal."""

import asyncio
import warnings
from typing import Any

from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    EndPointNotFound,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)
from telegram.warnings import PTBUserWarning

from deskwren.channels.telegram.connection import TokenRefused, open_bot
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError

CALL_SECONDS = 10


class ChatUnknown(DeskwrenError):
    """The bot is not in the chat, or has never heard of it."""


class Unreachable(DeskwrenError):
    def __init__(self) -> None:
        super().__init__(
            "Telegram cannot be reached: check the network, TELEGRAM_API_URL and TELEGRAM_PROXY."
        )


def call(settings: Settings, method: str, **parameters: object) -> Any:
    """The result stays plain JSON. No error quotes the library's, which may quote the token."""

    async def request() -> Any:
        async with asyncio.timeout(CALL_SECONDS), open_bot(settings) as bot:
            return await bot.do_api_request(method, parameters)

    warnings.filterwarnings("ignore", "Please use 'Bot", PTBUserWarning)
    try:
        return asyncio.run(request())
    except InvalidToken:
        raise TokenRefused from None
    except EndPointNotFound:
        raise DeskwrenError(
            "The server knows no such bot: check TELEGRAM_BOT_TOKEN, and that TELEGRAM_API_URL has no /bot."
        ) from None
    except ChatMigrated as error:
        raise DeskwrenError(
            f"The group has a new id: set DESKWREN_STAFF_GROUP={error.new_chat_id}."
        ) from None
    except Conflict:
        raise DeskwrenError("Another program takes this bot's messages: stop it, and try again.") from None
    except RetryAfter:
        raise DeskwrenError("Telegram asks for a pause: try again in a minute.") from None
    except (BadRequest, Forbidden):
        if "chat_id" in parameters:
            raise ChatUnknown from None
        raise Unreachable from None
    except (TelegramError, TimeoutError, KeyError, TypeError, AttributeError):
        raise Unreachable from None
