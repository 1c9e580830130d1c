"""The sync, with Shopify as the store."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from deskwren.config.env_file import read_env_file
from deskwren.config.settings import Settings
from deskwren.desk import alerts
from deskwren.desk.handoff import Desk
from deskwren.desk.notifier import Notifier
from deskwren.knowledge.orders.order import Order, OrderState
from deskwren.knowledge.stores import retry
from deskwren.knowledge.stores.connect import open_store_client
from deskwren.knowledge.stores.runner import sync_if_free
from deskwren.memory.recorder import Recorder
from tests.cli.setup.terminal import Terminal
from tests.doubles.shopify import CLIENT_ID, CLIENT_SECRET, TOKEN, ShopifyDouble, line, money, variant
from tests.harness import deskwren

ADMIN = 700


@pytest.fixture
def shopify(monkeypatch, clock, store):
    monkeypatch.setattr(retry, "RETRY_PAUSES", (0,))
    with ShopifyDouble(clock) as double:
        for name, value in double.variables.items():
            monkeypatch.setenv(name, value)
        yield double


def with_client(work):
    async def run():
        async with open_store_client(Settings.load()) as client:
            return await work(client)

    return asyncio.run(run())


@pytest.fixture
def sync(store, shopify):
    return lambda **more: with_client(lambda client: sync_if_free(store, client, Settings.load(), **more))


@pytest.fixture
def order(store):
    def find(number):
        with store.reading() as tx:
            record = tx.orders.find(str(number))
        return record and Order.of(record)

    return find


def catalogue():
    found = json.loads(deskwren("products", "search", "--json", "--limit", 50, "mug teapot").stdout)
    return {one["source"].removeprefix("product:"): one["text"] for one in found}


def place(shopify, count, **fields):
    for number in range(1001, 1001 + count):
        shopify.put_order(f"#{number}", **fields)


def test_a_whole_order_comes_through_nested_pages_and_throttling(shopify, sync, order):
    shopify.points_per_second, shopify.drained = 4000, True
    teas = [line(f"Tea {n}", unfulfilledQuantity=0) for n in range(7)]
    refunds = [{"totalRefundedSet": money("8.5")}, {"totalRefundedSet": money("0.0")}]
    mugs = line("Mug", 3, currentQuantity=2, unfulfilledQuantity=1)
    shopify.put_order("#1042", lineItems=[*teas, mugs], refunds=refunds)
    shopify.ship("#1042", "VOID", status="CANCELLED")
    shopify.ship("#1042", "LP1", [one["name"] for one in teas])
    shopify.ship("#1042", "LP2", ["Mug"], "PARTIALLY_FULFILLED", displayStatus="BY_DRONE")
    nulls = dict.fromkeys(("email", "lineItems", "fulfillments", "refunds", "currentTotalPriceSet"))
    shopify.put_order("#1043", displayFulfillmentStatus="FULFILLMENT_NOT_REQUIRED", **nulls)

    assert sync().errors == []

    whole = order(1042)
    assert shopify.throttled
    assert (whole.state, whole.total) == (OrderState.PARTLY_SHIPPED, "24.00 EUR")
    assert [(one.quantity, one.state) for one in whole.lines[7:]] == [
        *((1, "shipped"), (1, "preparing"), (1, "refunded"))
    ]
    assert [(one.tracking, len(one.items), one.status) for one in whole.shipments] == [
        *(("LP1", 7, ""), ("LP2", 1, "by drone"))
    ]
    assert [one.amount for one in whole.refunds] == ["8.50 EUR"]
    assert order(1043).status == "fulfillment not required"


def test_a_quiet_sync_after_a_bulk_edit_is_three_requests_and_marks_orders_fresh(shopify, sync, order, clock):
    place(shopify, 150, updatedAt=shopify.now(hours=1))
    shopify.put_product("mug")
    assert sync().orders == 150
    clock.advance(hours=3)
    shopify.requests.clear()

    assert not sync().changed

    assert len(shopify.requests) == 3
    assert clock() - order(1001).loaded_at < timedelta(minutes=1)


def test_changes_at_the_edge_during_a_pass_or_shown_late_are_not_missed(shopify, sync, order):
    place(shopify, 60, updatedAt=shopify.now(minutes=10))
    sync(on_page=lambda report: report.orders <= 20 and shopify.ship("#1001", "LP1"))
    shopify.put_order("#2001", updatedAt=shopify.now(seconds=20))
    sync()
    shopify.put_order("#2002", updatedAt=shopify.orders["#1001"]["updatedAt"])
    sync()
    assert order(1001).has_shipped
    assert order(2001)
    assert order(2002)


def test_the_overlap_after_a_rush_is_read_a_minute_later(shopify, sync, order, clock):
    place(shopify, 60, updatedAt=shopify.now(seconds=5))
    sync()
    shopify.put_order("#2001", updatedAt=shopify.now(seconds=30))
    shopify.requests.clear()
    sync()
    assert len(shopify.requests) == 3
    clock.advance(minutes=1)
    assert sync().orders == 1
    assert order(2001)


def test_a_killed_worker_s_sync_is_waited_for_and_then_resumed(shopify, shop, sync, order, clock):
    place(shopify, 60)
    shopify.put_product("teapot")
    with shopify.hold_later_pages() as gate:
        worker = shop.spawn()
        gate.wait_arrived()
        assert "not shipped yet" in shop.customer().says("Where is order 1001? ana@example.org")
        assert "24.00 EUR" in shop.customer().says("how much is the teapot?")
        assert sync() is None
        worker.kill()
    clock.advance(seconds=10)
    shopify.requests.clear()

    assert sync().orders == 40

    assert json.loads(shopify.requests[2].body)["variables"]["after"]
    assert order(1060)


def test_the_command_waits_for_a_running_sync(shopify, sync):
    place(shopify, 30)
    with ThreadPoolExecutor() as pool, shopify.hold_later_pages() as gate:
        first = pool.submit(sync)
        gate.wait_arrived()
        pool.submit(lambda: (shopify._wait(lambda: False, 0.5), gate.release()))
        assert "0 orders" in deskwren("sync").stdout
    assert first.result().orders == 30


def test_the_daily_pass_drops_what_was_deleted_but_not_what_is_hidden(shopify, sync, order, clock):
    place(shopify, 2)
    shopify.put_order("#900", createdAt=shopify.now(days=59, hours=12))
    shopify.put_product("mug")
    shopify.put_product("teapot")
    sync()
    shopify.delete("#1001")
    shopify.delete("teapot")
    assert not sync().changed
    clock.advance(hours=25)

    assert str(sync()).endswith("0 orders and 0 products. Dropped: 1 order and 1 product.")

    assert (order(1001), list(catalogue())) == (None, ["mug"])
    assert order(1002).loaded_at - order(900).loaded_at > timedelta(hours=24)


def test_products_follow_their_stock_handle_and_publication(shopify):
    sizes = [variant(f"Size {n}", stock=0, tracked=False) for n in range(11)]
    shopify.put_product("mug", variants=[*sizes, variant("Last", "9.5", 0, compareAtPrice="12.0")])
    shopify.put_product("teapot")
    shopify.put_product("draft-mug", status="DRAFT")
    shopify.put_product("unlisted-mug", status="UNLISTED")
    assert "0 orders and 2 products" in deskwren("sync").stdout
    assert "Size 10, price 24.00 EUR, in stock; Last, sale price 9.50 EUR" in catalogue()["mug"]

    shopify.put_product("mug", handle="big-mug")
    shopify.put_product("teapot", onlineStoreUrl=None)
    deskwren("sync")
    assert list(catalogue()) == ["big-mug"]


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (lambda shopify: shopify.denied_fields.add("email"), "protected customer data"),
        (lambda shopify: shopify.scopes.remove("read_orders"), "read_orders"),
        (lambda shopify: shopify.fail(403, "<html>Blocked</html>", content_type="text/html"), "firewall"),
        (lambda shopify: shopify.fail(503), "status 503"),
        (lambda shopify: shopify.fail(402, {}), "frozen"),
        (lambda shopify: shopify.fail(401, {}), "DESKWREN_SHOPIFY_CLIENT_SECRET"),
        (lambda shopify: shopify.fail(200, []), "unexpected shape"),
        (lambda shopify: shopify.fail(307, headers={"Location": f"{shopify.url}/moved"}), "redirects"),
    ],
)
def test_trouble_is_named_and_loses_nothing(shopify, store, trouble, cause):
    place(shopify, 1)
    deskwren("sync")
    with store.reading() as tx:
        before = tx.orders.find("1001")
    shopify.ship("#1001", "LP1")
    trouble(shopify)

    told = deskwren("sync", "--full", fails=True).stderr

    assert cause in told
    assert cause in deskwren("doctor", fails=True).stdout
    assert "shp" not in told
    assert "/moved" not in [request.path for request in shopify.requests]
    with store.reading() as tx:
        assert tx.orders.find("1001") == before


def test_an_expired_token_is_renewed_and_a_fixed_one_is_accepted(shopify, sync, monkeypatch):
    place(shopify, 30)
    assert sync(on_page=lambda _: shopify.tokens.intersection_update({TOKEN})).orders == 30
    monkeypatch.delenv("DESKWREN_SHOPIFY_CLIENT_ID")
    monkeypatch.setenv("DESKWREN_SHOPIFY_TOKEN", TOKEN)
    shopify.fail(429, times=1, headers={"Retry-After": "0"})
    assert sync().errors == []


def test_a_lookup_takes_exact_numbers_and_keeps_text_as_text(shopify):
    shopify.put_order("#11042", confirmationNumber="XK7", email="diana@example.org")
    shopify.put_order("#1042", confirmationNumber="XK7")

    def find(number):
        found = with_client(lambda client: client.find_order(number, ["ana@example.org"]))
        return found and found.value.order.number

    assert [find("1042"), find("xk7"), find("104"), find('1" OR name:*\\')] == ["#1042", "#1042", None, None]
    assert json.loads(shopify.requests[-1].body)["variables"]["name"] == r'name:"1\" OR name:*\\"'


def test_a_failing_sync_alerts_once_and_old_data_says_its_age(shopify, shop, model, telegram, clock):
    place(shopify, 1)
    shopify.put_product("mug")
    deskwren("sync")
    shopify.fail(503)
    telegram.say(ADMIN, "/start")
    clock.advance(hours=2)
    shop.open(admins=str(ADMIN), sync_minutes=0.001)
    shopify.wait_until(lambda: len(shopify.requests) > 15)
    shop.customer().says("how much is the mug")
    assert f"last read from the store on {datetime.now(UTC):%Y-%m}" in str(model.calls[-1])
    assert "may have changed since" in shop.customer().says("wheres order 1001, ana@example.org")
    shopify.heal()
    shop.wait_until(lambda: any("up to date again" in text for text in telegram.texts(ADMIN)))
    assert sum("status 503" in text for text in telegram.texts(ADMIN)) == 1
    assert "may have changed since" not in shop.customer().says("wheres order 1001, ana@example.org")


def test_a_store_that_comes_and_goes_raises_no_stream_of_alerts(store, clock):
    class Alerts(Notifier):
        def alert(self, tx, text):
            told.append("back" if "up to date" in text else "down")

    def syncs(*causes):
        told.clear()
        for cause in causes:
            clock.advance(minutes=5)
            with store.writing() as tx:
                alerts.sync_ended(desk, tx, cause)
        return told

    told = []
    desk = Desk(Settings.load(), Recorder(), Alerts())
    assert syncs(*["Down.", "Down.", ""] * 10) == ["down", "back"]
    assert syncs(*["Down."] * 9, "") == ["down", "back"]
    clock.advance(days=1)
    assert syncs("Down.") == ["down"]


def test_with_no_model_an_old_price_is_quoted_with_its_age(shopify, sync, clock):
    shopify.put_product("teapot")
    clock.advance(hours=-2)
    sync()
    Path("returns.md").write_text("# Returns\n\nWithin 30 days.")
    deskwren("articles", "add", "returns.md")
    old = deskwren("chat", stdin="how much is the teapot?\n").stdout
    article = deskwren("chat", stdin="what about returns?\n").stdout
    deskwren("sync")
    assert "24.00 EUR" in old
    assert "may have changed" in old
    assert "30 days" in article
    assert "may have changed" not in article
    assert "may have changed" not in deskwren("chat", stdin="how much is the teapot?\n").stdout


def test_init_tests_the_store_before_saving_it(shopify, monkeypatch):
    for name in shopify.variables:
        monkeypatch.delenv(name)
    with Terminal("init") as terminal:
        terminal.answers("Token")
        terminal.answers("Server", "none")
        terminal.answers("Connect a Shopify", "y")
        for secret in ("mistyped", CLIENT_SECRET):
            terminal.answers("The store's address", shopify.url)
            terminal.answers("Is it a Shopify store", "y")
            terminal.answers("Client id", CLIENT_ID)
            terminal.answers("Client secret", secret)
            if secret != CLIENT_SECRET:
                terminal.sees("refused the app's keys")
                terminal.answers("Try again")
        terminal.skips_the_shop()
        assert terminal.status() == 0
    assert CLIENT_SECRET not in terminal.screen
    assert shopify.variables.items() <= read_env_file(Path(".env")).items()


def test_plain_http_is_refused_off_loopback():
    with pytest.raises(ValueError, match="should start with https"):
        Settings.load(shopify_url="http://tea.example")
