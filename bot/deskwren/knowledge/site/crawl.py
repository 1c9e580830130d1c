"""Finding and reading the pages at an address. Nothing is stored here."""

import asyncio
import heapq
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import sha256

from httpx import URL

from deskwren.knowledge.articles.loader import MAX_LOAD_BYTES
from deskwren.knowledge.search.records import Article
from deskwren.knowledge.site import addresses
from deskwren.knowledge.site.addresses import page_key
from deskwren.knowledge.site.documents import Page, Sitemap, read_document, text_bytes
from deskwren.knowledge.site.fetch import Fetcher, PageError, PageGone, open_client

MAX_PAGES = 500
MAX_SITEMAPS = 50
MAX_CRAWL_BYTES = 300_000_000
CRAWL_SECONDS = 600.0
_MOST_QUEUED = 50_000


class _Rank(IntEnum):
    """The order of fetching, so that a limit cuts off products and not the returns policy."""

    SITEMAP = 0
    PAGE = 1
    PRODUCT = 2


@dataclass(slots=True)
class Crawl:
    articles: dict[str, Article] = field(default_factory=dict)
    """By source, which is the page's address."""
    gone: set[str] = field(default_factory=set)
    """The `page_key` of each address that has no article of its own any more."""
    skipped: list[str] = field(default_factory=list)
    limit: str = ""
    """The limit that ended the crawl, if one did."""
    complete: bool = True
    """Whether every page answered, so that a page which was not found is no longer on the site."""


def digest(article: Article) -> str:
    sections = [(section.headings, section.text) for section in article.sections]
    return sha256(ascii((article.title, article.keywords, sections)).encode()).hexdigest()


async def crawl(
    start: URL,
    known: Collection[str],
    removed: Collection[str],
    progress: Callable[[int], None],
    *,
    has_catalogue: bool,
) -> Crawl:
    """Raises `PageError` if the address gives no article at all."""
    async with open_client() as client:
        crawler = _Crawler(Fetcher(client, start), start, removed, progress, has_catalogue)
        found = crawler.found
        try:
            async with asyncio.timeout(CRAWL_SECONDS):
                await crawler.run(known)
        except TimeoutError:
            found.limit, found.complete = f"{CRAWL_SECONDS:g} seconds", False
    if not found.articles:
        cause = f": {found.skipped[0].removesuffix('.')}" if found.skipped else " on its own host: check it"
        raise crawler.start_error or PageError(start, f"leads to no page that can be read{cause}")
    return found


class _Crawler:
    def __init__(
        self,
        fetcher: Fetcher,
        start: URL,
        removed: Collection[str],
        progress: Callable[[int], None],
        has_catalogue: bool,
    ) -> None:
        self.found = Crawl()
        self.start_error: PageError | None = None
        self._fetcher = fetcher
        self._start = start
        self._removed = set(map(page_key, removed))
        self._progress = progress
        self._has_catalogue = has_catalogue
        self._followed: list[URL] = []
        """Links are followed to the pages under these addresses."""
        self._queue: list[tuple[_Rank, int, URL]] = []
        self._seen = {page_key(start)}
        self._digests: set[str] = set()
        self._pages = self._sitemaps = self._text_bytes = 0

    async def run(self, known: Collection[str]) -> None:
        if addresses.is_left_out(self._start):
            raise PageError(self._start, "is a cart, an account or a page of reviews: add another page")
        url, document = await self._read(self._start)
        if isinstance(document, Page):
            self._pages += 1
            self._followed = [self._start, url]
            if isinstance(document.content, PageError):
                self.start_error = document.content
            if addresses.is_home(self._start):
                named = (addresses.resolved(url, one) for one in (await self._fetcher.robots(url)).sitemaps)
                self._enqueue([one for one in named if one] or [url.join("/sitemap.xml")], sitemaps=True)
        self._take(self._start, url, document)
        await self._drain()
        if not self.found.complete:
            # The page that links to them may be the one that failed.
            self._enqueue(map(URL, known))
            await self._drain()

    async def _drain(self) -> None:
        while self._queue and not self.found.limit:
            if limit := self._limit_reached():
                self.found.limit, self.found.complete = limit, False
                return
            rank, _, asked = heapq.heappop(self._queue)
            self._pages += rank is not _Rank.SITEMAP
            try:
                url, document = await self._read(asked)
            except PageError as error:
                # Many sites have no sitemap, which is not worth a line in the report.
                if not (rank is _Rank.SITEMAP and self._followed and isinstance(error, PageGone)):
                    self._skip(asked, error)
            else:
                self._take(asked, url, document)
            self._progress(self._pages)

    def _limit_reached(self) -> str:
        limits = {
            f"{MAX_PAGES:,} pages": self._pages >= MAX_PAGES,
            f"{MAX_LOAD_BYTES:,} bytes of text": self._text_bytes >= MAX_LOAD_BYTES,
            f"{MAX_CRAWL_BYTES:,} bytes downloaded": self._fetcher.downloaded_bytes >= MAX_CRAWL_BYTES,
        }
        return next((limit for limit, reached in limits.items() if reached), "")

    async def _read(self, url: URL) -> tuple[URL, Sitemap | Page]:
        download = await self._fetcher.get(url)
        return download.url, await asyncio.to_thread(
            read_document, download, has_catalogue=self._has_catalogue
        )

    def _take(self, asked: URL, url: URL, document: Sitemap | Page) -> None:
        if isinstance(document, Sitemap):
            if foreign := [one for one in document.entries if not self._fetcher.is_on_host(one)]:
                self.found.skipped.append(f"{url} lists addresses on another host, such as {foreign[0]}.")
            self._enqueue(document.entries, sitemaps=document.is_index)
            return
        links = map(addresses.without_options, document.links)
        self._enqueue(link for link in links if any(addresses.is_within(link, one) for one in self._followed))
        if isinstance(document.content, PageError):
            self._skip(asked, document.content)
            return
        # If the page has moved or repeats another, its old article must not stay beside that one.
        self.found.gone.add(page_key(asked))
        self._seen.add(page_key(url))
        content = digest(document.content)
        if content not in self._digests and self._removed.isdisjoint([page_key(asked), page_key(url)]):
            self.found.articles[str(url)] = document.content
            self._text_bytes += text_bytes(document.content)
        self._digests.add(content)

    def _skip(self, url: URL, error: PageError) -> None:
        self.found.skipped.append(str(error))
        if isinstance(error, PageGone):
            self.found.gone.add(page_key(url))
        else:
            self.found.complete = False

    def _enqueue(self, urls: Iterable[URL], *, sitemaps: bool = False) -> None:
        for url in urls:
            if not self._fetcher.is_on_host(url) or (key := page_key(url)) in self._seen:
                continue
            if len(self._seen) >= _MOST_QUEUED or (sitemaps and self._sitemaps >= MAX_SITEMAPS):
                self.found.complete = False
                self.found.skipped.append(f"{url} and the addresses after it are past the crawl's limits.")
                return
            if sitemaps or (addresses.may_be_page(url) and not addresses.is_left_out(url)):
                self._seen.add(key)
                self._sitemaps += sitemaps
                rank = (
                    _Rank.SITEMAP if sitemaps else _Rank.PRODUCT if addresses.is_product(url) else _Rank.PAGE
                )
                heapq.heappush(self._queue, (rank, len(self._seen), url))
