"""Storing products from files and from the store. Where both have a product, the store's is in force.

The file's is then kept as overridden, where no search sees it, even if the store has it unpublished.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from deskwren.knowledge.products.names import names_of
from deskwren.knowledge.products.product import Product, source_of
from deskwren.knowledge.search.writer import erase_unused, stage_sources
from deskwren_storage.repositories.knowledge.articles import ArticleKind, Listed
from deskwren_storage.repositories.knowledge.sync import ItemKind, SyncedItem
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

T = TypeVar("T")

_ARTICLES_AT_ONCE = 50
_NAMES_AT_ONCE = 2000


class Saved(NamedTuple):
    dropped: int
    overridden: list[str]
    """The names of the files' products that the store's have overridden."""


def save_from_file(
    slices: Slices,
    products: Collection[Product],
    drop: Collection[str],
    *,
    replace: bool = False,
    forget_store: bool = False,
) -> Saved:
    """Store each in place of the one with its key, and drop the keys in `drop`, or with `replace` all others.

    Searches see all of the change at once. The store's products stay, unless `forget_store` is set.
    """
    names = {one.key: one.names for one in products}
    ids = stage_sources(slices, {one.source: [one.as_article()] for one in products})
    staged = dict(zip(names, ids, strict=True))
    for keys in _batches(list(names), _NAMES_AT_ONCE):
        with slices.writing() as tx:
            tx.sync.save(ItemKind.FILE_NAMES, [_names_item(key, names[key]) for key in keys], 0)
    loaded, unpublished = set(map(source_of, names)), set(map(source_of, drop))

    def is_outdated(source: str) -> bool:
        return replace or source in loaded or source in unpublished

    with slices.writing() as tx:
        dropped = _forget_store(tx) if forget_store else set()
        # Read here, so that a sync either has its names seen or sees these products.
        taken = {name for one in tx.sync.all(ItemKind.STORE_NAMES) for name in one.key.splitlines()}
        in_store = _in_store(tx)
        overridden = [one for one in products if one.source in in_store or taken & names[one.key]]
        hidden = [staged.pop(one.key) for one in overridden]
        outdated = {one.source for one in only_in_files(tx) if is_outdated(one.source)}
        earlier = [article for article, source in tx.articles.overridden() if is_outdated(source)]
        if outdated:
            tx.articles.retire(*outdated)
        tx.articles.publish(list(staged.values()))
    _in_slices(slices, earlier, lambda tx, some: tx.articles.retire_overridden(some))
    _in_slices(slices, hidden, lambda tx, some: tx.articles.override(some))
    erase_unused(slices)
    return Saved(len((dropped | outdated) - loaded), [one.name for one in overridden])


def save_from_store(
    slices: Slices,
    products: Collection[Product],
    drop: Collection[str],
    names: Mapping[str, frozenset[str]],
    record: Callable[[Transaction], None],
) -> Saved:
    """`names` are those of the products that the store has just shown, published or not, by its ids.

    `record` notes which keys are the store's, in the transaction that shows the change.
    """
    with slices.writing() as tx:
        stored = {(one.id, one.key) for one in tx.sync.find(ItemKind.STORE_NAMES, list(names))}
        items = (_names_item(*one) for one in names.items())
        tx.sync.save(ItemKind.STORE_NAMES, [one for one in items if (one.id, one.key) not in stored], 0)
    with slices.reading() as tx:
        twins = _twins(tx, frozenset[str]().union(*names.values()), {one.source for one in products})
    staged = stage_sources(slices, {one.source: [one.as_article()] for one in products})
    with slices.writing() as tx:
        tx.articles.override(tx.articles.live_ids([one.source for one in twins]))
        dropped = tx.articles.retire(*map(source_of, drop)) if drop else 0
        if products:
            tx.articles.retire(*(one.source for one in products))
        if products or twins:
            tx.articles.publish(staged)
        record(tx)
    erase_unused(slices)
    return Saved(dropped, [one.title for one in twins])


def restore_from_files(slices: Slices) -> tuple[int, int]:
    """Drop the store's products, and put the overridden ones back. Return how many of each there were."""
    with slices.writing() as tx:
        dropped = _forget_store(tx)
        hidden = [article for article, _ in tx.articles.overridden()]
    _in_slices(slices, hidden, lambda tx, some: tx.articles.restore(some))
    erase_unused(slices)
    return len(dropped), len(hidden)


def only_in_files(tx: Transaction) -> list[Listed]:
    """The products in force that did not come from the store."""
    in_store = _in_store(tx)
    return [one for one in tx.articles.listed(ArticleKind.PRODUCT) if one.source not in in_store]


def _in_store(tx: Transaction) -> set[str]:
    return {source_of(one.key) for one in tx.sync.all(ItemKind.PRODUCT)}


def _twins(tx: Transaction, names: frozenset[str], sources: Collection[str]) -> list[Listed]:
    """The files' products in force that have one of these names or sources."""
    listed = only_in_files(tx)
    stored = {source_of(one.id): one.key for one in tx.sync.all(ItemKind.FILE_NAMES)} if listed else {}

    def own_names(one: Listed) -> Collection[str]:
        # An earlier version stored no names.
        key = one.source.removeprefix(source_of(""))
        return stored.get(one.source, "").splitlines() or names_of(key, one.title)

    return [one for one in listed if one.source in sources or not names.isdisjoint(own_names(one))]


def _forget_store(tx: Transaction) -> set[str]:
    """Return the sources of the products that this drops."""
    sources = _in_store(tx).intersection(one.source for one in tx.articles.listed(ArticleKind.PRODUCT))
    if sources:
        tx.articles.retire(*sources)
    tx.sync.forget_products()
    return sources


def _names_item(id: str, names: Collection[str]) -> SyncedItem:
    return SyncedItem(id, "\n".join(sorted(names)), "")


def _in_slices(
    slices: Slices, articles: Sequence[int], change: Callable[[Transaction, Sequence[int]], None]
) -> None:
    for some in _batches(articles, _ARTICLES_AT_ONCE):
        with slices.writing() as tx:
            change(tx, some)


def _batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
