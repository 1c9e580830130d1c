"""Acting on an update from the inbox."""

from dataclasses import dataclass
from functools import partial

from telegram import Bot

from deskwren.channels.telegram.commands import answer_command
from deskwren.channels.telegram.send import queue_text
from deskwren.channels.telegram.updates import Incoming, read_message
from deskwren.language import choose_language
from deskwren.memory.bank import MemoryBank
from deskwren.turn.answering import Answerer
from deskwren.turn.burst import Burst
from deskwren_prompts import say
from deskwren_storage.claims import Claim
from deskwren_storage.queues import Entry
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store, Transaction


@dataclass(frozen=True, slots=True)
class _Delivery:
    claim: Claim
    entry: Entry

    def check(self, tx: Transaction) -> None:
        tx.claims.require(self.claim)

    def finish(self, tx: Transaction, reply: str) -> None:
        tx.inbox.settle([self.entry])
        queue_text(tx, self.claim.chat, reply)


@dataclass(frozen=True, slots=True)
class Handler:
    bot: Bot
    store: Store
    bank: MemoryBank
    answerer: Answerer

    async def handle(self, claim: Claim, entry: Entry) -> None:
        incoming = read_message(entry.payload)
        delivery = _Delivery(claim, entry)
        if incoming.command or not incoming.text:
            await self.store.write(partial(self._answer_outside_dialogue, incoming, delivery))
            return
        message = Message(
            Role.CUSTOMER, incoming.text, source=f"telegram:{self.bot.id}:{incoming.message_id}"
        )
        await self.answerer.answer(Burst(claim.chat, [message], incoming.language_hint), delivery)

    def _answer_outside_dialogue(self, incoming: Incoming, delivery: _Delivery, tx: Transaction) -> None:
        delivery.check(tx)
        context = self.bank.context(tx, delivery.claim.chat)
        quotes = [fact.quote for fact in context.facts]
        language = choose_language(
            [*context.customer_words, context.summary, *quotes], incoming.language_hint
        )
        reply = ""
        if command := incoming.command:
            if (command.bot or self.bot.username).lower() == self.bot.username.lower():
                reply = answer_command(command.name, context, language)
        elif incoming.has_content:
            reply = say(language, "text_only")
        delivery.finish(tx, reply)
