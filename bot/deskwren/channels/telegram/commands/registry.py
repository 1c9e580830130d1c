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
from deskwren.channels.telegram.visit import Visit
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
