"""Every command and button by who may use it, and the menus that Telegram shows for them."""

import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from telegram import Bot, BotCommandScopeChat
from telegram.error import BadRequest, Forbidden, TelegramError

from deskwren.channels.telegram.commands import (
    admin,
    articles,
    banning,
    corrections,
    customer,
    imports,
    links,
    order_buttons,
    saved_replies,
    staff,
    staff_records,
    teaching,
    verify,
)
from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.commands.why import why
from deskwren.channels.telegram.outbound.notifier import DECISION, RATING, RESOLVE
from deskwren.channels.telegram.staff_messages import is_close_to
from deskwren.channels.telegram.updates import Incoming
from deskwren.config.settings import Settings
from deskwren.desk.requests import CONFIRM_REQUEST
from deskwren.desk.watches import WATCH
from deskwren_prompts import DEFAULT_LANGUAGE, LANGUAGES, translate
from deskwren_storage.repositories.desk.callbacks import CallbackToken

log = logging.getLogger(__name__)

CommandHandler = Callable[[UpdateContext], Awaitable[None]]
ButtonHandler = Callable[[UpdateContext, CallbackToken, str], Awaitable[None]]

CUSTOMER_COMMANDS: dict[str, CommandHandler] = {
    "start": customer.start,
    "help": customer.show_help,
    "memory": customer.memory,
    "human": customer.human,
    "stop": order_buttons.stop,
    "export": customer.export,
    "forget": customer.forget,
}
# These need no customer's topic, so they work anywhere in the staff group, and for admins in private.
_SHOP_COMMANDS: dict[str, CommandHandler] = {
    "say": saved_replies.say,
    "save": saved_replies.save,
    "unsave": saved_replies.unsave,
    "order": staff_records.order,
    "ban": banning.ban,
    "unban": banning.unban,
    "teach": teaching.teach,
}
ADMIN_COMMANDS: dict[str, CommandHandler] = {
    "chats": admin.chats,
    "find": admin.find,
    "memory": admin.memory,
    "take": admin.take,
    "tell": staff.tell,
    "stats": admin.stats,
    "why": why,
    "suggestions": teaching.suggestions,
    "pause": admin.pause,
    "resume": admin.resume,
    "orders": admin.orders,
    "products": admin.products,
    "articles": articles.articles,
    "import_transcript": imports.import_transcript,
    "link": links.link,
    **_SHOP_COMMANDS,
    "retry": admin.retry,
}
STAFF_COMMANDS: dict[str, CommandHandler] = {
    "note": staff.note,
    "draft": staff.draft,
    **_SHOP_COMMANDS,
    "fact": staff_records.fact,
    "remind": staff.remind,
    "why": why,
    "verify": verify.verify,
    "resolve": staff.resolve,
    "unsend": corrections.unsend,
    "tell": staff.tell,
}
ANYWHERE_IN_GROUP: dict[str, CommandHandler] = {"chats": admin.chats, "find": admin.find, **_SHOP_COMMANDS}
GROUP_COMMANDS: dict[str, CommandHandler] = {
    **dict.fromkeys(ADMIN_COMMANDS, staff.point_to_private),
    **dict.fromkeys(["help", *STAFF_COMMANDS], staff.list_commands),
    **ANYWHERE_IN_GROUP,
}
"""What is answered in the staff group outside a customer's topic, if only with where the command works."""

# Buttons are keyed by the purpose of their callback token.
CUSTOMER_BUTTONS: dict[str, ButtonHandler] = {
    RATING: customer.rate,
    WATCH: order_buttons.press_watch,
    CONFIRM_REQUEST: order_buttons.confirm_request,
    customer.REMOVAL: customer.remove_fact,
    customer.FORGET: customer.confirm_forget,
}
ADMIN_BUTTONS: dict[str, ButtonHandler] = {
    imports.CONFIRM: imports.confirm,
    imports.QUESTION: imports.answer_question,
}
STAFF_BUTTONS: dict[str, ButtonHandler] = {
    staff.DRAFT: staff.send_draft,
    teaching.SUGGESTION: teaching.decide,
    RESOLVE: staff.press_resolve,
    DECISION: order_buttons.decide_request,
}
# The bot reads a customer's PDF, so an admin may send one to try that.
_LOADED_SUFFIXES = (".csv", ".tsv", ".xlsx", ".zip", ".json", ".jsonl", ".txt", ".md", ".html", ".docx")


def belongs_in_burst(incoming: Incoming, settings: Settings) -> bool:
    """True for dialogue, and for a command that its sender does not have if it comes with text or a file.

    `/order 1042 is late` and a customer's `/find my parcel` are both messages.
    """
    command = incoming.command
    if command is None:
        return incoming.is_dialogue and not is_file_to_load(incoming, settings)
    if command.name in CUSTOMER_COMMANDS:
        return False
    if incoming.sender_id in settings.admins and not incoming.connection:
        # An admin's file is meant to be loaded, so a mistyped caption is pointed out. So is "/tech We
        # are closed", which the model would answer as if it had learnt something.
        known = is_close_to(command.name, ADMIN_COMMANDS | STAFF_COMMANDS)
        return bool(command.argument) and not known and "document" not in incoming.message
    if command.name in ADMIN_COMMANDS and "document" in incoming.message:
        # An owner who is not yet listed as an admin must learn why `/orders` loaded nothing.
        return bool(command.argument)
    return bool(command.argument) or "text" not in incoming.message


def is_file_to_load(incoming: Incoming, settings: Settings) -> bool:
    """An admin's export or article with no caption. As a customer's file, it would be shown to all staff."""
    if incoming.sender_id not in settings.admins or incoming.connection or incoming.text:
        return False
    name: str = incoming.message.get("document", {}).get("file_name", "")
    return name.lower().endswith(_LOADED_SUFFIXES)


async def publish_menus(bot: Bot, settings: Settings) -> None:
    try:
        await _publish(bot, CUSTOMER_COMMANDS)
        menus = dict.fromkeys(sorted(settings.admins), CUSTOMER_COMMANDS | ADMIN_COMMANDS)
        if settings.staff_group:
            menus[settings.staff_group] = STAFF_COMMANDS | ANYWHERE_IN_GROUP
        for chat_id, names in menus.items():
            # Telegram knows no chat with an admin who has yet to write to the bot.
            with suppress(BadRequest, Forbidden):
                await _publish(bot, names, BotCommandScopeChat(chat_id))
    except TelegramError:
        log.warning("Telegram did not take the command menu; the commands work without it.")


async def _publish(bot: Bot, names: Iterable[str], scope: BotCommandScopeChat | None = None) -> None:
    for language in sorted(LANGUAGES, key=lambda language: language != DEFAULT_LANGUAGE):
        await bot.set_my_commands(
            [(name, translate(language, f"menu_{name}")) for name in names],
            scope=scope,
            language_code=None if language == DEFAULT_LANGUAGE else language,
        )
