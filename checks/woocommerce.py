"""Replay answers recorded from a real WooCommerce through the client, and compare the double with them.

    python -m checks.woocommerce FOLDER

Each JSON file in the folder has `request`, `status`, `headers` and `body`. The recordings are not in the
repository, so CI does not run this. `docs/developers/woocommerce.md` says what the store held.
"""

import asyncio
import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx

from checks.common import expect
from deskwren.config.settings import Settings
from deskwren.knowledge.orders import Item, Refund, order_record
from deskwren.knowledge.stores.errors import StoreError, StoreRefused
from deskwren.knowledge.stores.woocommerce import WooCommerce
from tests.doubles.double import Double
from tests.doubles.server import Response
from tests.doubles.woocommerce import KEY, SECRET, WooCommerceDouble


class Replay(Double):
    """Answers by path with whole recorded bodies, whatever fields or page size the client asks for."""

    def __init__(self, recordings):
        super().__init__()
        self.recordings, self.paths, self.always = recordings, [], None

    def _respond(self, request):
        address = urlsplit(request.path)
        path, query = address.path.removeprefix("/wp-json/"), dict(parse_qsl(address.query))
        self.paths.append(path)
        name = self.always or self._name(path, query)
        recorded = self.recordings[name]
        # The orders were recorded two to a page, and the client asks for a hundred.
        rest = self.recordings["orders_page_2"]["body"] if name == "orders_page_1" else None
        body = recorded["body"] + rest if rest else recorded["body"]
        return Response(recorded["status"], body, headers=recorded["headers"])

    def _name(self, path, query):
        if path == "wc/v3/orders":
            return "orders_search_by_email" if "search" in query else "orders_page_1"
        for name, recorded in self.recordings.items():
            if urlsplit(recorded["request"].removeprefix("GET ")).path == f"/wp-json/{path}":
                return name
        return "error_no_such_order" if path.startswith("wc/v3/orders/") else "error_no_route"


async def check_orders(client, replay):
    page = await client.changed_orders(None, None)
    found = {change.id: change.value for change in page.items}
    expect((list(found), page.next) == (["19", "20", "21", "22"], None), "all four orders are read", found)
    order = found["19"].order
    lines = (Item("Stoneware Mug - Sage, Small", 3), Item("Teapot & Lid"))
    expect(order.lines == lines, "names lose their escapes", order)
    expect(order.placed_at == datetime(2026, 12, 25, 17, 26, 1, tzinfo=UTC), "dates are in GMT", order)
    money = (order.total, order.refunds, order.payment)
    expect(money == ("127.80 EUR", (Refund("21.40 EUR"),), "partly_refunded"), "the refund is read", order)
    sent = [(one.tracking, one.carrier, one.url, one.items) for one in order.shipments]
    number = "00340434161094042557"
    parcel = (number, "dhl", f"https://track.example/{number}", (Item(lines[0].name, 2),))
    expect(sent == [parcel], "the fulfilment gives the tracking and what was sent", order)
    expect(
        replay.paths[1:] == ["wc/v3/orders/19/fulfillments"], "only that order costs a request", replay.paths
    )
    records = {id: order_record(one.order, one.contacts, "secret") for id, one in found.items()}
    private = ("wc_order_", "order-pay", "Quarry", "Ruiz", "@example", "900123")
    expect(
        not any(word in repr(records) for word in private), "no key, address or contact is stored", records
    )
    same_buyer = records["19"].buyers == records["20"].buyers
    expect(same_buyer, "a phone with and without its country code is one buyer's", records)


async def check_lookups(client):
    found = await client.find_order("#19", ["ana@example.org"])
    expect(found and found.value.order.number == "19", "an order is found by its number", found)
    for number, what in [("99999", "an unknown number"), ("10", "a product's id"), ("2", "part of a number")]:
        found = await client.find_order(number, ["ana@example.org"])
        expect(found is None, f"{what} finds nothing, though the search returns four orders", found)


async def check_products(client):
    page = await client.changed_products(None, None)
    shown = {change.value.name: change.value for change in page.items if change.value}
    expect(shown.keys() == {"Stoneware Mug", "Teapot & Lid"}, "draft, private and hidden are left out", shown)
    variants = {variant.describe() for variant in shown["Stoneware Mug"].variants}
    expected = {
        "Sage / Small, price 21.40 EUR, 7 in stock",
        "Sage / Large, price 26.30 EUR, out of stock",
        "Rust / Small, price 22.10 EUR, on backorder",
        "Rust / Large, sale price 19.85 EUR (regular price 27.60 EUR), 4 in stock",
    }
    expect(variants == expected, "variations have their price, currency and stock", variants)
    expect(shown["Teapot & Lid"].description == "Holds 900 ml.", "descriptions lose their HTML", shown)


async def check_errors(client, replay):
    replay.always = "orders_past_the_end"
    page = await client.order_ids("any:16:30")
    expect((page.items, page.next) == ([], None), "a page past the end ends the list", page)
    causes = {
        "wrong_key": "_KEY",
        "wrong_secret": "_SECRET",
        "no_route": "Permalinks",
        "page_too_large": "400",
    }
    for name, cause in causes.items():
        replay.always = f"error_{name}"
        try:
            outcome = await client.changed_orders(None, None)
        except StoreError as error:
            outcome = error
        is_named = isinstance(outcome, StoreRefused) and cause in str(outcome)
        expect(is_named, f"{name.replace('_', ' ')} is refused with its cause", repr(outcome))


def shape(value, place=""):
    """Each field's path and type. Null and an empty list say nothing of a type."""
    if isinstance(value, dict):
        return {one for name, inner in value.items() for one in shape(inner, f"{place}.{name}")}
    if isinstance(value, list):
        return {one for inner in value for one in shape(inner, f"{place}[]")}
    return set() if value is None else {(place, type(value).__name__)}


def check_double(recordings):
    """Send each recorded request to the double. It may leave fields out, but must invent none."""
    with WooCommerceDouble() as double, httpx.Client(base_url=double.url, trust_env=False) as http:
        mug = double.add_product("Mug", id=10)
        double.add_variation(mug, "Small", "19.85", "27.60", stock=4)
        for id, email in enumerate(["ana@example.org"] * 2 + ["ana@example.org.uk", "diana@example.org"], 19):
            double.add_order(id=id, email=email)
        double.ship(19, "JD01")
        double.refund(19, "1.00")
        keys = {"error_wrong_key": ("ck_wrong", SECRET), "error_wrong_secret": (KEY, "cs_wrong")}
        for name, real in recordings.items():
            got = http.get(real["request"].removeprefix("GET "), auth=keys.get(name, (KEY, SECRET)))
            invented = shape(got.json()) - shape(real["body"])
            same = got.status_code == real["status"] and not invented
            if name.startswith("error"):
                same &= got.json()["code"] == real["body"]["code"]
            elif name.startswith("orders_"):
                same &= [one["id"] for one in got.json()] == [one["id"] for one in real["body"]]
                same &= all(
                    got.headers[one] == real["headers"][one] for one in ("X-WP-Total", "X-WP-TotalPages")
                )
            expect(same, f"the double answers like {name}.json", (got.status_code, invented))


async def check_client(recordings):
    with Replay(recordings) as replay:
        client = WooCommerce(
            Settings(woocommerce_url=replay.url, woocommerce_key=KEY, woocommerce_secret=SECRET)
        )
        try:
            await check_orders(client, replay)
            await check_lookups(client)
            await check_products(client)
            await check_errors(client, replay)
        finally:
            await client.close()


def main():
    files = sorted(Path(sys.argv[1]).glob("*.json")) if len(sys.argv) == 2 else []
    if not files:
        sys.exit(__doc__)
    recordings = {file.stem: json.loads(file.read_text(encoding="utf-8")) for file in files}
    asyncio.run(check_client(recordings))
    check_double(recordings)


if __name__ == "__main__":
    main()
