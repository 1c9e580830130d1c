"""Folding older messages into a chat's summary."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from deskwren.language import written_in
from deskwren.llm.model import Completion, Model, ModelError, PromptMessage, PromptTooLong
from deskwren.llm.tokens import TokenCounter
from deskwren.logs import Complaints
from deskwren.memory.bank import MemoryBank
from deskwren.memory.facts.proposals import accept
from deskwren.memory.summary_answer import read_answer
from deskwren.memory.turns import as_lines
from deskwren.settings import Settings
from deskwren.templates import summary_template
from deskwren_prompts import DEFAULT_LANGUAGE, catalogue, fill, prompt
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store, Transaction
from deskwren_storage.summaries import Summary

_FIRST_RETRY_SECONDS = 5
_LONGEST_RETRY_SECONDS = 6 * 3600
_SMALLEST_PIECE_TOKENS = 100

_complaints = Complaints(logging.getLogger(__name__))

Allowed = Callable[[Transaction], bool]
"""Whether a model call may be paid for now."""


@dataclass(frozen=True, slots=True)
class _Piece:
    """One model call's worth of work: the summary so far, and the messages that follow it."""

    summary: Summary
    messages: list[Message]


class Summariser:
    def __init__(self, store: Store, bank: MemoryBank, settings: Settings, counter: TokenCounter) -> None:
        self._store = store
        self._bank = bank
        self._counter = counter
        self._template = summary_template(settings)
        self._summary_tokens = settings.summary_tokens
        self._prompt_tokens = settings.prompt_tokens

    async def catch_up(self, chat: str, model: Model) -> None:
        """Fold until nothing is due, or until the model fails."""
        while await self.fold(chat, model):
            pass

    async def fold(self, chat: str, model: Model, allowed: Allowed | None = None) -> bool:
        """Fold one bounded piece, if one is due. A failure moves nothing, and is tried again later."""
        piece = await self._store.write(partial(self._next_piece, chat, allowed))
        if piece is None:
            return False
        try:
            piece, completion = await self._ask(model, piece)
        except ModelError as error:
            _complaints.say(str(error))
            await self._store.write(partial(_postpone, chat))
            return False
        if completion.first_failure:
            _complaints.say(str(completion.first_failure))
        return await self._store.write(partial(self._keep, chat, piece, completion))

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
        before = self._bank.fold_before(tx, chat)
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
            tokens = self._counter.count(as_lines([message])) + 1
            if tokens > room:
                return taken or [replace(message, text=self._counter.shorten(message.text, room - 8))]
            taken.append(message)
            room -= tokens
        return taken

    def _prompt(self, piece: _Piece) -> list[PromptMessage]:
        # Two tokens a word leaves slack for languages that take more than English does.
        rules = fill(prompt("summary_rules"), language=_language(piece), words=self._summary_tokens // 2)
        task = fill(self._template, summary=piece.summary.text, new_lines=as_lines(piece.messages))
        return [PromptMessage("system", rules), PromptMessage("user", task)]

    def _keep(self, chat: str, piece: _Piece, completion: Completion, tx: Transaction) -> bool:
        tx.usage.add("summary", completion.usage)
        answer = None if completion.cut_off else read_answer(completion.text)
        if answer is None:
            _complaints.say(
                "The model's summary was empty or cut off: if it goes on, set DESKWREN_MEMORY_MODEL."
            )
            _postpone(chat, tx)
            return False
        bounded = self._counter.shorten(answer.summary, self._summary_tokens)
        tx.summaries.advance(chat, piece.summary, bounded, piece.messages[-1].place)
        accept(tx, chat, answer.proposals)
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
    return f"{catalogue(language)['name']}, the language of this chat"
