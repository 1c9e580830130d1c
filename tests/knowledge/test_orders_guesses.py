"""Numbers with no label, and questions about an order that use no known phrase."""

import asyncio

import pytest

from benchmarks.order_questions import NOT_ORDERS, WITH_NUMBER
from deskwren.config.settings import Settings
from deskwren.knowledge.orders import LookupResult, Problem, load_orders, open_order_lookup, verified_orders
from deskwren.knowledge.orders.guesses import guesses_in
from deskwren.knowledge.orders.shapes import shapes_of
from deskwren.memory import edits
from deskwren.memory.service import current_facts
from deskwren_storage.records import Kind, Mark, Message, Role
from deskwren_storage.repositories.memory.facts import Removal
from deskwren_storage.slices import Slices
from tests.doubles.orders import OrdersDouble
from tests.harness import deskwren
from tests.knowledge.test_orders_lookup import Customer, numbers

EMAIL = "ana@example.org"


@pytest.fixture
def ana(store, tmp_path):
    rows = f"order,email,status\n#1042,{EMAIL},packed\n1043,bo@example.org,sent\nWEB-20117,{EMAIL},held"
    (tmp_path / "orders.csv").write_text(rows)
    load_orders(store, tmp_path / "orders.csv", Settings())
    return Customer(store, "555001")


@pytest.fixture
def endpoint(monkeypatch):
    with OrdersDouble() as double:
        monkeypatch.setenv("DESKWREN_ORDER_URL", double.url)
        monkeypatch.setenv("DESKWREN_ORDER_TOKEN", "shop-secret")
        double.add("1042", email=EMAIL)
        yield double


def orders_of(customer):
    with customer.store.reading() as tx:
        return {one.value: one.quote for one in current_facts(tx, customer.chat) if one.kind is Kind.ORDER}


def tries_of(customer):
    with customer.store.reading() as tx:
        return len(tx.order_checks.tries(customer.chat))


def chat(*lines):
    return deskwren("chat", stdin="\n".join(lines)).stdout


def guessed(*messages):
    shapes = shapes_of(["1042", "10115", "web-20117"])
    return [guess.number for guess in guesses_in(messages, shapes, [])]


@pytest.mark.parametrize("text", WITH_NUMBER)
def test_a_bare_number_is_guessed(text):
    assert guessed(Message(Role.CUSTOMER, text.format("1042"))) == ["1042"]


@pytest.mark.parametrize("text", [*NOT_ORDERS, "1042 is not mine", "123456 is late"])
def test_other_numbers_are_not(text):
    assert guessed(Message(Role.CUSTOMER, text)) == []


def test_forwarded_text_and_an_asked_postcode_are_not_guessed():
    assert guessed(Message(Role.CUSTOMER, "1042 is late", marks=frozenset({Mark.FORWARDED}))) == []
    assert guessed(Message(Role.AGENT, "What is your zip code?"), Message(Role.CUSTOMER, "10115")) == []


@pytest.mark.parametrize("step", [1, -1])
def test_the_contact_may_come_before_or_after_and_the_fact_survives_a_rebuild(ana, step):
    first, second = [EMAIL, "web-20117 never came"][::step]
    assert ana.says(first, asked=False).orders == ()
    assert numbers(ana.says(second, asked=False)) == ["WEB-20117"]
    with ana.store.writing() as tx:
        ana.recorder.rebuild_in_slices(Slices(tx), ana.chat)
    assert orders_of(ana) == {"web-20117": "web-20117 never came"}
    assert tries_of(ana) == 0


def test_a_miss_stores_nothing_says_nothing_and_counts_once(ana):
    ana.says(EMAIL)
    assert ana.says("1043 never came") == ana.says("9999 never came") == ana.says("9999!") == LookupResult()
    assert (orders_of(ana), tries_of(ana)) == ({}, 2)


def test_a_message_full_of_numbers_opens_nothing(ana):
    assert ana.says(f"{EMAIL} " + ", ".join(map(str, range(1035, 1050)))) == LookupResult()
    assert ana.says("Order 1042").problem is Problem.TOO_MANY_TRIES


def test_a_labelled_number_goes_first(ana):
    found = ana.says(f"7001, 7002, 7003, 7004, 7005, 7006 are what I see. Order WEB-20117, {EMAIL}")
    assert (numbers(found), found.problem) == (["WEB-20117"], None)


def test_a_removed_order_is_not_guessed_again_from_the_old_message(ana, clock):
    ana.says(f"1042 never came, {EMAIL}")
    with ana.store.writing() as tx:
        tx.facts.remove(ana.chat, Removal(Kind.ORDER, "1042", tx.now))
    assert ana.says(EMAIL).orders == ()


def test_a_guessed_order_follows_edits(ana):
    def edit(text):
        with ana.store.writing() as tx:
            edits.edit(tx, ana.recorder, ana.chat, "m1", text)

    with ana.store.writing() as tx:
        ana.recorder.append(tx, ana.chat, Message(Role.CUSTOMER, "1024 never came", source="m1"))
    assert ana.says(EMAIL).orders == ()
    edit("1042 never came")
    assert numbers(ana.says("so?")) == ["#1042"]
    edit("it never came")
    with ana.store.reading() as tx:
        assert verified_orders(tx, ana.chat) == []


def test_orders_loaded_before_shapes_were_stored_are_read_once(ana):
    with ana.store.writing() as tx:
        tx.orders._sql.run("UPDATE order_loads SET shapes = NULL")
    assert numbers(ana.says(f"1042 never came, {EMAIL}")) == ["#1042"]
    with ana.store.reading() as tx:
        assert (tx.orders.shapes(), tx.orders.loads_without_shapes()) == ({"0000", "aaa-00000"}, [])


def test_a_second_look_in_one_turn_asks_and_counts_nothing_again(ana, endpoint):
    async def look_twice():
        with ana.store.writing() as tx:
            message = Message(Role.CUSTOMER, f"7001 is what I see. Order 9999, {EMAIL}")
            burst = [ana.recorder.append(tx, ana.chat, message)]
            facts = current_facts(tx, ana.chat)
        async with open_order_lookup(ana.store, Settings.load()) as lookup:
            return [await lookup.look_up(ana.chat, facts, burst, True, lambda tx: None) for _ in range(2)]

    assert asyncio.run(look_twice()) == [LookupResult((), Problem.NO_MATCH)] * 2
    assert (endpoint.asked, tries_of(ana)) == (["9999", "7001"], 2)


def test_with_no_model_a_match_is_told_and_a_miss_is_not(ana):
    said = chat(EMAIL, "7001 never came", "1042 never came")
    assert said.count("Status: packed") == 1
    assert "no order" not in said


def test_the_model_hears_of_a_problem_on_every_turn_but_small_talk(ana, model):
    chat(f"Order 9999, {EMAIL}", "still nothing in the mail", "thanks")
    assert ["No order matches" in call.system for call in model.replies] == [True, True, False]


def test_an_order_is_fresh_for_any_wording_but_not_for_small_talk(ana, model, endpoint):
    chat(f"1042 never came, {EMAIL}")
    assert "status: shipped" in model.replies[-1].system
    endpoint.add("1042", email=EMAIL, status="delivered")
    chat("thanks", "ainda n chegou")
    assert ["status: delivered" in call.system for call in model.replies[1:]] == [False, True]


def test_an_outage_adds_no_postscript_to_another_subject_and_is_not_retried_at_once(ana, model, endpoint):
    chat(f"Order 1042, {EMAIL}")
    endpoint.fail()
    assert "cannot check" not in chat("do you sell gift cards", "wheres my stuff")
    assert all("cannot check orders" in call.system for call in model.replies[1:])
    assert len(endpoint.asked) == 2


def test_a_removed_order_returns_when_its_bare_number_is_typed_again(ana, clock):
    ana.says(f"1042 never came, {EMAIL}")
    with ana.store.writing() as tx:
        tx.facts.remove(ana.chat, Removal(Kind.ORDER, "1042", tx.now))
    clock.advance(seconds=60)
    assert numbers(ana.says("1042 is still missing")) == ["#1042"]
