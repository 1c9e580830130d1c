"""Downloading from one host: within its robots.txt, and within limits of size and time."""

import asyncio
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import httpx
from httpx import URL
from protego import Protego

from deskwren.knowledge.articles.errors import ArticleError
from deskwren.knowledge.site.addresses import host_of, is_left_out, resolved

USER_AGENT = "deskwren"
MAX_DOWNLOAD_BYTES = 10_000_000
REQUEST_SECONDS = 15.0
_MOST_REDIRECTS = 5
_MOST_ROBOTS_BYTES = 512_000
_GZIP = b"\x1f\x8b"


class PageError(ArticleError):
    """The page could not be read this time, so what is stored of it stays."""

    def __init__(self, url: URL, cause: str) -> None:
        super().__init__(f"{url} {cause}.")


class PageGone(PageError):
    """The page no longer exists or may not be used, so what is stored of it goes."""


@dataclass(frozen=True, slots=True)
class Download:
    url: URL
    """Where the redirects ended."""
    body: bytes
    content_type: str
    charset: str | None


def open_client() -> httpx.AsyncClient:
    # Only gzip is asked for, because `_unpacked` must bound what an answer grows to.
    return httpx.AsyncClient(headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}, timeout=None)


class Fetcher:
    def __init__(self, client: httpx.AsyncClient, start: URL) -> None:
        self._client = client
        self._host = host_of(start)
        self._robots: dict[URL, Protego] = {}
        self.downloaded_bytes = 0

    def is_on_host(self, url: URL) -> bool:
        return host_of(url) == self._host

    async def get(self, url: URL) -> Download:
        return await self._follow(url, as_page=True)

    async def robots(self, url: URL) -> Protego:
        """As RFC 9309 asks, a missing file allows everything, and one that cannot be reached nothing."""
        address = url.join("/robots.txt")
        if address not in self._robots:
            try:
                body = (await self._follow(address, as_page=False)).body
            except PageGone:
                body = b""
            text = body[:_MOST_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            self._robots[address] = Protego.parse(text)
        return self._robots[address]

    async def _follow(self, asked: URL, *, as_page: bool) -> Download:
        url = asked
        for _ in range(_MOST_REDIRECTS + 1):
            if as_page:
                await self._wait_for_permission(url)
            answer = await self._request(url, _page_error if as_page else _robots_error)
            if isinstance(answer, Download):
                return answer
            if not self.is_on_host(answer):
                other = answer.netloc.decode()
                raise PageError(asked, f"redirects to another host, {other}: add that address if it is yours")
            if as_page and is_left_out(answer):
                raise PageError(asked, f"redirects to {answer.path}, which is not public: add a public page")
            url = answer
        raise PageError(asked, f"redirects over {_MOST_REDIRECTS} times: check it in a browser")

    async def _wait_for_permission(self, url: URL) -> None:
        robots = await self.robots(url)
        if not robots.can_fetch(str(url), USER_AGENT):
            raise PageGone(url, f"is forbidden by robots.txt: allow the user agent {USER_AGENT} there")
        await asyncio.sleep(robots.crawl_delay(USER_AGENT) or 0)

    async def _request(self, url: URL, error_for: Callable[[int], type[PageError]]) -> Download | URL:
        """The answer, or the address to which it redirects."""
        try:
            async with asyncio.timeout(REQUEST_SECONDS), self._client.stream("GET", url) as response:
                if response.is_redirect and (target := resolved(url, response.headers.get("Location", ""))):
                    return target
                if not response.is_success:
                    status = response.status_code
                    raise error_for(status)(url, f"answered with status {status}: check it in a browser")
                body = bytearray()
                async for chunk in response.aiter_raw():
                    body += chunk
                    self.downloaded_bytes += len(chunk)
                    _check_size(url, len(body))
            # A `.xml.gz` may be compressed once more on its way.
            content = _unpacked(url, _unpacked(url, bytes(body)))
        except TimeoutError:
            raise PageError(
                url, f"took over {REQUEST_SECONDS:g} seconds to arrive: try again later"
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error) as error:
            raise PageError(url, f"cannot be fetched ({type(error).__name__}): check the address") from None
        content_type = response.headers.get("Content-Type", "").lower()
        return Download(url, content, content_type, response.charset_encoding)


def _page_error(status: int) -> type[PageError]:
    return PageGone if status in (404, 410) else PageError


def _robots_error(status: int) -> type[PageError]:
    return PageGone if status < 500 and status != 429 else PageError


def _unpacked(url: URL, body: bytes) -> bytes:
    if not body.startswith(_GZIP):
        return body
    gzip = zlib.decompressobj(16 + zlib.MAX_WBITS)
    content = gzip.decompress(body, MAX_DOWNLOAD_BYTES + 1)
    _check_size(url, len(content))
    if not gzip.eof:
        raise PageError(url, "arrived cut short: try again later")
    return content


def _check_size(url: URL, size: int) -> None:
    if size > MAX_DOWNLOAD_BYTES:
        raise PageError(url, f"is over the limit of {MAX_DOWNLOAD_BYTES:,} bytes: split it")
