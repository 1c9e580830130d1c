"""A download as a sitemap, or as a page with its article and its links."""

import html
import io
import re
from contextlib import suppress
from dataclasses import dataclass

from httpx import URL
from selectolax.lexbor import LexborHTMLParser

from deskwren.knowledge.articles.discover import clean
from deskwren.knowledge.articles.loader import MAX_ARTICLE_BYTES
from deskwren.knowledge.articles.readers.pages import read_page
from deskwren.knowledge.search.records import Article
from deskwren.knowledge.site import pruning
from deskwren.knowledge.site.addresses import is_product, resolved
from deskwren.knowledge.site.fetch import Download, PageError, PageGone
from deskwren.parsing.files import detect_encoding

_SITEMAP_ROOT = re.compile(r"<(\w+:|)(urlset|sitemapindex)[\s>]")
_META_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_HEAD_BYTES = 4096
_MOST_TAGS = 60_000
_APP_SHELL = "#root, #app, #__next, #__nuxt, app-root, noscript"
# A page that JavaScript builds may come with a few words, such as "Loading".
_MOST_PLACEHOLDER_LETTERS = 25
_MOST_NOTICE_LETTERS = 200


@dataclass(frozen=True, slots=True)
class Sitemap:
    entries: list[URL]
    is_index: bool


@dataclass(frozen=True, slots=True)
class Page:
    links: list[URL]
    content: Article | PageError
    """A page with no article of its own may still lead to others."""


def read_document(download: Download, *, has_catalogue: bool) -> Sitemap | Page:
    url, text = download.url, _decoded(download)
    if root := _SITEMAP_ROOT.search(text, endpos=_HEAD_BYTES):
        # No XML parser is used: it would expand entities, and refuse the bare `&` that many sitemaps have.
        if f"</{root[1]}{root[2]}" not in text:
            raise PageError(url, "is a sitemap that is cut short: try again later")
        found = re.findall(rf"<{root[1]}loc>\s*+(?:<!\[CDATA\[)?([^<\]]*)", text)
        entries = (resolved(url, re.sub(r"&#?\w+;", lambda one: html.unescape(one[0]), at)) for at in found)
        return Sitemap([entry for entry in entries if entry], root[2] == "sitemapindex")
    if "html" not in download.content_type and not re.match(r"\s*<(!doctype html|html)", text, re.IGNORECASE):
        raise PageGone(url, "is not a web page or a sitemap: download it and add the file")
    if text.count("<") > _MOST_TAGS:
        raise PageError(url, f"has over {_MOST_TAGS:,} tags: split it")
    page = LexborHTMLParser(text)
    robots = " ".join(
        meta.attributes.get("content") or "" for meta in page.css("meta[name=robots i]")
    ).lower()
    pruning.remove_reviews_and_controls(page)
    links = [] if "nofollow" in robots else _links(page, url)
    if page.css_first("body.woocommerce-cart, body.woocommerce-checkout, body.woocommerce-account"):
        return Page([], PageGone(url, "is a cart or an account page: add a page that anyone may read"))
    if has_catalogue:
        pruning.remove_prices(page, whole_page=is_product(url) or pruning.is_product_page(page))
    return Page(links, _content(page, url))


def text_bytes(article: Article) -> int:
    return sum(len(section.text.encode()) for section in article.sections)


def _decoded(download: Download) -> str:
    declared = _META_CHARSET.search(download.body, endpos=_HEAD_BYTES)
    # UTF-8 is tried first: other text is rarely valid in it, and servers often declare Latin-1 wrongly.
    for encoding in ("utf-8", download.charset, declared[1].decode() if declared else None):
        with suppress(LookupError, ValueError):
            if encoding:
                return clean(download.body.decode(re.sub(r"(?i)^(iso-8859-1|latin-?1)$", "cp1252", encoding)))
    return clean(download.body.decode(detect_encoding(io.BytesIO(download.body)) or "utf-8", "replace"))


def _links(page: LexborHTMLParser, url: URL) -> list[URL]:
    if base := page.css_first("base[href]"):
        url = resolved(url, base.attributes["href"] or "") or url
    targets = dict.fromkeys(link.attributes["href"] or "" for link in page.css("a[href]"))
    return [link for target in targets if (link := resolved(url, target))]


def _content(page: LexborHTMLParser, url: URL) -> Article | PageError:
    article = read_page(page.html or "", url.path.rstrip("/") or f"{url.host}.html")
    text = " ".join(section.text for section in article.sections)
    is_notice = len(text) <= _MOST_NOTICE_LETTERS and "javascript" in text.lower()
    is_placeholder = len(text) <= _MOST_PLACEHOLDER_LETTERS
    if page.css_first("script") and (
        not text or is_notice or (is_placeholder and page.css_first(_APP_SHELL))
    ):
        return PageError(url, "needs JavaScript to show its text: save it from a browser and add the file")
    if not text:
        return PageError(url, "has no text: add a page that has")
    if text_bytes(article) > MAX_ARTICLE_BYTES:
        return PageError(url, f"has over {MAX_ARTICLE_BYTES:,} bytes of text: split it")
    return article
