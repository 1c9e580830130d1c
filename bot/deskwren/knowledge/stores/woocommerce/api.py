"""Requests to WooCommerce: the keys, what PHP prints before an answer, errors and paging."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from deskwren.knowledge.stores.errors import StoreRefused, StoreUnavailable
from deskwren.knowledge.stores.http import Reply, StoreHttp
from deskwren.knowledge.stores.woocommerce.fields import Json, record, text

NAME = "WooCommerce"
PAGE_SIZE = 100
"""The most that WooCommerce allows."""

# A bracket after a colon, a comma or another bracket is inside JSON, which may have been cut short.
_JSON_START = re.compile(rb'(?<![:,\[])(?:\[\s*[{\]]|\{\s*")')
_MOST_STARTS_TRIED = 20

Query = Mapping[str, str | int]


class NoRoute(StoreRefused):
    """The site has no such API, which says nothing of any order."""


class Rejected(StoreRefused):
    """The API has no such id, or does not take a parameter."""


class Forbidden(StoreRefused):
    pass


class Position(NamedTuple):
    """How far a list that is sorted by id has been read."""

    read: int = 0
    last_id: int = 0


@dataclass(frozen=True, slots=True)
class Listing:
    items: list[Json]
    at: datetime
    left: int
    """How many come after these."""
    next: Position | None


class Api:
    def __init__(self, url: str, key: str, secret: str) -> None:
        self._http = StoreHttp(NAME, f"{url}/wp-json/", "DESKWREN_WOOCOMMERCE_URL")
        self._keys = (key, secret)
        self.keys_in_query = False
        """Whether the host was found to drop the Authorization header."""

    async def close(self) -> None:
        await self._http.close()

    async def one(self, path: str, query: Query | None = None) -> Json:
        _, body = await self._get(path, query or {})
        if not isinstance(body, dict):
            raise _unexpected()
        return body

    async def some(self, path: str, query: Query | None = None) -> list[Json]:
        _, body = await self._get(path, query or {})
        if not (isinstance(body, list) and all(isinstance(one, dict) for one in body)):
            raise _unexpected()
        return body

    async def page(self, path: str, query: Query, position: Position) -> Listing:
        """The items after `position`, even if earlier ones were deleted meanwhile.

        WooCommerce pages only by count, so a deletion moves an unread item onto a page that has been read.
        Each page therefore overlaps the one before, and if it begins past the last id, we step back.
        """
        read = position.read
        while True:
            size, before = _overlapping_page(read)
            paging: Query = {"orderby": "id", "order": "asc", "per_page": size, "page": before // size + 1}
            reply, items = await self._get(path, {**query, **paging})
            if not (isinstance(items, list) and all(type(record(one).get("id")) is int for one in items)):
                raise _unexpected()
            total = reply.headers.get("X-WP-Total", "")
            if before == 0 or (items and items[0]["id"] <= position.last_id):
                break
            read = min(before, int(total)) if total.isdecimal() and not items else before
        read = before + len(items)
        left = int(total) - read if total.isdecimal() else PAGE_SIZE * (len(items) == size)
        new = [one for one in items if one["id"] > position.last_id]
        following = Position(max(read, before + size), new[-1]["id"] if new else position.last_id)
        return Listing(new, reply.at, max(left, 0), following if items and left > 0 else None)

    async def _get(self, path: str, query: Query) -> tuple[Reply, Any]:
        in_query = self.keys_in_query
        reply = await self._send(path, query, in_query)
        # A wrong secret has its own code. A dropped header looks like a wrong key, so only a try tells.
        if reply.status == 401 and not in_query and b"woocommerce_rest_authentication" not in reply.body:
            reply = await self._send(path, query, True)
            self.keys_in_query |= reply.status == 200
        body = _json(reply)
        if reply.status != 200:
            raise _error(reply.status, text(record(body).get("code")))
        return reply, body

    async def _send(self, path: str, query: Query, keys_in_query: bool) -> Reply:
        if keys_in_query:
            keys = dict(zip(("consumer_key", "consumer_secret"), self._keys, strict=True))
            return await self._http.request("GET", path, params={**query, **keys})
        return await self._http.request("GET", path, params=query, auth=self._keys)


def _overlapping_page(read: int) -> tuple[int, int]:
    """The page that holds the last item read and reaches furthest: its size, and how many come before it."""
    last = max(read - 1, 0)
    size = max(range(PAGE_SIZE, 1, -1), key=lambda size: size - last % size)
    return size, last - last % size


def _json(reply: Reply) -> Any:
    """PHP prints its warnings before the JSON, and they may hold brackets too."""
    for start in islice(_JSON_START.finditer(reply.body), _MOST_STARTS_TRIED):
        with suppress(StoreUnavailable):
            return reply.json(start.start())
    if reply.status == 404:
        raise _error(404, "rest_no_route")
    return reply.json()


def _error(status: int, code: str) -> StoreRefused | StoreUnavailable:
    if code == "rest_no_route":
        return NoRoute(
            "WooCommerce's API is not at DESKWREN_WOOCOMMERCE_URL: give the site's address, check that "
            "WooCommerce is active, and choose anything but Plain under Settings, Permalinks."
        )
    if status in (401, 403):
        return Forbidden(
            "WooCommerce refused the key: check DESKWREN_WOOCOMMERCE_KEY and DESKWREN_WOOCOMMERCE_SECRET, "
            "and that the key has Read permission and belongs to a shop manager or an administrator."
        )
    if status in (400, 404) and code.startswith(("woocommerce_", "rest_")):
        return Rejected(f"WooCommerce did not accept a request (status {status}): update WooCommerce.")
    return _unexpected()


def _unexpected() -> StoreUnavailable:
    return StoreUnavailable(
        "WooCommerce's answer is not in the form of its API: check whether a plugin or firewall changes it."
    )
