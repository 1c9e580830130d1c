"""Deciding what an update from the inbox calls for."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram.error import TelegramError

from deskwren.channels.telegram.commands import registry, staff
from deskwren.channels.telegram.updates import Command, Press, read_update
from deskwren.channels.telegram.visit import Shop, Visit
from deskwren.memory.bank import language_of
from deskwren.turn.burst import Burst
from deskwren_storage.chats import STAFF_SIDE
from deskwren_storage.claims import Claim
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Entry
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Transaction


async def handle(shop: Shop, claim: Claim, entry: Entry) -> None:
    incoming = read_update(entry.payload)
    visit = Visit(shop, claim, [entry], incoming)
    if visit.in_topic or visit.by_admin or incoming.press or incoming.command or not incoming.text:
        visit = await shop.store.read(partial(_placed, visit))
    if incoming.press:
        await _press(visit, incoming.press)
    elif incoming.command:
        await _command(visit, incoming.command)
    elif visit.about:
        await (visit.commit() if incoming.by_bot else staff.write_to_customer(visit))
    elif incoming.text:
        message = Message(
            Role.CUSTOMER, incoming.text, source=f"telegram:{shop.bot.id}:{incoming.message_id}"
        )
        await shop.answerer.answer(Burst(claim.chat, [message], incoming.contact), visit)
    else:
        await visit.reply(visit.words("cannot_open") if incoming.has_content else "")


def _placed(visit: Visit, tx: Transaction) -> Visit:
    """Work out which customer staff are acting on, if any, and the language to answer in."""
    incoming, about = visit.incoming, None
    if visit.in_topic:
        about = visit.chat.removeprefix(STAFF_SIDE)
    elif visit.by_admin and incoming.replied_to:
        about = tx.topics.chat_of_post(incoming.chat_id, incoming.replied_to["message_id"])
    if about:
        return replace(visit, about=about, language=visit.shop.settings.staff_language)
    return replace(visit, language=language_of(tx, visit.chat, incoming.contact.language))


async def _command(visit: Visit, command: Command) -> None:
    allowed = dict(registry.STAFF_COMMANDS) if visit.about else {}
    if not visit.in_topic:
        allowed |= registry.CUSTOMER_COMMANDS | (registry.ADMIN_COMMANDS if visit.by_admin else {})
    if command.bot and command.bot.lower() != visit.shop.bot.username.lower():
        await visit.commit()
    elif command.name in allowed:
        await allowed[command.name](visit)
    elif visit.about or (visit.by_admin and command.name in registry.STAFF_COMMANDS):
        # A mistyped /note must not reach the customer.
        await visit.reply(visit.words("staff_commands"))
    else:
        await visit.reply(
            visit.words("admins_only" if command.name in registry.ADMIN_COMMANDS else "unknown_command")
        )


async def _press(visit: Visit, press: Press) -> None:
    offer = await visit.shop.store.read(lambda tx: tx.offers.get(press.token))
    choose = offer and _buttons_open_to(visit, offer).get(offer.purpose)
    # This only stops the button's spinner, and Telegram refuses it after a while.
    with suppress(TelegramError):
        await visit.shop.bot.answer_callback_query(
            press.query_id, None if choose else visit.words("stale_button")
        )
    await (choose(visit, offer, press.choice) if offer and choose else visit.commit())


def _buttons_open_to(visit: Visit, offer: Offer) -> dict[str, registry.Choose]:
    allowed = dict(registry.STAFF_BUTTONS) if visit.by_admin or offer.chat == visit.about else {}
    if offer.chat == str(visit.incoming.sender_id):
        allowed |= registry.CUSTOMER_BUTTONS
    if offer.chat == visit.chat and visit.by_admin:
        allowed |= registry.ADMIN_BUTTONS
    return allowed
