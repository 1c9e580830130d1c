"""A turn: store the burst, gather memory and sources, make one model call, commit the reply."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from deskwren.desk import alerts, ratings
from deskwren.desk.handoff import Desk
from deskwren.knowledge.orders.verified import prove_own_phone
from deskwren.language.intents import asks_for_person, is_small_talk
from deskwren.memory import edits
from deskwren.memory.service import MemoryService
from deskwren.text.sanitize import one_line, quoted
from deskwren.turn.burst import Burst, Delivery, PhoneButton, Reply
from deskwren.turn.context import ContextBuilder, TurnContext
from deskwren.turn.draft import Draft
from deskwren.turn.drafter import Drafter, OnPrompt, read_back
from deskwren.turn.limits import flood_notice, is_flooding
from deskwren.turn.requests import with_request
from deskwren.turn.trace import Trace
from deskwren_prompts import translate
from deskwren_storage.errors import ClaimLost
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.store import Store, Transaction

_LONGEST_MISS = 160


@dataclass(frozen=True, slots=True)
class Answerer:
    store: Store
    memory: MemoryService
    desk: Desk
    context_builder: ContextBuilder
    drafter: Drafter

    async def answer(self, burst: Burst, delivery: Delivery, on_prompt: OnPrompt | None = None) -> Reply:
        """The reply is empty when the chat is left to staff."""
        turn, instead = await self.store.write(partial(self._begin, burst, delivery))
        turn = await self.context_builder.with_sections(turn, delivery.check)
        if instead is not None:
            if any(section.records for section in turn.sections):
                # The case's card shows records such as an order that the customer has just verified.
                await self.store.write(lambda tx: self.desk.note_change(tx, burst.chat))
            return instead
        draft = await self.drafter.draft(turn, delivery.check, on_prompt)
        try:
            return await self.store.write(partial(self._commit, turn, draft, delivery))
        except ClaimLost:
            await self.store.write(partial(self._record_calls, draft))
            raise

    async def suggest(self, chat: str, delivery: Delivery, instruction: str = "") -> Draft | None:
        """Draft an answer to the customer's last messages for staff to look at. Nothing is sent."""
        turn = await self.store.read(lambda tx: self.context_builder.read(tx, _last_burst(tx, chat)))
        if not turn.burst.messages:
            return None
        turn = await self.context_builder.with_sections(
            replace(turn, instruction=instruction), delivery.check
        )
        draft = await self.drafter.draft(turn, delivery.check)
        await self.store.write(partial(self._record_calls, draft))
        return draft

    def _begin(self, burst: Burst, delivery: Delivery, tx: Transaction) -> tuple[TurnContext, Reply | None]:
        """Store the burst. If the model is not to answer it, commit what is said instead."""
        delivery.check(tx)
        turn = self.context_builder.read(tx, self._store_burst(tx, burst))
        instead = self._instead_of_an_answer(tx, turn)
        if instead is None:
            return turn, None
        if turn.burst.messages and not burst.trial:
            tx.contacts.mark_unanswered(burst.chat)
        trace = Trace(asked=[message.place for message in turn.burst.messages])
        return replace(turn, bot_answers=False), self._finish(tx, turn, Reply(plain=instead), delivery, trace)

    def _store_burst(self, tx: Transaction, burst: Burst) -> Burst:
        chat, recorder = burst.chat, self.memory.recorder
        stored, counted = [], 0
        for message in burst.messages:
            repeated = tx.messages.with_source(chat, message.source) if message.source else None
            stored.append(repeated or recorder.append_new(tx, chat, _after_the_last(tx, chat, message)))
            # The terminal's messages have no source, and no limit. A repeated turn counts nothing twice.
            counted += bool(message.source and not repeated)
        if counted:
            tx.limits.count_messages(chat, counted)
        if stored and not burst.trial:
            tx.contacts.heard_from(chat, burst.contact)
            # A notice may have waited for this message, as one through a Business connection does.
            tx.watches.mark_chat_due(chat)
        for message in stored:
            if files := burst.files.get(message.source):
                tx.attachments.add(chat, message, *files)
        if burst.own_phone:
            prove_own_phone(tx, chat, burst.own_phone)
        for usage in burst.usages:
            tx.usage.add("voice", usage)
        for source, text in burst.edits:
            edited = edits.edit(tx, recorder, chat, source, text)
            if edited is None:
                continue
            tx.limits.count_messages(chat, 1)
            if any(message.id == edited.id for message in stored):
                stored = [edited if message.id == edited.id else message for message in stored]
            elif not is_flooding(tx, self.desk.settings, chat):
                self.desk.note_change(
                    tx,
                    chat,
                    self.desk.translate_for_staff("staff_edited", text=quoted(edited.text)),
                    [edited.text],
                )
        return replace(burst, messages=stored)

    def _instead_of_an_answer(self, tx: Transaction, turn: TurnContext) -> str | None:
        """None if the model is to answer. Otherwise the fixed text to send, which may be empty."""
        burst, chat = turn.burst, turn.burst.chat
        if not burst.answerable:
            return ""
        # This is checked before relaying, because all chats share the staff group's rate limit.
        if is_flooding(tx, self.desk.settings, chat):
            return flood_notice(tx, chat)
        if not burst.messages:
            return ""
        ratings.pass_on_complaint(self.desk, tx, chat, burst.messages)
        if (notice := self.desk.divert_to_staff(tx, chat, burst.messages)) is not None:
            return notice
        if asks_for_person(burst.own_words):
            self.desk.relay_to_staff(tx, chat, burst.messages)
            return f"{self.desk.ask_for_person(tx, chat)}\n\n{read_back(turn)}".strip()
        return None

    def _commit(self, turn: TurnContext, draft: Draft, delivery: Delivery, tx: Transaction) -> Reply:
        burst = turn.burst
        delivery.check(tx)
        self._record_calls(draft, tx)
        if not turn.may_spend:
            alerts.budget_spent(self.desk, tx)
        if not burst.trial:
            _record_unanswered(tx, burst, draft)
        # Staff may have taken over while the model was writing; its reply is then dropped.
        if (notice := self.desk.divert_to_staff(tx, burst.chat, burst.messages)) is not None:
            return self._finish(tx, turn, Reply(plain=notice), delivery, Trace(draft.trace.asked))
        self.desk.relay_to_staff(tx, burst.chat, burst.messages)
        for section in draft.sections:
            if section.on_reply:
                section.on_reply(tx, draft.text)
        draft, confirmation = with_request(self.desk, tx, turn, draft)
        buttons = [one for each in draft.sections if each.buttons for one in each.buttons(tx, draft.text)]
        if draft.request:
            # No other button stands beside the one that confirms.
            buttons = (
                [confirmation] if confirmation else [one for one in buttons if isinstance(one, PhoneButton)]
            )
        reply = draft.reply(self._involve_staff(tx, turn, draft))
        return self._finish(tx, turn, replace(reply, buttons=buttons), delivery, draft.trace)

    def _involve_staff(self, tx: Transaction, turn: TurnContext, draft: Draft) -> str:
        """Open a case if the draft calls for one, and return what the customer should hear of that."""
        chat, concern = turn.burst.chat, draft.concern
        if concern is None and turn.burst.unopened_file and self.desk.staffed:
            concern = Reason.UNANSWERED
        if concern is None:
            return ""
        if concern is Reason.ASKED:
            return self.desk.ask_for_person(tx, chat, draft.about, already_told=bool(draft.promise))
        model_is_out = not draft.usages and (not turn.may_spend or (draft.failure and draft.failure.outage))
        if model_is_out and concern is Reason.UNANSWERED:
            # An outage raises one alert, not a case for every chat.
            return translate(turn.language, "try_human") if self.desk.staffed else ""
        only_thanks = is_small_talk(turn.burst.text) and self.desk.lately_resolved(tx, chat)
        return "" if only_thanks else self.desk.flag(tx, chat, concern, draft.promise, draft.about)

    def _record_calls(self, draft: Draft, tx: Transaction) -> None:
        """Store what the model calls cost, and alert admins when the model fails or recovers."""
        for usage in draft.usages:
            tx.usage.add("reply", usage)
        if draft.failure and draft.failure.outage:
            alerts.model_down(self.desk, tx, str(draft.failure), covered=draft.by_model)
        elif draft.usages and not draft.failure:
            alerts.model_back(self.desk, tx)

    def _finish(
        self, tx: Transaction, turn: TurnContext, reply: Reply, delivery: Delivery, trace: Trace
    ) -> Reply:
        chat, added = turn.burst.chat, list(turn.burst.messages)
        # The reply is masked too, because a model can read a card number from a photo.
        reply = replace(reply, markdown=self.memory.recorder.cleaned(tx, chat, reply.markdown))
        if reply.text:
            said = Message(Role.AGENT, reply.text, marks=frozenset({Mark.AUTOMATIC}))
            added.append(self.memory.recorder.append(tx, chat, said))
            tx.traces.add(chat, added[-1].place, trace.as_json())
        delivery.finish(tx, reply)
        may_be_due = self.drafter.model and self.memory.may_need_folding(turn.memory, added)
        if may_be_due and self.memory.fold_before(tx, chat):
            tx.summaries.mark_due(chat)
        return reply


def _record_unanswered(tx: Transaction, burst: Burst, draft: Draft) -> None:
    """For the desk's figures. An outage or a shop with no staff opens no case for such a turn."""
    unanswered = draft.concern in (Reason.UNANSWERED, Reason.UNSOURCED)
    if unanswered or not (draft.text or draft.request):
        tx.contacts.mark_unanswered(burst.chat)
    missed = any(section.missed for section in draft.sections) or (unanswered and draft.by_model)
    if missed and (question := one_line(burst.own_words)):
        tx.misses.add(burst.chat, question[:_LONGEST_MISS])


def _after_the_last(tx: Transaction, chat: str, message: Message) -> Message:
    """Date a message after the chat's last one, because a turn recognises its own facts by their time."""
    last = tx.messages.last(chat, 1) if message.at else []
    if message.at and last and last[0].at:
        return replace(message, at=max(message.at, last[0].at + timedelta(microseconds=1)))
    return message


def _last_burst(tx: Transaction, chat: str) -> Burst:
    """The customer's latest messages, which staff have not answered."""
    asked: list[Message] = []
    for message in reversed(tx.messages.last(chat, 20)):
        if message.role is Role.CUSTOMER:
            asked.insert(0, message)
        elif asked and (Mark.AUTOMATIC not in message.marks or len(asked) > 1):
            # A single message may only have asked for a person, so the one before the bot's reply counts.
            break
    return Burst(chat, asked, tx.contacts.get(chat))
