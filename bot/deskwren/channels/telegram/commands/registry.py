"""Every command and button, and who may use it."""

from collections.abc import Awaitable, Callable

from deskwren.channels.telegram.commands import customer, importing, links
from deskwren.channels.telegram.visit import Visit
from deskwren_storage.offers import Offer

Action = Callable[[Visit], Awaitable[None]]
Choose = Callable[[Visit, Offer, str], Awaitable[None]]

CUSTOMER_COMMANDS: dict[str, Action] = {
    "start": customer.start,
    "help": customer.show_help,
    "memory": customer.memory,
}
ADMIN_COMMANDS: dict[str, Action] = {
    "import_transcript": importing.import_transcript,
    "link": links.link,
}

# By the purpose of the offer that they belong to.
ADMIN_BUTTONS: dict[str, Choose] = {
    importing.CONFIRM: importing.confirm,
    importing.SETTLE: importing.settle,
}
