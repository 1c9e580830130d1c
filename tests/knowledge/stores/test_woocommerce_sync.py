import pytest

from deskwren.config.settings import Settings
from deskwren.knowledge.orders import Order
from deskwren.knowledge.stores.runner import sync_if_free
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from tests.doubles.woocommerce import PHP_WARNING, WooCommerceDouble
from tests.knowledge.stores.test_sync import with_client


@pytest.fixture
def woo(monkeypatch, clock):
    with WooCommerceDouble() as double:
        double.clock, double.drops_authorization, double.printed_first = clock, True, PHP_WARNING
        for name, value in double.settings.items():
            monkeypatch.setenv(name, value)
        yield double


def test_syncs_follow_an_awkward_store_through_changes_the_trash_and_deletions(woo, store, clock):
    def sync(**later):
        woo.requests.clear()
        clock.advance(**later)
        assert with_client(lambda client: sync_if_free(store, client, Settings.load())).errors == []
        with store.reading() as tx:
            orders = {
                key: Order.of(one).tracking for key in ("w1", "w2", "w3") if (one := tx.orders.find(key))
            }
            return orders, len(tx.articles.listed(ArticleKind.PRODUCT))

    shipped, trashed, deleted = (woo.add_order(number) for number in ("W1", "W2", "W3"))
    products = [woo.add_product(name, "9.00") for name in ("Mug", "Lid", "Pot")]
    assert sync(minutes=5) == ({"w1": "", "w2": "", "w3": ""}, 3)
    sync(minutes=5)
    # Four lists, the currency, and the one request by which a new client learns that the header is dropped.
    assert len(woo.requests) <= 6

    woo.ship(shipped, "JD01")
    woo.update(trashed, status="trash")
    woo.update(products[0], catalog_visibility="hidden")
    woo.delete(deleted)
    woo.delete(products[1])
    assert sync(minutes=5) == ({"w1": "JD01 (DHL)", "w3": ""}, 2)
    assert sync(days=1) == ({"w1": "JD01 (DHL)"}, 1)
