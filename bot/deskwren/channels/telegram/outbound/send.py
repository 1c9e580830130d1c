"""Sending what is in the outbox."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.outbound.api import BotApi, delivery_errors, error_mentions
from deskwren.channels.telegram.outbound.copies import Corrector, as_corrected, record_copy
from deskwren.channels.telegram.outbound.outbox import (
    Card,
    Correction,
    DeleteTopic,
    Export,
    Media,
    OutboxOp,
    RemoveButtons,
    Text,
    read_op,
)
from deskwren.channels.telegram.outbound.staff_send import StaffSender
from deskwren.desk.handoff import Desk
from deskwren.errors import Undeliverable
from deskwren.transcripts.export import export_chat
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry
from deskwren_storage.store import Store, Transaction

_TELEGRAM_CHAT = re.compile(r"-?[0-9]{1,19}")
_RECORD_RETRY_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Sender:
    api: BotApi
    store: Store
    desk: Desk

    async def send(self, claim: Claim, entry: Entry) -> None:
        match read_op(entry.payload):
            case Text() | Media() | Card() as op if claim.chat.startswith(STAFF_SIDE):
                await StaffSender(self.api, self.store, self.desk, claim, entry.id, op).send()
            case Text() | Media() as message if message.origin:
                if corrected := await self.store.read(partial(as_corrected, claim.chat, message)):
                    await self._post(claim, entry, corrected)
            case Correction() as op:
                await Corrector(
                    self.api,
                    self.store,
                    self.desk,
                    self._write_with_retries,
                    partial(self._chat_id, claim),
                    claim.chat,
                    op,
                ).correct()
            case Text() | Media() as message:
                await self._post(claim, entry, message)
            case RemoveButtons() as op:
                chat_id = self._chat_id(claim, op)
                with suppress(Undeliverable):
                    await self.api.remove_buttons(chat_id, op)
            case DeleteTopic() as op:
                await self._delete_topic(self._chat_id(claim, op), op.thread_id)
            case Export() as op:
                data = await self.store.read(
                    lambda tx: json.dumps(export_chat(tx, claim.chat), ensure_ascii=False, indent=1)
                )
                await self.api.upload(self._chat_id(claim, op), op, "my-data.json", data.encode())
            case Card():
                raise Undeliverable("a case card is for staff only")

    def _chat_id(self, claim: Claim, op: OutboxOp) -> int:
        """Raise `Undeliverable` if the bot cannot write to the claimed chat."""
        if not _TELEGRAM_CHAT.fullmatch(claim.chat):
            raise Undeliverable("this is not a Telegram chat")
        if op.route and not Route.parse(op.route).is_open(self.store.clock()):
            raise Undeliverable("a Business chat can only be answered for 24 hours after the customer writes")
        return int(claim.chat)

    async def _post(self, claim: Claim, entry: Entry, message: Text | Media) -> None:
        if message.after_scrub:
            await asyncio.to_thread(self.store.purge_deleted)
        try:
            message_id = await self.api.post(self._chat_id(claim, message), message)
        except Undeliverable as error:
            if message.from_staff:
                await self.store.write(partial(self._report_undelivered, claim, error))
            raise
        if message.said or message.origin or message.private:
            await self._write_with_retries(partial(self._record, claim.chat, entry, message, message_id))

    async def _write_with_retries(self, work: Callable[[Transaction], None]) -> None:
        """Giving up on a database fault would send the message again."""
        while True:
            with suppress(StorageError):
                return await self.store.write(work, urgent=True)
            await asyncio.sleep(_RECORD_RETRY_SECONDS)

    def _record(
        self, chat: str, entry: Entry, message: Text | Media, message_id: int, tx: Transaction
    ) -> None:
        """Settle the entry together with what follows from its delivery, unless it was erased meanwhile."""
        if [first.id for first in tx.outbox.waiting(chat)] != [entry.id]:
            return
        tx.outbox.settle([entry])
        if isinstance(message.private, str):
            tx.topics.mark_private(message.private, int(chat), message_id)
        elif message.origin:
            record_copy(self.desk, chat, message, message_id, tx)
        else:
            self.desk.delivered(tx, chat, message.said, message.author)

    def _report_undelivered(self, claim: Claim, error: Undeliverable, tx: Transaction) -> None:
        # If the chat was erased meanwhile, telling staff would give it a new topic.
        tx.claims.require(claim)
        self.desk.not_delivered(tx, claim.chat, str(error))

    async def _delete_topic(self, group: int, thread_id: int) -> None:
        try:
            with delivery_errors():
                await self.api.bot.delete_forum_topic(group, thread_id)
        except Undeliverable as error:
            if not error_mentions(error, "thread not found", "topic_id_invalid"):
                text = self.desk.translate_for_staff("alert_topic_stays", topic=thread_id, cause=error)
                await self.store.write(lambda tx: self.desk.notifier.alert(tx, text))
                raise
