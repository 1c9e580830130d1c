"""The commands that customers can use, and their menu."""

import logging

from telegram import Bot
from telegram.error import TelegramError

from deskwren.memory.bank import Context
from deskwren.turn.known import what_is_known
from deskwren_prompts import DEFAULT_LANGUAGE, LANGUAGES, say

log = logging.getLogger(__name__)

MENU = ("start", "help", "memory")


def answer_command(name: str, context: Context, language: str) -> str:
    match name:
        case "start" | "help":
            return say(language, name)
        case "memory":
            return what_is_known(context, language)
    return say(language, "unknown_command")


async def publish_menu(bot: Bot) -> None:
    try:
        for language in LANGUAGES:
            await bot.set_my_commands(
                [(name, say(language, f"menu_{name}")) for name in MENU],
                language_code=None if language == DEFAULT_LANGUAGE else language,
            )
    except (TelegramError, KeyError):
        log.warning("Telegram did not take the command menu; the commands work without it.")
