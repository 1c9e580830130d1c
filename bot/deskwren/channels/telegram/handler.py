"""Deciding what an update from the inbox calls for."""

from contextlib import suppress
from dataclasses import dataclass

from telegram.error import TelegramError

from deskwren.channels.telegram.commands.registry import ADMIN_BUTTONS, ADMIN_COMMANDS, CUSTOMER_COMMANDS
from deskwren.channels.telegram.outgoing import queue_text
from deskwren.channels.telegram.updates import Command, Press, read_update
from deskwren.channels.telegram.visit import Shop, Visit
from deskwren.memory.bank import language_of
from deskwren.turn.burst import Burst
from deskwren_storage.claims import Claim
from deskwren_storage.queues import Entry
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Transaction


@dataclass(frozen=True, slots=True)
class _Delivery:
    claim: Claim
    entry: Entry

    def check(self, tx: Transaction) -> None:
        tx.claims.require(self.claim)

    def finish(self, tx: Transaction, reply: str) -> None:
        tx.inbox.settle([self.entry])
        queue_text(tx, self.claim.chat, reply)


async def handle(shop: Shop, claim: Claim, entry: Entry) -> None:
    incoming = read_update(entry.payload)
    if incoming.text and not incoming.command and not incoming.press:
        message = Message(
            Role.CUSTOMER, incoming.text, source=f"telegram:{shop.bot.id}:{incoming.message_id}"
        )
        await shop.answerer.answer(
            Burst(claim.chat, [message], incoming.language_hint), _Delivery(claim, entry)
        )
        return
    language = await shop.store.read(lambda tx: language_of(tx, claim.chat, incoming.language_hint))
    visit = Visit(shop, claim, entry, incoming, language)
    if incoming.press:
        await _press(visit, incoming.press)
    elif incoming.command:
        await _command(visit, incoming.command)
    else:
        await visit.reply(visit.words("text_only") if incoming.has_content else "")


async def _command(visit: Visit, command: Command) -> None:
    if command.bot and command.bot.lower() != visit.shop.bot.username.lower():
        await visit.commit()
    elif visit.by_admin and command.name in ADMIN_COMMANDS:
        await ADMIN_COMMANDS[command.name](visit)
    elif command.name in CUSTOMER_COMMANDS:
        await CUSTOMER_COMMANDS[command.name](visit)
    else:
        await visit.reply(visit.words("admins_only" if command.name in ADMIN_COMMANDS else "unknown_command"))


async def _press(visit: Visit, press: Press) -> None:
    offer = await visit.shop.store.read(lambda tx: tx.offers.get(press.token))
    choose = (
        ADMIN_BUTTONS.get(offer.purpose) if offer and offer.chat == visit.chat and visit.by_admin else None
    )
    # This only stops the button's spinner, and Telegram refuses it after a while.
    with suppress(TelegramError):
        await visit.shop.bot.answer_callback_query(
            press.query_id, None if choose else visit.words("stale_button")
        )
    await (choose(visit, offer, press.choice) if offer and choose else visit.commit())
