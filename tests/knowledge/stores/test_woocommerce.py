import asyncio
import logging
from datetime import UTC, date, datetime, timedelta

import pytest

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.knowledge.orders import Item, Order, OrderState, Payment, Refund, order_record
from deskwren.knowledge.stores.errors import StoreRefused, StoreThrottled, StoreUnavailable
from deskwren.knowledge.stores.woocommerce import WooCommerce
from deskwren.knowledge.stores.woocommerce.client import TRACKED_AT_FIRST
from tests.doubles.woocommerce import FIREWALL_PAGE, KEY, PHP_WARNING, SECRET, WooCommerceDouble

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


class Reader:
    """The client, with each call run to its end."""

    def __init__(self, runner):
        self._run, self.client = runner.run, WooCommerce(Settings.load())

    def __getattr__(self, name):
        return lambda *arguments: self._run(getattr(self.client, name)(*arguments))

    def changes(self, kind="orders", since=None, between=lambda: None):
        page = getattr(self, f"changed_{kind}")(since, None)
        changes = list(page.items)
        while page.next:
            between()
            page = getattr(self, f"changed_{kind}")(since, page.next)
            changes += page.items
        return changes

    def order(self, number, *contacts):
        found = self.find_order(str(number), contacts)
        return found and found.value and found.value.order


@pytest.fixture
def woo(monkeypatch):
    with WooCommerceDouble() as double:
        double.clock = lambda: NOON
        for name, value in double.settings.items():
            monkeypatch.setenv(name, value)
        yield double


@pytest.fixture
def connect(woo):
    with asyncio.Runner() as runner:
        readers = []
        yield lambda: readers.append(Reader(runner)) or readers[-1]
        for one in readers:
            one.close()


@pytest.fixture
def reader(connect):
    return connect()


def test_an_order_is_read_whole_and_without_what_would_open_it(woo, reader):
    id = woo.add_order("WEB-7", phone="07700 900123", items=[("Pot & Lid", 2)])
    woo.ship(id, "JD01", url="https://track.example/JD01")
    woo.refund(id, "10.00")
    (change,) = reader.changes()
    order = change.value.order
    assert (order.number, order.store_id, order.total) == ("WEB-7", str(id), "44.50 EUR")
    assert change.at == order.placed_at == order.shipped_at == NOON
    assert (order.state, order.payment) == (OrderState.SHIPPED, Payment.PARTLY_REFUNDED)
    assert (order.lines, order.refunds) == ((Item("Pot & Lid", 2),), (Refund("10.00 EUR"),))
    assert order.admin_url == f"{woo.url}/wp-admin/post.php?post={id}&action=edit"
    assert change.value.contacts.buyer == ["ana@example.org", "07700 900123"]
    assert change.value.contacts.country == "GB"
    assert not any(private in repr(change) for private in ("wc_order_", "order-pay", "Alder", "Cracked"))


@pytest.mark.parametrize("home", ["fulfillments", "extension", "meta"])
def test_tracking_is_found_wherever_the_store_keeps_it(woo, reader, home):
    woo.has_fulfillments = home == "fulfillments"
    woo.ship(woo.add_order(), "JD01", "DHL", "https://track.example/JD01", home)
    (shipment,) = reader.changes()[0].value.order.shipments
    assert (shipment.tracking, shipment.carrier, shipment.url) == (
        "JD01",
        "DHL",
        "https://track.example/JD01",
    )
    assert shipment.shipped_at in (NOON, date(2026, 3, 2))


def test_a_part_that_has_shipped_is_told_from_the_rest(woo, reader):
    id = woo.add_order(items=[("Mug", 3), ("Lid", 1)])
    woo.ship(id, "JD01", items={1: 2})
    order = reader.order(id)
    assert (order.state, order.shipped_at) == (OrderState.PARTLY_SHIPPED, None)
    assert [(line.name, line.quantity, line.state) for line in order.lines] == [
        ("Mug", 2, "shipped"),
        ("Mug", 1, "preparing"),
        ("Lid", 1, "preparing"),
    ]


def test_a_store_without_tracking_is_asked_for_it_once_a_pass(woo, reader):
    woo.has_fulfillments = False
    for _ in range(30):
        woo.add_order(status="completed")
    assert len(reader.changes()) == 30
    assert len(woo.requests) == 3


def test_a_first_sync_asks_only_for_the_newest_orders_shipments(woo, reader):
    for n in range(230):
        woo.ship(woo.add_order(), f"JD{n}")
    orders = [change.value.order for change in reader.changes()]
    assert [bool(one.shipments) for one in orders] == [False] * (230 - TRACKED_AT_FIRST) + [
        True
    ] * TRACKED_AT_FIRST
    assert all(one.reports_tracking == bool(one.shipments) for one in orders)
    assert len(woo.requests) == 3 + TRACKED_AT_FIRST


def test_a_throttled_page_goes_on_from_where_it_stopped(woo, reader):
    first, second = woo.add_order(), woo.add_order()
    woo.ship(first, "JD01")
    woo.ship(second, "JD02")
    woo.fail(429, times=1, path=f"/{second}/", headers={"Retry-After": "7"})
    with pytest.raises(StoreThrottled):
        reader.changes()
    assert [one.value.order.details.tracking for one in reader.changes()] == ["JD01 (DHL)", "JD02 (DHL)"]
    assert woo.paths.count(f"wc/v3/orders/{first}/fulfillments") == 1


@pytest.mark.parametrize("deleted_at_once", [1, 7, 99])
def test_no_order_is_missed_when_those_already_read_are_deleted_between_pages(woo, reader, deleted_at_once):
    ids = [woo.add_order() for _ in range(450)]
    doomed = iter(ids)

    def change_the_store():
        for _ in range(deleted_at_once):
            woo.update(next(doomed), status="trash")
        ids.append(woo.add_order())

    assert [int(one.id) for one in reader.changes(between=change_the_store)] == ids


def test_a_position_works_in_another_process(woo, connect):
    ids = [str(woo.add_order()) for _ in range(150)]
    first = connect().order_ids(None)
    second = connect().order_ids(first.next)
    assert ([*first.items, *second.items], second.next) == (ids, None)


def test_changes_are_asked_for_in_gmt_and_include_their_first_second_and_the_trash(woo, reader):
    _, changed, trashed, unfinished = (woo.add_order() for _ in range(4))
    woo.clock = lambda: NOON + timedelta(seconds=1)
    woo.update(changed, status="cancelled")
    woo.update(trashed, status="trash")
    woo.update(unfinished, status="checkout-draft")
    changes = {int(one.id): one.value and one.value.order.state for one in reader.changes(since=woo.clock())}
    assert changes == {changed: OrderState.CANCELLED, trashed: None, unfinished: None}


def test_a_store_that_does_not_list_its_trash_still_gives_its_changes(woo, reader):
    woo.add_product("Mug", "9.00")
    woo.fail(400, {"code": "rest_invalid_param"}, path="status=trash")
    assert [one.value.name for one in reader.changes("products", NOON)] == ["Mug"]


def test_an_order_for_pickup_is_never_said_to_have_shipped(woo, reader):
    id = woo.add_order(status="completed", shipping_lines=[{"method_id": "local_pickup"}])
    found = reader.find_order(str(id), []).value
    stored = Order.of(order_record(found.order, found.contacts, "secret"))
    assert (stored.has_shipped, stored.state) == (False, "ready_or_picked_up")


def test_null_fields_and_an_unknown_status_lose_no_order(woo, reader):
    id = woo.add_order()
    woo.orders[id] = dict.fromkeys(woo.orders[id]) | {"id": id, "status": "awaiting-glaze"}
    odd = [
        {"key": "_wc_shipment_tracking_items", "value": {"1": {"tracking_number": 7, "date_shipped": "?"}}}
    ]
    woo.add_order(
        meta_data=odd, line_items=[None, {"name": "Mug", "quantity": None}], refunds=[{"total": "NaN"}]
    )
    empty, other = (change.value.order for change in reader.changes())
    assert (empty.number, empty.state, empty.status) == (str(id), OrderState.UNKNOWN, "awaiting glaze")
    assert (other.details.items, other.details.tracking, other.refunds) == ("Mug", "7", ())


def test_the_id_is_not_taken_for_the_number(woo, reader):
    woo.add_order("877", "bo@example.org", id=1042)
    own = woo.add_order("1042")
    woo.add_order("10420", "diana@example.org")
    assert reader.order("#1042", "ana@example.org").store_id == str(own)
    assert reader.order("1042", "+44 7700 900123") is None
    assert reader.order("104", "ana@example.org") is None


def test_a_customers_text_stays_text(woo, reader):
    woo.add_order()
    assert reader.order("../products?x=1&status=trash", "a+b&per_page=1@example.org") is None
    assert woo.paths == ["wc/v3/orders"] * 2
    assert "search=a%2Bb%26per_page%3D1%40example.org" in woo.requests[0].path


def test_only_public_products_are_shown_with_their_variations(woo, reader):
    mug = woo.add_product("Mug & Lid", description="<p>Glazed &amp; fired.</p>")
    woo.add_variation(mug, "Small", "19.85", "27.60", stock=4, date_on_sale_to="2026-03-09T23:59:59")
    woo.add_variation(mug, "Large", "26.30", stock=0)
    woo.add_variation(mug, "Huge", "99.00", status="private")
    for fields in ({"status": "draft"}, {"status": "private"}, {"catalog_visibility": "hidden"}):
        woo.add_product("Unseen", "5.00", **fields)
    woo.add_product("Unseen", "5.00", post_password="trade")
    product, *others = (change.value for change in reader.changes("products"))
    assert (product.name, product.description, others) == ("Mug & Lid", "Glazed & fired.", [None] * 4)
    assert [variant.describe() for variant in product.variants] == [
        "Small, sale price 19.85 EUR until 2026-03-09 (regular price 27.60 EUR), 4 in stock",
        "Large, price 26.30 EUR, out of stock",
    ]
    woo.update(mug, status="trash")
    assert (str(mug), None) in [(one.id, one.value) for one in reader.changes("products", NOON)]


def test_more_variations_than_fit_a_page_are_all_read(woo, reader):
    shirt = woo.add_product("Shirt")
    for size in range(120):
        woo.add_variation(shirt, str(size), "9.00")
    assert len(reader.changes("products")[0].value.variants) == 120


def test_the_keys_go_in_the_address_only_if_the_host_drops_the_header(woo, reader, caplog):
    caplog.set_level(logging.DEBUG, "deskwren")
    id = woo.add_order()
    assert reader.order(id)
    assert SECRET not in woo.requests[0].path
    woo.drops_authorization = True
    assert reader.order(id)
    assert reader.order(id)
    assert [SECRET in request.path for request in woo.requests[1:]] == [False, True, True]
    assert "drops the Authorization header" in reader.self_test()[-1].text
    assert SECRET not in caplog.text


@pytest.mark.parametrize("printed", [PHP_WARNING, "\ufeff", "Deprecated: x [8192]\n\n"])
def test_what_php_prints_before_the_json_is_skipped(woo, reader, printed):
    woo.printed_first = printed
    assert reader.changes() == []
    assert reader.order(404) is None
    assert reader.order(woo.add_order())


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, FIREWALL_PAGE),
        (403, FIREWALL_PAGE),
        (503, ""),
        (200, '[{"id":10,"refunds":[]'),
        (200, '{"success":false}'),
        (403, '{"message":"blocked"'),
    ],
)
def test_an_answer_that_is_not_the_stores_is_never_an_empty_list(woo, reader, status, body):
    woo.fail(status, body)
    for ask in (reader.changes, lambda: reader.order_ids(None), lambda: reader.order(10)):
        with pytest.raises(StoreUnavailable):
            ask()


def test_a_missing_api_is_not_a_missing_order(woo, reader):
    woo.fail(404, {"code": "rest_no_route", "message": "No route", "data": {"status": 404}})
    with pytest.raises(StoreRefused, match="Permalinks"):
        reader.order(10)


@pytest.mark.parametrize("setting", ["DESKWREN_WOOCOMMERCE_KEY", "DESKWREN_WOOCOMMERCE_SECRET"])
def test_a_wrong_or_missing_key_is_named_and_never_shown(woo, connect, monkeypatch, setting):
    assert all(check.ok for check in connect().self_test())
    monkeypatch.setenv(setting, "mistyped")
    (check,) = connect().self_test()
    assert not check.ok
    assert setting in check.text
    assert not any(key in check.text for key in (KEY, SECRET, "mistyped"))
    monkeypatch.delenv(setting)
    with pytest.raises(SettingsError, match=setting):
        connect()


def test_the_keys_do_not_follow_a_redirect(woo, reader):
    with WooCommerceDouble() as other:
        woo.fail(301, headers={"Location": f"{other.url}/wp-json/wc/v3/orders"})
        with pytest.raises(StoreRefused, match="redirects"):
            reader.changes()
        assert other.requests == []
