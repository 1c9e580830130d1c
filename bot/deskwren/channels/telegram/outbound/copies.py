"""Keeping the customer's copy of a staff message, and memory, in step with its edits and with `/unsend`.

A `Correction` waits in the customer's outbox behind the message that it corrects, so the two never race.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from deskwren.channels.telegram.business import Route
from deskwren.channels.telegram.outbound.api import BotApi, error_mentions
from deskwren.channels.telegram.outbound.notifier import post_for_staff
from deskwren.channels.telegram.outbound.outbox import Correction, Media, OutboxOp, Text, read_op
from deskwren.desk.handoff import Desk
from deskwren.errors import Undeliverable
from deskwren.text.sanitize import QUOTE_MARK, digest, one_line
from deskwren_storage.records import Message
from deskwren_storage.repositories.desk.sent_messages import Copy, SentMessage
from deskwren_storage.store import Store, Transaction

_MOST_ENTRIES_READ = 200
_LONGEST_QUOTE = 80


def source_of(origin: str, part: str) -> str:
    """The `source` under which the transcript holds a part."""
    return f"staff:{origin}:{part}"


def as_corrected(chat: str, message: Text | Media, tx: Transaction) -> Text | Media | None:
    """How a part that still waits is to be sent after the corrections behind it. None if it is not."""
    for entry in reversed(tx.outbox.waiting(chat, _MOST_ENTRIES_READ)):
        if entry.payload.get("op") == Correction.op and entry.payload["origin"] == message.origin:
            correction = read_op(entry.payload)
            assert isinstance(correction, Correction)
            part = correction.by_part().get(message.part)
            # The correction itself sends a part that has yet to be translated.
            return None if part and part.to_translate else part
    return message


def record_copy(desk: Desk, chat: str, message: Text | Media, message_id: int, tx: Transaction) -> None:
    """Note that the customer now has this part, and bring the transcript in line with it."""
    if sent := tx.sent_messages.get(chat, message.origin):
        earlier = sent.copies.get(message.part)
        copy = Copy(message_id, earlier.route if earlier else message.route, _shown(message))
        tx.sent_messages.save(chat, replace(sent, copies={**sent.copies, message.part: copy}))
        source = source_of(message.origin, message.part)
        if tx.messages.with_source(chat, source):
            desk.corrected(tx, chat, source, message.said)
        elif message.said:
            desk.delivered(tx, chat, message.said, message.author, source=source)
        if message.receipt and (earlier is None or earlier.digest != copy.digest):
            post_for_staff(tx, chat, message.receipt, origin=message.origin)


def as_written(tx: Transaction, chat: str, message_id: int, connection: str | None) -> Message | None:
    """If this message in the customer's chat is a copy of staff's, the transcript's record of it."""
    for sent in tx.sent_messages.with_copy(chat, message_id):
        for part, copy in sent.copies.items():
            through = copy.route and Route.parse(copy.route).connection
            if (copy.message_id, through) == (message_id, connection):
                return tx.messages.with_source(chat, source_of(sent.origin, part))
    return None


def _shown(message: Text | Media) -> str:
    return digest(repr((message.text, message.entities or None)))


@dataclass(frozen=True, slots=True)
class Corrector:
    """Each call is recorded as it succeeds, so a retry goes on from where the last attempt stopped."""

    api: BotApi
    store: Store
    desk: Desk
    write: Callable[[Callable[[Transaction], None]], Awaitable[None]]
    reachable_id: Callable[[OutboxOp], int]
    """Gives the chat's id, or raises `Undeliverable` if the bot cannot send it a new message."""
    chat: str
    correction: Correction

    async def correct(self) -> None:
        origin, wanted = self.correction.origin, self.correction.by_part()
        sent = await self.store.read(lambda tx: tx.sent_messages.get(self.chat, origin))
        if sent is None:
            return
        await self.write(self._drop_dead_letters)
        opening = await self.store.read(partial(self._opening_words, sent))
        try:
            for part, message in wanted.items():
                message_id = await self._show(message, sent.copies.get(part))
                await self.write(partial(record_copy, self.desk, self.chat, message, message_id))
            for part, copy in sent.copies.items():
                if part not in wanted:
                    await self._delete(copy)
                    await self.write(partial(self._forget, part))
        except Undeliverable as error:
            await self.write(partial(self._report, opening, str(error)))
        else:
            await self.write(partial(self._report, opening, None))

    async def _show(self, message: Text | Media, copy: Copy | None) -> int:
        if copy is None:
            return await self.api.post(self.reachable_id(message), message)
        if copy.digest != _shown(message):
            try:
                await self.api.reword(int(self.chat), copy.message_id, replace(message, route=copy.route))
            except Undeliverable as error:
                if not error_mentions(error, "not modified", "not_modified"):
                    if copy.route:
                        # If the Business chat's 24 hours are over, this raises in plainer words.
                        self.reachable_id(message)
                    raise
        return copy.message_id

    async def _delete(self, copy: Copy) -> None:
        try:
            await self.api.delete(int(self.chat), copy.message_id, copy.route)
        except Undeliverable as error:
            # The customer has deleted it already.
            if not error_mentions(error, "to delete not found"):
                raise

    def _opening_words(self, sent: SentMessage, tx: Transaction) -> str:
        """The last message may be a colleague's, so staff are shown which one went."""
        first = tx.messages.with_source(self.chat, source_of(sent.origin, next(iter(sent.copies), "")))
        return one_line(first.text)[:_LONGEST_QUOTE] if first else ""

    def _drop_dead_letters(self, tx: Transaction) -> None:
        """Otherwise `/retry` would deliver the old wording."""
        for entry in tx.outbox.dead_letters_of(self.chat):
            if entry.payload.get("origin") == self.correction.origin:
                tx.outbox.settle([entry])

    def _forget(self, part: str, tx: Transaction) -> None:
        if sent := tx.sent_messages.get(self.chat, self.correction.origin):
            copies = {name: copy for name, copy in sent.copies.items() if name != part}
            tx.sent_messages.save(self.chat, replace(sent, copies=copies))
            self.desk.corrected(tx, self.chat, source_of(sent.origin, part), "")

    def _report(self, opening: str, refusal: str | None, tx: Transaction) -> None:
        """An edit that worked needs no notice. One would use up the staff group's few posts a minute."""
        sent = tx.sent_messages.get(self.chat, self.correction.origin)
        if sent is None:
            return
        if self.correction.parts:
            text = self.desk.translate_for_staff("staff_edit_refused", cause=refusal) if refusal else ""
        elif refusal:
            tx.sent_messages.save(self.chat, replace(sent, unsent=False))
            text = self.desk.translate_for_staff("staff_unsend_refused", cause=refusal)
        else:
            text = self.desk.translate_for_staff("staff_unsent") + (
                f"\n{QUOTE_MARK}{opening}" if opening else ""
            )
        post_for_staff(tx, self.chat, text)
