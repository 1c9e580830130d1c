"""Answers made from facts, orders and articles alone, for when there is no model or it fails."""

from collections.abc import Sequence
from datetime import tzinfo

from deskwren.cues import has_cue, is_small_talk
from deskwren.desk.wording import when
from deskwren.knowledge.orders import Order
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.wording import fact_lines
from deskwren.memory.recall import asks_position
from deskwren.turn.brief import Brief
from deskwren.turn.draft import Draft
from deskwren.turn.known import what_is_known
from deskwren_prompts import say
from deskwren_storage.cases import Reason
from deskwren_storage.records import Fact, Kind

_ASKABLE = (Kind.NAME, Kind.ORDER, Kind.EMAIL, Kind.PHONE)
_LONGEST_THANKS = 40


def answer_without_model(brief: Brief, zone: tzinfo) -> Draft:
    language, text = brief.language, brief.burst.text
    answer = _from_memory(brief, zone) or _from_orders(brief, zone)
    # "Can I return order 1042?" names an order, but asks about a policy.
    if not answer or (has_cue("question", text) and not has_cue("order_status", text)):
        answer += _from_articles(brief)
    noted = [say(language, "noted"), *fact_lines(brief.just_given, language)] if brief.just_given else []
    concern = None
    if not answer and is_small_talk(text):
        answer = [say(language, "welcome" if has_cue("thanks", text) else "listening")]
    elif not (answer or noted) and _is_brief_thanks(text):
        # "Thanks, Sam" must open no case. It might be "thanks, still broken", so the way to one is shown.
        answer = [say(language, "welcome"), say(language, "try_human")]
    elif not answer and (not noted or has_cue("question", text)):
        answer, concern = [say(language, "cannot_answer")], Reason.UNANSWERED
    return Draft("\n".join([*noted, *answer, say(language, "no_model")]), concern)


def _is_brief_thanks(text: str) -> bool:
    return len(text) <= _LONGEST_THANKS and has_cue("thanks", text) and not has_cue("question", text)


def _from_memory(brief: Brief, zone: tzinfo) -> list[str]:
    context, language, text = brief.context, brief.language, brief.burst.text
    if context.recalled and asks_position(text):
        return [say(language, f"{context.recalled[0].role}_wrote", text=context.recalled[0].text)]
    if not has_cue("question", text):
        return []
    if has_cue("whose", text):
        return [_whose_order(context.facts, text, language)]
    given = {fact.kind for fact in brief.just_given}
    asked = [kind for kind in _ASKABLE if kind not in given and has_cue(kind, text)]
    if not asked and not given and has_cue("everything", text):
        return [what_is_known(context, language, zone)]
    return [_state(kind, context.facts, language) for kind in asked]


def _from_orders(brief: Brief, zone: tzinfo) -> list[str]:
    lookup, text = brief.lookup, brief.burst.text
    named = [order for order in lookup.orders if locate(order.number.lstrip("#"), text)]
    gave_contact = any(fact.kind in (Kind.EMAIL, Kind.PHONE) for fact in brief.just_given)
    if lookup.problem:
        return [
            *_statuses(named, brief.language, zone),
            say(brief.language, f"order_{lookup.problem.name.lower()}"),
        ]
    if named or gave_contact or has_cue("order_status", text):
        return _statuses(named or lookup.orders, brief.language, zone)
    return []


def _from_articles(brief: Brief) -> list[str]:
    return [
        say(brief.language, "from_article", title=best.title, text=best.text) for best in brief.passages[:1]
    ]


def _statuses(orders: Sequence[Order], language: str, zone: tzinfo) -> list[str]:
    lines = []
    for order in orders:
        fields = {
            "status": order.status,
            "items": order.items,
            "total": order.total,
            "tracking": order.tracking,
        }
        lines.append(
            say(language, "order_as_of", number=order.number, when=when(order.loaded_at, zone, language))
        )
        lines += [
            say(language, "labelled", label=say(language, f"order_{name}"), value=value)
            for name, value in fields.items()
            if value
        ]
    return lines


def _values(kind: Kind, facts: Sequence[Fact]) -> list[str]:
    return [fact.value for fact in facts if fact.kind is kind]


def _state(kind: Kind, facts: Sequence[Fact], language: str) -> str:
    values = _values(kind, facts)
    if not values:
        return say(language, f"no_{kind}")
    key = "your_orders" if len(values) > 1 else f"your_{kind}"
    return say(language, key, value=say(language, "list_separator").join(values))


def _whose_order(facts: Sequence[Fact], question: str, language: str) -> str:
    orders, names = _values(Kind.ORDER, facts), _values(Kind.NAME, facts)
    if not orders:
        return say(language, "no_order")
    order = next((order for order in orders if locate(order, question)), orders[0])
    if not names:
        return say(language, "whose_order_unnamed", value=order)
    return say(language, "whose_order", value=order, name=names[0])
