"""What the owner of a Business account does in a customer's chat, and what either side deletes there."""

from deskwren.channels.telegram.bursts import as_remembered
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.memory import revising
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Transaction


@at_once
def owner_wrote(visit: Visit, tx: Transaction) -> None:
    incoming, shop = visit.incoming, visit.shop
    chat, source, text = str(incoming.chat_id), incoming.source(shop.bot.id), as_remembered(incoming.message)
    if incoming.is_rewording:
        revising.edit(tx, shop.bank.recorder, chat, source, text)
    elif incoming.has_content and not incoming.is_edit:
        shop.desk.owner_wrote(
            tx, chat, Message(Role.AGENT, text, visit.sent_earlier(incoming), source=source)
        )


@at_once
def deleted(visit: Visit, tx: Transaction) -> None:
    incoming, shop = visit.incoming, visit.shop
    chat = str(incoming.chat_id)
    sources = [incoming.source(shop.bot.id, message_id) for message_id in incoming.message["message_ids"]]
    revising.delete(tx, shop.bank.recorder, chat, sources)
    shop.desk.note_change(tx, chat)
