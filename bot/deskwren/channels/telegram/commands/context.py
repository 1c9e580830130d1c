"""The argument of every handler: one update from the inbox, the services, and ways to reply."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import wraps
from typing import Concatenate, ParamSpec

from telegram import Bot

from deskwren.channels.telegram import staff_messages
from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.outbound.markdown import formatted
from deskwren.channels.telegram.outbound.notifier import THREAD, post_for_staff
from deskwren.channels.telegram.outbound.outbox import (
    Keyboard,
    OutboxOp,
    RemoveButtons,
    as_text,
    queue,
    with_buttons,
    with_translation,
)
from deskwren.channels.telegram.updates import Incoming
from deskwren.config.settings import Settings
from deskwren.desk.handoff import Desk
from deskwren.knowledge.orders import OrderLookup
from deskwren.llm.model import Model
from deskwren.llm.transcription import Transcriber
from deskwren.memory.service import MemoryService
from deskwren.text.sanitize import without_bidi
from deskwren.turn.answer import Answerer
from deskwren.turn.burst import Reply
from deskwren_prompts import DEFAULT_LANGUAGE, translate
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.desk.contacts import Contact
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry, Priority
from deskwren_storage.store import Store, Transaction

P = ParamSpec("P")

# Telegram's time stamps are coarse and its clock is not ours, so only messages this late keep theirs.
_LATE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Services:
    bot: Bot
    store: Store
    settings: Settings
    memory: MemoryService
    desk: Desk
    answerer: Answerer
    transcriber: Transcriber | None
    orders: OrderLookup
    model: Model | None
    typing_slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(4))


@dataclass(frozen=True, slots=True)
class UpdateContext:
    services: Services
    claim: Claim
    entries: Sequence[Entry]
    incoming: Incoming
    language: str = DEFAULT_LANGUAGE
    about: str = ""
    """The customer's chat, when this is staff acting on it."""
    private: bool = False
    """Whether staff wrote it for each other. What the bot answers is then private too."""
    can_reply: bool = True

    @property
    def contact(self) -> Contact:
        incoming = self.incoming
        route = incoming.connection and str(Route(incoming.connection, self.entries[-1].created_at))
        return Contact(incoming.sender_name, incoming.language_hint, route)

    @property
    def in_topic(self) -> bool:
        """Whether it is in a staff queue: from the customer's topic, or from a Business account's owner."""
        return self.chat.startswith(STAFF_SIDE)

    @property
    def chat(self) -> str:
        return self.claim.chat

    @property
    def argument(self) -> str:
        command = self.incoming.command
        return command.argument.strip() if command else ""

    @property
    def by_admin(self) -> bool:
        """A Business chat is read by another account, so nobody is an admin there."""
        return self.incoming.sender_id in self.services.settings.admins and not self.incoming.connection

    def translate(self, key: str, /, **values: object) -> str:
        return translate(self.language, key, **values)

    def sent_earlier(self, incoming: Incoming) -> datetime | None:
        """When the message was sent, or None if that was within the last minute."""
        sent_at = incoming.sent_at
        return sent_at if sent_at and self.services.store.clock() - sent_at > _LATE else None

    def answer(
        self,
        tx: Transaction,
        text: str,
        keyboard: Keyboard = (),
        about: Sequence[str] = (),
        to_translate: str = "",
    ) -> None:
        """Answer where the update came from. An admin's answer is erased with any chat that it is about."""
        if self.in_topic and not self.about:
            # It came from the staff group, outside any customer's topic.
            message = self.incoming.message
            thread_id = message.get("is_topic_message") and message["message_thread_id"]
            parts = [replace(part, about=about) for part in as_text(without_bidi(text), keyboard)]
            queue(tx, str(self.incoming.chat_id), parts, Priority.LIVE, plain=True, thread_id=thread_id)
        elif self.in_topic:
            post_for_staff(
                tx, self.about, text, keyboard, private=self.private, about=about, to_translate=to_translate
            )
        elif self.by_admin:
            shown = [*about, self.about] if self.about else list(about)
            parts = with_translation(as_text(without_bidi(text), keyboard), to_translate)
            self.send_back(
                tx, [replace(part, about=shown, private=self.private and self.about) for part in parts]
            )
        else:
            self.send_back(tx, as_text(text, keyboard))

    def send_back(self, tx: Transaction, parts: Sequence[OutboxOp]) -> None:
        """Queue the parts to the chat, topic and Business connection that the update came from."""
        if self.can_reply:
            queue(
                tx,
                str(self.incoming.chat_id),
                parts,
                route=self.contact.route,
                thread_id=self.incoming.thread_id,
            )

    def record_thread(self, tx: Transaction) -> None:
        """Staff's answers go to the topic in which the customer last wrote."""
        if thread_id := self.incoming.thread_id:
            tx.state.set(self.chat, THREAD, str(thread_id))
        else:
            tx.state.unset(self.chat, THREAD)

    def answer_fixed(self, tx: Transaction, key: str, /, **values: object) -> None:
        self.answer(tx, self.translate(key, **values))

    def end_callback(self, tx: Transaction, callback: CallbackToken) -> None:
        """Expire the callback, and remove its buttons from the message."""
        tx.callbacks.withdraw(callback)
        self.send_back(tx, [RemoveButtons(self.incoming.message_id)])

    # `check` and `finish` implement a turn's `Delivery`.

    def check(self, tx: Transaction) -> None:
        tx.claims.require(self.claim)

    def finish(self, tx: Transaction, reply: Reply) -> None:
        tx.inbox.settle(self.entries)
        if not self.incoming.is_edit:
            self.record_thread(tx)
        parts = formatted(reply.markdown, reply.plain) if reply.markdown else as_text(reply.plain)
        self.send_back(tx, with_buttons(parts, reply.buttons))

    async def commit(self, work: Callable[[Transaction], object] = lambda tx: None) -> None:
        """Do the work and settle the entry: both happen or neither does."""

        def settling(tx: Transaction) -> None:
            self.check(tx)
            tx.inbox.settle(self.entries)
            work(tx)
            if self.private and tx.chats.exists(self.about):
                staff_messages.record(tx, self.about, self.incoming, private=True)

        await self.services.store.write(settling)

    async def reply(self, text: str) -> None:
        await self.commit(lambda tx: self.answer(tx, text))


def transactional(
    action: Callable[Concatenate[UpdateContext, Transaction, P], None],
) -> Callable[Concatenate[UpdateContext, P], Awaitable[None]]:
    """For an action that needs no network: it runs inside the transaction that settles its entry."""

    @wraps(action)
    async def run(ctx: UpdateContext, /, *args: P.args, **kwargs: P.kwargs) -> None:
        await ctx.commit(lambda tx: action(ctx, tx, *args, **kwargs))

    return run
