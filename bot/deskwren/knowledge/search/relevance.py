"""What a question is about, and whether a passage is relevant to it.

A passage is relevant if it holds enough of one clause's words. One shared word is enough only if it is
all that is asked, or a whole subject of the title. A product must account for nearly all of the message.
"""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from deskwren.knowledge.search.index import heading_term, word_pairs
from deskwren.language.cues import pattern, words
from deskwren.language.stemming import stems
from deskwren.language.terms import Word, query_words
from deskwren.memory.recall.subjects import is_question, readable, subject_words

_CLAUSE = re.compile(r"(?<=[.!?,;])\s+|[。\n]|(?<=[!?,;])(?=[^\x00-\u2fff])")
_SENTENCE = re.compile(r"[^.!?。！？\n]+[?？]?")
_MOST_SENTENCES = 8
_CONTACT = re.compile(r"(?<!\S)\S+@\S+|https?://\S+|#?\b\d{5,}\b")
_INTRODUCTION = r"(?i:<articles.introductions>)(?: [A-Z][^\W\dA-Z]+){1,3}(?= *(?:[.,!\n]|$))"
# The customer's own name or contact, with the words before it.
_OWN_DETAIL = (
    r"<articles.naming>(?:[\u3400-\u9fff]{1,3}|(?: [^\W\d]+){0,2})"
    r"|<articles.giving>[ :]*[#+\w.-]*[\d@][\w@.-]*"
)
_GENERAL_WORTH, _CHATTER_WORTH, _CHARACTER_WORTH = 0.55, 0.3, 0.3

_ENOUGH_WORDS = 1.5
_LEAST_SHARE_TITLED, _LEAST_SHARE, _LEAST_SHARE_ALONE = 0.4, 0.5, 0.6
_LEAST_SHARE_PRODUCT = 0.65
_TITLE_PART = re.compile(r"\w+|[^\w\s'’-]")


@dataclass(frozen=True, slots=True)
class Overlap:
    """The question's words that a passage has."""

    found: Set[str]
    titled: Set[str]
    common: Set[str]
    """Those that are all over the shop, such as "bike" in a bike shop."""
    title: str


@dataclass(frozen=True, slots=True)
class Clause:
    subjects: list[Word]
    general: list[Word]
    asks_the_shop: bool

    def is_met_by(self, overlap: Overlap) -> bool:
        if (shared := self._amount(overlap.found)) < 1:
            return False
        share = shared / (_amount(self.subjects) + _amount(self.general) / 2)
        telling = overlap.found - overlap.common
        in_title = self._amount(overlap.titled & telling)
        if (shared if in_title else self._amount(telling)) >= _ENOUGH_WORDS:
            return share >= (_LEAST_SHARE_TITLED if in_title else _LEAST_SHARE)
        # "Do you take PayPal?" has only the one word to share.
        is_all_asked = self.asks_the_shop and share >= _LEAST_SHARE_ALONE
        if is_all_asked and self._amount(telling) >= 1:
            return True
        return (is_all_asked or (in_title >= 1 and share >= _LEAST_SHARE)) and self._names(overlap)

    def _names(self, overlap: Overlap) -> bool:
        """Whether it has a whole subject of the title. "Bike" is only half of "Bike fitting"."""
        titled = [word for word in self.subjects + self.general if word.text in overlap.titled]
        forms = {form for word in titled for form in word.forms}
        return any(all(forms.intersection(word.forms) for word in one) for one in _subjects_of(overlap.title))

    def _amount(self, among: Set[str]) -> float:
        subjects, general = (
            [one for one in some if one.text in among] for some in (self.subjects, self.general)
        )
        return _amount(subjects) + _amount(general) / 2


class Query:
    def __init__(self, text: str) -> None:
        sentences = [text, *(one for one in _SENTENCE.findall(text[:2000]) if is_question(readable(one)))]
        self.is_question = is_question(readable(text))
        self.headings = sorted(
            {heading_term(one) for one in sentences[:_MOST_SENTENCES]} - {heading_term("")}
        )
        """The terms of the headings that would match the message, or a question in it, exactly."""
        text = readable(pattern(_INTRODUCTION).sub("", text[:200]) + text[200:])
        text = _CONTACT.sub(" ", pattern(_OWN_DETAIL, folded=True).sub(".\n", text))
        self.words = query_words(text, characters=True)
        self.pairs = word_pairs(text)
        self._text = text
        self._terse = len(query_words(text)) == 1 and len(text.split()) == 1
        clauses = map(self._clause, dict.fromkeys(_CLAUSE.split(_cue("joining").sub("\n", text))))
        self.clauses = [clause for clause in clauses if clause.subjects or clause.general]
        subjects = dict.fromkeys(word for clause in self.clauses for word in clause.subjects)
        self._wanted = [word for word in subjects if not _is_one_of("articles.buying", word)]
        self._is_buying = len(self._wanted) < len(subjects)
        self._worth = {word.text: _GENERAL_WORTH for clause in self.clauses for word in clause.general}
        self._worth |= {word.text: 1 for clause in self.clauses for word in clause.subjects}

    def worth(self, word: Word) -> float:
        return self._worth.get(word.text, _CHARACTER_WORTH if word.unspaced else _CHATTER_WORTH)

    def is_met_by(self, overlap: Overlap) -> bool:
        return any(clause.is_met_by(overlap) for clause in self.clauses)

    def asks_about_another(self, text: str, found: Set[str]) -> bool:
        """Whether each has its own subject after the same word: "ship to Germany", "ship to Canada"."""
        asked = {form for word in self.words for form in word.forms}
        text = readable(text)
        theirs = {word.text for word in subject_words(text) if asked.isdisjoint(word.forms)}
        ours = {word.text for word in self._wanted if word.text not in found}
        return not _words_before(ours, self._text).isdisjoint(_words_before(theirs, text))

    def asks_for_product(self, overlap: Overlap) -> bool:
        """A price is no answer to "my helmet cracked", though that names the product."""
        named = [word for word in self._wanted if word.text in overlap.found]
        if not any(word.text in overlap.titled and word.text not in overlap.common for word in named):
            return False
        asks = self._is_buying or self.is_question
        return _amount(named) / _amount(self._wanted) >= (_LEAST_SHARE_PRODUCT if asks else 1)

    def _clause(self, text: str) -> Clause:
        general = [word for word in query_words(text) if _is_one_of("articles.general", word)]
        subjects = [
            word
            for word in subject_words(text)
            if not _is_one_of("articles.chatter", word) and word not in general
        ]
        asks = is_question(text) or _cue("asking").search(text)
        return Clause(subjects, general, bool(self._terse or (asks and _cue("personal").search(text))))


def _words_before(some: Set[str], text: str) -> set[str]:
    return {
        before for before, word in pairwise(_TITLE_PART.findall(text)) if word in some and before.isalnum()
    }


@lru_cache(maxsize=4096)
def _subjects_of(title: str) -> list[list[Word]]:
    """Each run of the title's words that no stop word or sign breaks, without words such as "policy"."""
    runs = groupby(map(query_words, _TITLE_PART.findall(title)), key=bool)
    subjects = ([word for part in run for word in part if not _is_filler(word)] for _, run in runs)
    return list(filter(None, subjects))


def _is_filler(word: Word) -> bool:
    return _is_one_of("articles.headings", word) or _is_one_of("articles.general", word)


def _amount(some: Iterable[Word]) -> float:
    """How many words these are. Chinese pairs overlap, so two characters that are not vague count as one."""
    spaced, characters = 0, set()
    for word in some:
        if word.unspaced:
            characters |= set(word.text)
        else:
            spaced += 1
    telling = characters if len(characters) <= 2 else characters - stems("recall.vague") or characters
    return spaced + len(telling) / 2


def _cue(name: str) -> re.Pattern[str]:
    return pattern(f"<articles.{name}>", folded=True)


def _is_one_of(name: str, word: Word) -> bool:
    """The word is also compared as written, as its text may have been too short to show its language."""
    return word.forms[0] in stems(name) or word.text in words(name, folded=True)
