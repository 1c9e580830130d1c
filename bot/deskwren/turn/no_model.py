"""Answers made from the facts alone, for when there is no model or it fails."""

from collections.abc import Sequence

from deskwren.memory.bank import Context
from deskwren.memory.recall import asks_position
from deskwren.turn.cues import has_cue
from deskwren.turn.known import fact_lines, what_is_known
from deskwren_prompts import say
from deskwren_storage.records import Fact, Kind, Message

_ASKABLE = (Kind.NAME, Kind.ORDER, Kind.EMAIL, Kind.PHONE)


def answer_without_model(context: Context, burst: Sequence[Message], language: str) -> str:
    text = "\n".join(message.text for message in burst)
    just_given = [fact for fact in context.facts if any(fact.at == message.at for message in burst)]
    lines = []
    if context.recalled and asks_position(text):
        meant = context.recalled[0]
        lines = [say(language, f"{meant.role}_wrote", text=meant.text)]
    elif has_cue("question", text) and has_cue("whose", text):
        lines = [_whose_order(context.facts, language)]
    elif has_cue("question", text):
        given_kinds = {fact.kind for fact in just_given}
        asked = [kind for kind in _ASKABLE if kind not in given_kinds and has_cue(kind, text)]
        lines = [_state(kind, context.facts, language) for kind in asked]
        if not asked and not just_given and has_cue("everything", text):
            lines = [what_is_known(context, language)]
    if just_given:
        lines += [say(language, "noted"), *fact_lines(just_given, language)]
    return "\n".join([*(lines or [say(language, "cannot_answer")]), say(language, "no_model")])


def _values(kind: Kind, facts: Sequence[Fact]) -> list[str]:
    return [fact.value for fact in facts if fact.kind is kind]


def _state(kind: Kind, facts: Sequence[Fact], language: str) -> str:
    values = _values(kind, facts)
    if not values:
        return say(language, f"no_{kind}")
    key = "your_orders" if len(values) > 1 else f"your_{kind}"
    return say(language, key, value=say(language, "list_separator").join(values))


def _whose_order(facts: Sequence[Fact], language: str) -> str:
    orders, names = _values(Kind.ORDER, facts), _values(Kind.NAME, facts)
    if not orders:
        return say(language, "no_order")
    if not names:
        return say(language, "whose_order_unnamed", value=orders[0])
    return say(language, "whose_order", value=orders[0], name=names[0])
