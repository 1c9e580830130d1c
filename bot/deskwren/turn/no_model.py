"""Answers made from memory and the turn's sections alone, for when there is no model or it fails."""

from collections.abc import Sequence
from datetime import UTC, tzinfo

from deskwren.desk.ratings import ANSWER_WITHIN
from deskwren.desk.times import date_in_words
from deskwren.language.intents import has_cue, is_small_talk, sentence_with
from deskwren.memory.facts.display import by_kind, fact_line, fact_lines
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import IDENTIFIERS
from deskwren.memory.recall import asks_position
from deskwren.memory.service import MemoryContext
from deskwren.turn.context import TurnContext
from deskwren.turn.draft import Draft, is_off_topic
from deskwren_prompts import LANGUAGES, translate
from deskwren_storage.records import Fact, Kind, Role
from deskwren_storage.repositories.desk.cases import Reason


def what_is_known(context: MemoryContext, language: str, zone: tzinfo = UTC) -> str:
    parts = []
    if context.facts:
        lines = [
            fact_line(fact, language)
            + (f" ({date_in_words(fact.at.astimezone(zone).date(), language)})" if fact.at else "")
            for fact in by_kind(context.facts)
        ]
        parts.append("\n".join([translate(language, "memory_facts"), *lines]))
    if context.summary:
        parts.append(f"{translate(language, 'memory_summary')}\n{context.summary}")
    return "\n\n".join(parts) or translate(language, "memory_empty")


_LONGEST_THANKS = 40


def answer_without_model(turn: TurnContext, zone: tzinfo, *, outage: bool) -> Draft:
    language, text = turn.language, turn.burst.text
    answer = _from_memory(turn, zone)
    for section in turn.sections:
        if not answer or section.adds_to_answer:
            answer += section.plain_answer
            answer += (one.caveats[section.quotes] for one in turn.sections if section.quotes in one.caveats)
    noted = [translate(language, "noted"), *fact_lines(turn.just_given, language)] if turn.just_given else []
    concern = None
    if not answer and is_small_talk(text):
        answer = [translate(language, "welcome" if has_cue("thanks", text) else "listening")]
    elif not (answer or noted) and _is_brief_thanks(text):
        # "Thanks, Sam" opens no case. It could be "thanks, still broken", so /human is offered.
        answer = [translate(language, "welcome"), translate(language, "try_human")]
    elif not answer and _says_what_went_wrong(turn):
        answer = [translate(language, "complaint_passed_on")]
    elif not answer and (not noted or has_cue("question", text)):
        answer = [translate(language, "cannot_answer")]
        concern = None if is_off_topic(turn) else Reason.UNANSWERED
    # A shop that has no model answers "can I return it?" from its articles, as it does every question.
    if sentence_with("change", turn.burst.own_words) and (
        outage or not (answer and has_cue("question", text))
    ):
        concern = Reason.CHANGE
    return Draft("\n".join([*noted, *answer, translate(language, "no_model")]), concern)


def _says_what_went_wrong(turn: TurnContext) -> bool:
    last = next((one for one in reversed(turn.memory.recent) if one.role is Role.AGENT), None)
    if not (last and last.at and turn.now - last.at < ANSWER_WITHIN) or has_cue("question", turn.burst.text):
        return False
    return any(last.text == translate(language, "rated_low") for language in LANGUAGES)


def _is_brief_thanks(text: str) -> bool:
    return len(text) <= _LONGEST_THANKS and has_cue("thanks", text) and not has_cue("question", text)


def _from_memory(turn: TurnContext, zone: tzinfo) -> list[str]:
    context, language, text = turn.memory, turn.language, turn.burst.text
    if context.recalled and asks_position(text):
        return [translate(language, f"{context.recalled[0].role}_wrote", text=context.recalled[0].text)]
    if not has_cue("question", text):
        return []
    if has_cue("whose", text):
        return [_whose_order(context.facts, text, language)]
    given = {fact.kind for fact in turn.just_given}
    asked = [kind for kind in IDENTIFIERS if kind not in given and has_cue(kind, text)]
    if not asked and not given and has_cue("everything", text):
        return [what_is_known(context, language, zone)]
    return [_state(kind, context.facts, language) for kind in asked]


def _values(kind: Kind, facts: Sequence[Fact]) -> list[str]:
    return [fact.value for fact in facts if fact.kind is kind]


def _state(kind: Kind, facts: Sequence[Fact], language: str) -> str:
    values = _values(kind, facts)
    if not values:
        return translate(language, f"no_{kind}")
    key = "your_orders" if len(values) > 1 else f"your_{kind}"
    return translate(language, key, value=translate(language, "list_separator").join(values))


def _whose_order(facts: Sequence[Fact], question: str, language: str) -> str:
    orders, names = _values(Kind.ORDER, facts), _values(Kind.NAME, facts)
    if not orders:
        return translate(language, "no_order")
    order = next((order for order in orders if locate(order, question)), orders[0])
    if not names:
        return translate(language, "whose_order_unnamed", value=order)
    return translate(language, "whose_order", value=order, name=names[0])
