"""The desk's line to staff and customers, through the outbox."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwren.channels.telegram.outgoing import MESSAGE_LIMIT, Keyboard, as_text, buttons, queue
from deskwren.desk.card import spoken_line
from deskwren_storage.cases import Case
from deskwren_storage.chats import STAFF_SIDE
from deskwren_storage.queues import Payload
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction

RATING = "rating"
_MOST_FILES = 10
_RATING_SECONDS = 7 * 24 * 3600
# In private, each post is headed by the customer's name.
_STAFF_LIMIT = MESSAGE_LIMIT - 130


@dataclass(frozen=True, slots=True)
class TelegramLine:
    language: str

    def show_case(self, tx: Transaction, chat: str) -> None:
        queue(tx, STAFF_SIDE + chat, [{"op": "card"}])
        if tx.cases.current(chat):
            queue(tx, STAFF_SIDE + chat, tx.attachments.take(chat, _MOST_FILES))

    def relay(self, tx: Transaction, chat: str, messages: Sequence[Message]) -> None:
        self.tell_staff(tx, chat, "\n".join(spoken_line(message, self.language) for message in messages))

    def tell_staff(self, tx: Transaction, chat: str, text: str) -> None:
        post_for_staff(tx, chat, text)

    def alert(self, tx: Transaction, text: str) -> None:
        post_for_staff(tx, "", text)

    def tell_customer(self, tx: Transaction, chat: str, text: str) -> None:
        send_to_customer(tx, chat, as_text(text))

    def ask_rating(self, tx: Transaction, case: Case, text: str) -> None:
        offer = tx.offers.make(RATING, case.chat, {"case": case.id}, _RATING_SECONDS)
        stars = {str(count): f"{count} ★" for count in range(1, 6)}
        send_to_customer(tx, case.chat, as_text(text, buttons(offer, stars)))


def post_for_staff(tx: Transaction, chat: str, text: str, keyboard: Keyboard = ()) -> None:
    queue(tx, STAFF_SIDE + chat, as_text(text, keyboard, _STAFF_LIMIT), plain=True)


def send_to_customer(
    tx: Transaction, chat: str, parts: Sequence[Payload], *, from_staff: bool = False
) -> None:
    """It goes the way that the customer last wrote."""
    queue(tx, chat, parts, route=tx.contacts.get(chat).route, from_staff=from_staff)
