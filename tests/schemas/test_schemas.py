import json
import sqlite3
from contextlib import closing

import pytest

from deskwren_storage.migrations import SCHEMA_VERSION
from deskwren_storage.store import Store
from tests.harness import Clock, Shop, deskwren
from tests.knowledge.test_orders_lookup import Customer
from tests.schemas import FOLDER, contents


@pytest.fixture(params=sorted(FOLDER.glob("*.sql")), ids=lambda dump: dump.stem)
def expected(request, database_url, tmp_path):
    """Puts a released shop into the test's database."""
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(request.param.read_text(encoding="utf-8"))
    if database_url.startswith("sqlite"):
        (tmp_path / "old.db").rename(database_url.removeprefix("sqlite:///"))
    else:
        deskwren("copy-db", f"sqlite:///{tmp_path / 'old.db'}", database_url)
    return json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))


def within(found, expected):
    """What was found, without the keys that later versions have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: within(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(within, found, expected))
    return found


def test_todays_schema_has_a_fixture():
    assert (FOLDER / f"{SCHEMA_VERSION:04}.sql").exists()


def test_a_released_database_opens_whole(expected, database_url):
    assert all(expected.values())
    with Store.open(database_url) as store, store.reading() as tx:
        assert within(contents(tx), expected) == expected


def test_an_order_that_it_had_loaded_opens_for_a_new_customer(expected, database_url):
    with Store.open(database_url) as store:
        [order] = Customer(store, "504").says("Order 0071042, ana@example.org").orders
    assert (order.has_shipped, order.proof) == (True, "email")


def test_a_worker_takes_up_what_was_waiting_in_it(expected, database_url, telegram, model, tmp_path):
    with Store.open(database_url) as store, Shop(telegram, store, Clock(), tmp_path) as shop:
        shop.open().settle()
        assert shop.customer(503).received == ["Reply 1."]
        assert "A reply that has yet to go." in shop.customer(502).received
