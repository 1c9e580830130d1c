"""What a question is about, and whether a passage is relevant to it.

A passage is relevant if it holds enough of one clause's words. Rarity plays no part, because a shop may
have a single article.
"""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass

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

_ENOUGH_EVIDENCE = 2
"""Two shared words, or one that is in the title."""
_LEAST_SHARE_TITLED, _LEAST_SHARE, _LEAST_SHARE_ALONE = 0.25, 0.5, 0.6


@dataclass(frozen=True, slots=True)
class Clause:
    subjects: list[Word]
    general: list[Word]
    asks_the_shop: bool

    def is_met_by(self, found: Set[str], titled: Set[str]) -> bool:
        if not (shared := self._amount(found)):
            return False
        in_title = self._amount(titled)
        share = shared / (_amount(self.subjects) + _amount(self.general) / 2)
        if shared + in_title >= _ENOUGH_EVIDENCE:
            return share >= (_LEAST_SHARE_TITLED if in_title else _LEAST_SHARE)
        # "Do you take PayPal?" has only the one word to share.
        return self.asks_the_shop and share >= _LEAST_SHARE_ALONE and shared + in_title >= 1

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
        self._terse = len(query_words(text)) == 1 and len(text.split()) == 1
        clauses = map(self._clause, dict.fromkeys(_CLAUSE.split(_cue("joining").sub("\n", text))))
        self.clauses = [clause for clause in clauses if clause.subjects or clause.general]
        self._worth = {word.text: _GENERAL_WORTH for clause in self.clauses for word in clause.general}
        self._worth |= {word.text: 1 for clause in self.clauses for word in clause.subjects}

    def worth(self, word: Word) -> float:
        return self._worth.get(word.text, _CHARACTER_WORTH if word.unspaced else _CHATTER_WORTH)

    def is_met_by(self, found: Set[str], titled: Set[str]) -> bool:
        return any(clause.is_met_by(found, titled) for clause in self.clauses)

    def _clause(self, text: str) -> Clause:
        general = [word for word in query_words(text) if _is_one_of("articles.general", word)]
        subjects = [
            word
            for word in subject_words(text)
            if not _is_one_of("articles.chatter", word) and word not in general
        ]
        asks = is_question(text) or _cue("asking").search(text)
        return Clause(subjects, general, bool(self._terse or (asks and _cue("personal").search(text))))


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
