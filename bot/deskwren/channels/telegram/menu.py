"""The command menus that Telegram shows."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from telegram import Bot, BotCommandScopeChat
from telegram.error import BadRequest, Forbidden, TelegramError

from deskwren.channels.telegram.commands.registry import ADMIN_COMMANDS, CUSTOMER_COMMANDS, STAFF_COMMANDS
from deskwren.settings import Settings
from deskwren_prompts import DEFAULT_LANGUAGE, LANGUAGES, say

log = logging.getLogger(__name__)


async def publish_menus(bot: Bot, settings: Settings) -> None:
    try:
        await _publish(bot, CUSTOMER_COMMANDS)
        menus = dict.fromkeys(sorted(settings.admins), CUSTOMER_COMMANDS | ADMIN_COMMANDS)
        if settings.staff_group:
            menus[settings.staff_group] = STAFF_COMMANDS
        for chat_id, names in menus.items():
            # Telegram knows no chat with an admin who has yet to write to the bot.
            with suppress(BadRequest, Forbidden):
                await _publish(bot, names, BotCommandScopeChat(chat_id))
    except TelegramError:
        log.warning("Telegram did not take the command menu; the commands work without it.")


async def _publish(bot: Bot, names: Iterable[str], scope: BotCommandScopeChat | None = None) -> None:
    for language in sorted(LANGUAGES, key=lambda language: language != DEFAULT_LANGUAGE):
        await bot.set_my_commands(
            [(name, say(language, f"menu_{name}")) for name in names],
            scope=scope,
            language_code=None if language == DEFAULT_LANGUAGE else language,
        )
