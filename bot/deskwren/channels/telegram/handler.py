"""Deciding what the updates at the head of a chat's inbox call for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from telegram.error import TelegramError

from deskwren.channels.telegram import business, staff_messages
from deskwren.channels.telegram.bursts import gather, read_burst
from deskwren.channels.telegram.chat_action import typing_shown
from deskwren.channels.telegram.commands import business_chat, registry, staff
from deskwren.channels.telegram.intake import Intake
from deskwren.channels.telegram.outgoing import as_text, queue
from deskwren.channels.telegram.staff_sender import TOPIC_CLOSED
from deskwren.channels.telegram.updates import MISSHAPEN, Command, Incoming, Press, read_update
from deskwren.channels.telegram.visit import Shop, Visit
from deskwren.desk.handoff import Desk
from deskwren.memory.bank import language_of
from deskwren_prompts import say
from deskwren_storage.chats import STAFF_SIDE, UNREADABLE
from deskwren_storage.claims import Claim
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Entry
from deskwren_storage.store import Transaction


async def handle(shop: Shop, claim: Claim, waiting: Sequence[Entry]) -> None:
    """Act on the first waiting entry, and on as many more as belong with it."""
    incoming = read_update(waiting[0].payload)
    if incoming is None or claim.chat == UNREADABLE:
        # It may have been set aside by an earlier deskwren, and be readable now.
        await shop.store.write(partial(_take_in_again, shop, claim, waiting[0]))
        return None
    visit = Visit(shop, claim, waiting[:1], incoming)
    if incoming.connection:
        connection = await business.look_up(shop.bot, shop.store, incoming.connection)
        if connection is None or connection.owner not in shop.settings.admins:
            return await visit.commit()
        in_time = shop.store.clock() - waiting[0].created_at < business.WINDOW
        visit = replace(visit, can_reply=connection.can_reply and in_time)
    if incoming.by_owner:
        return await business_chat.owner_wrote(visit)
    if incoming.is_deletion:
        return await business_chat.deleted(visit)

    if visit.in_topic or visit.by_admin or not incoming.is_dialogue:
        visit = await shop.store.read(partial(_placed, visit, waiting[1:]))
    if not visit.about and registry.is_for_the_model(incoming, shop.settings):
        return await _converse(*gather(visit, waiting))
    if incoming.press:
        return await _press(visit, incoming.press)
    if visit.in_topic and "forum_topic_closed" in incoming.message:
        return await visit.commit(lambda tx: tx.state.set(visit.about, TOPIC_CLOSED, "yes"))
    if visit.about and incoming.is_rewording:
        return await staff.edited(visit)
    if (
        incoming.is_edit
        or incoming.by_bot
        or not incoming.has_content
        or _greeted_later(incoming, waiting[1:])
    ):
        return await visit.commit()
    return await (_command(visit, incoming.command) if incoming.command else staff.write_to_customer(visit))


def _take_in_again(shop: Shop, claim: Claim, entry: Entry, tx: Transaction) -> None:
    tx.claims.require(claim)
    tx.inbox.settle([entry])
    Intake(shop.bot.id, shop.bot.username, shop.settings).take(tx, entry.payload, f"again:{entry.id}")


def report_aside(desk: Desk, tx: Transaction, chat: str, entry: Entry) -> None:
    about = chat.removeprefix(STAFF_SIDE)
    desk.line.alert(tx, desk.staff_words("alert_set_aside", chat=about, entry=entry.id))
    if about == chat and "message" in entry.payload:
        thread_id = entry.payload["message"].get("message_thread_id")
        queue(tx, chat, as_text(say(language_of(tx, chat), "turn_failed")), thread_id=thread_id)


def _greeted_later(incoming: Incoming, behind: Sequence[Entry]) -> bool:
    """A customer who gets no answer taps Start again and again, and should then be greeted once."""
    command = incoming.command
    for entry in behind if command and command.name == "start" else ():
        with suppress(*MISSHAPEN):
            later = read_update(entry.payload)
            if later and later.kind == incoming.kind and later.command == command:
                return True
    return False


async def _converse(visit: Visit, run: Sequence[Incoming]) -> None:
    with typing_shown(visit):
        await visit.shop.answerer.answer(await read_burst(visit, run), visit)


def _placed(visit: Visit, behind: Sequence[Entry], tx: Transaction) -> Visit:
    """Work out which customer staff are acting on, if any, and the language to answer in."""
    incoming, about = visit.incoming, None
    if visit.in_topic:
        about = visit.chat.removeprefix(STAFF_SIDE)
    elif visit.by_admin and not incoming.press:
        about = staff_messages.chat_concerned(tx, incoming)
    if about:
        written = incoming.kind == "message" and incoming.has_content
        private = written and staff_messages.is_private(tx, incoming, behind)
        return replace(visit, about=about, private=private, language=visit.shop.settings.staff_language)
    return replace(visit, language=language_of(tx, visit.chat, incoming.language_hint))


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
