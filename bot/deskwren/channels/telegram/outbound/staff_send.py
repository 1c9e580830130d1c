"""Getting one outbox entry to staff: into the customer's topic, or else to each admin in private."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from deskwren.channels.telegram.outbound.api import BotApi, delivery_errors, error_mentions
from deskwren.channels.telegram.outbound.outbox import Card, DeleteTopic, Media, Text, queue
from deskwren.channels.telegram.outbound.staff_queue import (
    MOST_READ,
    card_tag,
    cards_in,
    entry_tag,
    join_lines,
    put_card_edits_last,
    receipt_tag,
)
from deskwren.desk.case_card import case_card, title_of, topic_name
from deskwren.desk.handoff import Desk
from deskwren.errors import Undeliverable
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.text.sanitize import digest
from deskwren_storage.errors import ClaimLost
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.repositories.desk.topics import Post, Topic
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry, Priority
from deskwren_storage.store import Store, Transaction

_throttled = ThrottledLogger(logging.getLogger(__name__))

TOPIC_CLOSED = "topic_closed"
"""The name of a chat's marker which says that staff have closed its topic."""


@dataclass(frozen=True, slots=True)
class StaffSender:
    """The destination is chosen at sending time, because a topic may be deleted while an entry waits."""

    api: BotApi
    store: Store
    desk: Desk
    claim: Claim
    entry_id: int
    op: Text | Media | Card

    @property
    def _chat(self) -> str:
        """Empty for an alert, which is about no chat."""
        return self.claim.chat.removeprefix(STAFF_SIDE)

    async def send(self) -> None:
        if self._chat:
            op, shown = await self.store.write(self._arrange, urgent=True)
            if op:
                await replace(self, op=op)._to_staff()
            if shown:
                await self._write(partial(self._after_card, shown))
        elif not await self._to_admins():
            if not self.desk.settings.staff_group or isinstance(self.op, Card):
                raise Undeliverable("no admin can be reached")
            await self.api.post(self.desk.settings.staff_group, self.op)

    def _arrange(self, tx: Transaction) -> tuple[Text | Media | Card | None, Sequence[Entry]]:
        """What to send now, if anything, and the waiting entries of the card that this will make needless."""
        tx.claims.require(self.claim)
        waiting = tx.outbox.waiting(self.claim.chat, MOST_READ)
        if not waiting or waiting[0].id != self.entry_id:
            return None, []
        if isinstance(self.op, Card):
            return (
                (None, []) if put_card_edits_last(tx, self._chat, waiting) else (self.op, cards_in(waiting))
            )
        return join_lines(tx, self._chat, self.op, waiting) if isinstance(self.op, Text) else self.op, []

    def _after_card(self, shown: Sequence[Entry], tx: Transaction) -> None:
        tx.outbox.settle(shown)
        case, name = tx.cases.latest(self._chat), topic_name(tx, self._chat, self.desk.settings)
        # A new name costs a post, so it waits with the edits until other customers' cards have gone.
        if case and any(
            topic.name != name and tx.topics.post(self._chat, topic.group_id, card_tag(case))
            for topic in tx.topics.of(self._chat)
            if topic.group_id == self.desk.settings.staff_group
        ):
            queue(tx, self.claim.chat, [Card()], Priority.CARD_EDIT)

    async def _to_staff(self) -> None:
        if not (await self._to_topic() or await self._to_admins()):
            await self._write(lambda tx: self.desk.on_staff_unreachable(tx, self._chat))
            raise Undeliverable("no member of staff can be reached")

    async def _to_topic(self) -> bool:
        group = self.desk.settings.staff_group
        if group is None:
            return False
        try:
            topics = await self.store.read(lambda tx: tx.topics.of(self._chat))
            topic = next((topic for topic in topics if topic.group_id == group), None)
            await (self._to_old_topic(topic) if topic else self._to_new_topic(group))
        except Undeliverable as error:
            _throttled.warning(
                f"The staff group cannot be used ({error}), so admins are told in private: "
                "turn on its topics, and make the bot an administrator who can manage them."
            )
            return False
        return True

    async def _to_admins(self) -> bool:
        reached = False
        for admin in sorted(self.desk.settings.admins):
            with suppress(Undeliverable):
                await self._deliver(admin, None)
                reached = True
        return reached

    async def _to_new_topic(self, group: int) -> None:
        """The card's post is reserved first, so that staff never find an empty topic."""
        reserved = await self.api.reserve(group)
        name = await self.store.read(partial(topic_name, chat=self._chat, settings=self.desk.settings))
        with delivery_errors():
            thread_id = (await self.api.bot.create_forum_topic(group, name)).message_thread_id
        try:
            await self._write(lambda tx: tx.topics.save(self._chat, Topic(group, thread_id, name)))
        except ClaimLost:
            # The chat may have been erased meanwhile, and nobody else knows of this topic.
            deletion = DeleteTopic(thread_id).payload()
            await self.store.write(lambda tx: tx.outbox.add(str(group), deletion))
            raise
        await replace(self, api=reserved, op=Card())._deliver(group, thread_id)
        if not isinstance(self.op, Card):
            await self._deliver(group, thread_id)

    async def _to_old_topic(self, topic: Topic) -> None:
        group = topic.group_id
        if await self.store.read(partial(self._needs_reopening, group)):
            # Telegram refuses this if the topic is open, or is gone.
            with suppress(Undeliverable), delivery_errors():
                await self.api.bot.reopen_forum_topic(group, topic.thread_id)
            await self._write(lambda tx: tx.state.unset(self._chat, TOPIC_CLOSED))
        if isinstance(self.op, Card):
            await self._rename(topic)
        try:
            await self._deliver(group, topic.thread_id)
        except Undeliverable as error:
            await self._reopen_or_replace(topic, error)

    async def _rename(self, topic: Topic) -> None:
        """Does nothing before the latest case's card is posted."""

        def wanted_name(tx: Transaction) -> str:
            case = tx.cases.latest(self._chat)
            is_shown = case and tx.topics.post(self._chat, topic.group_id, card_tag(case))
            return topic_name(tx, self._chat, self.desk.settings) if is_shown else topic.name

        if (name := await self.store.read(wanted_name)) != topic.name:
            with suppress(Undeliverable):
                await self.api.rename_topic(topic.group_id, topic.thread_id, name)
            await self._write(lambda tx: tx.topics.save(self._chat, replace(topic, name=name)))

    def _needs_reopening(self, group: int, tx: Transaction) -> bool:
        """The bot can post in a closed topic, but staff would overlook it there and could not answer."""
        case = tx.cases.current(self._chat)
        if case is None:
            return False
        # A new case always tries: the notice of the closing may have expired while no worker ran.
        is_new = tx.topics.post(self._chat, group, card_tag(case)) is None
        return is_new or (not isinstance(self.op, Card) and bool(tx.state.get(self._chat, TOPIC_CLOSED)))

    async def _reopen_or_replace(self, topic: Topic, error: Undeliverable) -> None:
        """No update says that a topic was deleted; a failed send is how we learn of it."""
        if error_mentions(error, "topic_closed"):
            with delivery_errors():
                await self.api.bot.reopen_forum_topic(topic.group_id, topic.thread_id)
            return await self._deliver(topic.group_id, topic.thread_id)
        if not error_mentions(error, "thread not found", "topic_id_invalid", "topic_deleted"):
            raise error
        await self._write(lambda tx: tx.topics.forget(self._chat, topic.group_id))
        return await self._to_new_topic(topic.group_id)

    async def _deliver(self, destination: int, thread_id: int | None) -> None:
        op = self.op
        # A topic starts with its card, even one that had to be made again.
        if self._chat and (case := await self.store.read(lambda tx: tx.cases.latest(self._chat))):
            await self._show_card(case, destination, thread_id, refresh=isinstance(op, Card))
        if isinstance(op, Card):
            return
        if thread_id:
            await self._post(destination, replace(op, thread_id=thread_id))
            return
        # In private, a post is noted so that a reply finds its chat, and a retry skips those who have it.
        tag = entry_tag(self.entry_id)
        if await self._posted(destination, tag) is None:
            if self._chat and op.text:
                title = await self.store.read(lambda tx: title_of(tx, self._chat))
                op = replace(op, text=f"{title}\n{op.text}")
            post = Post(await self._post(destination, op))
            await self._write(lambda tx: tx.topics.save_post(self._chat, destination, tag, post))

    async def _post(self, destination: int, message: Text | Media) -> int:
        message_id = await self.api.post(destination, message)
        if message.private:
            await self._write(lambda tx: tx.topics.mark_private(self._chat, destination, message_id))
        if message.origin:
            tag, post = receipt_tag(message_id), Post(message_id, message.origin)
            await self._write(lambda tx: tx.topics.save_post(self._chat, destination, tag, post))
        return message_id

    async def _show_card(self, case: Case, destination: int, thread_id: int | None, *, refresh: bool) -> None:
        tag = card_tag(case)
        shown = await self._posted(destination, tag)
        if shown and not refresh:
            return
        text = await self.store.read(partial(case_card, chat=self._chat, settings=self.desk.settings))
        text += "\n\n" + self.desk.translate_for_staff(
            "card_how_in_topic" if thread_id else "card_how_in_private"
        )
        if shown and shown.digest == digest(text):
            return
        if shown and await self._edited(destination, shown, text):
            message_id = shown.message_id
        else:
            message_id = await self.api.post(destination, Text(text, plain=True, thread_id=thread_id))
        await self._write(
            lambda tx: tx.topics.save_post(self._chat, destination, tag, Post(message_id, digest(text)))
        )

    async def _edited(self, destination: int, post: Post, text: str) -> bool:
        try:
            await self.api.edit(destination, post.message_id, text)
        except Undeliverable as error:
            return error_mentions(error, "not modified")
        return True

    async def _posted(self, destination: int, tag: str) -> Post | None:
        return await self.store.read(lambda tx: tx.topics.post(self._chat, destination, tag))

    async def _write(self, work: Callable[[Transaction], object]) -> None:
        def unless_erased(tx: Transaction) -> None:
            tx.claims.require(self.claim)
            work(tx)

        await self.store.write(unless_erased)
