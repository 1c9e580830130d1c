"""Writing articles in short transactions, so that a long load does not hold up the worker's replies."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from time import monotonic
from typing import NamedTuple, TypeVar

from deskwren.knowledge.search.index import indexed
from deskwren.knowledge.search.records import Article
from deskwren_storage.repositories.knowledge.articles import IndexedArticle
from deskwren_storage.slices import Slices

T = TypeVar("T")
_TRANSACTION_SECONDS = 0.03
_PASSAGES_PER_STEP = 10


class _Part(NamedTuple):
    source: str
    first: int
    """The number of its first passage within the whole article."""
    article: IndexedArticle


def replace_sources(slices: Slices, sources: Mapping[str, Sequence[Article]]) -> int:
    """Searches see all of the old articles, and then all of the new. Return how many were replaced."""
    staged = stage_sources(slices, sources)
    with slices.writing() as tx:
        replaced = tx.articles.retire(*sources) if sources else 0
        tx.articles.publish(staged)
    erase_unused(slices)
    return replaced


def stage_sources(slices: Slices, sources: Mapping[str, Sequence[Article]]) -> list[int]:
    """Store the articles where no search sees them yet, and return their ids in order."""
    staged: list[int] = []
    for parts in _in_batches(_parts(sources)):
        while parts:
            with slices.writing() as tx:
                for part in _for_one_transaction(parts):
                    if part.first:
                        tx.articles.add_passages(staged[-1], part.first, part.article.passages)
                    else:
                        staged.append(tx.articles.stage(part.source, part.article))
                    parts.popleft()
    return staged


def erase_unused(slices: Slices) -> None:
    with slices.reading() as tx:
        unused = deque(tx.articles.unused())
    while unused:
        with slices.writing() as tx:
            for article in _for_one_transaction(unused):
                if not tx.articles.erase(article, _PASSAGES_PER_STEP):
                    unused.popleft()


def _parts(sources: Mapping[str, Sequence[Article]]) -> Iterator[_Part]:
    for source, articles in sources.items():
        for article in map(indexed, articles):
            for first in range(0, len(article.passages) or 1, _PASSAGES_PER_STEP):
                some = article.passages[first : first + _PASSAGES_PER_STEP]
                yield _Part(source, first, article._replace(passages=some))


def _in_batches(parts: Iterable[_Part]) -> Iterator[deque[_Part]]:
    """Indexing is slow, so each batch is made ready before its transaction begins."""
    batch, deadline = deque[_Part](), monotonic() + _TRANSACTION_SECONDS
    for part in parts:
        batch.append(part)
        if monotonic() >= deadline:
            yield batch
            batch, deadline = deque(), monotonic() + _TRANSACTION_SECONDS
    yield batch


def _for_one_transaction(queue: deque[T]) -> Iterator[T]:
    """The head of the queue, again and again until time is up. The caller removes what it has finished."""
    deadline = monotonic() + _TRANSACTION_SECONDS
    yield queue[0]
    while queue and monotonic() < deadline:
        yield queue[0]
