import asyncio
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from deskwren.config.settings import Settings
from deskwren.desk.order_wording import record_for_model
from deskwren.knowledge.orders import (
    LookupResult,
    Order,
    Problem,
    load_orders,
    open_order_lookup,
    verified_orders,
)
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import current_facts
from deskwren_storage.records import Message, Role
from tests.doubles.orders import OrdersDouble

RIGHT = "Order 1042, my email is ana@example.org"
NO_MATCH, TOO_MANY = LookupResult((), Problem.NO_MATCH), LookupResult((), Problem.TOO_MANY_TRIES)


class Customer:
    def __init__(self, store, chat):
        self.store, self.chat, self.recorder = store, chat, Recorder()

    def says(self, text, asked=True, guard=lambda tx: None):
        with self.store.writing() as tx:
            burst = [self.recorder.append(tx, self.chat, Message(Role.CUSTOMER, text))]
            facts = current_facts(tx, self.chat)

        async def look_up():
            async with open_order_lookup(self.store, Settings.load()) as book:
                return await book.look_up(self.chat, facts, burst, asked, guard)

        return asyncio.run(look_up())

    def guesses(self, count, start=0):
        return [self.says(f"Order 1042, my email is x{start + n}@example.org") for n in range(count)]

    def once_said(self, *texts):
        with self.store.writing() as tx:
            part = tx.imports.open_part(tx.imports.begin(), self.chat, "old.txt")
            prepared = self.recorder.prepare([Message(Role.CUSTOMER, text) for text in texts], [])
            self.recorder.insert_all(tx, self.chat, prepared, part)


def numbers(lookup):
    return [order.number for order in lookup.orders]


@pytest.fixture
def ana(store):
    return Customer(store, "555001")


@pytest.fixture
def load(store, tmp_path):
    def run(*rows):
        (tmp_path / "orders.csv").write_text("\n".join(["order,email,phone,status", *rows]))
        load_orders(store, tmp_path / "orders.csv", Settings())

    return run


@pytest.fixture
def loaded(load):
    load("#1042,Ana@Example.org,+44 7700 900123,packed", "1043,bo@example.org,33612345678,sent")


@pytest.fixture
def endpoint(monkeypatch):
    with OrdersDouble() as double:
        monkeypatch.setenv("DESKWREN_ORDER_URL", f"{double.url}/orders/")
        monkeypatch.setenv("DESKWREN_ORDER_TOKEN", "shop-secret")
        monkeypatch.setenv("DESKWREN_ORDER_SECONDS", "20")
        double.add("1042", email="ana@example.org", items=["Mug", "Lid"], total=44.5, address="1 Elm Road")
        yield double


def test_an_order_needs_its_number_and_its_contact_in_the_same_chat(loaded, ana, store):
    assert ana.says("Where is order 1042?") == LookupResult((), Problem.NEEDS_CONTACT)
    assert numbers(ana.says("ana@example.org")) == ["#1042"]
    assert numbers(ana.says("Thanks", asked=False)) == ["#1042"]
    assert Customer(store, "2").says("Where is order 1042?").orders == ()


def test_an_unknown_order_and_a_wrong_email_get_the_same_answer(loaded, ana):
    assert ana.says("Order 1043, ana@example.org") == ana.says("Order 9999, ana@example.org") == NO_MATCH


def test_there_is_no_problem_without_order_data_or_without_a_question(ana, load):
    assert ana.says(RIGHT) == LookupResult()
    load("1043,bo@example.org,,sent")
    assert ana.says("Thanks", asked=False) == LookupResult()


@pytest.mark.parametrize(
    ("number", "phone"), [("1042", "07700 900123"), ("1042", "0044-7700-900123"), ("1043", "06 12 34 56 78")]
)
def test_a_phone_matches_across_spellings(loaded, ana, number, phone):
    assert len(ana.says(f"Order {number}, my phone is {phone}").orders) == 1


def test_five_misses_bar_new_pairs_until_the_next_day_even_after_erasure(loaded, ana, store, clock):
    assert ana.guesses(6) == [NO_MATCH] * 5 + [TOO_MANY]
    with store.writing() as tx:
        tx.chats.erase(ana.chat)
        tx.order_checks.drop_old()
    assert ana.says(RIGHT) == TOO_MANY
    assert ana.guesses(1) == [NO_MATCH]
    clock.advance(days=1)
    assert numbers(ana.says(RIGHT)) == ["#1042"]


def test_the_day_is_the_shops(loaded, ana, store, monkeypatch):
    monkeypatch.setenv("DESKWREN_TIMEZONE", "Asia/Tokyo")
    store.clock = lambda: datetime(2030, 5, 1, 14, 59, tzinfo=UTC)
    assert ana.guesses(6)[-1] == TOO_MANY
    store.clock = lambda: datetime(2030, 5, 1, 15, 1, tzinfo=UTC)
    assert numbers(ana.says(RIGHT)) == ["#1042"]


def test_repeats_do_not_count_and_old_tries_are_dropped(loaded, ana, store, clock):
    assert ana.guesses(4) + ana.guesses(4) == [NO_MATCH] * 8
    assert numbers(ana.says(RIGHT)) == ["#1042"]
    clock.advance(days=8)
    with store.writing() as tx:
        assert len(tx.order_checks.tries(ana.chat)) == 4
        tx.order_checks.drop_old()
        assert tx.order_checks.tries(ana.chat) == {}


def test_a_verified_order_stays_past_the_limit_and_goes_with_erasure(loaded, ana, store):
    ana.says(RIGHT)
    last = [ana.says(f"And order {7000 + n}?") for n in range(6)][-1]
    assert (numbers(last), last.problem) == (["#1042"], Problem.TOO_MANY_TRIES)
    with store.writing() as tx:
        tx.chats.erase(ana.chat)
        assert tx.order_checks.verified(ana.chat) == {}


def test_imported_pairs_open_orders_and_use_no_tries(loaded, ana):
    ana.once_said("order 1043, bo@example.org", *(f"order {7000 + n}" for n in range(7)))
    assert numbers(ana.says("Where are my orders?")) == ["1043"]
    assert [one.problem for one in ana.guesses(5)] == [Problem.NO_MATCH] * 5


def test_guessing_the_email_of_an_imported_number_counts(loaded, ana):
    ana.once_said("order 1042")
    assert [ana.says(f"my email is x{n}@example.org") for n in range(6)] == [NO_MATCH] * 5 + [TOO_MANY]


def test_one_message_gets_only_the_tries_that_are_left(endpoint, ana):
    ana.guesses(3)
    assert ana.says(f"{RIGHT}, order 7001, order 7002, order 7003") == TOO_MANY
    assert sorted(endpoint.asked[3:]) == ["7002", "7003"]


def test_right_pairs_use_no_tries_and_the_latest_five_are_shown(load, ana):
    load(*(f"{7000 + n},ana@example.org,,sent" for n in range(7)))
    found = ana.says(", ".join(f"order {7000 + n}" for n in range(7)) + ", ana@example.org")
    assert (numbers(found), found.problem) == (["7006", "7005", "7004", "7003", "7002"], None)


def test_a_reload_updates_an_order_and_hides_it_if_the_contact_changed(loaded, load, ana, store):
    ana.says(RIGHT)
    load("1042,ana@example.org,,delivered")
    with store.reading() as tx:
        assert [order.status for order in verified_orders(tx, ana.chat)] == ["delivered"]
    load("1042,cy@example.org,,packed")
    assert ana.says("Where is it?") == NO_MATCH


def test_a_disowned_order_is_hidden(loaded, ana, store):
    assert ana.says(RIGHT).orders
    ana.says("That's not my order, 1042 was my sister's")
    with store.reading() as tx:
        assert verified_orders(tx, ana.chat) == []


def test_the_guard_stops_the_write(loaded, ana, store):
    with pytest.raises(ZeroDivisionError):
        ana.says(RIGHT, guard=lambda tx: 1 / 0)
    with store.reading() as tx:
        assert verified_orders(tx, ana.chat) == []


def test_the_endpoint_gets_the_number_alone_and_we_compare_the_contact(endpoint, ana):
    assert ana.guesses(1) == [NO_MATCH]
    [order] = ana.says(RIGHT).orders
    assert order.details == ("1042", "shipped", "Mug; Lid", "44.5", "")
    request = endpoint.requests[-1]
    assert (request.path, request.headers["Authorization"]) == ("/orders/", "Bearer shop-secret")
    assert b"example" not in request.body


def test_a_live_order_is_refreshed_when_asked_about_and_outlasts_a_failure(endpoint, ana):
    ana.says(RIGHT)
    endpoint.add("1042", email="ana@example.org", status="delivered")
    assert ana.says("Thanks", asked=False).orders[0].status == "shipped"
    fresh = ana.says("Where is it?").orders
    assert fresh[0].status == "delivered"
    endpoint.fail(times=1)
    assert ana.says("And now?") == LookupResult(fresh, Problem.UNAVAILABLE)
    endpoint.add("1042", email="cy@example.org")
    assert ana.says("And now?") == NO_MATCH


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 500},
        {"status": 404, "content_type": "text/html"},
        {"status": 307, "headers": {"Location": "/elsewhere"}},
        {"status": 200, "body": "<html>"},
        {"status": 200, "body": "[" * 50_000},
        {"status": 200, "body": {"number": "1042", "status": "sent"}},
        {"status": 200, "body": {"number": "1043", "status": "sent", "email": "ana@example.org"}},
        {"status": 200, "body": {"number": "1042", "status": "x" * 70_000, "email": "ana@example.org"}},
    ],
)
def test_a_broken_endpoint_is_unavailable(endpoint, ana, fault, caplog):
    endpoint.fail(**fault)
    assert ana.says(RIGHT) == LookupResult((), Problem.UNAVAILABLE)
    assert endpoint.asked == ["1042"]
    assert "DESKWREN_ORDER_URL" in caplog.text


def test_a_silent_endpoint_is_given_up_on(endpoint, ana, monkeypatch):
    monkeypatch.setenv("DESKWREN_ORDER_SECONDS", "0.2")
    with endpoint.hold():
        assert ana.says(f"{RIGHT}, order 7001, order 7002") == LookupResult((), Problem.UNAVAILABLE)


def test_an_outage_uses_no_tries_yet_allows_no_endless_guessing(endpoint, loaded, ana, store):
    endpoint.fail()
    assert numbers(Customer(store, "2").says(RIGHT)) == ["#1042"]
    assert {*ana.guesses(7), ana.says(RIGHT)} == {LookupResult((), Problem.UNAVAILABLE)}
    endpoint.heal()
    assert numbers(ana.says("Try again please")) == ["1042"]


def test_an_order_is_described_in_one_bounded_line():
    at = datetime(2030, 5, 1, 12, tzinfo=UTC)
    assert record_for_model(Order("007", "sent", "Mug", "9.50", "", at), ZoneInfo("Asia/Tokyo")) == (
        "Order 007 | status: shipped | items: Mug | total: 9.50 | tracking: none on record"
        " | as of 2030-05-01 21:00 JST"
    )
    long = record_for_model(Order("007", "sent", "Mug\n" * 9000, "9.50", "ZX1", at), UTC)
    assert len(long) < 500
    assert "\n" not in long
    assert "ZX1" in long


@pytest.mark.parametrize(("fields", "claimed"), [({}, False), ({"tracking": None}, True)])
def test_tracking_is_said_to_be_missing_only_if_the_endpoint_reports_it(endpoint, ana, fields, claimed):
    endpoint.add("1042", email="ana@example.org", **fields)
    [order] = ana.says(RIGHT).orders
    assert ("tracking" in record_for_model(order, UTC)) == claimed
