"""From a brief to a reply that can be trusted: one model call, and a second only if it invented a detail."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from deskwren.cues import sentence_with
from deskwren.knowledge.orders import Problem
from deskwren.llm.model import CannotSee, Completion, Model, ModelError, PromptTooLong
from deskwren.logs import Complaints
from deskwren.memory.facts.wording import fact_lines
from deskwren.settings import Settings
from deskwren.terms import fold
from deskwren.turn.brief import Brief
from deskwren.turn.burst import Apology
from deskwren.turn.draft import Draft
from deskwren.turn.no_model import answer_without_model
from deskwren.turn.prompt import Prompt, PromptBuilder
from deskwren.turn.sources import invented_details
from deskwren_prompts import notice, say
from deskwren_storage.cases import Reason
from deskwren_storage.records import Mark
from deskwren_storage.store import Store

_complaints = Complaints(logging.getLogger(__name__))

# The prompt asks the model to end with this when a person is needed.
_STAFF_MARKER = re.compile(r"[*`]{0,2}\[\s?staff\s?\](?!\()[*`]{0,2}", re.IGNORECASE)
_LONGEST_PROMISE = 200
_MOST_CUTS = 3

OnPrompt = Callable[[Prompt], None]


@dataclass(slots=True)
class _Asking:
    """What one turn has learnt, and spent, in asking the model."""

    brief: Brief
    on_prompt: OnPrompt | None
    notices: list[str]
    can_see: bool = True
    ceiling: int | None = None
    completions: list[Completion] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Drafter:
    store: Store
    settings: Settings
    prompts: PromptBuilder
    model: Model | None

    async def draft(self, brief: Brief, on_prompt: OnPrompt | None = None) -> Draft:
        problem = brief.lookup.problem
        asking = _Asking(brief, on_prompt, [notice(problem.name.lower())] if problem else [])
        try:
            draft = await self._from_model(asking)
            failure = asking.completions[-1].first_failure if asking.completions else None
        except ModelError as error:
            draft, failure = None, error
        if failure:
            _complaints.say(str(failure))
        apologies = list(brief.burst.apologies)
        if brief.burst.pictures and not (draft and asking.can_see):
            apologies.append(Apology.CANNOT_SEE)
        if draft is None:
            draft = Draft("") if brief.burst.wordless else answer_without_model(brief, self.settings.timezone)
        said = [apology.words(brief.language) for apology in dict.fromkeys(apologies)]
        return replace(
            draft,
            postscripts=[*draft.postscripts, read_back(brief), *said],
            usages=[completion.usage for completion in asking.completions],
            failure=failure,
        )

    async def _from_model(self, asking: _Asking) -> Draft | None:
        brief = asking.brief
        for _ in range(2):
            text = await self._ask(asking)
            if not text:
                return None
            invented = await invented_details(self.store, self.settings, self.prompts.persona, brief, text)
            if not invented:
                return _read_reply(brief, text)
            asking.notices.append(notice("invented", details=", ".join(invented[:5])))
        return Draft(say(brief.language, "safe_answer"), Reason.UNSOURCED)

    async def _ask(self, asking: _Asking) -> str:
        """A prompt that the server refuses for its pictures or its length is sent again without them."""
        brief, cuts = asking.brief, 0
        while not brief.burst.wordless or (brief.burst.pictures and asking.can_see):
            shown = brief if asking.can_see else replace(brief, burst=replace(brief.burst, pictures=()))
            prompt = self.prompts.build(shown, asking.notices, asking.ceiling)
            if asking.on_prompt:
                asking.on_prompt(prompt)
            if self.model is None or not brief.may_spend:
                break
            try:
                completion = await self.model.complete(prompt.messages)
            except CannotSee:
                if not asking.can_see:
                    raise
                asking.can_see = False
            except PromptTooLong:
                if (cuts := cuts + 1) > _MOST_CUTS:
                    raise
                asking.ceiling = prompt.tokens // 2
            else:
                asking.completions.append(completion)
                if not completion.text:
                    _complaints.say(
                        "The model's reply was empty: if it goes on, raise or unset DESKWREN_REPLY_TOKENS."
                    )
                return completion.text
        return ""


def _read_reply(brief: Brief, reply: str) -> Draft:
    text, wants_staff = _STAFF_MARKER.subn("", reply)
    promise = sentence_with("promise", text)[:_LONGEST_PROMISE]
    concern = None
    if promise:
        concern = Reason.PROMISED
    elif wants_staff or sentence_with("cannot_answer", text):
        concern = Reason.UNANSWERED
    unavailable = (
        [say(brief.language, "order_unavailable")] if brief.lookup.problem is Problem.UNAVAILABLE else []
    )
    return Draft(text.strip() or say(brief.language, "cannot_help"), concern, promise, True, unavailable)


def read_back(brief: Brief) -> str:
    """Speech is easily misheard, so the customer gets to check each identifier that came by voice."""
    spoken = _letters("".join(one.text for one in brief.burst.messages if Mark.VOICE in one.marks))
    heard = [fact for fact in brief.just_given if spoken and _letters(fact.value) in spoken]
    return "\n".join([say(brief.language, "read_back"), *fact_lines(heard, brief.language)]) if heard else ""


def _letters(text: str) -> str:
    """What is spelt out comes as "2-0-2-3-A-B", and is stored as 2023AB."""
    return "".join(filter(str.isalnum, fold(text)))
