"""The figures for `/stats` and the daily digest."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from statistics import mean, median

from deskwren.config.settings import Settings
from deskwren.desk.subjects import asked_in, by_subject
from deskwren.desk.times import how_long
from deskwren_prompts import translate
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.store import Transaction

_MISSES_SHOWN = 10
MISSES_READ = 2000


@dataclass(frozen=True, slots=True)
class Figures:
    days: int
    chats: int
    settled_without_staff: int
    cases: int
    waiting_now: int
    median_wait_seconds: float | None
    longest_wait_seconds: float | None
    ratings: int
    mean_rating: float | None
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    cache_write_tokens: int
    questions_without_article: list[tuple[str, int]]
    """A question for each subject, with how often that subject was asked about."""
    cost: float | None


def figures(tx: Transaction, period: timedelta, settings: Settings) -> Figures:
    since = tx.now - period
    chats, live = tx.contacts.heard_since(since), tx.contacts.with_cases()
    cases = [case for case in tx.cases.open_since(since) if case.chat in live or case.picked_up_at]
    # Whoever asked for a person and got none has waited too, and often the longest.
    waits = [
        ((case.picked_up_at or case.closed_at or tx.now) - case.opened_at).total_seconds()
        for case in cases
        if case.reason is Reason.ASKED or (case.picked_up_at and case.reason is not Reason.TAKEN)
    ]
    ratings = [case.rating for case in cases if case.rating]
    calls, prompt_tokens, completion_tokens = tx.usage.totals(since)
    cached_tokens, cache_write_tokens = tx.usage.cache_totals(since)
    return Figures(
        days=period.days,
        chats=len(chats),
        settled_without_staff=len(
            chats - {case.chat for case in cases} - tx.contacts.unanswered_since(since)
        ),
        cases=len(cases),
        waiting_now=sum(case.waiting for case in cases),
        median_wait_seconds=median(waits) if waits else None,
        longest_wait_seconds=max(waits, default=None),
        ratings=len(ratings),
        mean_rating=mean(ratings) if ratings else None,
        model_calls=calls,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cached_tokens=cached_tokens,
        cache_write_tokens=cache_write_tokens,
        questions_without_article=commonest_subjects(tx.misses.since(since, MISSES_READ))[:_MISSES_SHOWN],
        cost=settings.cost_of(prompt_tokens, completion_tokens),
    )


def commonest_subjects(newest_first: Iterable[str]) -> list[tuple[str, int]]:
    """The first question that was asked about a subject names it."""
    return [(asked[-1], len(asked)) for asked in by_subject(newest_first, str)]


def cost_line(cost: float, language: str) -> str:
    return translate(language, "stats_cost", cost=f"{cost:,.2f}" if cost >= 0.1 else f"{cost:.4f}")


def report(found: Figures, language: str) -> str:
    def wait(seconds: float | None) -> str:
        return "–" if seconds is None else how_long(timedelta(seconds=seconds))

    text = translate(
        language,
        "stats",
        days=found.days,
        chats=f"{found.chats:,}",
        settled=f"{found.settled_without_staff / found.chats:.0%}" if found.chats else "–",
        cases=f"{found.cases:,}",
        waiting=found.waiting_now,
        median=wait(found.median_wait_seconds),
        longest=wait(found.longest_wait_seconds),
        rating=f"{found.mean_rating:.1f}" if found.mean_rating else "–",
        ratings=found.ratings,
        tokens=f"{found.prompt_tokens + found.completion_tokens:,}",
        calls=f"{found.model_calls:,}",
    )
    if found.cached_tokens or found.cache_write_tokens:
        read, written = f"{found.cached_tokens:,}", f"{found.cache_write_tokens:,}"
        text += "\n" + translate(language, "stats_cache", read=read, written=written)
    if found.cost is not None:
        text += "\n" + cost_line(found.cost, language)
    misses = [f"{times}× {question}" for question, times in found.questions_without_article]
    if not misses:
        return text
    teach = translate(language, "stats_teach", question=asked_in(found.questions_without_article[0][0]))
    return "\n".join([text, "", translate(language, "stats_misses"), *misses, teach])
