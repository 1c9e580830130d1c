"""Asking each question through real turns, in a copy of the shop."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from time import monotonic

from deskwren.app import Parts, open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.desk.notifier import Notifier
from deskwren.evaluation import scoring
from deskwren.evaluation.history import PastQuestion
from deskwren.evaluation.questions import Question
from deskwren.evaluation.result import Result
from deskwren.llm import fallback
from deskwren.memory.service import current_facts
from deskwren.turn.burst import Burst, Reply
from deskwren.turn.prompt import Prompt
from deskwren.turn.trace import Trace
from deskwren_storage.maintenance.sandbox import Sandbox
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.memory.summaries import Summary
from deskwren_storage.store import Transaction

_CHAT = "eval"
_MOST_FOLDS = 3
_EVER = datetime.fromtimestamp(0, UTC)
# A second model or a spent budget would put other answers in place of the model's.
_OVERRIDES = {"fallback_model": None, "fallback_base_url": None, "fallback_api_key": None, "daily_tokens": 0}


@dataclass(frozen=True, slots=True)
class _Turn:
    reply: Reply
    first_prompt: Prompt | None
    trace: Trace


class Evaluator:
    def __init__(self, settings: Settings, sandbox: Sandbox, parts: Parts) -> None:
        self._settings = settings
        self._sandbox = sandbox
        self._store = sandbox.store
        self._parts = parts
        self._waited_for_model = False
        self._summaries: dict[str, Summary] = {}
        """The last one made for each replayed chat, which its next question need not pay for again."""

    async def ask(self, question: Question) -> Result:
        await self._prepare()
        bursts = [[Message(Role.CUSTOMER, text)] for text in question.turns]
        return await self._converse(question, _CHAT, bursts)

    async def replay(self, past: PastQuestion) -> Result:
        await self._prepare()
        self._sandbox.copy_chat_before(past.chat, past.burst[0].place)
        await self._store.write(lambda tx: self._complete_memory(tx, past.chat))
        burst = [Message(one.role, one.text, one.at, marks=one.marks) for one in past.burst]
        result = await self._converse(past.question, past.chat, [burst])
        self._summaries[past.chat] = await self._store.read(lambda tx: tx.summaries.get(past.chat))
        return replace(result, original_reply=past.original_reply)

    async def _prepare(self) -> None:
        """Once the model is down its calls fail at once, so a short outage would fail every question left."""
        self._sandbox.clear()
        if not (models := self._parts.models):
            return
        if models.outage and not self._waited_for_model:
            await asyncio.sleep(fallback.FIRST_PROBE_SECONDS)
        await models.probe()
        self._waited_for_model = models.outage is not None

    def _complete_memory(self, tx: Transaction, chat: str) -> None:
        if tx.facts.mentions.are_missing(chat):
            self._parts.memory.recorder.reread(tx, chat)
        stored = tx.summaries.get(chat)
        if (made := self._summaries.get(chat)) and made.cursor > stored.cursor:
            tx.summaries.advance(chat, stored, made.text, made.cursor)

    async def _converse(self, question: Question, chat: str, bursts: Sequence[list[Message]]) -> Result:
        started = monotonic()
        failure = None
        for messages in bursts:
            unsummarised = await self._summarise(chat)
            turn = await self._take_turn(chat, messages)
            failure = failure or self._failure_in(turn.trace) or unsummarised
        result = await self._store.read(lambda tx: self._scored(tx, question, chat, turn))
        if failure:
            correct = False if question.answers else None
            result = replace(result, failure=failure, correct=correct, reply="", handed_over=False)
        return replace(result, seconds=round(monotonic() - started, 2))

    async def _summarise(self, chat: str) -> str | None:
        """Fold what a worker would have folded by now, within a bound. Return the failure, if any."""
        for _ in range(_MOST_FOLDS):
            if not (
                self._parts.models and await self._parts.summariser.fold(chat, self._parts.models.memory)
            ):
                break
        failed = await self._store.read(lambda tx: tx.summaries.failures(chat))
        return "The model did not summarise the earlier messages." if failed else None

    async def _take_turn(self, chat: str, messages: list[Message]) -> _Turn:
        prompts: list[Prompt] = []
        contact = await self._store.read(lambda tx: tx.contacts.get(chat))
        burst = Burst(chat, messages, contact, trial=True, has_phone_button=True)
        reply = await self._parts.answerer.answer(burst, Direct(), prompts.append)
        traces = await self._store.read(lambda tx: tx.traces.latest(chat, 1)) if reply.text else {}
        trace = next(map(Trace.from_json, traces.values()), Trace())
        return _Turn(reply, next(iter(prompts), None), trace)

    def _failure_in(self, trace: Trace) -> str | None:
        if self._parts.models and trace.by_rules:
            return trace.failure or "The model's reply was empty."
        return None

    def _scored(self, tx: Transaction, question: Question, chat: str, turn: _Turn) -> Result:
        calls, prompt_tokens, completion_tokens = tx.usage.totals(_EVER)
        # Our own notices, such as when staff are back, have figures that are not the model's answer.
        answer = turn.reply.markdown or ("" if self._parts.models else turn.reply.text)
        return Result(
            question,
            turn.reply.text,
            evidence_shown=scoring.evidence_shown(question.evidence, turn.first_prompt),
            correct=scoring.is_correct(question.answers, answer),
            stopped=[asdict(draft) for draft in turn.trace.stopped],
            handed_over=tx.cases.current(chat) is not None,
            asked_again=scoring.asked_again(answer, current_facts(tx, chat)),
            model=self._settings.model if self._parts.models else None,
            calls=calls,
            prompt_tokens=prompt_tokens,
            completion_tokens=completion_tokens,
            cost=self._settings.cost_of(prompt_tokens, completion_tokens),
        )


@asynccontextmanager
async def open_evaluator(settings: Settings, sandbox: Sandbox) -> AsyncIterator[Evaluator]:
    settings = settings.model_copy(update=_OVERRIDES)
    # The prompt tells the model whether the shop has staff. This notifier reaches none of them.
    notifier = Notifier() if settings.admins or settings.staff_group else None
    async with open_parts(settings, sandbox.store, notifier) as parts:
        await parts.searcher.catch_up()
        yield Evaluator(settings, sandbox, parts)
