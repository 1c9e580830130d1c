"""Ranking passages for a question, at a cost that does not grow with the number of articles."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import nlargest
from math import log
from operator import itemgetter

from deskwren.knowledge.articles.records import Passage
from deskwren.knowledge.articles.relevance import Query
from deskwren.language.terms import Word
from deskwren.memory.recall.subjects import is_question, readable
from deskwren_storage.store import Transaction

_WORDS_LOOKED_UP = 32
_PAIRS_LOOKED_UP = 12
_HITS_READ = 200
_ARTICLE_SHARE = 0.4
"""How much of a passage's score comes from its whole article."""
_LEAST_OF_BEST = 0.5


@dataclass(slots=True)
class _Candidate:
    article: int
    number: int
    score: float = 0
    exact: int = 0
    """Above zero if the question is its heading or its article's title. This outranks any score."""
    words: set[str] = field(default_factory=set)
    titled: set[str] = field(default_factory=set)

    def rank(self) -> tuple[float, ...]:
        return -self.exact, -self.score, self.article, self.number


def search(tx: Transaction, question: str, most: int = 5) -> list[Passage]:
    """The best passage of each article that shares a word with the question, best first."""
    ranked = _ranked(tx, Query(question))
    return _passages(tx, _best_of_each(ranked)[:most])


def relevant_passages(tx: Transaction, question: str, most: int = 3) -> list[Passage]:
    """The passages that are relevant to the question, best first. For small talk there are none."""
    if not tx.articles.exist():
        return []
    asked = Query(question)
    # "Who are you?" has no subject word, and may still be a heading.
    if not asked.clauses and not is_question(readable(question)):
        return []
    ranked = _ranked(tx, asked)
    least = _LEAST_OF_BEST * max((one.score for one in ranked), default=0)
    relevant = [
        one for one in ranked if one.exact or (one.score >= least and asked.is_met_by(one.words, one.titled))
    ]
    # Every article gets one passage before any gets a second.
    firsts = _best_of_each(relevant)[:most]
    chosen = [*firsts, *(one for one in relevant[:most] if one not in firsts)][:most]
    return _passages(tx, sorted(chosen, key=_Candidate.rank))


def _ranked(tx: Transaction, question: Query) -> list[_Candidate]:
    # Rarity is among passages, so that it tells sections apart in a shop with one long article.
    passages = tx.articles.count_passages()
    frequencies = tx.articles.frequencies(
        [form for word in question.words for form in word.forms] + question.pairs + question.headings
    )

    def frequency(word: Word) -> int:
        return min(passages, sum(frequencies.get(form, 0) for form in word.forms))

    def rarity(frequency: int) -> float:
        return log((passages + 1) / (frequency + 0.5))

    candidates: dict[tuple[int, int], _Candidate] = {}
    of_article: defaultdict[int, float] = defaultdict(float)
    worths = {
        word: question.worth(word) * rarity(count) for word in question.words if (count := frequency(word))
    }
    for word, worth in nlargest(_WORDS_LOOKED_UP, worths.items(), key=itemgetter(1)):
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
    pairs = {pair: rarity(frequencies[pair]) for pair in question.pairs if pair in frequencies}
    for pair, worth in nlargest(_PAIRS_LOOKED_UP, pairs.items(), key=itemgetter(1)):
        for hit in tx.articles.hits(pair, _HITS_READ):
            if hit[:2] in candidates:
                candidates[hit[:2]].score += worth * hit.weight
    for heading in filter(frequencies.__contains__, question.headings):
        for hit in tx.articles.hits(heading, _HITS_READ):
            candidate = candidates.setdefault(hit[:2], _Candidate(*hit[:2]))
            candidate.exact = max(candidate.exact, hit.weight)
    for candidate in candidates.values():
        candidate.score += of_article[candidate.article]
    return sorted(candidates.values(), key=_Candidate.rank)


def _best_of_each(ranked: list[_Candidate]) -> list[_Candidate]:
    best: dict[int, _Candidate] = {}
    for candidate in ranked:
        best.setdefault(candidate.article, candidate)
    return list(best.values())


def _passages(tx: Transaction, candidates: list[_Candidate]) -> list[Passage]:
    return [Passage(*tx.articles.passage(one.article, one.number)) for one in candidates]
