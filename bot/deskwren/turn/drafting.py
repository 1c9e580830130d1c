"""From a brief to a reply that can be trusted: one model call, and a second only if it invented a detail."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from deskwren.cues import sentence_with
from deskwren.knowledge.articles import relevant_passages
from deskwren.knowledge.orders import Problem
from deskwren.llm.model import Model, ModelError
from deskwren.logs import Complaints
from deskwren.settings import Settings
from deskwren.turn.brief import Brief
from deskwren.turn.draft import Draft
from deskwren.turn.grounding import unsourced
from deskwren.turn.no_model import answer_without_model
from deskwren.turn.prompt import Prompt, PromptBuilder
from deskwren_prompts import notice, say
from deskwren_storage.cases import Reason
from deskwren_storage.records import Mark
from deskwren_storage.store import Store, Transaction
from deskwren_storage.usage import Usage

_complaints = Complaints(logging.getLogger(__name__))

# The prompt asks the model to end with this when a person is needed.
_STAFF_MARKER = re.compile(r"[*`]{0,2}\[\s?staff\s?\](?!\()[*`]{0,2}", re.IGNORECASE)
_LONGEST_PROMISE = 200
_REPLIES_TRACED = 3

OnPrompt = Callable[[Prompt], None]


@dataclass(frozen=True, slots=True)
class Drafter:
    store: Store
    settings: Settings
    prompts: PromptBuilder
    model: Model | None

    async def draft(self, brief: Brief, on_prompt: OnPrompt | None = None) -> Draft:
        usages: list[Usage] = []
        try:
            draft = await self._from_model(brief, usages, on_prompt)
        except ModelError as error:
            _complaints.say(str(error))
            return replace(answer_without_model(brief, self.settings.timezone), usages=usages, failure=error)
        return replace(draft or answer_without_model(brief, self.settings.timezone), usages=usages)

    async def _from_model(
        self, brief: Brief, usages: list[Usage], on_prompt: OnPrompt | None
    ) -> Draft | None:
        notices = [notice(brief.lookup.problem.name.lower())] if brief.lookup.problem else []
        for _ in range(2):
            prompt = self.prompts.build(
                brief.context, brief.burst.messages, brief.passages, brief.lookup.orders, notices
            )
            if on_prompt:
                on_prompt(prompt)
            if self.model is None:
                return None
            completion = await self.model.complete(prompt.messages)
            usages.append(completion.usage)
            if not completion.text:
                _complaints.say(
                    "The model's reply was empty: if it goes on, raise or unset DESKWREN_REPLY_TOKENS."
                )
                return None
            invented = await self._invented(brief, completion.text)
            if not invented:
                return _read_reply(brief, completion.text)
            notices.append(notice("invented", details=", ".join(invented[:5])))
        return Draft(say(brief.language, "safe_answer"), Reason.UNSOURCED)

    async def _invented(self, brief: Brief, reply: str) -> list[str]:
        near = [
            brief.burst.text,
            *(f"{fact.kind}: {fact.value}" for fact in brief.context.facts),
            *(order.describe(self.settings.timezone) for order in brief.lookup.orders),
            *(passage.text for passage in brief.passages),
            self.prompts.persona,
        ]
        pattern = self.settings.order_pattern
        if not unsourced(reply, near, pattern):
            return []
        return await self.store.read(
            lambda tx: unsourced(reply, chain(near, _far_sources(tx, brief)), pattern)
        )


def _far_sources(tx: Transaction, brief: Brief) -> Iterator[str]:
    """The summary and the bot's own replies are left out: they would launder an invention."""
    earlier_passages = _REPLIES_TRACED
    for message in tx.messages.newest_first(brief.burst.chat):
        if Mark.AUTOMATIC not in message.marks:
            yield message.text
        elif earlier_passages:
            # An article that an earlier reply drew on is still a source. All of a shop's articles are
            # not: among so many prices, every round amount would be one of them or their sum.
            earlier_passages -= 1
            yield from (passage.text for passage in relevant_passages(tx, message.text))


def _read_reply(brief: Brief, reply: str) -> Draft:
    text, wants_staff = _STAFF_MARKER.subn("", reply)
    promise = sentence_with("promise", text)[:_LONGEST_PROMISE]
    concern = None
    if promise:
        concern = Reason.PROMISED
    elif wants_staff or sentence_with("cannot_answer", text):
        concern = Reason.UNANSWERED
    if brief.lookup.problem is Problem.UNAVAILABLE:
        text = f"{text.strip()}\n\n{say(brief.language, 'order_unavailable')}"
    return Draft(text.strip() or say(brief.language, "cannot_help"), concern, promise, by_model=True)
