"""Ranking passages for a question, at a cost that does not grow with the number of articles."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import log

from deskwren.knowledge.articles.bearing import Question
from deskwren.knowledge.articles.records import Passage
from deskwren.terms import Word
from deskwren_storage.store import Transaction

_WORDS_LOOKED_UP = 32
_HITS_READ = 300
_ARTICLE_SHARE = 0.6
"""How much of a passage's score comes from its whole article."""
_LEAST_OF_BEST = 0.5


@dataclass(slots=True)
class _Candidate:
    article: int
    number: int
    score: float = 0
    words: set[str] = field(default_factory=set)
    titled: set[str] = field(default_factory=set)


def search(tx: Transaction, question: str, most: int = 5) -> list[Passage]:
    """The best passage of each article that shares a word with the question, best first."""
    ranked = _ranked(tx, Question(question), tx.articles.count())
    return _passages(tx, _best_of_each(ranked)[:most])


def relevant_passages(tx: Transaction, question: str, most: int = 3) -> list[Passage]:
    """The passages that really bear on the question, best first. For small talk there are none."""
    if not (articles := tx.articles.count()):
        return []
    asked = Question(question)
    if not asked.clauses:
        return []
    ranked = _ranked(tx, asked, articles)
    good = [one for one in ranked if one.score >= _LEAST_OF_BEST * ranked[0].score]
    bearing = [one for one in good if asked.is_met_by(one.words, one.titled)]
    # Each article has its turn before any has a second passage.
    firsts = _best_of_each(bearing)[:most]
    return _passages(tx, [*firsts, *(one for one in bearing[:most] if one not in firsts)][:most])


def _ranked(tx: Transaction, question: Question, articles: int) -> list[_Candidate]:
    frequencies = tx.articles.frequencies([form for word in question.words for form in word.forms])

    def frequency(word: Word) -> int:
        return min(articles, sum(frequencies.get(form, 0) for form in set(word.forms)))

    candidates: dict[tuple[int, int], _Candidate] = {}
    of_article: defaultdict[int, float] = defaultdict(float)
    for word in sorted(filter(frequency, question.words), key=frequency)[:_WORDS_LOOKED_UP]:
        worth = question.worth(word) * log((articles + 1) / (frequency(word) + 0.5))
        forms = [form for form in word.forms if form in frequencies]
        hits = {hit[:2]: hit for form in forms for hit in tx.articles.hits(form, _HITS_READ)}
        for key, hit in hits.items():
            candidate = candidates.get(key) or candidates.setdefault(key, _Candidate(*key))
            candidate.score += (1 - _ARTICLE_SHARE) * worth * hit.weight
            candidate.words.add(word.text)
            if hit.titled:
                candidate.titled.add(word.text)
        for article, weight in {hit.article: hit.article_weight for hit in hits.values()}.items():
            of_article[article] += _ARTICLE_SHARE * worth * weight
    for candidate in candidates.values():
        candidate.score += of_article[candidate.article]
    return sorted(candidates.values(), key=lambda one: (-one.score, one.article, one.number))


def _best_of_each(ranked: list[_Candidate]) -> list[_Candidate]:
    best: dict[int, _Candidate] = {}
    for candidate in ranked:
        best.setdefault(candidate.article, candidate)
    return list(best.values())


def _passages(tx: Transaction, candidates: list[_Candidate]) -> list[Passage]:
    return [Passage(*tx.articles.passage(one.article, one.number)) for one in candidates]
