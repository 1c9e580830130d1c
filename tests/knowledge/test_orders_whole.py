"""Dates, shipments, items' states and refunds, from files, the endpoint and stores, and how they are told."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from deskwren.config.settings import Settings
from deskwren.desk.order_wording import order_lines, record_for_model
from deskwren.knowledge.orders import (
    Item,
    Order,
    OrderContacts,
    OrderState,
    Proof,
    Refund,
    Shipment,
    load_orders,
    order_record,
    prove_contacts,
    save_orders,
    verified_orders,
)
from deskwren.turn.grounding.actions import claims_in, unconfirmed
from deskwren_storage.repositories.knowledge.orders import Details, OrderRecord
from tests.desk.staff import Admins, hears
from tests.doubles.orders import OrdersDouble
from tests.knowledge.test_orders_lookup import Customer, numbers

SHOPIFY = """\
Name,Email,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Currency,Total,Created at,\
Lineitem quantity,Lineitem name,Lineitem fulfillment status,Billing Name,Billing Street,Billing Country,\
Billing Phone,Cancelled at,Refunded Amount,Id
#1001,ana@example.org,partially_refunded,2026-11-02 10:00:00 -0500,partial,,EUR,44.50,\
2026-11-01 23:30:00 -0500,1,Mug,fulfilled,Ana Ruiz,12 Alder Row,GB,07700 900123,,6.00,5501
#1001,ana@example.org,,,,,,,2026-11-01 23:30:00 -0500,2,Lid,pending,,,,,,,
#1002,ana@example.org,refunded,,unfulfilled,,EUR,9.00,2026-11-03 09:00:00 -0500,1,Tea,pending,Ana Ruiz,,GB,,\
2026-11-04 08:00:00 -0500,9.00,5502
#1003,ana@example.org,paid,,fulfilled,2026-11-06 12:00:00 -0500,EUR,9.00,2026-11-05 09:00:00 -0500,1,Tea,\
fulfilled,Ana Ruiz,,GB,,,0.00,5503
"""
PARCELS = """\
order,email,status,item name,tracking,carrier,tracking url,ship date,estimated delivery
1001,ana@example.org,delivered,Mug,LP48120937,DHL,https://dhl.example/t?id=LP48120937,02/11/2026,05/11/2026
1001,ana@example.org,shipped,Lid,ZX99887766,UPS,https://ups.example/ZX99887766,13/11/2026,17/11/2026
"""
NOW = datetime(2026, 11, 20, tzinfo=UTC)


@pytest.fixture
def load(store, tmp_path):
    def run(text, **options):
        (tmp_path / "orders.csv").write_text(text)
        return load_orders(store, tmp_path / "orders.csv", Settings.load(), **options)

    return run


def stored(store, key="1001"):
    with store.reading() as tx:
        record = tx.orders.find(key)
        return record and Order.of(record)


def told(order, zone=UTC):
    return record_for_model(order, zone).split(" | ")[1:-1]


def sync(store, *orders, deleted=()):
    with store.writing() as tx:
        contacts = OrderContacts(["ana@example.org", None])
        save_orders(tx, [order_record(one, contacts, tx.orders.secret()) for one in orders], deleted)


def test_shopifys_export(load, store):
    load(SHOPIFY)
    assert told(stored(store), ZoneInfo("America/New_York")) == [
        "status: partly shipped",
        "items: Mug [shipped]; 2 × Lid [not shipped yet]",
        "total: 44.50 EUR",
        "payment: partly refunded",
        "refunded: 6.00 EUR",
        "ordered: Sun 2026-11-01",
    ]
    assert stored(store, "1002").is_cancelled
    assert "cancelled: Wed 2026-11-04" in told(stored(store, "1002"))
    assert order_lines(stored(store, "1003"), UTC, "de")[1:] == [
        *("Status: versandt", "Artikel: Tea", "Summe: 9.00 EUR", "Zahlung: bezahlt"),
        *("Bestellt: 5. November 2026", "Versandt: 6. November 2026"),
    ]


def test_woocommerces_export(load, store):
    load(
        "Order Number,Order Status,Order Date,Email (Billing),Order Refund Amount,Order Total,Item Name\n"
        "1001,wc-completed,2026-11-02 14:05,ana@example.org,-4.50,20.00,Mug\n"
        "1002,Pending payment,2026-11-02 14:05,ana@example.org,0,20.00,Mug\n"
        "1003,At the engraver,2026-11-02 14:05,ana@example.org,0,20.00,Mug\n"
    )
    assert (stored(store).has_shipped, stored(store).refunds) == (True, (Refund("4.50"),))
    assert told(stored(store, "1002"))[0] == "status: waiting for payment"
    assert order_lines(stored(store, "1003"), UTC, "fr")[1] == "Statut : At the engraver"


def test_rows_with_their_own_tracking_are_parcels(load, store):
    load(PARCELS)
    assert told(stored(store))[-2:] == [
        "parcel 2: shipped · Shipped: Fri 2026-11-13 · Expected: Tue 2026-11-17 · Tracking: ZX99887766 (UPS)"
        " · Tracking link: https://ups.example/ZX99887766",
        "parcel 2, items: Lid",
    ]
    assert stored(store).shipments[0].shipped_at == date(2026, 11, 2)


def test_a_date_that_may_be_either_of_two_is_left_out_and_reported(load, store):
    report = load("order,email,status,order date\n1001,ana@example.org,sent,02/11/2026\n")
    assert (stored(store).placed_at, report.undated_rows) == (None, [2])


def test_a_planned_shipping_date_is_not_told_as_done(load, store):
    load("order,email,status,ship date\n1001,ana@example.org,processing,2026-11-02\n")
    assert told(stored(store)) == ["status: not shipped yet"]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("fulfilled, payment paid", ["status: shipped", "payment: paid"]),
        ("unfulfilled, payment pending", ["status: not shipped yet", "payment: not paid yet"]),
        ("unfulfilled, payment refunded", ["status: refunded", "payment: refunded in full"]),
        ("payment pending", ["status: waiting for payment"]),
        ("engraving, payment on account", ["status: engraving", "payment: on account"]),
        ("shipped / processing", ["status: partly shipped"]),
        ("sent / lost", ["status: shipped / lost"]),
        ("Отменен", ["status: cancelled"]),
    ],
)
def test_a_status_that_the_first_release_stored(status, words):
    assert (
        told(Order.of(OrderRecord("1", Details("1", status, "", "", ""), frozenset(), NOW, False))) == words
    )


@pytest.mark.parametrize(
    ("key", "claim", "passes"),
    [
        ("1001", "6.00 EUR has been refunded.", True),
        ("1001", "Your mug has been shipped.", True),
        ("1001", "Your order has been cancelled.", False),
        ("1002", "Your order was cancelled, and it was refunded.", True),
        ("1002", "Your order has been shipped.", False),
        ("1003", "Ihre Bestellung wurde versandt.", True),
        ("1003", "It was refunded.", False),
        ("1003", "It has been delivered.", False),
    ],
)
def test_the_record_bears_out_true_claims_only(load, store, key, claim, passes):
    load(SHOPIFY)
    claims = list(claims_in(claim))
    assert claims
    assert (not unconfirmed(claims, [record_for_model(stored(store, key), UTC)], [])) == passes


def test_a_cancelled_item_is_not_a_cancelled_order():
    lines = (Item("Mug", state=OrderState.CANCELLED), Item("Lid"))
    record = record_for_model(Order("1", "", "", "", "", NOW, state=OrderState.PREPARING, lines=lines), UTC)
    claims = claims_in("The mug was cancelled. Your order was cancelled. It has been shipped.")
    assert len(unconfirmed(claims, [record], [])) == 2


def test_a_reply_may_give_the_records_dates_and_links_and_old_data_says_so(shop, model):
    Admins(shop).open().upload("/orders", "orders.csv", PARCELS.encode())
    ana = shop.customer()
    reply = (
        "The lid was shipped on November 13 and should arrive on 17 November: https://ups.example/ZX99887766"
    )
    replies = iter([reply, "It will arrive on March 19.", "It is on its way."])
    model.reply = lambda call: next(replies)
    assert hears(shop, ana, "order 1001 ana@example.org") == reply
    shop.clock.advance(days=3)
    assert hears(shop, ana, "where is my order").startswith(
        "It is on its way.\n\nMy information on order 1001"
    )


def test_the_endpoint_gives_a_whole_order_and_a_key_of_another_form_is_ignored(store, monkeypatch):
    with OrdersDouble() as endpoint:
        monkeypatch.setenv("DESKWREN_ORDER_URL", endpoint.url)
        endpoint.add(
            "1001",
            email="ana@example.org",
            status="in_transit",
            payment={"method": "card"},
            placed_at="2026-11-02T23:30:00-05:00",
            expected_at="soon",
            items=["Mug", {"name": "Lid", "quantity": 2, "status": "refunded", "sku": None}],
            shipments=[{"tracking": "LP1", "carrier": "DHL", "tracking_url": "https://dhl.example/LP1"}],
            refunds=[{"amount": "6.00 EUR", "at": "2026-11-04"}],
            admin_url="https://shop.example/admin/1001",
        )
        [order] = Customer(store, "7").says("Order 1001, ana@example.org").orders
    assert told(order) == [
        *("status: shipped", "items: Mug; 2 × Lid [refunded]", "refunded: 6.00 EUR (Wed 2026-11-04)"),
        *("ordered: Tue 2026-11-03", "tracking: LP1 (DHL)", "tracking link: https://dhl.example/LP1"),
    ]
    assert (order.admin_url, order.proof) == ("https://shop.example/admin/1001", Proof.EMAIL)


def test_a_stores_order_is_kept_whole_and_opened_by_its_other_number(store):
    order = Order(
        *("#1001", "FULFILLED", "Mug", "9.00 EUR", "LP1", NOW),
        state=OrderState.SHIPPED,
        placed_at=NOW,
        shipments=(Shipment("LP1", expected_at=date(2026, 11, 23), items=(Item("Mug"),)),),
        other_numbers=("XK29PQ7ZD",),
        store_id="55",
    )
    sync(store, order)
    assert stored(store) == order
    assert numbers(Customer(store, "7").says("Order XK29PQ7ZD, ana@example.org")) == ["#1001"]
    sync(store, replace(order, number="#2001"))
    assert (stored(store), stored(store, "2001").store_id) == (None, "55")
    sync(store, deleted=["55"])
    with store.reading() as tx:
        assert (tx.orders.find("2001"), verified_orders(tx, "7")) == (None, [])


def test_the_latest_of_a_file_and_a_sync_wins_and_no_file_replaces_the_stores_orders(load, store):
    first = Order("1001", "processing", "", "", "", NOW, store_id="1")
    sync(store, first, replace(first, number="1002", store_id="2"))
    load("order,email,status\n1001,ana@example.org,sent\n", replace=True)
    assert (stored(store).status, stored(store, "1002").status) == ("sent", "processing")
    sync(store, replace(first, status="delivered"))
    with store.writing() as tx:
        prove_contacts(tx, "7", ["ana@example.org"], Proof.STAFF)
        assert [one.status for one in verified_orders(tx, "7")] == ["processing", "delivered"]


def test_a_sync_renews_only_the_orders_that_the_store_still_lists(store):
    old = Order("1001", "sent", "", "", "", NOW, placed_at=NOW - timedelta(days=90))
    sync(store, old, replace(old, number="1002", placed_at=NOW))
    later = NOW + timedelta(days=2)
    with store.writing() as tx:
        tx.orders.mark_synced(later, later - timedelta(days=60))
    assert (stored(store).loaded_at, stored(store, "1002").loaded_at) == (NOW, later)


def test_a_huge_order_still_has_room_in_a_prompt():
    parcel = Shipment("LP1", url=f"https://dhl.example/{'x' * 300}", items=(Item("Mug " * 20),) * 30)
    assert len(record_for_model(Order("1", "sent", "", "", "", NOW, shipments=(parcel,) * 30), UTC)) < 600
