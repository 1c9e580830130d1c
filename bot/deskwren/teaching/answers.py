"""Reading what the owner teaches, and putting it in force."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from deskwren.config.settings import Settings
from deskwren.desk.stats import MISSES_READ
from deskwren.desk.subjects import asked_in, by_subject, subject_of
from deskwren.desk.times import date_in_words
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles.discover import clean
from deskwren.knowledge.search.index import indexed
from deskwren.knowledge.search.records import Article, ArticleSection
from deskwren.language.cues import pattern, words
from deskwren.teaching.end_dates import last_day_in, read_day, relative_day_in
from deskwren.teaching.private_details import PrivateDetails, ShopText
from deskwren.text.normalize import lower_case
from deskwren.text.sanitize import one_line
from deskwren.text.splitting import head
from deskwren_prompts import LANGUAGES, translate
from deskwren_storage.repositories.knowledge.articles import TAUGHT_SOURCE, Listed, PassageKind
from deskwren_storage.store import Transaction

LONGEST_TAUGHT = 1500
LONGEST_QUESTION = 140
_LONGEST_TITLE = 80
_MOST_ASKERS = 10
_QUESTION = re.compile(r"[^\n?？]+[?？]+(?=\s|[^\x00-\x7f]|[A-Z]|$)")
_SOURCE = re.compile(rf"\b{TAUGHT_SOURCE}\d", re.IGNORECASE)
# `/stats` shows a question with an ellipsis where the answer goes.
_BEFORE_ANSWER = re.compile(r"\A(?:[\s:：…—–=>]|-(?!\d)|\.{3})*")


class CannotTeach(DeskwrenError):
    """Its message is in the language that was asked for."""


@dataclass(frozen=True, slots=True)
class TaughtAnswer:
    question: str
    """Empty for a plain statement."""
    answer: str
    last_day: date | None = None

    @property
    def text(self) -> str:
        return f"{self.question}\n{self.answer}".strip()


def today_in(tx: Transaction, zone: tzinfo) -> date:
    return tx.now.astimezone(zone).date()


def read_answer(
    tx: Transaction, text: str, until: str | None, settings: Settings, language: str
) -> TaughtAnswer:
    """`until` is the option that overrides any end date in the text."""
    text, today = clean(text).strip(), today_in(tx, settings.timezone)
    if len(text) > LONGEST_TAUGHT:
        raise CannotTeach(translate(language, "teach_too_long", most=f"{LONGEST_TAUGHT:,}"))
    question, answer = _split(tx, text)
    if not question and until is None and (is_one_word(answer) or _SOURCE.search(answer)):
        # "/teach list" and "/teach remove taught:1" are guesses at a command, and nothing for customers.
        raise CannotTeach("\n".join(translate(language, key) for key in ["teach_usage", "articles_usage"]))
    if not any(map(str.isalnum, answer)):
        raise CannotTeach(translate(language, "teach_usage"))
    if found := _private_in(tx, question, settings):
        details = translate(language, "list_separator").join(found)
        raise CannotTeach(translate(language, "teach_private", details=details))
    if len(question) > LONGEST_QUESTION:
        question, answer = "", text
    if until is None:
        last_day = last_day_in(answer, today)
    elif lower_case(until) in words("teaching.never"):
        last_day = None
    elif (last_day := read_day(until, today)) is None:
        raise CannotTeach(translate(language, "teach_bad_date"))
    if last_day and last_day < today:
        raise CannotTeach(translate(language, "teach_past_date", day=date_in_words(last_day, language)))
    return TaughtAnswer(question, answer, last_day)


def is_one_word(text: str) -> bool:
    """In a script with no capitals, such as Chinese, a whole sentence may have no space."""
    word = text.strip(" .!")
    return word.isalpha() and all(letter.lower() != letter.upper() for letter in word)


def _split(tx: Transaction, text: str) -> tuple[str, str]:
    """The text may begin with a question, or with a customer's words as `/stats` lists them."""
    found = _QUESTION.match(text)
    question = found[0] if found else ""
    if not question:
        listed = (one for one in tx.misses.untaught(MISSES_READ).values() if _begins_with(text, one))
        question = max(listed, key=len, default="")
    answer = _BEFORE_ANSWER.sub("", text[len(question) :]) if question else text
    return one_line(question), answer


def _private_in(tx: Transaction, question: str, settings: Settings) -> list[str]:
    """A question that was copied from `/stats` is a customer's own words, and would go into every prompt."""
    shop = ShopText(tx.articles.live_passages)
    chats = tx.misses.chats_that_asked(question, MISSES_READ)[:_MOST_ASKERS] if question else []
    details = (PrivateDetails(tx, chat, shop, settings.order_pattern) for chat in chats)
    return list(dict.fromkeys(found for one in details for found in one.identifying_in(question)))


def _begins_with(text: str, question: str) -> bool:
    """A lone word, such as "shipping", more likely begins a sentence."""
    is_whole = not text[len(question) : len(question) + 1].isalnum()
    return " " in question and text.startswith(question) and is_whole


def teach(tx: Transaction, taught: TaughtAnswer, zone: tzinfo) -> str:
    """Return its source. It holds from this commit on, and through the whole of its last day."""
    kind = PassageKind.TEMPORARY if taught.last_day else PassageKind.TAUGHT
    title = taught.question or head(one_line(taught.answer), _LONGEST_TITLE)
    article = Article(title, [ArticleSection((), taught.answer, kind)], _keywords(taught.text))
    ends_at = datetime.combine(taught.last_day + timedelta(1), time(), zone) if taught.last_day else None
    _strike_off_misses(tx, taught)
    return tx.articles.teach(indexed(article), today_in(tx, zone), taught.last_day, ends_at)


def _keywords(text: str) -> str:
    """With these, words alone find "we are closed" for "are you open?"."""
    languages = (frozenset({language}) for language in LANGUAGES)
    named = (one for one in languages if pattern("<teaching.opening>", one).search(lower_case(text)))
    return " ".join(sorted(word for one in named for word in words("teaching.opening", one)))


def _strike_off_misses(tx: Transaction, taught: TaughtAnswer) -> None:
    """The text must have most of a question's words. The question that names a subject takes the rest."""
    known = subject_of(f"{taught.text}\n{_keywords(taught.text)}")

    def is_answered(question: str) -> bool:
        subject = subject_of(asked_in(question))
        return question == taught.question or 2 * len(subject & known) > len(subject)

    for asked in by_subject(tx.misses.untaught(MISSES_READ).items(), lambda miss: miss[1]):
        answered = [miss for miss in asked if is_answered(miss[1])]
        if answered:
            tx.misses.mark_taught(number for number, _ in (asked if asked[-1] in answered else answered))


def describe_end(last_day: date | None, zone: tzinfo, language: str) -> str:
    if last_day is None:
        return translate(language, "teach_no_end")
    return translate(language, "teach_ends", day=date_in_words(last_day, language), zone=zone)


def describe_taught(source: str, taught: TaughtAnswer, zone: tzinfo, language: str) -> str:
    end = describe_end(taught.last_day, zone, language)
    if taught.last_day is None and (word := relative_day_in(taught.answer)):
        end = translate(language, "teach_relative_day", word=word)
    return translate(language, "teach_done", source=source, text=taught.text, end=end)


def title_with_end(article: Listed, language: str) -> str:
    if not article.last_day:
        return article.title
    day = date_in_words(date.fromisoformat(article.last_day), language)
    return translate(language, "articles_through", title=article.title, day=day)
