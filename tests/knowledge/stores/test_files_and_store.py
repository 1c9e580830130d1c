"""Products that a file lists and the connected store has too."""

from pathlib import Path

import pytest

from deskwren.knowledge.products.names import names_of
from tests.doubles.shopify import variant
from tests.harness import deskwren
from tests.knowledge.stores.test_sync import ADMIN, shopify  # noqa: F401
from tests.knowledge.stores.test_woocommerce_sync import woo  # noqa: F401

TABLE = "Name,Price,SKU\nBig mug,11.11,\nGlass teapot,22.22,\nSencha,33.33,T-1\nGift card,44.44,\n"
FROM_TABLE = {"Big mug": "11.11", "Glass teapot": "22.22", "Sencha": "33.33", "Gift card": "44.44"}
TOGETHER = {"Big Mug": "24.00", "Japanese green tea": "24.00", "Gift card": "44.44"}


def load(table=TABLE, *options, **more):
    Path("table.csv").write_text(table)
    return deskwren("products", "load", "table.csv", *options, **more).stdout


@pytest.fixture
def prices(store):
    def read():
        with store.reading() as tx:
            passages, index = tx.articles.live_passages(), tx.articles.whole_index()
        # Words are weighed by how many of the products in force have them.
        assert index.vocabulary == {term: len(hits) for term, hits in index.all_hits.items()}
        found = {one.title: one.text.split()[1].strip(",;") for one in passages}
        assert len(found) == len(passages)
        return found

    return read


@pytest.fixture
def stocked(request):
    double = request.getfixturevalue("shopify")
    double.put_product("mug-2", title="Big Mug")
    double.put_product("pot", title="Glass Teapot", status="DRAFT")
    double.put_product("green", title="Japanese green tea", variants=[variant(sku="t-1")])
    return double


def disconnect(double, monkeypatch):
    for name in double.variables:
        monkeypatch.delenv(name)


def test_a_first_sync_overrides_the_table_by_name_or_sku_and_says_so(stocked, prices):
    load()
    told = deskwren("sync").stdout
    assert prices() == TOGETHER
    assert "overrides 3 products from files: Big mug, Glass teapot, Sencha." in told
    assert "1 product from files that the store does not have: Gift card." in told
    assert "from files" not in deskwren("sync").stdout


def test_woocommerce_overrides_the_table_too(request, prices):
    double = request.getfixturevalue("woo")
    double.add_product("Big Mug", "24.00")
    double.add_product("Glass teapot", "24.00", status="private")
    double.add_product("Japanese green tea", "24.00", sku="T-1")
    load()
    deskwren("sync")
    assert prices() == TOGETHER


@pytest.mark.parametrize("options", [(), ("--replace",)])
def test_a_later_load_does_not_displace_the_store(stocked, prices, options):
    deskwren("sync")
    load(TABLE, *options)
    assert "overrides 3 products from this file" in load(TABLE, *options)
    assert prices() == TOGETHER


def test_an_old_export_changes_no_price_and_neither_shows_nor_hides_a_product(stocked, prices):
    deskwren("sync")
    load("Handle,Title,Variant Price,Status\nmug-2,Mug,5,active\npot,Pot,5,active\ngreen,Tea,5,draft\n")
    assert prices() == {"Big Mug": "24.00", "Japanese green tea": "24.00"}


def test_what_the_store_drops_comes_back_only_with_a_new_load(stocked, prices):
    load()
    deskwren("sync")
    stocked.put_product("green", status="ARCHIVED")
    stocked.delete("mug-2")
    stocked.delete("pot")
    deskwren("sync", "--full")
    assert prices() == {"Gift card": "44.44"}
    load()
    assert prices() == {"Big mug": "11.11", "Glass teapot": "22.22", "Gift card": "44.44"}


def test_a_shop_that_leaves_its_store_gets_its_latest_files_back(stocked, prices, monkeypatch):
    stocked.put_product("gift-card")
    load()
    deskwren("sync")
    load("Name,Price,Status\nBig mug,12.12,\nGlass teapot,22.22,draft\n")
    assert "is still connected" in deskwren("products", "restore", fails=True).stderr

    with monkeypatch.context() as without_store:
        disconnect(stocked, without_store)
        assert "Restored 3 products" in deskwren("products", "restore").stdout
    assert prices() == {"Big mug": "12.12", "Sencha": "33.33", "Gift card": "44.44"}

    deskwren("sync")
    assert set(prices().values()) == {"24.00"}


def test_with_no_store_connected_replace_drops_the_stores_products(stocked, prices, monkeypatch):
    load()
    deskwren("sync")
    disconnect(stocked, monkeypatch)
    load("Name,Cost of nothing\n", "--replace", fails=True)
    assert prices() == TOGETHER
    load(TABLE, "--replace")
    assert prices() == FROM_TABLE


def test_the_worker_tells_staff_and_shows_the_model_one_price(stocked, shop, model, telegram):
    load()
    telegram.say(ADMIN, "/start")
    shop.open(admins=str(ADMIN))
    shop.wait_until(lambda: any("Big mug" in text and "Gift card" in text for text in telegram.texts(ADMIN)))
    shop.customer().says("how much are the big mug and the glass teapot?")
    shown = str(model.calls[-1])
    assert [price in shown for price in ("24.00", "11.11", "22.22")] == [True, False, False]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Earl Grey (100g)", "earl-grey – 100 g", True),
        ("Joe’s Café™", "Joes cafe", True),
        ("Pot 1.5 l", "Pot 15 l", False),
        ("Mug+", "Mug", False),
        ("चाय", "चोय", False),
        ("?", "!", False),
    ],
)
def test_names_match_whatever_their_case_accents_and_punctuation(one, other, same):
    assert bool(names_of("a", one) & names_of("b", other)) == same
