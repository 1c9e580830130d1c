"""Turning an exchange into a draft of an article: the model's prompt, and the check of what it wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from enum import Enum, auto

from deskwren.desk.subjects import Subject, stems_of, subject_of
from deskwren.knowledge.articles.discover import clean
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.fit import record_of
from deskwren.knowledge.search.searcher import find
from deskwren.language.cues import pattern
from deskwren.language.intents import has_cue, is_small_talk, sentences
from deskwren.llm.model import PromptMessage
from deskwren.memory.facts.evidence import blanked
from deskwren.memory.recall.subjects import is_question
from deskwren.teaching.answers import LONGEST_QUESTION, LONGEST_TAUGHT
from deskwren.teaching.end_dates import last_day_in
from deskwren.teaching.exchanges import Exchange
from deskwren.teaching.model_output import Verdict, read_output
from deskwren.teaching.private_details import MASK, SENTENCE_BREAK, PrivateDetails
from deskwren.text.normalize import lower_case
from deskwren.text.sanitize import as_record, one_line
from deskwren.text.splitting import head
from deskwren.turn.grounding import unsourced
from deskwren.turn.grounding.details import Key, details_in
from deskwren.turn.grounding.figures import figures_in
from deskwren_prompts import fill, notice, prompt
from deskwren_storage.records import Role
from deskwren_storage.repositories.knowledge.suggestions import Suggestion
from deskwren_storage.store import Transaction

_LONGEST_MESSAGE = 600
_PASSAGES_SHOWN = 3
_DRAFTS_SHOWN = 15
_DIGITS = re.compile(r"\d{1,30}")
_THOUSANDS = re.compile(r"(?<=\d)[,.](?=\d{3}\b)")


class Skip(Enum):
    """Why an exchange gives no draft."""

    KNOWN = auto()
    NOT_GENERAL = auto()
    PRIVATE = auto()
    UNFOUNDED = auto()
    """The model wrote something else than staff did."""


@dataclass(frozen=True, slots=True)
class Material:
    """An exchange, with what is needed to draft from it and to check the draft with no transaction open."""

    exchange: Exchange
    private: PrivateDetails
    passages: Sequence[str]
    """The shop's nearest to it."""
    relevant: Sequence[str]
    """Those that answer its question beyond doubt."""
    zone: tzinfo
    today: date

    @classmethod
    def read(
        cls, tx: Transaction, exchange: Exchange, private: PrivateDetails, corpus: Corpus, zone: tzinfo
    ) -> "Material":
        question = _shown(exchange.question, private)
        answer = _shown(exchange.by_staff[-1].text, private)
        found = find(tx, corpus, [question, f"{question}\n{answer}"])
        passages, relevant = (
            [record_of([corpus.passages[one]]) for one in positions[:_PASSAGES_SHOWN]]
            for positions in (found.ranked, found.relevant)
        )
        return cls(exchange, private, passages, relevant, zone, tx.now.astimezone(zone).date())

    def _said(self) -> list[tuple[Role, str]]:
        return [(one.role, _shown(one.text, self.private)) for one in self.exchange.shown]

    @property
    def staff_words(self) -> str:
        """Without anything private, greetings, or questions back."""
        said = (blanked(one.text).strip() for one in self.exchange.shown if one.role is Role.AGENT)
        kept = (head(self.private.removed_from(text), LONGEST_TAUGHT) for text in said)
        return " ".join(text for text in kept if not all(map(_tells_nothing, sentences(text))))

    @property
    def is_known(self) -> bool:
        """Whether an article on the question has most of staff's words, and all of their figures."""
        return self._is_in_articles(self.staff_words)

    def _is_in_articles(self, answer: str) -> bool:
        subject, known = subject_of(answer), "\n".join(self.relevant)
        if not known or 3 * len(subject & subject_of(known)) < 2 * len(subject):
            return False
        # "We ship to Canada" has only words of "We do not ship to Canada".
        nearest = max(sentences(known), key=lambda one: len(subject & subject_of(one)), default="")
        return _denies(answer) == _denies(nearest) and _borne_out(answer, self.relevant)

    def prompt(self, earlier: Sequence[Suggestion]) -> list[PromptMessage]:
        subject = subject_of(self.exchange.question)
        nearest = sorted(earlier, key=lambda one: (-len(subject & subject_of(one.question)), -one.id))
        blocks = {
            "suggestion_articles": self.passages,
            "suggestion_drafts": [
                f"{one.id}. {one.question}" for one in nearest[:_DRAFTS_SHOWN] if one.question
            ],
            "suggestion_exchange": [
                notice(f"suggestion_{role}", text=one_line(text)) for role, text in self._said()
            ],
        }
        shown = (notice(title) + "".join(map(as_record, lines)) for title, lines in blocks.items() if lines)
        return [
            PromptMessage("system", fill(prompt("suggestion"), mask=MASK)),
            PromptMessage("user", "\n\n".join(shown)),
        ]

    def from_model(self, written: str, earlier: Sequence[Suggestion]) -> Suggestion | Skip:
        """One of the `earlier` suggestions, if the model takes the exchange for its repeat."""
        read = read_output(clean(written))
        if isinstance(read, Verdict):
            if read.word == "SAME":
                return next((one for one in earlier if one.id == read.number), Skip.UNFOUNDED)
            return Skip.KNOWN if read.word == "KNOWN" else Skip.NOT_GENERAL
        said = self._said()
        texts = [text for _, text in said]
        subject = subject_of("\n".join(texts))
        question, answer = read.question, read.answer
        if not question:
            # Without the form, only its words tell an answer from "Sure! Here is an article".
            kept = (one for one in SENTENCE_BREAK.split(answer) if _is_mostly(subject, one))
            question, answer = self._own_question, " ".join(kept)
        draft = self._checked(question, answer)
        # A link that only the customer gave is not the shop's.
        links = _addresses("\n".join(text for role, text in said if role is Role.AGENT))
        is_founded = (
            _is_about(subject, question, answer)
            and _adds_no_number(f"{question}\n{answer}", texts)
            and _addresses(f"{question}\n{answer}") <= links
        )
        return draft if is_founded or isinstance(draft, Skip) else Skip.UNFOUNDED

    def word_for_word(self) -> Suggestion | Skip:
        """The draft for when there is no model."""
        return self._checked(self._own_question, self.staff_words) if self.staff_words else Skip.NOT_GENERAL

    @property
    def _own_question(self) -> str:
        said = sentences(self.private.removed_from(blanked(self.exchange.question)))
        said = [one for one in said if not is_small_talk(one)]
        return head(next(filter(is_question, reversed(said)), " ".join(said)), LONGEST_QUESTION).strip()

    def _checked(self, question: str, answer: str) -> Suggestion | Skip:
        if not answer or len(question) > LONGEST_QUESTION or len(answer) > LONGEST_TAUGHT:
            return Skip.UNFOUNDED
        if self.private.found_in(f"{question}\n{answer}"):
            return Skip.PRIVATE
        if self._is_in_articles(answer):
            return Skip.KNOWN
        at = self.exchange.by_staff[-1].at
        answered_on = at.astimezone(self.zone).date() if at else None
        # "Until Friday" means the Friday after staff wrote it.
        last_day = last_day_in(answer, answered_on or self.today)
        if last_day and last_day < self.today:
            return Skip.NOT_GENERAL
        ids = [one.id for one in self.exchange.messages]
        return Suggestion(self.exchange.chat, question, answer, answered_on, last_day, min(ids), max(ids))


def _shown(text: str, private: PrivateDetails) -> str:
    """A file's name or a location is the customer's too. It is cut last, as half a value is not found."""
    return head(private.masked(blanked(text).strip()), _LONGEST_MESSAGE)


def _is_about(subject: Subject, question: str, answer: str) -> bool:
    """An answer such as "Yes" or "It costs $5" leaves its subject to the question."""
    own = stems_of(answer)
    if not own or _numbers(answer):
        own |= stems_of(question)
    return not (own or subject_of(answer)).isdisjoint(subject)


def _is_mostly(subject: Subject, sentence: str) -> bool:
    own = subject_of(sentence)
    return 3 * len(own & subject) >= 2 * len(own)


def _tells_nothing(sentence: str) -> bool:
    is_greeting = is_small_talk(sentence) and not pattern("<teaching.bare_answers>").search(
        lower_case(sentence)
    )
    return is_greeting or is_question(sentence) or has_cue("promise", sentence)


def _adds_no_number(draft: str, said: Sequence[str]) -> bool:
    """Numbers are compared without their units, which staff leave out: "its 15, abt a week"."""
    source = "\n".join(said)
    numbers = _numbers(source) | {int(period.number) for period in figures_in(said).periods}
    return _numbers(draft) <= numbers | {0}


def _numbers(text: str) -> set[int]:
    return {int(digits) for digits in _DIGITS.findall(_THOUSANDS.sub("", text))}


def _addresses(text: str) -> set[Key]:
    return {key for one in details_in(text) if one.kind == "address" for key in one.keys}


def _borne_out(text: str, sources: Sequence[str]) -> bool:
    """Whether the sources have all of its prices, links, periods, rates, measures and dates."""
    stated, known = figures_in([text]), figures_in(sources)
    days = {day[:2] for day in stated.days} <= {day[:2] for day in known.days}
    kinds = ("amounts", "periods", "percentages", "measures", "codes")
    return (
        days
        and all(getattr(stated, one) <= getattr(known, one) for one in kinds)
        and not unsourced(text, sources)
    )


def _denies(text: str) -> bool:
    return pattern("<teaching.denials>").search(lower_case(text)) is not None
