"""Which addresses are the same page, which are on the same host, and which a crawl does not ask for."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import httpx
from httpx import URL

from deskwren.knowledge.articles.errors import ArticleError
from deskwren.language.cues import words

_LONGEST_ADDRESS = 1000
_PAGE_SUFFIX = re.compile(r"|\.([sx]?html?|php|aspx?|jsp|cfm|\d.*|.{6,})")
_LANGUAGE = re.compile(r"[a-z]{2}([-_][a-z]{2,4})?")
_INDEX = re.compile(r"/index\.\w+$")
# Other parameters sort, filter, track or act (`?add-to-cart=7`), and give endless copies of one page.
_PAGE_PARAMETERS = re.compile(r"p|page|route|controller|article|topic|id|\w+_id|id_\w+")


def is_address(argument: str) -> bool:
    if re.match(r"\s*https?://", argument, re.IGNORECASE):
        return True
    return argument.lower().startswith("www.") and not Path(argument).exists()


def typed_address(typed: str) -> URL:
    typed = typed.strip()
    url = resolved(URL(), typed if "://" in typed else f"https://{typed}")
    if url is None:
        raise ArticleError(
            "That is not a web address: write it like https://example.com/help, with no password."
        )
    return url


def resolved(base: URL, link: str) -> URL | None:
    """None unless the link is to the web."""
    with suppress(httpx.InvalidURL, ValueError):
        url = base.join(link.strip())
        url = url.copy_with(fragment=None, raw_path=url.raw_path)
        valid = url.host and (url.port or 0) < 2**16 and len(str(url)) <= _LONGEST_ADDRESS
        if valid and url.scheme in ("http", "https") and not url.userinfo:
            return url
    return None


def host_of(url: URL) -> str:
    return url.netloc.decode().removeprefix("www.")


def page_key(address: URL | str) -> str:
    """The same for every spelling of a page's address."""
    url = URL(address)
    return f"{host_of(url)}{_folder(url)}?{url.query.decode()}"


def is_within(url: URL, start: URL) -> bool:
    return not start.query and f"{_folder(url)}/".startswith(f"{_folder(start)}/")


def is_home(url: URL) -> bool:
    return not _folder(url) and not url.query


def is_product(url: URL) -> bool:
    return bool(re.search(r"/products?/.", url.path))


def without_options(url: URL) -> URL:
    kept = tuple(
        (name, value) for name, value in url.params.multi_items() if _PAGE_PARAMETERS.fullmatch(name)
    )
    return url.copy_with(params=kept)


def may_be_page(url: URL) -> bool:
    return bool(_PAGE_SUFFIX.fullmatch(PurePosixPath(url.path).suffix.lower()))


def is_left_out(url: URL) -> bool:
    """Carts and accounts, and pages that customers write. `/help/account` is neither."""
    path = url.params.get("route") or url.params.get("controller") or unquote(url.path)
    parts = [PurePosixPath(part).stem for part in path.lower().split("/") if part]
    first = next((part for part in parts if not _LANGUAGE.fullmatch(part)), "")
    reviews = words("site.reviews")
    return first in words("site.private_paths") or any(part.replace("-", " ") in reviews for part in parts)


def _folder(url: URL) -> str:
    return _INDEX.sub("", url.path).rstrip("/")
