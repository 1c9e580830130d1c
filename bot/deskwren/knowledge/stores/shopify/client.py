"""The `StoreClient` for Shopify."""

import asyncio
import re
from collections.abc import Collection
from datetime import UTC, datetime
from time import monotonic

from deskwren.config.settings import Settings
from deskwren.knowledge.orders.pairs import contacts_in, order_key
from deskwren.knowledge.products.product import Product
from deskwren.knowledge.stores.client import Change, Check, Page, StoreOrder
from deskwren.knowledge.stores.errors import StoreRefused
from deskwren.knowledge.stores.shopify import queries
from deskwren.knowledge.stores.shopify.api import (
    NAME,
    VERSION,
    Answer,
    Json,
    ShopifyApi,
    TooCostly,
    expecting_shapes,
)
from deskwren.knowledge.stores.shopify.reading import (
    is_published,
    nodes,
    read_order,
    read_product,
    sent_fulfillments,
)
from deskwren.text.sanitize import one_line, storable

_VISIBLE_DAYS = 60
_FIRST_PAGE_SIZE = 20
_LARGEST_PAGES = {queries.ORDERS: 100, queries.PRODUCTS: 100, queries.ORDER_IDS: 250}
_POINTS_PER_PAGE = 800
_POINTS_FOR_LOOKUPS = 150
"""A sync leaves these in the bucket, so that a customer's lookup is not throttled."""
_MOST_NESTED_PAGES = 25
_MOST_WITH_ONE_NUMBER = 3


class ShopifyClient:
    name = NAME

    def __init__(self, settings: Settings) -> None:
        self._api = ShopifyApi(settings)
        self._url = settings.shopify_url or ""
        self._page_sizes = dict.fromkeys(_LARGEST_PAGES, _FIRST_PAGE_SIZE)
        self._next_page_at = 0.0

    @property
    def visible_days(self) -> int | None:
        return None if "read_all_orders" in self._api.scopes else _VISIBLE_DAYS

    async def close(self) -> None:
        await self._api.close()

    async def changed_orders(self, since: datetime | None, after: str | None) -> Page[Change[StoreOrder]]:
        answer = await self._page(queries.ORDERS, after=after, **_changed(since))
        with expecting_shapes():
            listed = answer.data["orders"]
            return Page([await self._order(node) for node in nodes(listed)], _next(listed), answer.at)

    async def changed_products(self, since: datetime | None, after: str | None) -> Page[Change[Product]]:
        answer = await self._page(queries.PRODUCTS, after=after, **_changed(since))
        with expecting_shapes():
            listed, currency = answer.data["products"], answer.data["shop"]["currencyCode"]
            for node in filter(is_published, nodes(listed)):
                await self._complete(node, "product", "variants", queries.MORE_VARIANTS)
            return Page([read_product(node, currency) for node in nodes(listed)], _next(listed), answer.at)

    async def order_ids(self, after: str | None) -> Page[str]:
        answer = await self._page(queries.ORDER_IDS, after=after)
        with expecting_shapes():
            listed = answer.data["orders"]
            return Page([node["id"] for node in listed["nodes"]], _next(listed), answer.at)

    async def find_order(self, number: str, contacts: Collection[str]) -> Change[StoreOrder] | None:
        """A confirmation number need not be unique, so an order that has one of the contacts is preferred."""
        phrase, key = _phrase(number.lstrip("#＃ ")), order_key(number)
        answer = await self._api.ask(
            queries.ORDER_NUMBERS, name=f"name:{phrase}", confirmation=f"confirmation_number:{phrase}"
        )
        given = {contact for text in contacts for contact in contacts_in(text)}
        first = None
        with expecting_shapes():
            ids = dict.fromkeys(
                node["id"]
                for node in nodes(answer.data["named"]) + nodes(answer.data["confirmed"])
                if key in map(order_key, filter(None, (node["name"], node["confirmationNumber"])))
            )
            for one in list(ids)[:_MOST_WITH_ONE_NUMBER]:
                node = (await self._api.ask(queries.ORDER, id=one)).data["order"]
                if node and (found := await self._order(node)).value:
                    written = filter(None, (*found.value.contacts.buyer, *found.value.contacts.recipient))
                    if any(given & contacts_in(text) for text in written):
                        return found
                    first = first or found
        return first

    async def self_test(self) -> list[Check]:
        checks = []
        for test in (self._test_orders, self._test_products):
            try:
                with expecting_shapes():
                    checks.append(Check(True, await test()))
            except StoreRefused as error:
                checks.append(Check(False, str(error)))
        if self._api.served_version != VERSION:
            checks.append(Check(True, f"Shopify serves another version of its API in place of {VERSION}."))
        return list(dict.fromkeys(checks))

    async def _test_orders(self) -> str:
        answer = await self._api.ask(queries.ORDERS, first=3, **_changed(None))
        if not nodes(answer.data["orders"]):
            return "Shopify has no order yet, so access to emails and phones is untested."
        reach = f" of the last {self.visible_days} days" if self.visible_days else ""
        return f"Shopify shows the orders{reach}, with their emails and phones."

    async def _test_products(self) -> str:
        answer = await self._api.ask(queries.PRODUCTS, first=_FIRST_PAGE_SIZE, **_changed(None))
        found = nodes(answer.data["products"])
        if found and not any(map(is_published, found)):
            return "Shopify shows the products. None of the first ones is published in the online store."
        return "Shopify shows the products."

    async def _page(self, query: str, /, **variables: object) -> Answer:
        """Shopify's formula for a query's cost is not fixed, so each page is sized by the last one's cost."""
        await asyncio.sleep(self._next_page_at - monotonic())
        while True:
            size = self._page_sizes[query]
            try:
                answer = await self._api.ask(query, first=size, **variables)
                break
            except TooCostly:
                if size == 1:
                    raise
                self._page_sizes[query] = size // 2
        if (cost := answer.cost).points:
            points = min(_POINTS_PER_PAGE, cost.capacity * 0.8)
            self._page_sizes[query] = max(1, min(_LARGEST_PAGES[query], int(size * points / cost.points)))
            self._next_page_at = monotonic() + cost.seconds_until(cost.points + _POINTS_FOR_LOOKUPS)
        return answer

    async def _order(self, node: Json) -> Change[StoreOrder]:
        await self._complete(node, "order", "lineItems", queries.MORE_LINES)
        # What a lone shipment holds is told by the order's own items.
        if len(sent := sent_fulfillments(node)) > 1:
            for one in sent:
                await self._complete(one, "fulfillment", "fulfillmentLineItems", queries.MORE_SHIPPED_LINES)
        return read_order(node, self._url)

    async def _complete(self, node: Json, root: str, field: str, query: str) -> None:
        """Add the later pages of a nested list to the node."""
        page = node.get(field)
        for _ in range(_MOST_NESTED_PAGES):
            if not (page and (after := _next(page))):
                return
            owner = (await self._api.ask(query, id=node["id"], after=after)).data[root]
            page = owner and owner[field]
            node[field]["nodes"] += nodes(page)


def _changed(since: datetime | None) -> Json:
    """Shopify times out on a large store if a range is asked of one field and the sort of another."""
    if since is None:
        return {"sortKey": "ID"}
    return {"sortKey": "UPDATED_AT", "query": f"updated_at:>='{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}'"}


def _next(connection: Json) -> str | None:
    return str(connection["pageInfo"]["endCursor"]) if connection["pageInfo"]["hasNextPage"] else None


def _phrase(text: str) -> str:
    """Quoted, so that nothing in it is read as Shopify's search syntax."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", one_line(storable(text))) + '"'
