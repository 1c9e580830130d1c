"""One order from placing to its return, on each store."""

import json

import pytest

from tests.desk.staff import CLERK, Group, cases, hears
from tests.doubles.shopify import ShopifyDouble
from tests.doubles.woocommerce import WooCommerceDouble
from tests.harness.command import deskwren

TRACKING, LINK = "JD0146000118", "https://dhl.example/JD0146000118"


class Shopify(ShopifyDouble):
    def places(self):
        self.put_order("#1042")

    def ships(self):
        self.ship("#1042", TRACKING, ["Mug"])

    def ends_unshipped(self):
        self.put_order("#1042", displayFulfillmentStatus="FULFILLMENT_NOT_REQUIRED")
        return "Your order #1042 needs no shipping."

    @property
    def order_id(self):
        return self.orders["#1042"]["id"].rpartition("/")[2]


class WooCommerce(WooCommerceDouble):
    variables = WooCommerceDouble.settings

    def places(self):
        self.order_id = self.add_order("1042", id=7781)

    def ships(self):
        self.ship(self.order_id, TRACKING, url=LINK)

    def ends_unshipped(self):
        self.update(self.order_id, status="completed", shipping_lines=[{"method_id": "local_pickup"}])
        return "Your order 1042 is ready for pickup, unless you have collected it already."


@pytest.fixture(params=[Shopify, WooCommerce])
def web_shop(request, monkeypatch):
    with request.param() as double:
        for name, value in double.variables.items():
            monkeypatch.setenv(name, value)
        yield double


def test_an_orders_life(shop, model, web_shop):
    web_shop.places()
    deskwren("sync")
    staff, ana = Group(shop).open(), shop.customer()

    model.reply = "It is being prepared."
    hears(shop, ana, "hi wheres order 1042? ana@example.org")
    assert "Mug" in model.replies[-1].system
    assert "when order" in ana.presses("Tell me when it ships")

    web_shop.ships()
    deskwren("sync")
    notice = ana.waits_for(3)[2]
    assert all(part in notice for part in ("1042 has shipped", TRACKING, LINK))
    shop.settle()
    shop.restart()
    deskwren("sync", "--full")

    request = {"kind": "return", "order": "1042", "detail": "the handle is cracked"}
    model.reply = f"I am sorry about that.<desk>{json.dumps({'request': request})}</desk>"
    assert "1042: “the handle is cracked”" in hears(shop, ana, "came w a cracked handle, can i send it back")
    assert notice in model.replies[-1].text
    assert ana.buttons == ["Confirm"]
    ana.presses("Confirm")
    shop.settle()

    [post] = [post for post in staff.posts(ana) if post.get("reply_markup")]
    assert "1042: “the handle is cracked”" in post["text"]
    assert "Verified by the order's number with its email" in post["text"]
    [link] = [line for line in post["text"].splitlines() if line.startswith(web_shop.url)]
    assert str(web_shop.order_id) in link
    shop.telegram.press(CLERK, post, "Done")
    shop.settle()

    assert "We have accepted your return" in ana.received[-1]
    assert ana.received.count(notice) == 1
    assert len(model.replies) == 2
    assert [case.resolved for case in cases(shop)] == [True]


def test_nobody_is_left_waiting_for_an_order_that_will_never_ship(shop, web_shop):
    web_shop.places()
    deskwren("sync")
    ana = shop.open().customer()
    hears(shop, ana, "wheres order 1042? ana@example.org")
    ana.presses("Tell me when it ships")
    notice = web_shop.ends_unshipped()
    deskwren("sync")
    assert ana.waits_for(3)[2] == notice
    hears(shop, ana, "so where is order 1042")
    assert ana.buttons == []
