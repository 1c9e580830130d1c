"""Telling customers what is known of them."""

from datetime import UTC, tzinfo

from deskwren.memory.bank import Context
from deskwren.memory.facts.wording import by_kind, fact_line
from deskwren_prompts import say


def what_is_known(context: Context, language: str, zone: tzinfo = UTC) -> str:
    parts = []
    if context.facts:
        lines = [
            fact_line(fact, language) + (f" ({fact.at.astimezone(zone).date()})" if fact.at else "")
            for fact in by_kind(context.facts)
        ]
        parts.append("\n".join([say(language, "memory_facts"), *lines]))
    if context.summary:
        parts.append(f"{say(language, 'memory_summary')}\n{context.summary}")
    return "\n\n".join(parts) or say(language, "memory_empty")
