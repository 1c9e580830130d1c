"""Drafting a reply: one model call, and a second only if the first invented a detail."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from deskwren.config.settings import Settings
from deskwren.language.intents import sentence_with
from deskwren.llm.model import CannotSee, Completion, Model, ModelError, PromptTooLong
from deskwren.memory.facts.display import fact_lines
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.text.normalize import fold
from deskwren.turn.burst import Apology
from deskwren.turn.context import ContextBuilder, Guard, Section, TurnContext
from deskwren.turn.details_check import objections_to
from deskwren.turn.draft import Draft
from deskwren.turn.no_model import answer_without_model
from deskwren.turn.prompt import Prompt, PromptBuilder
from deskwren_prompts import translate
from deskwren_storage.records import Mark
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.store import Store

_throttled = ThrottledLogger(logging.getLogger(__name__))

# The prompt asks the model to end with this when a person is needed.
_STAFF_MARKER = re.compile(r"[*`]{0,2}\[\s?staff\s?\](?!\()[*`]{0,2}", re.IGNORECASE)
# A model may imitate the date with which the prompt starts an older message.
_LEADING_DATE = re.compile(r"\A\[\d{4}-\d\d-\d\d\] *")
_LONGEST_PROMISE = 200
_MOST_CUTS = 3

OnPrompt = Callable[[Prompt], None]


@dataclass(slots=True)
class _Attempts:
    """The state of one turn's calls to the model."""

    turn: TurnContext
    guard: Guard
    on_prompt: OnPrompt | None
    notices: list[str] = field(default_factory=list)
    can_see: bool = True
    shown: Sequence[Section] = ()
    """The sections as the last prompt showed them."""
    completions: list[Completion] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Drafter:
    store: Store
    settings: Settings
    context_builder: ContextBuilder
    prompts: PromptBuilder
    model: Model | None

    async def draft(self, turn: TurnContext, guard: Guard, on_prompt: OnPrompt | None = None) -> Draft:
        attempts = _Attempts(turn, guard, on_prompt)
        try:
            draft = await self._from_model(attempts)
            failure = attempts.completions[-1].first_failure if attempts.completions else None
        except ModelError as error:
            draft, failure = None, error
        if failure:
            _throttled.warning(str(failure))
        apologies = list(turn.burst.apologies)
        if turn.burst.pictures and not (draft and attempts.can_see):
            apologies.append(Apology.CANNOT_SEE)
        if draft is None:
            draft = Draft("") if turn.burst.wordless else answer_without_model(turn, self.settings.timezone)
        said = [apology.in_language(turn.language) for apology in dict.fromkeys(apologies)]
        return replace(
            draft,
            postscripts=[*draft.postscripts, read_back(turn), *said],
            usages=[completion.usage for completion in attempts.completions],
            failure=failure,
        )

    async def _from_model(self, attempts: _Attempts) -> Draft | None:
        for _ in range(2):
            text = await self._ask(attempts)
            if not text:
                return None
            turn = replace(attempts.turn, sections=attempts.shown)
            objections = await objections_to(self.store, self.settings, self.prompts.persona, turn, text)
            if not objections:
                return _read_reply(turn, text)
            attempts.notices += objections
        return Draft(translate(turn.language, "safe_answer"), Reason.UNSOURCED)

    async def _ask(self, attempts: _Attempts) -> str:
        """A prompt that the server refuses for its pictures or its length is made smaller and sent again."""
        turn, cuts = attempts.turn, 0
        while not turn.burst.wordless or (turn.burst.pictures and attempts.can_see):
            shown = turn if attempts.can_see else replace(turn, burst=replace(turn.burst, pictures=()))
            notices = [one for section in turn.sections for one in section.notices]
            prompt = self.prompts.build(shown, [*notices, *attempts.notices])
            attempts.shown = prompt.shown
            if attempts.on_prompt:
                attempts.on_prompt(prompt)
            if self.model is None or not turn.may_spend:
                break
            try:
                completion = await self.model.complete(prompt.messages)
            except CannotSee:
                if not attempts.can_see:
                    raise
                attempts.can_see = False
            except PromptTooLong:
                if (cuts := cuts + 1) > _MOST_CUTS:
                    raise
                # Less of the shop fits whole now, so the sources are asked again.
                lowered = replace(turn, ceiling=prompt.tokens // 2)
                turn = attempts.turn = await self.context_builder.with_sections(lowered, attempts.guard)
            else:
                attempts.completions.append(completion)
                if not completion.text:
                    _throttled.warning(
                        "The model's reply was empty: if it goes on, raise or unset DESKWREN_REPLY_TOKENS."
                    )
                return completion.text
        return ""


def _read_reply(turn: TurnContext, reply: str) -> Draft:
    text, wants_staff = _STAFF_MARKER.subn("", _LEADING_DATE.sub("", reply))
    promise = sentence_with("promise", text)[:_LONGEST_PROMISE]
    concern = None
    if promise:
        concern = Reason.PROMISED
    elif wants_staff or sentence_with("cannot_answer", text):
        concern = Reason.UNANSWERED
    postscripts = [one for section in turn.sections for one in section.postscripts]
    return Draft(text.strip() or translate(turn.language, "cannot_help"), concern, promise, True, postscripts)


def read_back(turn: TurnContext) -> str:
    """Speech is easily misheard, so the customer gets to check each identifier that came by voice."""
    spoken = _letters("".join(one.text for one in turn.burst.messages if Mark.VOICE in one.marks))
    heard = [fact for fact in turn.just_given if spoken and _letters(fact.value) in spoken]
    return (
        "\n".join([translate(turn.language, "read_back"), *fact_lines(heard, turn.language)]) if heard else ""
    )


def _letters(text: str) -> str:
    """What is spelt out comes as "2-0-2-3-A-B", and is stored as 2023AB."""
    return "".join(filter(str.isalnum, fold(text)))
