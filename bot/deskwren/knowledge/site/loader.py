"""Adding, refreshing and removing a site. A crawl is stored whole or not at all."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from httpx import URL

from deskwren.knowledge.articles.errors import ArticleError
from deskwren.knowledge.articles.repeats import find_repeats, repeat_warnings
from deskwren.knowledge.search.writer import erase_unused, stage_sources
from deskwren.knowledge.site.addresses import is_product, page_key, typed_address
from deskwren.knowledge.site.crawl import Crawl, crawl, digest
from deskwren.knowledge.site.fetch import PageError
from deskwren.text.plurals import counted
from deskwren_storage.repositories.knowledge.sites import REMOVED
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)

RETRY_SECONDS = 3600
"""After a refresh that failed or was killed. A crawl takes less, so none runs twice at once."""
_MOST_SKIPS_SHOWN = 10
_FEWEST_PAGES_TO_PROTECT = 3


@dataclass(frozen=True, slots=True)
class SiteReport:
    address: str
    found: Crawl
    changed: int
    dropped: int
    repeats: Sequence[tuple[str, str]] = ()

    def lines(self) -> Iterator[str]:
        pages, skipped = len(self.found.articles), self.found.skipped
        yield (
            f"Read {counted(pages, 'page')} from {self.address}: "
            f"{self.changed:,} new or changed, {self.dropped:,} gone."
        )
        yield from repeat_warnings(self.repeats)
        yield from (f"Skipped: {reason}" for reason in skipped[:_MOST_SKIPS_SHOWN])
        if more := skipped[_MOST_SKIPS_SHOWN:]:
            yield f"Skipped {len(more):,} more."
        if self.found.limit:
            yield f"Stopped at the limit of {self.found.limit}: add the parts that matter by their addresses."


async def add_site(store: Store, typed: str, progress: Callable[[int], None] = lambda _: None) -> SiteReport:
    start = typed_address(typed)
    address = await store.read(lambda tx: _site_at(tx, start))
    return await _load(store, address or str(start), start, progress, adding=True)


async def refresh_due(store: Store) -> None:
    for site in await store.read(lambda tx: tx.sites.listed()):
        await _refresh_if_due(store, site.address)


def remove_addresses(store: Store, typed: Iterable[str]) -> str:
    """Remove all of the sites and pages, or none if one is unknown. Return a sentence that says so."""
    with store.writing() as tx:
        sites, pages = [one.address for one in tx.sites.listed()], tx.sites.digests()
        sources: list[str] = []
        for url in map(typed_address, typed):
            if named := [one for one in sites if page_key(one) == page_key(url)]:
                sources += tx.sites.delete(named[0])
            elif named := [one for one in pages if page_key(one) == page_key(url)]:
                tx.sites.set_digests(dict.fromkeys(named, REMOVED))
                sources += named
            else:
                raise ArticleError(f"No article is from {url}: `deskwren articles list` shows the sources.")
        removed = tx.articles.retire(*sources) if sources else 0
    erase_unused(Slices(store))
    return f"Removed {counted(removed, 'page')}."


def _site_at(tx: Transaction, url: URL) -> str | None:
    return next((one.address for one in tx.sites.listed() if page_key(one.address) == page_key(url)), None)


async def _refresh_if_due(store: Store, address: str) -> None:
    if not await store.write(lambda tx: tx.sites.claim(address, RETRY_SECONDS)):
        return
    try:
        report = await _load(store, address, URL(address), lambda _: None, adding=False)
    except PageError as error:
        cause = str(error)
        log.warning("A site could not be refreshed, and its pages stay as they were. %s", cause)
        await store.write(lambda tx: tx.sites.record_failure(address, cause))
    else:
        log.info("%s", " ".join(report.lines()))


async def _load(
    store: Store, address: str, start: URL, progress: Callable[[int], None], *, adding: bool
) -> SiteReport:
    pages, stored, has_catalogue = await store.read(
        lambda tx: (tx.sites.pages(address), tx.sites.digests(), tx.sites.has_catalogue())
    )
    known = [source for source in pages if pages[source] != REMOVED]
    # Adding a removed page by its own address brings it back.
    restored = {source for source in stored if adding and page_key(source) == page_key(start)}
    removed = [source for source in stored if stored[source] == REMOVED and source not in restored]
    found = await crawl(start, known, removed, progress, has_catalogue=has_catalogue)
    if not adding and len(found.articles) == 1 and len(known) >= _FEWEST_PAGES_TO_PROTECT:
        raise PageError(start, "shows only one page, as a closed site does: add it again if that is right")
    slices = Slices(store)
    save = partial(_save, slices, address, found, stored, adding=adding, has_catalogue=has_catalogue)
    try:
        return await asyncio.to_thread(save)
    finally:
        # Cancelling does not end a thread, which would hold up the worker's shutdown.
        slices.stop()


def _save(
    slices: Slices, address: str, found: Crawl, before: dict[str, str], *, adding: bool, has_catalogue: bool
) -> SiteReport:
    digests = {source: digest(article) for source, article in found.articles.items()}
    changed = [source for source in digests if digests[source] != before.get(source)]
    staged = dict(
        zip(changed, stage_sources(slices, {one: [found.articles[one]] for one in changed}), strict=True)
    )
    with slices.writing() as tx:
        if not adding and not _site_at(tx, URL(address)):
            return SiteReport(address, found, 0, 0)
        # A page that was removed or loaded by another process during the crawl stays as that left it.
        now = tx.sites.digests()
        current = {source: one for source, one in digests.items() if now.get(source) == before.get(source)}
        fresh = [source for source in changed if source in current]
        gone = [
            source
            for source, one in tx.sites.pages(address).items()
            if one != REMOVED and source not in digests and (found.complete or page_key(source) in found.gone)
        ]
        tx.sites.save(address, tx.now.date().isoformat(), had_catalogue=has_catalogue)
        tx.sites.save_pages(address, current)
        if outdated := [*fresh, *tx.sites.delete_pages(address, gone)]:
            tx.articles.retire(*outdated)
            tx.articles.publish([staged[source] for source in fresh])
    erase_unused(slices)
    return SiteReport(address, found, len(fresh), len(gone), _repeats(slices, found, fresh))


def _repeats(slices: Slices, found: Crawl, fresh: Iterable[str]) -> list[tuple[str, str]]:
    """No page replaces another, since a crawl cannot tell which is newer. Products' pages are all alike."""
    pages = {source: [found.articles[source]] for source in fresh if not is_product(URL(source))}
    if not pages:
        return []
    with slices.reading() as tx:
        stored = tx.articles.live_passages()
    repeats = find_repeats(pages, {}, stored)
    return [*((newer, older) for older, newer in repeats.superseded.items()), *repeats.alike]
