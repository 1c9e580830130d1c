import asyncio

import pytest

from deskwren.config.settings import Settings
from deskwren.knowledge.orders import LookupResult, Problem, open_order_lookup, order_record, save_orders
from deskwren.knowledge.orders.checks import TRIES_A_DAY
from deskwren.knowledge.stores.live import LiveOrders
from deskwren.knowledge.stores.shopify.client import ShopifyClient
from deskwren.knowledge.stores.woocommerce import WooCommerce
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import current_facts
from deskwren_storage.records import Message, Role
from tests.desk.staff import hears
from tests.doubles.shopify import ShopifyDouble
from tests.doubles.woocommerce import FIREWALL_PAGE, KEY, SECRET, WooCommerceDouble

RIGHT = "Order 1042, my email is ana@example.org"
NO_MATCH, UNAVAILABLE = LookupResult((), Problem.NO_MATCH), LookupResult((), Problem.UNAVAILABLE)


class Lookup:
    """One worker's lookup, with a store connected."""

    def __init__(self, store, runner, client):
        self.store, self.run, self.client = store, runner.run, client(Settings.load())
        self.live = LiveOrders(store, self.client)

    def hears(self, text, chat="555001"):
        with self.store.writing() as tx:
            burst = [Recorder().append(tx, chat, Message(Role.CUSTOMER, text))]
            facts = current_facts(tx, chat)

        async def look_up():
            async with open_order_lookup(self.store, Settings.load(), self.live) as orders:
                return await orders.look_up(chat, facts, burst, True, lambda tx: None)

        return self.run(look_up())

    def stores_first_page(self):
        page = self.run(self.client.changed_orders(None, None))
        with self.store.writing() as tx:
            found = [(one.value.order, one.value.contacts, tx.orders.secret()) for one in page.items]
            save_orders(tx, [order_record(*one) for one in found])


@pytest.fixture
def woo(monkeypatch):
    monkeypatch.setenv("DESKWREN_ORDER_SECONDS", "20")
    with WooCommerceDouble() as double:
        for name, value in double.settings.items():
            monkeypatch.setenv(name, value)
        yield double


@pytest.fixture
def lookup(store, woo):
    woo.add_order(id=1042, phone="+44 7700 900123")
    with asyncio.Runner() as runner:
        lookup = Lookup(store, runner, WooCommerce)
        yield lookup
        runner.run(lookup.client.close())


def numbers(found):
    return [order.number for order in found.orders]


def test_an_order_ahead_of_the_sync_is_fetched_once_and_stored(lookup, woo):
    assert lookup.hears("Where is order 1042?").problem is Problem.NEEDS_CONTACT
    assert woo.requests == []
    assert numbers(lookup.hears("ana@example.org")) == ["1042"]
    assert numbers(lookup.hears("And when does order 1042 come?")) == ["1042"]
    assert numbers(lookup.hears("Order 1042, phone +44 7700 900123", chat="2")) == ["1042"]
    assert woo.paths == ["wc/v3/orders/1042"]


@pytest.mark.parametrize("owner", ["diana@example.org", "ana@example.org.uk"])
def test_a_near_match_of_the_stores_search_opens_nothing(lookup, woo, owner):
    woo.add_order("2077", owner)
    assert lookup.hears("Order 2077, my email is ana@example.org") == NO_MATCH
    assert numbers(lookup.hears(f"Order 2077, my email is {owner}", chat="2")) == ["2077"]


def test_a_miss_asks_once_and_uses_one_of_the_days_tries(lookup, woo):
    assert lookup.hears("Order 3000, my email is ana@example.org") == NO_MATCH
    asked = len(woo.requests)
    assert lookup.hears("So where is order 3000?") == NO_MATCH
    assert len(woo.requests) == asked <= 3
    for number in range(1, TRIES_A_DAY):
        assert lookup.hears(f"Order {3000 + number}") == NO_MATCH
    asked = len(woo.requests)
    assert lookup.hears("Order 1042").problem is Problem.TOO_MANY_TRIES
    assert len(woo.requests) == asked


def test_a_stored_number_with_a_wrong_contact_asks_nothing(lookup, woo):
    lookup.stores_first_page()
    assert lookup.hears("Order 1042, my email is bo@example.org") == NO_MATCH
    assert len(woo.requests) == 1


def test_a_bare_number_shaped_like_the_shops_is_looked_up_too(lookup, woo):
    lookup.stores_first_page()
    woo.add_order(id=1043)
    assert numbers(lookup.hears("1043 ana@example.org")) == ["1043"]


@pytest.mark.parametrize(("status", "body"), [(503, ""), (403, FIREWALL_PAGE), (401, {"code": "denied"})])
def test_a_store_that_is_down_is_not_a_wrong_number_and_uses_no_try(lookup, woo, status, body):
    woo.fail(status, body)
    for number in range(TRIES_A_DAY + 1):
        assert lookup.hears(f"Order {3000 + number}, my email is ana@example.org") == UNAVAILABLE
    asked = len(woo.requests)
    assert lookup.hears("Do you sell lids?") == UNAVAILABLE
    assert len(woo.requests) == asked
    woo.heal()
    assert numbers(lookup.hears(RIGHT)) == ["1042"]


def test_a_store_that_asks_for_a_pause_gets_it(lookup, woo):
    woo.fail(429, times=1, headers={"Retry-After": "120"})
    assert [lookup.hears(RIGHT), lookup.hears(RIGHT)] == [UNAVAILABLE] * 2
    assert len(woo.requests) == 1


def test_a_store_that_hangs_is_given_up(lookup, woo, monkeypatch, caplog):
    monkeypatch.setenv("DESKWREN_ORDER_SECONDS", "0.05")
    woo.hold()
    assert lookup.hears(RIGHT) == UNAVAILABLE
    assert "DESKWREN_ORDER_SECONDS" in caplog.text


def test_shopify_is_asked_too_and_never_calls_a_number_wrong_that_may_be_old(store, monkeypatch):
    with ShopifyDouble() as shopify, asyncio.Runner() as runner:
        for name, value in (shopify.variables | {"DESKWREN_ORDER_SECONDS": "20"}).items():
            monkeypatch.setenv(name, value)
        shopify.put_order("#1042")
        shopify.put_order("#1043", confirmationNumber="XK29PLM4Q")
        shopify.put_order("#1001", createdAt="2020-01-01T00:00:00Z")
        lookup = Lookup(store, runner, ShopifyClient)
        assert numbers(lookup.hears(RIGHT)) == ["#1042"]
        assert numbers(lookup.hears("And order XK29PLM4Q?")) == ["#1043", "#1042"]
        old = lookup.hears("Order 1001, my email is ana@example.org", chat="2")
        wrong_email = lookup.hears("Order 1042, my email is bo@example.org", chat="3")
        assert old == wrong_email == LookupResult((), Problem.NO_RECENT_MATCH)
        runner.run(lookup.client.close())


def test_shipments_that_a_first_sync_left_out_are_fetched_for_the_orders_owner(lookup, woo):
    woo.ship(1042, "JD01")
    for _ in range(60):
        woo.add_order()
    lookup.stores_first_page()
    assert lookup.hears("Order 1042, my email is bo@example.org", chat="2") == NO_MATCH
    assert len(woo.requests) == 1
    assert lookup.hears(RIGHT).orders[0].tracking == "JD01 (DHL)"
    assert lookup.hears("And now?").orders[0].tracking == "JD01 (DHL)"
    assert len(woo.requests) == 3
    # A full sync leaves them out again.
    lookup.stores_first_page()
    assert lookup.hears("And now?").orders[0].tracking == "JD01 (DHL)"


def test_a_customer_hears_of_an_outage_and_then_of_an_order_that_no_sync_has_seen(woo, shop, model):
    woo.fail(503, path="status=any")
    woo.ship(woo.add_order("WEB-1042", items=[("Pot & Lid", 1)]), "JD01", url="https://track.example/JD01")
    woo.fail(403, FIREWALL_PAGE, times=1, path="search=")
    ana = shop.open().customer()
    assert "cannot reach our orders" in hears(shop, ana, "wheres order web-1042?? ana@example.org")
    hears(shop, ana, "pls try order web-1042 again")
    prompt = model.replies[-1].system
    assert all(part in prompt for part in ("Order WEB-1042", "Pot & Lid", "https://track.example/JD01"))
    assert not any(part in prompt for part in ("wc_order_", "wp-admin", "Alder", KEY, SECRET))
