"""Every command and button, by who may use it."""

from collections.abc import Awaitable, Callable

from deskwren.channels.telegram.commands import (
    customer,
    importing,
    links,
    loading,
    owner,
    privacy,
    repairs,
    staff,
)
from deskwren.channels.telegram.line import RATING
from deskwren.channels.telegram.updates import Incoming
from deskwren.channels.telegram.visit import Visit
from deskwren.settings import Settings
from deskwren_storage.offers import Offer

Action = Callable[[Visit], Awaitable[None]]
Choose = Callable[[Visit, Offer, str], Awaitable[None]]

CUSTOMER_COMMANDS: dict[str, Action] = {
    "start": customer.start,
    "help": customer.show_help,
    "memory": customer.memory,
    "human": customer.human,
    "export": privacy.export,
    "forget": privacy.forget,
}
ADMIN_COMMANDS: dict[str, Action] = {
    "chats": owner.chats,
    "find": owner.find,
    "memory": owner.memory,
    "take": owner.take,
    "stats": owner.stats,
    "pause": owner.pause,
    "resume": owner.resume,
    "orders": loading.orders,
    "articles": loading.articles,
    "import_transcript": importing.import_transcript,
    "link": links.link,
    "retry": repairs.retry,
}
STAFF_COMMANDS: dict[str, Action] = {
    "note": staff.note,
    "draft": staff.draft,
    "remind": staff.remind,
    "resolve": staff.resolve,
}

# Buttons go by the purpose of the offer that they belong to.
CUSTOMER_BUTTONS: dict[str, Choose] = {
    RATING: customer.rate,
    customer.REMOVAL: customer.remove_fact,
    privacy.FORGET: privacy.confirm_forget,
}
ADMIN_BUTTONS: dict[str, Choose] = {importing.CONFIRM: importing.confirm, importing.SETTLE: importing.settle}
STAFF_BUTTONS: dict[str, Choose] = {staff.DRAFT: staff.send_draft}


def is_for_the_model(incoming: Incoming, settings: Settings) -> bool:
    """Dialogue is, and so is an unknown command that comes with more, such as `/order 1042 is late`."""
    command = incoming.command
    if command is None:
        return incoming.is_dialogue
    if command.name in CUSTOMER_COMMANDS or command.name in ADMIN_COMMANDS:
        return False
    if incoming.sender_id in settings.admins and not incoming.connection:
        # An admin's file is meant to be loaded, so a mistyped caption is pointed out.
        return (
            bool(command.argument)
            and command.name not in STAFF_COMMANDS
            and "document" not in incoming.message
        )
    return bool(command.argument) or "text" not in incoming.message
