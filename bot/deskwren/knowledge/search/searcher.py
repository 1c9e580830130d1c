"""One ranking of the passages for a question, from their words and their meaning together."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import inf

from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.embedding import Progress, embed_missing
from deskwren.knowledge.search.relevance import Query
from deskwren.knowledge.search.words import Index, Match, matches, strictly_relevant
from deskwren.llm.embeddings import Embedder, Vectors
from deskwren.llm.model import ModelError
from deskwren.telemetry.logs import ThrottledLogger
from deskwren_storage.repositories.knowledge.articles import Version
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)
_throttled = ThrottledLogger(log)

SEARCH_SECONDS = 2
RETRY_SECONDS = 30
"""How long a failing embeddings server is left alone."""
_FAILURES_BEFORE_PAUSE = 3
_LONGEST_EMBEDDED = 1000
_MOST_AWAITED = 1000
"""So many passages are read in a moment, which is worth the wait."""
_MOST_RANKED = 300
_MOST_WORD_MATCHES = 100


_WORDS_WORTH = 2.2
"""What the best match by words gains, in standard deviations of similarity."""
_FOLLOW_UP_WORTH = 0.9
"""What a passage's score is worth when it is found only together with the earlier messages."""
_SAME_ARTICLE_WORTH = 0.85
"""What each further passage of one article is worth, so that a long article does not crowd out the rest."""
_TAUGHT_WORTH = 1.3


@dataclass(frozen=True, slots=True)
class Found:
    """Positions in the corpus, best first."""

    ranked: Sequence[int] = ()
    relevant: Sequence[int] = ()
    """Those whose words leave little doubt. Only these are quoted to a customer as they are."""


class Searcher:
    def __init__(self, store: Store, embedder: Embedder | None) -> None:
        self._store = store
        self._embedder = embedder
        self._corpus: Corpus | None = None
        self._loading = asyncio.Lock()
        self._failures = 0
        self._failed_at = 0.0
        self._embedded: tuple[Version, int | None] | None = None
        self._embed_again_at = 0.0

    async def corpus(self, just_read: Version | None = None) -> Corpus:
        """While a large shop is read again after a change, other callers go on with the old passages.

        They wait if an answer has been taught, removed or has ended, since that holds for the next message.
        """
        if self._corpus and self._corpus.version == just_read and self._knows_taught(self._corpus, just_read):
            return self._corpus
        version = await self._store.read_inline(lambda tx: tx.articles.version())
        stale = self._corpus
        if stale and self._knows_taught(stale, version):
            is_replaced = self._loading.locked() and len(stale.passages) > _MOST_AWAITED
            if stale.version == version or is_replaced:
                return stale
        async with self._loading:
            if self._corpus is None or self._corpus is stale or not self._knows_taught(self._corpus, version):
                model = self._embedder.model if self._embedder else None
                self._corpus = await self._store.read(lambda tx: Corpus(tx, model))
            return self._corpus

    def _knows_taught(self, corpus: Corpus, version: Version) -> bool:
        has_ended = corpus.next_end is not None and corpus.next_end <= self._store.clock()
        return corpus.version.taught == version.taught and not has_ended

    async def search(
        self, corpus: Corpus, question: str, earlier: str = "", *, by_meaning: bool = True
    ) -> Found:
        """`earlier` is what the customer wrote before, in case the question is a follow-up."""
        if not corpus.passages:
            return Found()
        questions = [question, f"{earlier}\n{question}"] if earlier else [question]
        vectors = await self._embed(corpus, questions) if by_meaning else None
        if corpus.index:
            return _find_in(corpus.index, corpus, questions, vectors)
        return await self._store.read_inline(lambda tx: find(tx, corpus, questions, vectors))

    async def _embed(self, corpus: Corpus, questions: Sequence[str]) -> Vectors | None:
        paused = (
            self._failures >= _FAILURES_BEFORE_PAUSE and time.monotonic() < self._failed_at + RETRY_SECONDS
        )
        if self._embedder is None or corpus.vectors is None or paused or not questions[0].strip():
            return None
        texts = [question[-_LONGEST_EMBEDDED:] for question in questions]
        try:
            vectors = await self._embedder.embed(texts, SEARCH_SECONDS, retry=False)
        except ModelError as error:
            self._failures, self._failed_at = self._failures + 1, time.monotonic()
            _throttled.warning(f"{error} Searching by words alone.")
            return None
        self._failures = 0
        return vectors if vectors.shape[1] == corpus.vectors.dimensions else None

    async def catch_up(self, progress: Progress | None = None) -> None:
        """Embed the passages that lack a vector. This is cheap while nothing has changed."""
        corpus = await self.corpus()
        if self._embedder is None or time.monotonic() < self._embed_again_at:
            return
        state = (corpus.version, self._embedder.dimensions)
        if state == self._embedded:
            return
        report = await embed_missing(self._store, self._embedder, progress)
        if report.failure:
            self._embed_again_at = time.monotonic() + RETRY_SECONDS
            _throttled.warning(report.warning())
        else:
            self._embedded = state
        if report.embedded:
            log.info("Embedded %d passages.", report.embedded)


def find(tx: Transaction, corpus: Corpus, questions: Sequence[str], vectors: Vectors | None = None) -> Found:
    """The first question is the customer's own. The others add earlier messages to it."""
    return _find_in(corpus.index or tx.articles, corpus, questions, vectors)


def _find_in(index: Index, corpus: Corpus, questions: Sequence[str], vectors: Vectors | None) -> Found:
    queries = [Query(question) for question in questions]
    by_words = [matches(index, corpus, query) for query in queries]
    scores: dict[int, float] = {}
    for number, matched in enumerate(by_words):
        worth = _FOLLOW_UP_WORTH if number else 1
        for position, score in _fused(corpus, matched, None if vectors is None else vectors[number]).items():
            scores[position] = max(worth * score, scores.get(position, -inf))
    for position in corpus.taught.intersection(scores):
        scores[position] = max(scores[position], _TAUGHT_WORTH * scores[position])
    relevant = strictly_relevant(corpus, queries[0], by_words[0])
    taught = [position for position in relevant if position in corpus.taught]
    headings = [match.position for match in by_words[0] if match.exact]
    ranked = dict.fromkeys([*taught, *headings, *_spread_over_articles(corpus, scores)])
    return Found(list(ranked), relevant)


def _fused(corpus: Corpus, matched: list[Match], vector: Vectors | None) -> dict[int, float]:
    best = max((match.score for match in matched), default=0) or 1
    scores = {match.position: _WORDS_WORTH * match.score / best for match in matched[:_MOST_WORD_MATCHES]}
    if vector is not None and corpus.vectors is not None:
        for position, similarity in corpus.vectors.nearest(vector, scores).items():
            scores[position] = scores.get(position, 0) + similarity
    return scores


def _spread_over_articles(corpus: Corpus, scores: dict[int, float]) -> list[int]:
    seen: Counter[int] = Counter()
    spread = {}
    for position in nlargest(_MOST_RANKED, scores, key=scores.__getitem__):
        article, score = corpus.passages[position].article, scores[position]
        spread[position] = min(score, score * _SAME_ARTICLE_WORTH ** seen[article])
        seen[article] += 1
    return sorted(spread, key=spread.__getitem__, reverse=True)
