"""Sending what is in the outbox."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.calls import Calls, explained, says
from deskwren.channels.telegram.staff_sender import StaffSender
from deskwren.desk.handoff import Desk
from deskwren.errors import Undeliverable
from deskwren.transcripts.export import export_chat
from deskwren_storage.chats import STAFF_SIDE
from deskwren_storage.claims import Claim
from deskwren_storage.queues import Entry, Payload
from deskwren_storage.store import Store, Transaction

_TELEGRAM_CHAT = re.compile(r"-?[0-9]{1,19}")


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
            await self._to_chat(claim.chat, entry.payload)
        except Undeliverable as error:
            if entry.payload.get("from_staff"):
                await self.store.write(partial(self._report_undelivered, claim, error))
            raise

    def _report_undelivered(self, claim: Claim, error: Undeliverable, tx: Transaction) -> None:
        # If the chat was erased meanwhile, telling staff would give it a new topic.
        tx.claims.require(claim)
        self.desk.line.tell_staff(tx, claim.chat, self.desk.staff_words("staff_not_delivered", cause=error))

    async def _to_chat(self, chat: str, payload: Payload) -> None:
        if not _TELEGRAM_CHAT.fullmatch(chat):
            raise Undeliverable("this is not a Telegram chat")
        if "route" in payload and not Route.parse(payload["route"]).is_open(self.store.clock()):
            raise Undeliverable("a Business chat can only be answered for 24 hours after the customer writes")
        if payload.get("after_scrub"):
            await self.store.ascrub()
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
                await self.calls.post(int(chat), payload)

    async def _delete_topic(self, group: int, thread_id: int) -> None:
        try:
            with explained():
                await self.calls.bot.delete_forum_topic(group, thread_id)
        except Undeliverable as error:
            if not says(error, "thread not found", "topic_id_invalid"):
                text = self.desk.staff_words("alert_topic_stays", topic=thread_id, cause=error)
                await self.store.write(lambda tx: self.desk.line.alert(tx, text))
                raise
