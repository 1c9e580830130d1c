"""The desk's timed work: due promises, reminders of waiting cases, idle cases and the daily digest."""

from dataclasses import replace
from datetime import timedelta

from deskwren.desk.handoff import Desk
from deskwren.desk.stats import figures, report
from deskwren.desk.times import how_long
from deskwren.text.sanitize import quoted
from deskwren_storage.repositories.desk.cases import Case, Reason
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction

MOST_REMINDERS = 3
_BATCH = 100


def follow_up(desk: Desk, tx: Transaction) -> None:
    for promise in tx.promises.newly_due(_BATCH):
        tx.promises.mark_raised(promise)
        if desk.staffed:
            if tx.cases.current(promise.chat) is None:
                desk.open(tx, promise.chat, Reason.PROMISED)
            desk.notifier.show_case(tx, promise.chat)
            desk.notifier.tell_staff(
                tx, promise.chat, desk.translate_for_staff("staff_promise_due", text=quoted(promise.text))
            )
    for case in tx.cases.needing_attention(_BATCH):
        if case.remind_at and case.remind_at <= tx.now:
            _remind_staff(desk, tx, case)
        else:
            _close_idle(desk, tx, case)
    _send_digest(desk, tx)


def _remind_staff(desk: Desk, tx: Transaction, case: Case) -> None:
    pause = timedelta(minutes=desk.settings.raise_minutes * 2 ** (case.raises + 1))
    again = desk.next_open(tx.now + pause) if case.raises + 1 < MOST_REMINDERS else None
    # The bot helps again if nobody has come at all, or if those who came have stopped or gone home.
    gone_home = desk.next_open(tx.now) > tx.now
    bot_returns = case.silent and (case.picked_up_at is None or again is None or gone_home)
    tx.cases.save(
        replace(case, raises=case.raises + 1, remind_at=again, silent=case.silent and not bot_returns)
    )
    desk.notifier.show_case(tx, case.chat)
    desk.notifier.tell_staff(
        tx, case.chat, desk.translate_for_staff("staff_still_waiting", age=how_long(tx.now - case.opened_at))
    )
    if bot_returns and tx.state.get(SHOP, "paused") is None:
        desk.tell_customer(tx, case.chat, "staff_busy", with_hours=True)


def _close_idle(desk: Desk, tx: Transaction, case: Case) -> None:
    desk.close(tx, case)
    if case.silent and case.waiting and tx.state.get(SHOP, "paused") is None:
        desk.tell_customer(tx, case.chat, "bot_back")


def _send_digest(desk: Desk, tx: Transaction) -> None:
    hour = desk.settings.digest_hour
    if hour is None or not desk.staffed:
        return
    day = (tx.now.astimezone(desk.settings.timezone) - timedelta(hours=hour)).date().isoformat()
    last = tx.state.get(SHOP, "digest")
    # A new shop only notes the day, and a day with no chats gets no digest.
    if (last is None or last < day) and tx.state.set(SHOP, "digest", day) and last:
        found = figures(tx, timedelta(days=1), desk.settings)
        if found.chats:
            desk.notifier.alert(tx, report(found, desk.settings.staff_language))
