"""Showing a suggestion to an admin, and acting on their decision."""

from datetime import tzinfo

from deskwren.desk.times import date_in_words
from deskwren.teaching.answers import TaughtAnswer, describe_taught, teach, today_in
from deskwren_prompts import translate
from deskwren_storage.repositories.knowledge.suggestions import Suggestion, SuggestionState
from deskwren_storage.store import Transaction


def describe_suggestion(suggestion: Suggestion, language: str) -> str:
    lines = [translate(language, "suggestion", number=suggestion.id, count=suggestion.chats)]
    if suggestion.answered_on:
        lines.append(
            translate(language, "suggestion_from", day=date_in_words(suggestion.answered_on, language))
        )
    if suggestion.last_day:
        lines.append(translate(language, "suggestion_ends", day=date_in_words(suggestion.last_day, language)))
    return f"{' '.join(lines)}\n{_as_answer(suggestion).text}"


def pending(tx: Transaction, number: int) -> Suggestion | None:
    found = tx.suggestions.get(number)
    return found if found and found.state is SuggestionState.PENDING else None


def approve(tx: Transaction, suggestion: Suggestion, zone: tzinfo, language: str, note: str = "") -> str:
    """Teach a pending suggestion, and return what to tell the admin. The `note` follows if it was taught."""
    if suggestion.last_day and suggestion.last_day < today_in(tx, zone):
        dismiss(tx, suggestion, language)
        return translate(language, "teach_past_date", day=date_in_words(suggestion.last_day, language))
    tx.suggestions.decide(suggestion.chat, suggestion.id, SuggestionState.APPROVED)
    taught = _as_answer(suggestion)
    return f"{describe_taught(teach(tx, taught, zone), taught, zone, language)}\n\n{note}".strip()


def dismiss(tx: Transaction, suggestion: Suggestion, language: str) -> str:
    tx.suggestions.decide(suggestion.chat, suggestion.id, SuggestionState.DISMISSED)
    return translate(language, "suggestion_dismissed", number=suggestion.id)


def _as_answer(suggestion: Suggestion) -> TaughtAnswer:
    return TaughtAnswer(suggestion.question, suggestion.answer, suggestion.last_day)
