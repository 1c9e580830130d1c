"""Sending what is in the outbox."""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.outbound.api import Calls, explained, says
from deskwren.channels.telegram.outbound.staff_send import StaffSender
from deskwren.desk.handoff import Desk
from deskwren.errors import Undeliverable
from deskwren.transcripts.export import export_chat
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry, Payload
from deskwren_storage.store import Store, Transaction

_TELEGRAM_CHAT = re.compile(r"-?[0-9]{1,19}")
_RECORD_RETRY_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Sender:
    calls: Calls
    store: Store
    desk: Desk

    async def send(self, claim: Claim, entry: Entry) -> None:
        if claim.chat.startswith(STAFF_SIDE):
            await StaffSender(self.calls, self.store, self.desk, claim, entry).send()
            return
        try:
            message_id = await self._to_chat(claim.chat, entry.payload)
        except Undeliverable as error:
            if entry.payload.get("from_staff"):
                await self.store.write(partial(self._report_undelivered, claim, error))
            raise
        if message_id and (entry.payload.get("said") or entry.payload.get("private")):
            await self._outwaiting_faults(partial(self._record, claim.chat, entry, message_id))

    async def _outwaiting_faults(self, work: Callable[[Transaction], None]) -> None:
        """Giving up on a database fault would send the message again."""
        while True:
            with suppress(StorageError):
                return await self.store.write(work, urgent=True)
            await asyncio.sleep(_RECORD_RETRY_SECONDS)

    def _record(self, chat: str, entry: Entry, message_id: int, tx: Transaction) -> None:
        """Settle the entry together with what follows from its delivery, unless it was erased meanwhile."""
        if [first.id for first in tx.outbox.waiting(chat)] != [entry.id]:
            return
        tx.outbox.settle([entry])
        if about := entry.payload.get("private"):
            tx.topics.mark_private(about, int(chat), message_id)
        else:
            self.desk.delivered(tx, chat, entry.payload["said"])

    def _report_undelivered(self, claim: Claim, error: Undeliverable, tx: Transaction) -> None:
        # If the chat was erased meanwhile, telling staff would give it a new topic.
        tx.claims.require(claim)
        self.desk.not_delivered(tx, claim.chat, str(error))

    async def _to_chat(self, chat: str, payload: Payload) -> int | None:
        """Return the id of the message, if it is text or a file that Telegram already has."""
        if not _TELEGRAM_CHAT.fullmatch(chat):
            raise Undeliverable("this is not a Telegram chat")
        if "route" in payload and not Route.parse(payload["route"]).is_open(self.store.clock()):
            raise Undeliverable("a Business chat can only be answered for 24 hours after the customer writes")
        if payload.get("after_scrub"):
            await self.store.apurge_deleted()
        match payload["op"]:
            case "remove_buttons":
                with suppress(Undeliverable):
                    await self.calls.remove_buttons(int(chat), payload)
            case "delete_topic":
                await self._delete_topic(int(chat), payload["thread_id"])
            case "export":
                data = await self.store.read(
                    lambda tx: json.dumps(export_chat(tx, chat), ensure_ascii=False, indent=1)
                )
                await self.calls.upload(int(chat), payload, "my-data.json", data.encode())
            case _:
                return await self.calls.post(int(chat), payload)
        return None

    async def _delete_topic(self, group: int, thread_id: int) -> None:
        try:
            with explained():
                await self.calls.bot.delete_forum_topic(group, thread_id)
        except Undeliverable as error:
            if not says(error, "thread not found", "topic_id_invalid"):
                text = self.desk.translate_for_staff("alert_topic_stays", topic=thread_id, cause=error)
                await self.store.write(lambda tx: self.desk.notifier.alert(tx, text))
                raise
