"""Telling customers what is known of them."""

from collections.abc import Iterable

from deskwren.memory.bank import Context
from deskwren_prompts import say
from deskwren_storage.records import Fact, Kind


def fact_lines(facts: Iterable[Fact], language: str) -> list[str]:
    return [
        say(language, "labelled", label=say(language, f"kind_{fact.kind}"), value=fact.value)
        for fact in sorted(facts, key=lambda fact: list(Kind).index(fact.kind))
    ]


def what_is_known(context: Context, language: str) -> str:
    parts = []
    if context.facts:
        parts.append("\n".join([say(language, "memory_facts"), *fact_lines(context.facts, language)]))
    if context.summary:
        parts.append(f"{say(language, 'memory_summary')}\n{context.summary}")
    return "\n\n".join(parts) or say(language, "memory_empty")
