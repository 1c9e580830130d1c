"""Summarising older messages. To fold messages is to merge them into the chat's summary."""

import json
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from deskwren.config.prompt_files import summary_template
from deskwren.config.settings import Settings
from deskwren.language.detect import written_in
from deskwren.llm.model import Completion, Model, ModelError, PromptMessage, PromptTooLong
from deskwren.llm.tokens import TokenCounter
from deskwren.memory.facts.proposals import Proposal, proposals_in
from deskwren.memory.facts.verification import accept
from deskwren.memory.service import MemoryService
from deskwren.memory.turns import as_lines, under_dates
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.text.sanitize import storable
from deskwren_prompts import DEFAULT_LANGUAGE, fill, language_name, prompt
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.memory.summaries import Summary
from deskwren_storage.store import Store, Transaction

_FENCE = re.compile(r"```\w*")
_STRUCTURED = re.compile(r'\{\s*["\']|\{\s*$')
_LABEL = re.compile(r"^(?:(?:new|updated) )?summary\s*:\s*", re.IGNORECASE)
_FIRST_RETRY_SECONDS = 5
_LONGEST_RETRY_SECONDS = 6 * 3600
_SMALLEST_PIECE_TOKENS = 100
# For the date and the speaker before a message.
_HEADING_TOKENS = 20

_throttled = ThrottledLogger(logging.getLogger(__name__))

Allowed = Callable[[Transaction], bool]
"""Whether a model call may be paid for now."""


@dataclass(frozen=True, slots=True)
class SummaryAnswer:
    summary: str
    proposals: list[Proposal] = field(default_factory=list)


def read_answer(answer: str) -> SummaryAnswer | None:
    """None if the answer is too broken to replace a good summary."""
    text = _FENCE.sub("", answer).strip()
    start = _STRUCTURED.search(text)
    if start is None:
        prose = _LABEL.sub("", text)
        return SummaryAnswer(prose) if prose else None
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
    except (ValueError, RecursionError):
        return None
    if not (summary := _text(found.get("summary"))):
        return None
    return SummaryAnswer(summary, proposals_in(found.get("facts")))


def _text(value: object) -> str:
    return storable(value).strip() if isinstance(value, str) else ""


@dataclass(frozen=True, slots=True)
class _Piece:
    """One model call's worth of work: the summary so far, and the messages that follow it."""

    summary: Summary
    messages: list[Message]


class Summariser:
    def __init__(
        self, store: Store, memory: MemoryService, settings: Settings, counter: TokenCounter
    ) -> None:
        self._store = store
        self._service = memory
        self._counter = counter
        self._template = summary_template(settings)
        self._summary_tokens = settings.summary_tokens
        self._prompt_tokens = settings.prompt_tokens
        self._order_pattern = settings.order_pattern
        self._zone = settings.timezone

    async def catch_up(self, chat: str, model: Model) -> None:
        """Fold until nothing is due, or until the model fails."""
        while await self.fold(chat, model):
            pass

    async def fold(self, chat: str, model: Model, allowed: Allowed | None = None) -> bool:
        """Fold one bounded piece, if one is due. A failure changes nothing, and is retried later."""
        piece = await self._store.write(partial(self._next_piece, chat, allowed))
        if piece is None:
            return False
        try:
            piece, completion = await self._ask(model, piece)
        except ModelError as error:
            _throttled.warning(str(error))
            await self._store.write(partial(_postpone, chat))
            return False
        if completion.first_failure:
            _throttled.warning(str(completion.first_failure))
        return await self._store.write(partial(self._store_answer, chat, piece, completion))

    async def _ask(self, model: Model, piece: _Piece) -> tuple[_Piece, Completion]:
        """The model's answer and the piece that it covers, which is halved until the model takes it."""
        while True:
            try:
                return piece, await model.complete(self._prompt(piece))
            except PromptTooLong:
                room = self._counter.count(as_lines(piece.messages)) // 2
                if len(piece.messages) > 1:
                    smaller = piece.messages[: len(piece.messages) // 2]
                elif room >= _SMALLEST_PIECE_TOKENS:
                    smaller = self._fitting(piece.messages, room)
                else:
                    raise
                piece = replace(piece, messages=smaller)

    def _next_piece(self, chat: str, allowed: Allowed | None, tx: Transaction) -> _Piece | None:
        before = self._service.fold_before(tx, chat)
        # A chat that may not be folded now falls due again with its next turn.
        if before is None or (allowed and not allowed(tx)):
            tx.summaries.mark_done(chat)
            return None
        piece = _Piece(tx.summaries.get(chat), [])
        frame = sum(self._counter.count_message(message.content) for message in self._prompt(piece))
        room = max(self._prompt_tokens - frame, _SMALLEST_PIECE_TOKENS)
        waiting = tx.messages.oldest_first(chat, after=piece.summary.cursor, before=before)
        return replace(piece, messages=self._fitting(waiting, room))

    def _fitting(self, messages: Iterable[Message], room: int) -> list[Message]:
        """The first messages that fit, or the start of the first if it alone is too long."""
        taken: list[Message] = []
        for message in messages:
            tokens = self._counter.count(under_dates([message], self._zone, after=taken[-1:])) + 1
            if tokens > room:
                return taken or [
                    replace(message, text=self._counter.shorten(message.text, room - _HEADING_TOKENS))
                ]
            taken.append(message)
            room -= tokens
        return taken

    def _prompt(self, piece: _Piece) -> list[PromptMessage]:
        # Two tokens a word leaves slack for languages that take more than English does.
        rules = fill(prompt("summary_rules"), language=_language(piece), words=self._summary_tokens // 2)
        task = fill(
            self._template, summary=piece.summary.text, new_lines=under_dates(piece.messages, self._zone)
        )
        return [PromptMessage("system", rules), PromptMessage("user", task)]

    def _store_answer(self, chat: str, piece: _Piece, completion: Completion, tx: Transaction) -> bool:
        tx.usage.add("summary", completion.usage)
        answer = None if completion.cut_off else read_answer(completion.text)
        if answer is None:
            _throttled.warning(
                "The model's summary was empty or cut off: if it goes on, set DESKWREN_MEMORY_MODEL."
            )
            _postpone(chat, tx)
            return False
        bounded = self._counter.shorten(answer.summary, self._summary_tokens)
        tx.summaries.advance(chat, piece.summary, bounded, piece.messages[-1].place)
        accept(tx, chat, answer.proposals, self._order_pattern, summarised=piece.messages)
        return True


def _postpone(chat: str, tx: Transaction) -> None:
    seconds = _FIRST_RETRY_SECONDS * 2 ** min(tx.summaries.failures(chat), 20)
    tx.summaries.postpone(chat, min(seconds, _LONGEST_RETRY_SECONDS))


def _language(piece: _Piece) -> str:
    words = " ".join(message.text for message in piece.messages if message.role is Role.CUSTOMER)
    language = written_in([words, piece.summary.text])
    # A language that we do not know looks like the default one, so the model is left to tell.
    if language in (None, DEFAULT_LANGUAGE):
        return "the language that the customer writes in"
    return f"{language_name(language)}, the language of this chat"
