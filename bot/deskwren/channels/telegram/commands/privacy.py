"""Customers' say over their own data: `/export` and `/forget`."""

from deskwren.channels.telegram.outgoing import as_text, buttons
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren_storage.offers import Offer
from deskwren_storage.store import Transaction

FORGET = "forget"
_FORGET_SECONDS = 3600


@at_once
def export(visit: Visit, tx: Transaction) -> None:
    if tx.chats.exists(visit.chat):
        # The file is made as it is sent, so that the outbox holds no second copy of the chat.
        visit.send_back(tx, [{"op": "export", "text": visit.words("export_caption")}])
    else:
        visit.tell(tx, "memory_empty")


@at_once
def forget(visit: Visit, tx: Transaction) -> None:
    tx.offers.withdraw_all(FORGET, visit.chat)
    offer = tx.offers.make(FORGET, visit.chat, {}, _FORGET_SECONDS)
    labels = {"yes": visit.words("forget_yes"), "no": visit.words("cancel")}
    visit.answer(tx, visit.words("forget_question"), buttons(offer, labels))


@at_once
def confirm_forget(visit: Visit, tx: Transaction, offer: Offer, choice: str) -> None:
    if choice != "yes":
        visit.use_up(tx, offer)
        visit.tell(tx, "forget_cancelled")
        return
    # What the customer wrote after the tap is a new conversation, and is still answered.
    tx.chats.erase(visit.chat, keep_after=visit.entries[-1].id)
    visit.send_back(tx, [part | {"after_scrub": True} for part in as_text(visit.words("forgotten"))])
    visit.use_up(tx, offer)
