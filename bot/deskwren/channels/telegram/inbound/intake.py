"""Putting updates in the inbox: choosing each one's queue, and how long it waits for more messages."""

import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from deskwren.channels.telegram import business
from deskwren.channels.telegram.commands.banning import only_erasure
from deskwren.channels.telegram.commands.registry import CUSTOMER_COMMANDS, GROUP_COMMANDS, belongs_in_burst
from deskwren.channels.telegram.inbound.card_masking import with_cards_masked
from deskwren.channels.telegram.outbound.outbox import Text
from deskwren.channels.telegram.updates import MALFORMED, Incoming, read_update
from deskwren.config.settings import LONGEST_BURST_FACTOR, Settings
from deskwren.desk.bans import is_banned
from deskwren.language.detect import choose_language
from deskwren_prompts import translate
from deskwren_storage.repositories.memory.chats import STAFF_SIDE, UNREADABLE
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction

# Nothing marks the end of an album or of a split paste, so they get a pause even when bursts get none.
_PARTS_SECONDS = 0.7
SPLIT_PASTE_CHARACTERS = 3000


@dataclass(frozen=True, slots=True)
class Intake:
    bot_id: int
    username: str
    settings: Settings

    def record_bot_id(self, tx: Transaction) -> None:
        """If the shop has changed bots, forget old posts: the new bot reuses their message ids."""
        earlier = tx.state.get(SHOP, "bot")
        if tx.state.set(SHOP, "bot", str(self.bot_id)) and earlier:
            tx.topics.forget_posts_to_admins()

    def store_batch(self, updates: Sequence[Payload], tx: Transaction) -> None:
        numbers = [f"{self.bot_id}:{update['update_id']}" for update in updates]
        # Rows that an older version stored have the bare number as their source.
        stored_before = tx.sources.in_inbox(numbers)
        for number, update in zip(numbers, updates, strict=True):
            if number in stored_before:
                continue
            # Telegram can use a number again after the token changes. Only the same content is a repeat.
            source = f"{number}:{zlib.crc32(json.dumps(update, sort_keys=True).encode()):x}"
            try:
                self.enqueue(tx, update, source)
            except MALFORMED:
                # Store it anyway. Handling it will fail too, which sets it aside and alerts admins.
                tx.inbox.add(
                    UNREADABLE, with_cards_masked(tx, UNREADABLE, update, self.settings.order_pattern), source
                )

    def enqueue(self, tx: Transaction, update: Payload, source: str) -> None:
        if "business_connection" in update:
            business.remember(tx, update["business_connection"])
        elif incoming := read_update(update):
            if self._is_banned(tx, incoming):
                self._enqueue_erasure(tx, update, incoming, source)
            elif queue_key := self._queue_key_for(tx, incoming):
                quiet = self._quiet_seconds(queue_key, incoming)
                update = {"received_by": self.bot_id} | with_cards_masked(
                    tx, queue_key, update, self.settings.order_pattern
                )
                is_new = tx.inbox.add(
                    queue_key,
                    update,
                    source,
                    quiet_seconds=quiet,
                    longest_seconds=quiet * LONGEST_BURST_FACTOR,
                )
                if is_new and incoming.kind == "message" and not queue_key.startswith(STAFF_SIDE):
                    # Telegram can reuse a message's id too, so detach this one from any older message.
                    tx.sources.release(queue_key, incoming.source(self.bot_id))
                if incoming.is_deletion and tx.inbox.waiting(STAFF_SIDE + queue_key):
                    # The message may be the owner's, and still be waiting in the staff's queue.
                    tx.inbox.add(STAFF_SIDE + queue_key, update, f"{source}:staff")
            elif self._is_addressed_in_group(incoming):
                self._point_to_private(tx, incoming, source)

    def _is_banned(self, tx: Transaction, incoming: Incoming) -> bool:
        """A private chat's id is the customer's, also where a Business account's owner writes in it."""
        person = incoming.chat_id if incoming.message["chat"]["type"] == "private" else incoming.sender_id
        is_staff = person in self.settings.admins or incoming.chat_id == self.settings.staff_group
        return not is_staff and is_banned(tx, str(person))

    def _enqueue_erasure(self, tx: Transaction, update: Payload, incoming: Incoming, source: str) -> None:
        if (queue_key := self._queue_key_for(tx, incoming)) and (kept := only_erasure(tx, update, incoming)):
            tx.inbox.add(queue_key, {"received_by": self.bot_id} | kept, source)

    def _queue_key_for(self, tx: Transaction, incoming: Incoming) -> str | None:
        """Staff have a separate queue, so that they can step in while a turn is under way."""
        message = incoming.message
        if incoming.connection and not incoming.press:
            connection = business.known(tx, incoming.connection)
            automatic = message.get("sender_business_bot") or (
                incoming.by_owner and message.get("is_from_offline")
            )
            if automatic or (connection and connection.owner not in self.settings.admins):
                return None
        if message["chat"]["type"] == "private":
            return f"{STAFF_SIDE if incoming.by_owner else ''}{incoming.chat_id}"
        if incoming.chat_id != self.settings.staff_group:
            return None
        if message.get("is_topic_message") and (
            chat := tx.topics.chat_in(incoming.chat_id, message["message_thread_id"])
        ):
            return STAFF_SIDE + chat
        # Outside customers' topics, staff talk to each other, and only their commands are read.
        command = None if incoming.by_bot else incoming.command
        return STAFF_SIDE if command and command.name in GROUP_COMMANDS else None

    def _quiet_seconds(self, queue_key: str, incoming: Incoming) -> float:
        if queue_key.startswith(STAFF_SIDE):
            return _PARTS_SECONDS if incoming.album else 0
        if not belongs_in_burst(incoming, self.settings):
            return 0
        in_parts = incoming.album or len(incoming.text) >= SPLIT_PASTE_CHARACTERS
        return max(self.settings.burst_seconds, _PARTS_SECONDS if in_parts else 0)

    def _is_addressed_in_group(self, incoming: Incoming) -> bool:
        if incoming.kind != "message" or incoming.by_bot or incoming.chat_id == self.settings.staff_group:
            return False
        command = incoming.command
        return (
            bool(command and command.bot is None and command.name in CUSTOMER_COMMANDS)
            or bool(command and (command.bot or "").lower() == self.username.lower())
            or re.search(rf"(?<![a-z\d])@{self.username}(?![a-z\d_])", incoming.text, re.IGNORECASE)
            is not None
            or incoming.replied_to.get("from", {}).get("id") == self.bot_id
        )

    def _point_to_private(self, tx: Transaction, incoming: Incoming, source: str) -> None:
        """Ask them to write in private. Their message is not stored, and at most three such replies wait."""
        language = choose_language([incoming.text], incoming.language_hint)
        text = translate(language, "write_in_private", url=f"https://t.me/{self.username}")
        thread_id = (
            incoming.message["message_thread_id"] if incoming.message.get("is_topic_message") else None
        )
        if len(tx.outbox.waiting(str(incoming.chat_id), 3)) < 3:
            tx.outbox.add(str(incoming.chat_id), Text(text, thread_id=thread_id).payload(), source)
