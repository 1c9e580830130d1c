"""The desk's `Notifier` on Telegram. It queues messages to staff and customers in the outbox."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from deskwren.channels.telegram import business
from deskwren.channels.telegram.outbound.outbox import (
    STAFF_LIMIT,
    Card,
    Correction,
    Keyboard,
    Media,
    Text,
    as_text,
    buttons,
    queue,
    read_op,
    with_translation,
)
from deskwren.channels.telegram.outbound.staff_queue import card_tag, priority_of_notices
from deskwren.config.settings import Settings
from deskwren.desk.bans import is_banned
from deskwren.desk.case_card import LAST_MESSAGES, spoken_line, title_of
from deskwren.desk.notifier import Notifier
from deskwren.desk.times import how_long
from deskwren.text.sanitize import QUOTE_MARK, without_bidi
from deskwren.turn.translation import foreign_to_staff
from deskwren_prompts import translate
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.repositories.desk.requests import Request
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.entries import Priority
from deskwren_storage.store import Transaction

RATING = "rating"
RESOLVE = "resolve"
THREAD = "thread"
DECISION = "decide_request"
_DECISION_SECONDS = 365 * 24 * 3600
_TIME_TO_SEND = timedelta(minutes=1)
_MOST_FILES = 10
_LONG_AGO = timedelta(minutes=10)
_BUTTON_SECONDS = 7 * 24 * 3600


class CustomerNotifier(Notifier):
    """For a shop with no staff, whose customers still get their shipping notices."""

    reaches_staff = False

    def tell_customer(self, tx: Transaction, chat: str, text: str) -> None:
        if not is_banned(tx, chat):
            send_to_customer(tx, chat, as_text(text))

    def can_reach(self, tx: Transaction, chat: str) -> bool:
        stored = tx.contacts.get(chat).route
        if not stored:
            return True
        route = business.Route.parse(stored)
        connection = business.known(tx, route.connection)
        return bool(connection and connection.can_reply) and route.is_open(tx.now + _TIME_TO_SEND)


@dataclass(frozen=True, slots=True)
class TelegramNotifier(CustomerNotifier):
    settings: Settings
    reaches_staff = True

    def show_case(self, tx: Transaction, chat: str) -> None:
        case = tx.cases.latest(chat)
        if case is None:
            return
        queue_key, notices = STAFF_SIDE + chat, priority_of_notices(case)
        is_shown = tx.topics.posted_anywhere(chat, card_tag(case))
        queue(tx, queue_key, [Card()], Priority.CARD_EDIT if is_shown else min(notices, Priority.NEW_CARD))
        if notices < Priority.NOTICE:
            tx.outbox.promote(queue_key, Priority.NOTICE, notices)
        if not case.closed_at:
            queue(tx, queue_key, map(read_op, tx.attachments.take(chat, _MOST_FILES)), notices)
            # What led to the case is on its card alone, so it gets one translation below the card.
            if self.settings.translate and tx.state.set(chat, "translated_case", str(case.id)):
                lately = tx.messages.last(chat, LAST_MESSAGES)
                self.tell_staff(tx, chat, "", [one.text for one in lately if one.role is Role.CUSTOMER])

    def relay(self, tx: Transaction, chat: str, messages: Sequence[Message]) -> None:
        lines = [spoken_line(message, self.settings.staff_language) for message in messages]
        if messages and (sent_at := messages[0].at) and tx.now - sent_at > _LONG_AGO:
            lines.insert(
                0, translate(self.settings.staff_language, "staff_sent_ago", age=how_long(tx.now - sent_at))
            )
        self.tell_staff(tx, chat, "\n".join(lines), [message.text for message in messages])

    def tell_staff(self, tx: Transaction, chat: str, text: str, quotes: Sequence[str] = ()) -> None:
        parts = as_text(without_bidi(text), limit=STAFF_LIMIT)
        # A customer's long line goes on in the next post, where it must not pass for a line of ours.
        parts[1:] = [
            part if before.text.endswith("\n") else Text(QUOTE_MARK + part.text)
            for before, part in pairwise(parts)
        ]
        parts = with_translation(parts, foreign_to_staff(tx, self.settings, chat, quotes))
        queue(tx, STAFF_SIDE + chat, parts, priority_of_notices(tx.cases.latest(chat)), plain=True)

    def offer_to_resolve(self, tx: Transaction, case: Case, text: str) -> None:
        callback = tx.callbacks.make(RESOLVE, case.chat, {"case": case.id}, _BUTTON_SECONDS)
        post_for_staff(
            tx,
            case.chat,
            text,
            buttons(callback, {"yes": translate(self.settings.staff_language, "staff_resolve")}),
        )

    def alert(self, tx: Transaction, text: str) -> None:
        post_for_staff(tx, "", text)

    def tell_admins(self, tx: Transaction, chat: str, text: str, quotes: Sequence[str] = ()) -> None:
        foreign = foreign_to_staff(tx, self.settings, chat, quotes)
        post_for_staff(tx, "", f"{title_of(tx, chat)}\n{text}", about=[chat], to_translate=foreign)

    def ask_to_decide(self, tx: Transaction, request: Request, text: str) -> None:
        callback = tx.callbacks.make(DECISION, request.chat, {"request": request.id}, _DECISION_SECONDS)
        language = self.settings.staff_language
        labels = {one: translate(language, f"staff_request_{one}") for one in ("done", "declined")}
        post_for_staff(tx, request.chat, text, buttons(callback, labels))

    def ask_rating(self, tx: Transaction, case: Case, text: str) -> None:
        callback = tx.callbacks.make(RATING, case.chat, {"case": case.id}, _BUTTON_SECONDS)
        stars = {str(count): f"{count} ★" for count in range(1, 6)}
        send_to_customer(tx, case.chat, as_text(text, buttons(callback, stars)))


def post_for_staff(
    tx: Transaction,
    chat: str,
    text: str,
    keyboard: Keyboard = (),
    *,
    private: bool = False,
    about: Sequence[str] = (),
    to_translate: str = "",
    origin: str = "",
) -> None:
    queue(
        tx,
        STAFF_SIDE + chat,
        with_translation(as_text(without_bidi(text), keyboard, STAFF_LIMIT), to_translate),
        plain=True,
        private=private,
        about=about,
        origin=origin,
    )


def send_to_customer(
    tx: Transaction, chat: str, parts: Sequence[Text | Media | Correction], *, from_staff: bool = False
) -> None:
    """Send to the topic and Business connection, if any, of the customer's last message."""
    route, thread_id = tx.contacts.get(chat).route, int(tx.state.get(chat, THREAD) or 0)
    queue(tx, chat, parts, route=route, thread_id=thread_id, from_staff=from_staff)
