"""Who answers a chat, the bot or staff, and how it passes from one to the other."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from deskwren.config.settings import Settings
from deskwren.desk.case_subject import began_urgently, urgent_words
from deskwren.desk.closing import is_unanswered, needs_no_answer
from deskwren.desk.notifier import Notifier
from deskwren.desk.times import when
from deskwren.memory import edits
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import language_of
from deskwren_prompts import translate
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.desk.cases import Case, Reason
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction

_BOT_PROMISE = timedelta(hours=4)
_ASKING_AGAIN_SECONDS = 600
_LATELY_RESOLVED = timedelta(days=1)


class Desk:
    """Every method joins the caller's transaction. Those for customers return what to tell them."""

    def __init__(self, settings: Settings, recorder: Recorder, notifier: Notifier | None = None) -> None:
        self.settings = settings
        self.staffed = notifier is not None and notifier.reaches_staff
        self.notifier = notifier or Notifier()
        self._recorder = recorder

    def next_open(self, now: datetime) -> datetime:
        return self.settings.hours.next_open(now, self.settings.timezone)

    # The customer's side

    def divert_to_staff(self, tx: Transaction, chat: str, burst: Sequence[Message]) -> str | None:
        """Relay the burst to staff if they have the chat. Return the notice for the customer, or None."""
        if not self.staffed:
            return None
        owner_until = tx.state.get(chat, "owner_until")
        # The owner sees only what is written to their own account.
        if owner_until and tx.now < datetime.fromisoformat(owner_until) and tx.contacts.get(chat).route:
            self.relay_to_staff(tx, chat, burst)
            return ""
        case, pause = tx.cases.current(chat), tx.state.get(SHOP, "paused")
        if not pause and not (case and case.silent):
            return None
        if case:
            self.relay_to_staff(tx, chat, burst)
        elif self.lately_resolved(tx, chat) and needs_no_answer(tx, chat, burst):
            return ""
        else:
            self.open(tx, chat, Reason.PAUSED)
        if pause and not (case and case.silent) and tx.state.set(chat, "told_of_pause", pause):
            return self._with_hours(tx, chat, "paused")
        return ""

    def relay_to_staff(self, tx: Transaction, chat: str, burst: Sequence[Message]) -> None:
        """Pass the messages on to staff, if the chat has an open case."""
        case = tx.cases.current(chat) if self.staffed else None
        if case is None:
            return
        is_done = not case.waiting and needs_no_answer(tx, chat, burst)
        turns_urgent = not case.urgent and bool(urgent_words(burst))
        if turns_urgent:
            # The model's earlier words would hide what has come up.
            case = replace(case, urgent=True, about="")
            tx.cases.save(case)
        if (case.silent or turns_urgent) and case.remind_at is None and not is_done:
            tx.cases.save(self._awaiting_staff(case, tx.now))
        self.notifier.show_case(tx, chat)
        self.notifier.relay(tx, chat, burst)
        if turns_urgent:
            self.notifier.tell_staff(tx, chat, self.translate_for_staff("case_urgent"))
        # Each message from staff moves `idle_at`, so the button is offered once for each.
        if is_done and tx.state.set(chat, "offered_to_resolve", f"{case.id} {case.idle_at}"):
            self.notifier.offer_to_resolve(tx, case, self.translate_for_staff("staff_seems_done"))

    def note_change(self, tx: Transaction, chat: str, news: str = "", quotes: Sequence[str] = ()) -> None:
        """Bring an open case's card up to date after the chat's past has changed."""
        if tx.cases.current(chat):
            self.notifier.show_case(tx, chat)
            self.notifier.tell_staff(tx, chat, news, quotes)

    def ask_for_person(
        self, tx: Transaction, chat: str, about: str = "", *, already_told: bool = False
    ) -> str:
        """`already_told` means that the reply itself says that staff have been asked."""
        is_open = self.next_open(tx.now) == tx.now
        earlier = tx.cases.current(chat)
        case = earlier or self.open(tx, chat, Reason.ASKED, about)
        if not self.staffed:
            return translate(language_of(tx, chat), "no_staff")
        case = replace(case, reason=Reason.ASKED, about=about or case.about, silent=case.silent or is_open)
        tx.cases.save(self._awaiting_staff(case, tx.now))
        if earlier:
            self.notifier.show_case(tx, chat)
            # All chats share the staff group's few posts a minute, so asking over and over adds none.
            if tx.state.set(chat, "asked_again", f"{case.id} {tx.now.timestamp() // _ASKING_AGAIN_SECONDS}"):
                self.notifier.tell_staff(tx, chat, self.translate_for_staff("staff_asked_again"))
        bot_helps = not case.silent and tx.state.get(SHOP, "paused") is None
        return self._with_hours(tx, chat, "" if already_told else "flagged" if bot_helps else "handing_over")

    def flag(self, tx: Transaction, chat: str, reason: Reason, promise: str = "", about: str = "") -> str:
        """Ask staff to look, while the bot goes on helping.

        With a `promise`, the reply already says that staff will follow up, so that notice is left out.
        """
        if promise:
            tx.promises.upsert_bot_promise(chat, promise, self.next_open(tx.now) + _BOT_PROMISE)
        earlier = tx.cases.current(chat)
        is_new = earlier is None
        if earlier is None:
            self.open(tx, chat, reason, about)
        else:
            case = replace(
                earlier, about=about or earlier.about, urgent=earlier.urgent or reason is Reason.URGENT
            )
            tx.cases.save(case if case.remind_at else self._awaiting_staff(case, tx.now))
            if case.urgent and not earlier.urgent:
                self.notifier.tell_staff(tx, chat, self.translate_for_staff("case_urgent"))
        if not self.staffed:
            return translate(language_of(tx, chat), "no_staff") if promise or is_new else ""
        return self._with_hours(tx, chat, "" if promise else "flagged") if is_new else ""

    def lately_resolved(self, tx: Transaction, chat: str) -> bool:
        case = tx.cases.latest(chat)
        return bool(case and case.resolved and case.closed_at and tx.now - case.closed_at < _LATELY_RESOLVED)

    # The staff's side

    def take(self, tx: Transaction, chat: str) -> None:
        self._pick_up(tx, chat, "")
        self.notifier.show_case(tx, chat)

    def _pick_up(self, tx: Transaction, chat: str, author: str) -> None:
        case = tx.cases.current(chat) or tx.cases.open(chat, Reason.TAKEN)
        tx.cases.save(replace(_answered(case, tx.now, author), silent=True, idle_at=self._idle_at(tx.now)))

    def staff_wrote(self, tx: Transaction, chat: str, author: str = "", *, takes_over: bool = True) -> None:
        """Unless `takes_over` is false, the bot stops answering at once.

        Memory and the card wait for `delivered` or `not_delivered`.
        """
        tx.promises.delete_bot_promises(chat)
        if takes_over:
            self._pick_up(tx, chat, author)
        elif case := tx.cases.current(chat):
            tx.cases.save(replace(_answered(case, tx.now, author), idle_at=self._idle_at(tx.now)))

    def delivered(
        self, tx: Transaction, chat: str, text: str, author: str = "", *, source: str | None = None
    ) -> None:
        self._recorder.append(tx, chat, Message(Role.AGENT, text, author=author, source=source))
        self.notifier.show_case(tx, chat)

    def corrected(self, tx: Transaction, chat: str, source: str, text: str) -> None:
        """Staff have changed a message that the customer has. Empty text means that it was taken back."""
        if text:
            edits.edit(tx, self._recorder, chat, source, text, keep_earlier=False)
        else:
            edits.delete(tx, self._recorder, chat, [source])
            case = tx.cases.current(chat)
            if case and not case.waiting and is_unanswered(tx, case):
                tx.cases.save(self._awaiting_staff(case, tx.now))
        self.notifier.show_case(tx, chat)

    def not_delivered(self, tx: Transaction, chat: str, cause: str) -> None:
        self.notifier.show_case(tx, chat)
        self.notifier.tell_staff(tx, chat, self.translate_for_staff("staff_not_delivered", cause=cause))

    def owner_wrote(self, tx: Transaction, chat: str, message: Message) -> None:
        """The owner has typed in their own account. That opens no case: the bot steps back for a while."""
        self._recorder.append(tx, chat, message)
        tx.state.set(
            chat, "owner_until", (tx.now + timedelta(minutes=self.settings.step_back_minutes)).isoformat()
        )
        tx.promises.delete_bot_promises(chat)
        if case := tx.cases.current(chat):
            # Nobody types /resolve in a Business chat, so the case must not keep the bot silent for ever.
            tx.cases.save(replace(_answered(case, tx.now, message.author), silent=False))
            self.notifier.show_case(tx, chat)

    def remind(self, tx: Transaction, chat: str, text: str, due_at: datetime) -> None:
        tx.promises.add(chat, text, due_at, by_staff=True)
        self.notifier.show_case(tx, chat)

    def resolve(self, tx: Transaction, chat: str) -> bool:
        """Give the chat back to the bot. Reminders that are not yet due stay."""
        case = tx.cases.current(chat)
        if case is None:
            return False
        tx.promises.delete_bot_promises(chat)
        tx.promises.delete_reminded(chat)
        self.close(tx, replace(case, resolved=True))
        # A customer who neither asked for staff nor heard from them has nothing to rate.
        if case.picked_up_at or case.reason is Reason.ASKED:
            self.notifier.ask_rating(tx, case, translate(language_of(tx, chat), "resolved"))
        return True

    def pause(self, tx: Transaction) -> None:
        if tx.state.get(SHOP, "paused") is None:
            tx.state.set(SHOP, "paused", tx.now.isoformat())

    def resume(self, tx: Transaction) -> None:
        if tx.state.unset(SHOP, "paused"):
            # Their cards say that the bot is silent.
            for case in tx.cases.all_open():
                if not case.silent:
                    self.notifier.show_case(tx, case.chat)

    # Cases

    def open(self, tx: Transaction, chat: str, reason: Reason, about: str = "") -> Case:
        case = tx.cases.open(chat, reason)
        case = replace(case, about=about, urgent=reason is Reason.URGENT or began_urgently(tx, case))
        case = self._awaiting_staff(case, tx.now)
        tx.cases.save(case)
        self.notifier.show_case(tx, chat)
        return case

    def close(self, tx: Transaction, case: Case) -> None:
        tx.cases.save(replace(case, closed_at=tx.now, silent=False, remind_at=None))
        self.notifier.show_case(tx, case.chat)

    def on_staff_unreachable(self, tx: Transaction, chat: str) -> None:
        """No member of staff could be notified, so the customer must not be left waiting for one."""
        case = tx.cases.current(chat)
        if case and not case.picked_up_at:
            tx.cases.save(replace(case, silent=False))
            if tx.state.set(chat, "told_of_no_staff", str(case.id)) or case.silent:
                self.tell_customer(tx, chat, "no_staff")

    def tell_customer(self, tx: Transaction, chat: str, key: str, *, with_hours: bool = False) -> None:
        text = self._with_hours(tx, chat, key) if with_hours else translate(language_of(tx, chat), key)
        self.say(tx, chat, text)

    def say(self, tx: Transaction, chat: str, text: str) -> None:
        self.remember_said(tx, chat, text)
        self.notifier.tell_customer(tx, chat, text)

    def remember_said(self, tx: Transaction, chat: str, text: str) -> None:
        self._recorder.append(tx, chat, Message(Role.AGENT, text, marks=frozenset({Mark.AUTOMATIC})))

    def translate_for_staff(self, key: str, /, **values: object) -> str:
        return translate(self.settings.staff_language, key, **values)

    def _with_hours(self, tx: Transaction, chat: str, key: str) -> str:
        language, back = language_of(tx, chat), self.next_open(tx.now)
        parts = [translate(language, key)] if key else []
        if back > tx.now:
            parts.append(translate(language, "staff_back", when=when(back, self.settings.timezone, language)))
        return " ".join(parts)

    def _awaiting_staff(self, case: Case, now: datetime) -> Case:
        """Start the case's timers afresh, since the customer needs staff now."""
        # A need that comes on Friday night must still be there on Monday. But while the bot is silent,
        # the first reminder cannot wait so long: it is what brings the bot back.
        opening = self.next_open(now)
        remind_at = self._remind_at(now if case.silent else opening) if self.staffed else None
        return replace(case, remind_at=remind_at, raises=0, idle_at=self._idle_at(opening))

    def _remind_at(self, start: datetime) -> datetime:
        return start + timedelta(minutes=self.settings.raise_minutes)

    def _idle_at(self, start: datetime) -> datetime:
        return start + timedelta(hours=self.settings.idle_hours)


def _answered(case: Case, now: datetime, author: str) -> Case:
    return replace(
        case, picked_up_at=case.picked_up_at or now, owner=case.owner or author, remind_at=None, raises=0
    )
