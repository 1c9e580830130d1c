"""Writing articles in short transactions, so that a long load does not hold up the worker's replies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from time import monotonic
from typing import TypeVar

from deskwren.knowledge.articles.indexing import indexed
from deskwren.knowledge.articles.records import Article
from deskwren_storage.courtesy import Courtesy
from deskwren_storage.store import Store, Transaction

T = TypeVar("T")
_TRANSACTION_SECONDS = 0.25


def replace_sources(store: Store, sources: Mapping[str, Sequence[Article]]) -> int:
    """Searches see all of the old articles, and then all of the new. Return how many were replaced."""
    staged: list[int] = []
    ready = ((source, indexed(article)) for source, articles in sources.items() for article in articles)
    _in_batches(store, ready, lambda tx, one: staged.append(tx.articles.stage(*one)))
    with store.writing() as tx:
        replaced = sum(map(tx.articles.retire, sources))
        tx.articles.publish(staged)
    erase_unused(store)
    return replaced


def erase_unused(store: Store) -> None:
    with store.reading() as tx:
        unused = tx.articles.unused()
    _in_batches(store, unused, lambda tx, article: tx.articles.erase(article))


def _in_batches(store: Store, items: Iterable[T], write: Callable[[Transaction, T], None]) -> None:
    courtesy, rest = Courtesy(), iter(items)
    for first in rest:
        with store.writing() as tx:
            deadline = monotonic() + _TRANSACTION_SECONDS
            write(tx, first)
            while monotonic() < deadline and (item := next(rest, None)) is not None:
                write(tx, item)
        courtesy.give_way()
