"""A turn: remember the burst, make one model call, commit the reply."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from deskwren.language import choose_language
from deskwren.llm.model import Completion, Model, ModelError
from deskwren.logs import Complaints
from deskwren.memory.bank import Context, MemoryBank
from deskwren.turn.burst import Burst, Delivery
from deskwren.turn.no_model import answer_without_model
from deskwren.turn.prompt import Prompt, PromptBuilder
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.store import Store, Transaction

_complaints = Complaints(logging.getLogger(__name__))


@dataclass(frozen=True, slots=True)
class Answerer:
    store: Store
    bank: MemoryBank
    prompts: PromptBuilder
    model: Model | None

    async def answer(
        self, burst: Burst, delivery: Delivery, on_prompt: Callable[[Prompt], None] = lambda prompt: None
    ) -> str:
        stored = await self.store.write(partial(self._record, burst, delivery))
        context = await self.store.read(lambda tx: self.bank.context(tx, burst.chat, stored))
        prompt = self.prompts.build(context, stored)
        on_prompt(prompt)
        completion = await self._complete(prompt)
        reply = (completion and completion.text) or _without_model(burst, stored, context)
        await self.store.write(partial(self._commit, burst, delivery, reply, completion))
        return reply

    def _record(self, burst: Burst, delivery: Delivery, tx: Transaction) -> list[Message]:
        delivery.check(tx)
        return [self.bank.recorder.append(tx, burst.chat, message) for message in burst.messages]

    async def _complete(self, prompt: Prompt) -> Completion | None:
        if self.model is None:
            return None
        try:
            completion = await self.model.complete(prompt.messages)
        except ModelError as error:
            _complaints.say(str(error))
            return None
        if not completion.text:
            _complaints.say(
                "The model's reply was empty: if it goes on, raise or unset DESKWREN_REPLY_TOKENS."
            )
        return completion

    def _commit(
        self, burst: Burst, delivery: Delivery, reply: str, completion: Completion | None, tx: Transaction
    ) -> None:
        delivery.check(tx)
        self.bank.recorder.append(
            tx, burst.chat, Message(Role.AGENT, reply, marks=frozenset({Mark.AUTOMATIC}))
        )
        delivery.finish(tx, reply)
        if completion:
            tx.usage.add("reply", completion.usage)
        if self.model and self.bank.fold_before(tx, burst.chat):
            tx.summaries.mark_due(burst.chat)


def _without_model(burst: Burst, stored: list[Message], context: Context) -> str:
    words = [message.text for message in reversed(stored)] + context.customer_words
    return answer_without_model(context, stored, choose_language(words, burst.language_hint))
