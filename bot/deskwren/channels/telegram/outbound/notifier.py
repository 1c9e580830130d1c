"""The desk's `Notifier` on Telegram. It queues messages to staff and customers in the outbox."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from deskwren.channels.telegram.outbound.outbox import (
    MESSAGE_LIMIT,
    Card,
    Keyboard,
    Media,
    Text,
    as_text,
    buttons,
    queue,
    read_op,
)
from deskwren.desk.case_card import spoken_line
from deskwren.desk.notifier import Notifier
from deskwren.desk.times import how_long
from deskwren.text.sanitize import QUOTE_MARK, without_bidi
from deskwren_prompts import translate
from deskwren_storage.records import Message
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.store import Transaction

RATING = "rating"
THREAD = "thread"
_MOST_FILES = 10
_LONG_AGO = timedelta(minutes=10)
_RATING_SECONDS = 7 * 24 * 3600
# In private, each post is headed by the customer's name.
_STAFF_LIMIT = MESSAGE_LIMIT - 130


@dataclass(frozen=True, slots=True)
class TelegramNotifier(Notifier):
    language: str

    def show_case(self, tx: Transaction, chat: str) -> None:
        queue(tx, STAFF_SIDE + chat, [Card()])
        if tx.cases.current(chat):
            queue(tx, STAFF_SIDE + chat, map(read_op, tx.attachments.take(chat, _MOST_FILES)))

    def relay(self, tx: Transaction, chat: str, messages: Sequence[Message]) -> None:
        lines = [spoken_line(message, self.language) for message in messages]
        if messages and (sent_at := messages[0].at) and tx.now - sent_at > _LONG_AGO:
            lines.insert(0, translate(self.language, "staff_sent_ago", age=how_long(tx.now - sent_at)))
        self.tell_staff(tx, chat, "\n".join(lines))

    def tell_staff(self, tx: Transaction, chat: str, text: str) -> None:
        parts = as_text(without_bidi(text), limit=_STAFF_LIMIT)
        # A customer's long line goes on in the next post, where it must not pass for a line of ours.
        parts[1:] = [
            part if before.text.endswith("\n") else Text(QUOTE_MARK + part.text)
            for before, part in pairwise(parts)
        ]
        queue(tx, STAFF_SIDE + chat, parts, plain=True)

    def alert(self, tx: Transaction, text: str) -> None:
        post_for_staff(tx, "", text)

    def tell_customer(self, tx: Transaction, chat: str, text: str) -> None:
        send_to_customer(tx, chat, as_text(text))

    def ask_rating(self, tx: Transaction, case: Case, text: str) -> None:
        callback = tx.callbacks.make(RATING, case.chat, {"case": case.id}, _RATING_SECONDS)
        stars = {str(count): f"{count} ★" for count in range(1, 6)}
        send_to_customer(tx, case.chat, as_text(text, buttons(callback, stars)))


def post_for_staff(
    tx: Transaction, chat: str, text: str, keyboard: Keyboard = (), *, private: bool = False
) -> None:
    queue(
        tx,
        STAFF_SIDE + chat,
        as_text(without_bidi(text), keyboard, _STAFF_LIMIT),
        plain=True,
        private=private,
    )


def send_to_customer(
    tx: Transaction, chat: str, parts: Sequence[Text | Media], *, from_staff: bool = False
) -> None:
    """Send to the topic and Business connection, if any, of the customer's last message."""
    route, thread_id = tx.contacts.get(chat).route, int(tx.state.get(chat, THREAD) or 0)
    queue(tx, chat, parts, route=route, thread_id=thread_id, from_staff=from_staff)
