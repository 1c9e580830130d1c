"""The commands that every customer has."""

from deskwren.channels.telegram.commands.links import follow_link
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.turn.known import what_is_known
from deskwren_storage.store import Transaction


@at_once
def start(visit: Visit, tx: Transaction) -> None:
    note = follow_link(visit, tx)
    visit.answer(tx, "\n\n".join(filter(None, [visit.words("start"), note])))


@at_once
def show_help(visit: Visit, tx: Transaction) -> None:
    keys = ["help", "help_admin"] if visit.by_admin else ["help"]
    visit.answer(tx, "\n\n".join(map(visit.words, keys)))


@at_once
def memory(visit: Visit, tx: Transaction) -> None:
    visit.answer(tx, what_is_known(visit.shop.bank.context(tx, visit.chat), visit.language))
