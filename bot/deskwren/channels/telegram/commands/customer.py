"""The commands that every customer has."""

from deskwren.channels.telegram.commands.links import follow_link
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.turn.known import what_is_known
from deskwren_storage.offers import Offer
from deskwren_storage.records import Message, Role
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
    visit.answer(
        tx,
        what_is_known(visit.shop.bank.context(tx, visit.chat), visit.language, visit.shop.settings.timezone),
    )


@at_once
def human(visit: Visit, tx: Transaction) -> None:
    tx.chats.ensure(visit.chat)
    tx.contacts.heard_from(visit.chat, visit.incoming.contact)
    if visit.argument:
        said = visit.shop.bank.recorder.append(tx, visit.chat, Message(Role.CUSTOMER, visit.argument))
        visit.shop.desk.follow(tx, visit.chat, [said])
    visit.answer(tx, visit.shop.desk.ask_for_person(tx, visit.chat))


@at_once
def rate(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    if choice in ("1", "2", "3", "4", "5"):
        tx.cases.rate(offer.payload["case"], int(choice))
        visit.use_up(tx, offer)
        visit.shop.desk.line.show_case(tx, offer.chat)
        visit.tell(tx, "rated")
