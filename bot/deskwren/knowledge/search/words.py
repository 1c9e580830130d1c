"""Ranking passages by the words that they share with a question, at a bounded cost."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from heapq import nlargest
from math import log
from operator import itemgetter

from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.relevance import Overlap, Query
from deskwren.language.terms import Word
from deskwren_storage.repositories.knowledge.articles import Articles, Hit, PassageKind, WholeIndex

Index = Articles | WholeIndex

_WORDS_LOOKED_UP = 32
_PAIRS_LOOKED_UP = 12
_HITS_READ = 200
_ARTICLE_SHARE = 0.4
"""How much of a passage's score comes from its whole article."""
_LEAST_OF_BEST = 0.5
_RIVAL_SHARE = 0.85
_MOST_JUDGED = 20
_COMMON_ARTICLES, _COMMON_SHARE = 3, 0.3
"""A word is common if so many of the shop's articles have it, and such a share of them."""


@dataclass(slots=True)
class Match:
    position: int
    score: float = 0
    exact: int = 0
    """Above zero if the question is its heading or its article's title. This outranks any score."""
    words: set[str] = field(default_factory=set)
    titled: set[str] = field(default_factory=set)


def strictly_relevant(corpus: Corpus, question: Query, matched: list[Match]) -> list[int]:
    """The positions of the matches that leave little doubt, best first. For small talk there are none."""
    # "Who are you?" has no subject word, and may still be a heading.
    if not (question.clauses or question.is_question):
        return []
    # A taught answer about Canada shares "ship" with a question about Germany, and would go first.
    matched = [
        one
        for one in matched
        if one.position not in corpus.taught
        or one.exact
        or not question.asks_about_another(corpus.passages[one.position].title, one.words)
    ]
    least = _LEAST_OF_BEST * max((one.score for one in matched), default=0)
    # A taught answer is short, and so scores lower than an article that says the same words again and again.
    taught = [
        one
        for one in matched
        if one.position in corpus.taught and (one.score >= least or one.words >= matched[0].words)
    ]
    common = _common_words(corpus, matched)

    def is_relevant(match: Match) -> bool:
        passage = corpus.passages[match.position]
        overlap = Overlap(match.words, match.titled, common, "" if passage.is_statement else passage.title)
        return question.asks_for_product(overlap) if passage.kind.is_product else question.is_met_by(overlap)

    judged = matched[:_MOST_JUDGED]
    relevant = [one for one in judged if one.exact or (one.score >= least and is_relevant(one))]
    if relevant and _is_in_doubt(corpus, relevant[0], judged):
        relevant = []
    # Of two taught answers that have the question's words alike, the later one holds.
    taught.sort(key=lambda one: (len(one.words), corpus.passages[one.position].article), reverse=True)
    # One that has all the words by which the best passage was found is about the same thing.
    best = relevant[0].words if relevant else set()
    first = [
        one
        for one in taught[:_MOST_JUDGED]
        if one.exact or is_relevant(one) or (len(best) > 1 and one.words >= best)
    ]
    return list(dict.fromkeys(one.position for one in (*first, *relevant)))


def _is_in_doubt(corpus: Corpus, best: Match, matched: list[Match]) -> bool:
    """Whether another article scores about as well, or better, with a word that this one lacks."""
    passage = corpus.passages[best.position]
    if best.exact or passage.kind is not PassageKind.ARTICLE:
        return False
    return any(
        one.score >= _RIVAL_SHARE * best.score and not one.words <= best.words
        for one in matched
        if corpus.passages[one.position].article != passage.article
    )


def _common_words(corpus: Corpus, matched: list[Match]) -> set[str]:
    """Products are left out, so that a large catalogue does not make every word of the articles rare.

    So are taught answers, which repeat the words of what they correct.
    """
    uses = {
        (word, passage.article)
        for match in matched
        if (passage := corpus.passages[match.position]).kind is PassageKind.ARTICLE
        for word in match.words
    }
    # No more hits than these are read for a word.
    least = max(_COMMON_ARTICLES, _COMMON_SHARE * min(corpus.article_count, _HITS_READ))
    return {word for word, articles in Counter(word for word, _ in uses).items() if articles >= least}


def matches(index: Index, corpus: Corpus, question: Query) -> list[Match]:
    """The passages that share a word with the question, best first."""
    # Rarity is among passages, so that it tells sections apart in a shop with one long article.
    passages = len(corpus.passages)
    frequencies = index.frequencies(
        [form for word in question.words for form in word.forms] + question.pairs + question.headings
    )

    def frequency(word: Word) -> int:
        return min(passages, sum(frequencies.get(form, 0) for form in word.forms))

    def rarity(frequency: int) -> float:
        return log((passages + 1) / (frequency + 0.5))

    def hits(term: str) -> dict[int, Hit]:
        """By position. A load may have published passages since the corpus was read."""
        found = ((corpus.position_of.get(hit[:2]), hit) for hit in index.hits(term, _HITS_READ))
        return {position: hit for position, hit in found if position is not None}

    matched: dict[int, Match] = {}
    of_article: defaultdict[int, float] = defaultdict(float)
    worths = {
        word: question.worth(word) * rarity(count) for word in question.words if (count := frequency(word))
    }
    for word, worth in nlargest(_WORDS_LOOKED_UP, worths.items(), key=itemgetter(1)):
        of_word = {
            place: hit for form in word.forms if form in frequencies for place, hit in hits(form).items()
        }
        for position, hit in of_word.items():
            match = matched.get(position) or matched.setdefault(position, Match(position))
            match.score += (1 - _ARTICLE_SHARE) * worth * hit.weight
            match.words.add(word.text)
            if hit.titled:
                match.titled.add(word.text)
        for article, weight in {hit.article: hit.article_weight for hit in of_word.values()}.items():
            of_article[article] += _ARTICLE_SHARE * worth * weight
    pairs = {pair: rarity(frequencies[pair]) for pair in question.pairs if pair in frequencies}
    for pair, worth in nlargest(_PAIRS_LOOKED_UP, pairs.items(), key=itemgetter(1)):
        for position, hit in hits(pair).items():
            if position in matched:
                matched[position].score += worth * hit.weight
    for heading in filter(frequencies.__contains__, question.headings):
        for position, hit in hits(heading).items():
            match = matched.setdefault(position, Match(position))
            match.exact = max(match.exact, hit.weight)
    for match in matched.values():
        match.score += of_article[corpus.passages[match.position].article]
    return sorted(matched.values(), key=lambda match: (-match.exact, -match.score, match.position))
