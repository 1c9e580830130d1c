"""Facts as people are shown them."""

from collections.abc import Iterable

from deskwren_prompts import translate
from deskwren_storage.records import Fact, Kind


def by_kind(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: list(Kind).index(fact.kind))


def fact_line(fact: Fact, language: str) -> str:
    # The kind always comes first, so that a model's label cannot pass for "Email" or a line of the card.
    label = translate(language, f"kind_{fact.kind}") + (f" ({fact.label})" if fact.label else "")
    line = translate(language, "labelled", label=label, value=fact.value)
    return translate(language, "set_by_staff", fact=line) if fact.by_staff else line


def fact_lines(facts: Iterable[Fact], language: str) -> list[str]:
    return [fact_line(fact, language) for fact in by_kind(facts)]
