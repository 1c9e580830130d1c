"""Which requests bring WooCommerce's changes, or find one order."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.knowledge.orders.order import Shipment
from deskwren.knowledge.orders.pairs import order_key
from deskwren.knowledge.products.names import names_of
from deskwren.knowledge.products.product import Product
from deskwren.knowledge.stores.client import Change, Check, Page, StoreOrder
from deskwren.knowledge.stores.errors import StoreError
from deskwren.knowledge.stores.woocommerce import orders, products
from deskwren.knowledge.stores.woocommerce.api import (
    NAME,
    PAGE_SIZE,
    Api,
    Forbidden,
    Listing,
    NoRoute,
    Position,
    Query,
    Rejected,
)
from deskwren.knowledge.stores.woocommerce.fields import Json, gmt, name, text

TRACKED_AT_FIRST = 50
"""A first sync asks for the shipments of this many of the newest orders. Others wait for a customer."""

_ORDERS, _PRODUCTS, _CURRENCY = "wc/v3/orders", "wc/v3/products", "wc/v3/data/currencies/current"
_FULFILLMENTS = "wc/v3/orders/{}/fulfillments"
_TRACKINGS = "wc-shipment-tracking/v3/orders/{}/shipment-trackings"
_MOST_EMAILS_SEARCHED = 2
_MOST_VARIATIONS = 1000
_LONGEST_ID = 18

T = TypeVar("T")


class WooCommerce:
    name = NAME
    visible_days: int | None = None

    def __init__(self, settings: Settings) -> None:
        key, secret = settings.woocommerce_key, settings.woocommerce_secret
        if not (key and secret):
            raise SettingsError(
                "WooCommerce needs DESKWREN_WOOCOMMERCE_KEY and DESKWREN_WOOCOMMERCE_SECRET: "
                "make a key with Read permission under WooCommerce, Settings, Advanced, REST API."
            )
        self._url = str(settings.woocommerce_url).partition("/wp-json")[0].rstrip("/")
        self._api = Api(self._url, key.get_secret_value(), secret.get_secret_value())
        self._absent_routes: set[str] = set()
        self._currency: str | None = None
        # A page may need more requests than the host allows at once, so a retry must not start again.
        self._order_progress: dict[str, Change[StoreOrder]] = {}
        self._product_progress: dict[str, Change[Product]] = {}

    async def close(self) -> None:
        await self._api.close()

    async def changed_orders(self, since: datetime | None, after: str | None) -> Page[Change[StoreOrder]]:
        if after is None:
            self._absent_routes.clear()
        listing, following = await self._changes(_ORDERS, orders.ORDER_FIELDS, since, after)
        newest = {one["id"] for one in listing.items[::-1][: max(TRACKED_AT_FIRST - listing.left, 0)]}

        async def read(order: Json) -> Change[StoreOrder]:
            return await self._order(order, ask_for_shipments=bool(since) or order["id"] in newest)

        return Page(await _read_all(listing.items, read, self._order_progress), following, listing.at)

    async def changed_products(self, since: datetime | None, after: str | None) -> Page[Change[Product]]:
        if after is None:
            self._currency = None
        listing, following = await self._changes(_PRODUCTS, products.PRODUCT_FIELDS, since, after)
        return Page(
            await _read_all(listing.items, self._product, self._product_progress), following, listing.at
        )

    async def order_ids(self, after: str | None) -> Page[str]:
        listing, following = await self._changes(_ORDERS, "id", None, after)
        return Page([text(one["id"]) for one in listing.items], following, listing.at)

    async def find_order(self, number: str, contacts: Collection[str]) -> Change[StoreOrder] | None:
        """The id may be another order's, and a search returns near matches, so each number is compared."""
        key, typed = order_key(number), number.lstrip("#＃ ")
        if not key:
            return None
        self._absent_routes.clear()

        async def by_id(store_id: str) -> Change[StoreOrder] | None:
            if store_id.isascii() and store_id.isdecimal() and len(store_id) <= _LONGEST_ID:
                with suppress(Rejected):
                    order = await self._api.one(f"{_ORDERS}/{store_id}", {"_fields": orders.ORDER_FIELDS})
                    if "id" in order and order_key(orders.number_of(order)) == key:
                        return await self._order(order, ask_for_shipments=True)
            return None

        if (found := await by_id(key)) and found.value:
            return found
        emails = [contact for contact in contacts if "@" in contact][:_MOST_EMAILS_SEARCHED]
        for words in (*emails, typed):
            query: Query = {"search": words, "per_page": PAGE_SIZE, "_fields": "id,number"}
            for near in await self._api.some(_ORDERS, query):
                if order_key(orders.number_of(near)) == key:
                    return await by_id(text(near.get("id")))
        return found

    async def self_test(self) -> list[Check]:
        first: Query = {"per_page": 1, "_fields": "id"}
        asks: dict[str, Callable[[], Awaitable[object]]] = {
            "orders": partial(self._api.some, _ORDERS, first),
            "products": partial(self._api.some, _PRODUCTS, first),
            "currency": partial(self._api.one, _CURRENCY),
        }
        checks: list[Check] = []
        for what, ask in asks.items():
            try:
                await ask()
            except StoreError as error:
                return [*checks, Check(False, f"The store's {what} cannot be read. {error}")]
            checks.append(Check(True, f"WooCommerce shows its {what}."))
        if self._api.keys_in_query:
            note = "The host drops the Authorization header, so keys go in the address, which it may log."
            checks.append(Check(True, note))
        return checks

    async def _changes(
        self, path: str, fields: str, since: datetime | None, after: str | None
    ) -> tuple[Listing, str | None]:
        """The status `any` leaves out the trash, which is therefore read after it."""
        status, *place = (after or "any").split(":")
        query = {"status": status, "_fields": fields}
        if since:
            # `modified_after` leaves out its own second.
            start = since.astimezone(UTC) - timedelta(seconds=1)
            query |= {"modified_after": f"{start:%Y-%m-%dT%H:%M:%S}", "dates_are_gmt": "true"}
        try:
            listing = await self._api.page(path, query, Position(*map(int, place)))
        except Rejected:
            if status != "trash":
                raise
            # A store that does not list its trash leaves those deletions to the daily pass.
            listing = Listing([], datetime.now(UTC), 0, None)
        if listing.next:
            return listing, f"{status}:{listing.next.read}:{listing.next.last_id}"
        return listing, "trash" if since and status == "any" else None

    async def _order(self, order: Json, *, ask_for_shipments: bool) -> Change[StoreOrder]:
        store_id, at = text(order["id"]), gmt(order.get("date_modified_gmt"))
        if orders.is_hidden(order):
            return Change(store_id, at, None)
        shipments = orders.shipments_in_meta(order)
        routes = [_FULFILLMENTS] if orders.has_fulfillments(order) else []
        if not shipments and orders.may_have_left(order):
            routes = [_FULFILLMENTS, _TRACKINGS]
        routes = [route for route in routes if route not in self._absent_routes]
        for route in routes if ask_for_shipments else ():
            found = await self._shipments(route, order)
            numbers = {one.tracking for one in found}
            shipments = [
                *found,
                *(one for one in shipments if not one.tracking or one.tracking not in numbers),
            ]
            if any(one.tracking for one in shipments):
                break
        complete = ask_for_shipments or not routes
        return Change(store_id, at, orders.read_order(order, shipments, self._url, complete=complete))

    async def _shipments(self, route: str, order: Json) -> list[Shipment]:
        try:
            found = await self._api.some(route.format(order["id"]))
        except (NoRoute, Forbidden):
            # The feature is off or closed to this key. The next pass or lookup asks once more.
            self._absent_routes.add(route)
            return []
        except Rejected:
            return []
        if route == _FULFILLMENTS:
            return orders.fulfilled_shipments(order, found)
        return orders.tracked_shipments(found)

    async def _product(self, product: Json) -> Change[Product]:
        store_id, at = text(product["id"]), gmt(product.get("date_modified_gmt"))
        names = names_of(store_id, name(product.get("name")), [text(product.get("sku"))])
        if not products.is_public(product):
            return Change(store_id, at, None, names=names)
        if self._currency is None:
            self._currency = text((await self._api.one(_CURRENCY)).get("code"))
        currency = self._currency
        variations: list[Json] = []
        position = Position() if product.get("variations") else None
        while position is not None and len(variations) < _MOST_VARIATIONS:
            path = f"{_PRODUCTS}/{store_id}/variations"
            listing = await self._api.page(path, {"_fields": products.VARIATION_FIELDS}, position)
            variations += listing.items
            position = listing.next
        return Change(store_id, at, products.read_product(product, variations, currency), names=names)


async def _read_all(
    items: Sequence[Json], read: Callable[[Json], Awaitable[T]], progress: dict[str, T]
) -> list[T]:
    """`progress` keeps what was read if this fails, and serves those that have not changed since."""
    versions = [f"{one['id']} {one.get('date_modified_gmt')}" for one in items]
    for version in progress.keys() - set(versions):
        del progress[version]
    for version, one in zip(versions, items, strict=True):
        if version not in progress:
            progress[version] = await read(one)
    return [progress.pop(version) for version in dict.fromkeys(versions)]
