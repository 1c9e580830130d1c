"""Drafting a reply. It takes one model call, one more for new evidence, and one if a check fails."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic

from deskwren.config.settings import Settings
from deskwren.llm.model import CannotSee, Completion, Model, ModelError, PromptTooLong
from deskwren.memory.facts.display import fact_lines
from deskwren.memory.payment_cards import mask_blindly
from deskwren.memory.service import current_facts
from deskwren.telemetry.logs import ThrottledLogger
from deskwren.text.normalize import fold
from deskwren.turn.burst import Apology
from deskwren.turn.context import ContextBuilder, Guard, Section, TurnContext
from deskwren.turn.details_check import objections_to
from deskwren.turn.draft import Draft, model_draft
from deskwren.turn.metadata import NO_METADATA, Metadata, StaffNeed, split_reply
from deskwren.turn.no_model import answer_without_model
from deskwren.turn.prompt import Prompt, PromptBuilder
from deskwren.turn.trace import StoppedDraft, Trace, fact_reference
from deskwren_prompts import notice, translate
from deskwren_storage.records import Fact, Mark
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.store import Store, Transaction

_throttled = ThrottledLogger(logging.getLogger(__name__))

_MOST_CUTS = 3
_LONGEST_STOPPED_DRAFT = 1000
_ABOUT_THE_CUSTOMER: dict[StaffNeed | None, Reason] = {
    StaffNeed.ASKED: Reason.ASKED,
    StaffNeed.URGENT: Reason.URGENT,
}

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
    trace: Trace = field(default_factory=Trace)

    def note_prompt(self, prompt: Prompt) -> None:
        self.shown, trace, memory = prompt.shown, self.trace, prompt.memory
        trace.facts = [fact_reference(fact) for fact in memory.facts]
        trace.recalled = [message.place for message in memory.recalled]
        trace.summary, trace.recent = bool(memory.summary), len(memory.recent)
        trace.records = {section.name: section.ids for section in prompt.shown if section.ids}
        trace.set_stable([one for section in prompt.shown for one in section.stable_ids])
        if self.on_prompt:
            self.on_prompt(prompt)

    def finished_trace(self, failure: ModelError | None, seconds: float) -> Trace:
        usages = [completion.usage for completion in self.completions]
        return replace(
            self.trace,
            asked=[message.place for message in self.turn.burst.messages],
            model=usages[-1].model if usages else "",
            failure=str(failure or ""),
            calls=len(usages),
            prompt_tokens=sum(usage.prompt_tokens for usage in usages),
            cached_tokens=sum(usage.cached_tokens for usage in usages),
            completion_tokens=sum(usage.completion_tokens for usage in usages),
            seconds=round(seconds, 2),
        )


@dataclass(frozen=True, slots=True)
class Drafter:
    store: Store
    settings: Settings
    context_builder: ContextBuilder
    prompts: PromptBuilder
    model: Model | None

    async def draft(self, turn: TurnContext, guard: Guard, on_prompt: OnPrompt | None = None) -> Draft:
        attempts, started = _Attempts(turn, guard, on_prompt), monotonic()
        try:
            draft = await self._from_model(attempts)
            failure = attempts.completions[-1].first_failure if attempts.completions else None
        except ModelError as error:
            draft, failure = None, error
        if failure:
            _throttled.warning(str(failure))
        turn = attempts.turn
        apologies = list(turn.burst.apologies)
        if turn.burst.pictures and not (draft and attempts.can_see):
            apologies.append(Apology.CANNOT_SEE)
        if turn.burst.documents and draft is None:
            apologies.append(Apology.PDF_UNREADABLE)
        if draft is None:
            attempts.trace.by_rules = True
            draft = (
                Draft("")
                if turn.burst.wordless
                else answer_without_model(turn, self.settings.timezone, outage=self.model is not None)
            )
        said = [apology.in_language(turn.language) for apology in dict.fromkeys(apologies)]
        return replace(
            draft,
            postscripts=[*draft.postscripts, read_back(turn), *said],
            usages=[completion.usage for completion in attempts.completions],
            failure=failure,
            sections=turn.sections,
            trace=attempts.finished_trace(failure, monotonic() - started),
        )

    async def _from_model(self, attempts: _Attempts) -> Draft | None:
        may_add_evidence = may_correct = True
        metadata = NO_METADATA
        while answer := await self._ask(attempts):
            text, latest = split_reply(answer)
            attempts.trace.add_metadata(latest)
            metadata = _carried_over(metadata, latest)
            await self._store_facts(attempts, latest)
            if may_add_evidence and await self._add_evidence(attempts, latest):
                may_add_evidence = False
                continue
            objections = await self._objections(attempts, text, metadata)
            if not objections:
                return model_draft(attempts.turn, text, metadata)
            stopped = mask_blindly(text)[:_LONGEST_STOPPED_DRAFT]
            attempts.trace.stopped.append(StoppedDraft(stopped, list(map(mask_blindly, objections))))
            if not may_correct:
                concern = _ABOUT_THE_CUSTOMER.get(metadata.staff, Reason.UNSOURCED)
                fixed = translate(attempts.turn.language, "safe_answer" if text else "cannot_help")
                return Draft(fixed, concern, about=metadata.about, request=metadata.request)
            may_correct = False
            attempts.notices += objections
        return None

    async def _store_facts(self, attempts: _Attempts, metadata: Metadata) -> None:
        """Memory keeps only what it can verify against the customer's messages."""
        turn, recorder = attempts.turn, self.context_builder.memory.recorder
        chat, messages = turn.burst.chat, turn.burst.messages

        def store(tx: Transaction) -> list[Fact]:
            attempts.guard(tx)
            recorder.retract(tx, chat, metadata.wrong, messages)
            recorder.accept(tx, chat, metadata.facts, messages)
            return current_facts(tx, chat)

        if metadata.facts or metadata.wrong:
            facts = await self.store.write(store)
            attempts.turn = replace(turn, memory=replace(turn.memory, facts=facts))

    async def _add_evidence(self, attempts: _Attempts, metadata: Metadata) -> bool:
        """Ask the sources again, with the new facts and the search. Return whether they add a record."""
        if not (metadata.facts or metadata.search):
            return False
        asking = replace(attempts.turn, sections=attempts.shown, search=metadata.search)
        attempts.turn = replace(await self.context_builder.with_sections(asking, attempts.guard), search="")
        return not _ids(attempts.turn.sections) <= _ids(attempts.shown)

    async def _objections(self, attempts: _Attempts, text: str, metadata: Metadata) -> list[str]:
        if not text:
            # A model that only hands the chat over need not write anything.
            return [] if metadata.staff or metadata.request else [notice("no_words")]
        turn = replace(attempts.turn, sections=attempts.shown)
        return await objections_to(self.store, self.settings, self.prompts.persona, turn, text, metadata.sums)

    async def _ask(self, attempts: _Attempts) -> str:
        """A prompt that the server refuses for its pictures or its length is made smaller and sent again."""
        turn, cuts = attempts.turn, 0
        while not turn.burst.wordless or turn.burst.documents or (turn.burst.pictures and attempts.can_see):
            shown = turn if attempts.can_see else replace(turn, burst=replace(turn.burst, pictures=()))
            notices = [one for section in turn.sections for one in section.notices]
            notices += [notice("instruction", text=turn.instruction)] if turn.instruction else []
            prompt = self.prompts.build(shown, [*notices, *attempts.notices])
            attempts.note_prompt(prompt)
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
                lowered = replace(turn, sections=(), ceiling=prompt.tokens // 2)
                turn = attempts.turn = await self.context_builder.with_sections(lowered, attempts.guard)
            else:
                attempts.completions.append(completion)
                if not completion.text:
                    _throttled.warning(
                        "The model's reply was empty: if it goes on, raise or unset DESKWREN_REPLY_TOKENS."
                    )
                return completion.text
        return ""


def _carried_over(earlier: Metadata, latest: Metadata) -> Metadata:
    """A second answer seldom repeats its block, but what the first said of the customer still holds."""
    if earlier == NO_METADATA:
        return latest
    return replace(
        latest,
        staff=earlier.staff if earlier.staff in _ABOUT_THE_CUSTOMER else latest.staff,
        about=latest.about or earlier.about,
        request=latest.request or earlier.request,
        sums=[*latest.sums, *earlier.sums],
    )


def _ids(sections: Sequence[Section]) -> set[tuple[str, str]]:
    return {(section.name, one) for section in sections for one in section.ids}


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
