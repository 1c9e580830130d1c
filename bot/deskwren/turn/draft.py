"""A reply before it is committed, and what it means for staff."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from deskwren.language.intents import has_cue, sentence_with, sentences
from deskwren.llm.model import ModelError
from deskwren.turn.burst import Reply
from deskwren.turn.context import Section, TurnContext
from deskwren.turn.metadata import Metadata, ReportedRequest, StaffNeed
from deskwren.turn.trace import Trace
from deskwren_prompts import translate
from deskwren_storage.records import Kind
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.usage import Usage

_LONGEST_PROMISE = 200
_REASONS = {
    StaffNeed.ASKED: Reason.ASKED,
    StaffNeed.NEEDED: Reason.UNANSWERED,
    StaffNeed.PROMISED: Reason.PROMISED,
    StaffNeed.URGENT: Reason.URGENT,
}


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    concern: Reason | None = None
    """Why staff should look at the chat."""
    promise: str = ""
    """The sentence in which the reply says that someone will get back."""
    about: str = ""
    """The problem, in the model's words."""
    request: ReportedRequest | None = None
    """What the model says the customer wants done with an order. It is not verified yet."""
    by_model: bool = False
    postscripts: Sequence[str] = ()
    sections: Sequence[Section] = ()
    """The turn's sections as they finally stood."""
    trace: Trace = field(default_factory=Trace)
    usages: Sequence[Usage] = ()
    failure: ModelError | None = None
    """Why the first model did not answer. If the draft is by a model all the same, a second one did."""

    def reply(self, *more: str) -> Reply:
        markdown, plain = (self.text, "") if self.by_model else ("", self.text)
        return Reply(markdown, "\n\n".join(filter(None, [plain, *self.postscripts, *more])))


def is_off_topic(turn: TurnContext, reply: str = "") -> bool:
    """Whether the reply says that the matter is not the shop's, or the message is an advertisement.

    What someone with an order writes is never taken for an advertisement.
    """
    has_order = any(fact.kind is Kind.ORDER for fact in turn.memory.facts)
    return has_cue("off_topic", reply) or (not has_order and has_cue("advertisement", turn.burst.text))


def model_draft(turn: TurnContext, text: str, metadata: Metadata) -> Draft:
    """Staff are involved if the block says so, or if the rules find a promise or an admission in the text."""
    keepers = [section.keeps_promise for section in turn.sections if section.keeps_promise]
    written = sentences(text)
    kept = [one for one in written if any(keeps(one, text) for keeps in keepers)]
    promise = sentence_with("promise", "\n".join(one for one in written if one not in kept))
    concern = _REASONS.get(metadata.staff) if metadata.staff else None
    if concern is Reason.PROMISED and kept and not promise:
        concern = None
    elif concern is Reason.PROMISED:
        promise = promise or next(reversed(written), "")
    elif concern is Reason.UNANSWERED and turn.may_ask_for_person:
        concern = Reason.ASKED
    elif promise and concern in (None, Reason.UNANSWERED):
        concern = Reason.PROMISED
    elif concern is None and sentence_with("cannot_answer", text) and not is_off_topic(turn, text):
        concern = Reason.UNANSWERED
    return Draft(
        text
        or ("" if concern is Reason.ASKED or metadata.request else translate(turn.language, "cannot_help")),
        concern,
        promise[:_LONGEST_PROMISE],
        metadata.about,
        metadata.request,
        by_model=True,
        postscripts=[one for section in turn.sections for one in section.postscripts],
    )
