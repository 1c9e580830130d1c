"""Following up a low rating: the customer is asked what went wrong, and the shop hears the answer."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from deskwren.desk.handoff import Desk
from deskwren.text.sanitize import one_line
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction

HIGHEST_LOW_RATING = 2
_ASKED_UNTIL = "complaint_until"
ANSWER_WITHIN = timedelta(days=1)
_LONGEST_COMPLAINT = 1500


def ask_what_went_wrong(desk: Desk, tx: Transaction, chat: str, rating: int) -> None:
    tx.state.set(chat, _ASKED_UNTIL, (tx.now + ANSWER_WITHIN).isoformat())
    desk.tell_customer(tx, chat, "rated_low")
    _tell_shop(desk, tx, chat, desk.translate_for_staff("staff_low_rating", rating=rating))


def pass_on_complaint(desk: Desk, tx: Transaction, chat: str, burst: Sequence[Message]) -> None:
    """If these are the customer's first words since they were asked, the shop gets them."""
    if until := tx.state.get(chat, _ASKED_UNTIL):
        tx.state.unset(chat, _ASKED_UNTIL)
        if tx.now < datetime.fromisoformat(until):
            text = one_line(" ".join(message.text for message in burst))[:_LONGEST_COMPLAINT]
            _tell_shop(desk, tx, chat, desk.translate_for_staff("staff_complaint", text=text), [text])


def _tell_shop(desk: Desk, tx: Transaction, chat: str, text: str, quotes: Sequence[str] = ()) -> None:
    """The colleague who had the case reads its topic, and the shop's owner may not."""
    desk.notifier.tell_staff(tx, chat, text, quotes)
    if desk.settings.staff_group and desk.settings.admins:
        desk.notifier.tell_admins(tx, chat, text, quotes)
