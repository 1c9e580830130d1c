"""A turn: remember the burst, gather what bears on it, make one model call, commit the reply."""

from dataclasses import dataclass, replace
from functools import partial

from deskwren.cues import has_cue, is_small_talk, sentence_with
from deskwren.desk import alerts
from deskwren.desk.handoff import Desk
from deskwren.memory.bank import MemoryBank
from deskwren.text import one_line
from deskwren.turn.brief import Brief, Briefing
from deskwren.turn.burst import Burst, Delivery
from deskwren.turn.draft import Draft
from deskwren.turn.drafting import Drafter, OnPrompt
from deskwren_prompts import say
from deskwren_storage.cases import Reason
from deskwren_storage.errors import ClaimLost
from deskwren_storage.records import Kind, Mark, Message, Role
from deskwren_storage.store import Store, Transaction

_LONGEST_MISS = 160


@dataclass(frozen=True, slots=True)
class Answerer:
    store: Store
    bank: MemoryBank
    desk: Desk
    briefing: Briefing
    drafter: Drafter

    async def answer(self, burst: Burst, delivery: Delivery, on_prompt: OnPrompt | None = None) -> str:
        """Return the reply, which is empty when the chat is left to staff."""
        burst, reply = await self.store.write(partial(self._begin, burst, delivery))
        if reply is not None:
            return reply
        brief = await self.briefing.gather(burst, delivery.check)
        draft = await self.drafter.draft(brief, on_prompt)
        try:
            return await self.store.write(partial(self._commit, brief, draft, delivery))
        except ClaimLost:
            await self.store.write(partial(self._account, draft))
            raise

    async def suggest(self, chat: str, delivery: Delivery) -> Draft | None:
        """Draft an answer to the customer's last messages for staff to look at. Nothing is sent."""
        burst = await self.store.read(partial(_last_burst, chat))
        if not burst.messages:
            return None
        draft = await self.drafter.draft(await self.briefing.gather(burst, delivery.check))
        await self.store.write(partial(self._account, draft))
        return draft

    def _begin(self, burst: Burst, delivery: Delivery, tx: Transaction) -> tuple[Burst, str | None]:
        """Store the burst. If the bot is not to answer it, end the turn here."""
        delivery.check(tx)
        tx.contacts.heard_from(burst.chat, burst.contact)
        burst = replace(
            burst, messages=[self.bank.recorder.append(tx, burst.chat, one) for one in burst.messages]
        )
        reply = self.desk.hold(tx, burst.chat, burst.messages)
        if reply is None and sentence_with("person", burst.own_words):
            self.desk.follow(tx, burst.chat, burst.messages)
            reply = self.desk.ask_for_person(tx, burst.chat)
        if reply is not None:
            self._finish(tx, burst.chat, reply, delivery)
        return burst, reply

    def _commit(self, brief: Brief, draft: Draft, delivery: Delivery, tx: Transaction) -> str:
        burst = brief.burst
        delivery.check(tx)
        self._account(draft, tx)
        # Staff may have taken over while the model was writing; its reply is then dropped.
        reply = self.desk.hold(tx, burst.chat, burst.messages)
        if reply is None:
            self.desk.follow(tx, burst.chat, burst.messages)
            reply = "\n\n".join(filter(None, [draft.text, self._involve_staff(tx, brief, draft)]))
        if _found_no_article(brief):
            tx.misses.add(burst.chat, one_line(burst.own_words)[:_LONGEST_MISS])
        self._finish(tx, burst.chat, reply, delivery)
        return reply

    def _involve_staff(self, tx: Transaction, brief: Brief, draft: Draft) -> str:
        """Open a case if the draft calls for one, and return what the customer should hear of that."""
        chat = brief.burst.chat
        if draft.concern is None:
            return ""
        if draft.failure:
            # An outage raises one alert, not a case for every chat.
            return say(brief.language, "try_human") if self.desk.staffed else ""
        if (
            draft.concern is not Reason.UNSOURCED
            and is_small_talk(brief.burst.text)
            and self.desk.lately_resolved(tx, chat)
        ):
            return ""
        return self.desk.flag(tx, chat, draft.concern, draft.promise)

    def _account(self, draft: Draft, tx: Transaction) -> None:
        for usage in draft.usages:
            tx.usage.add("reply", usage)
        if draft.failure:
            alerts.model_down(self.desk, tx, str(draft.failure))
        elif draft.usages:
            alerts.model_back(self.desk, tx)

    def _finish(self, tx: Transaction, chat: str, reply: str, delivery: Delivery) -> None:
        if reply:
            self.bank.recorder.append(tx, chat, Message(Role.AGENT, reply, marks=frozenset({Mark.AUTOMATIC})))
        delivery.finish(tx, reply)
        if self.drafter.model and self.bank.fold_before(tx, chat):
            tx.summaries.mark_due(chat)


def _found_no_article(brief: Brief) -> bool:
    text = brief.burst.own_words
    if brief.passages or not has_cue("question", text) or is_small_talk(text):
        return False
    about_themselves = (Kind.NAME, Kind.ORDER, Kind.EMAIL, Kind.PHONE, "whose", "everything", "order_status")
    return not any(has_cue(cue, text) for cue in about_themselves)


def _last_burst(chat: str, tx: Transaction) -> Burst:
    asked: list[Message] = []
    for message in reversed(tx.messages.last(chat, 20)):
        if message.role is Role.CUSTOMER:
            asked.insert(0, message)
        elif asked and (Mark.AUTOMATIC not in message.marks or len(asked) > 1):
            # One message is not enough to stop at a bot's reply: it may only have asked for a person.
            break
    return Burst(chat, asked, tx.contacts.get(chat))
