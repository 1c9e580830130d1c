"""'Tell me when it ships'."""

import pytest

from deskwren.config.settings import Settings
from deskwren.knowledge.orders import load_orders
from deskwren.language.intents import has_cue
from deskwren.transcripts.export import export_chat
from tests.desk.staff import OWNER, cases, hears

BUTTON = "Tell me when it ships"
ASKS = "where's order 1043? bo@example.org"
SHIPPED = "Your order 1043 has shipped.\nTracking: LP48120937"


@pytest.fixture
def load(shop, tmp_path):
    """Load a file through another connection than the worker's, as the command line does."""

    def load(*rows):
        path = tmp_path / "orders.csv"
        path.write_text("\n".join(["order_id,email,status,tracking", *rows]))
        load_orders(shop.store, path, Settings.load())

    return load


def looked_at(shop):
    def done():
        with shop.store.reading() as tx:
            return not tx.watches.any_due()

    shop.wait_until(done)
    shop.settle()


@pytest.fixture
def bo(shop, model, group, load):
    load("1043,bo@example.org,processing,", "1044,bo@example.org,shipped,LP1")
    group.open()
    model.reply = "Let me see."
    return shop.customer()


def test_one_notice_comes_with_no_model_call_despite_a_restart_and_more_taps(shop, model, load, bo):
    hears(shop, bo, ASKS)
    first = bo.last
    hears(shop, bo, "any news?")
    second, calls = bo.last, len(model.replies)
    shop.telegram.press(shop.customer().id, first, BUTTON)
    shop.settle()
    assert len(bo.received) == 2
    for message in (first, first, second):
        shop.telegram.press(bo.id, message, BUTTON)
    shop.settle()
    assert bo.received[2:] == ["I will write to you here when order 1043 ships."]
    with shop.store.reading() as tx:
        assert [one["order"] for one in export_chat(tx, bo.chat)["order_watches"]] == ["1043"]

    for _ in range(2):
        load("1043,bo@example.org,shipped,LP48120937")
        shop.restart()
        looked_at(shop)
    assert bo.received[3:] == [SHIPPED]
    assert bo.transcript[-1] == ("agent", SHIPPED)
    assert len(model.replies) == calls


def test_a_shop_with_no_staff_sends_the_notice_too(shop, load):
    load("1043,bo@example.org,processing,")
    bo = shop.open().customer()
    hears(shop, bo, ASKS)
    bo.presses(BUTTON)
    load("1043,bo@example.org,shipped,LP48120937")
    looked_at(shop)
    assert bo.received[2:] == [SHIPPED]


def test_the_button_is_only_under_a_reply_about_an_unshipped_order(shop, model, bo):
    for text, model.reply, expected in [
        ("where is order 1043", "What is your email?", []),
        ("bo@example.org", "One moment.", [BUTTON]),
        ("do you ship to canada", "We ship there.", []),
        ("wheres my stuff", "It is still being packed.", [BUTTON]),
        ("and order 1044?", "It is on its way.", []),
        ("and the other", "1043 is here.", [f"{BUTTON}: 1043"]),
    ]:
        hears(shop, bo, text)
        assert bo.buttons == expected, text


def test_each_customer_hears_only_what_they_still_want_and_may(shop, load, bo):
    names = ("button", "command", "erased", "resold", "cancelled", "late")
    load(*(f"200{n},{name}@example.org,processing," for n, name in enumerate(names)))
    people = {name: shop.customer(language_code="es") for name in names}
    for n, (name, one) in enumerate(people.items()):
        hears(shop, one, f"¿Dónde está mi pedido 200{n}? Mi correo es {name}@example.org")
        if name != "late":
            one.presses(0)
    assert people["button"].presses(0) == "No le escribiré cuando se envíe el pedido 2000."
    assert people["command"].says("/stop") == "No le escribiré cuando se envíe el pedido 2001."
    people["erased"].says("/forget")
    people["erased"].presses(0)
    shop.settle()
    before = {name: len(one.received) for name, one in people.items()}

    load(
        *(f"200{n},{name}@example.org,shipped,LP9" for n, name in enumerate(names[:3])),
        "2003,stranger@example.org,shipped,LP9",
        "2004,cancelled@example.org,cancelled,",
        "2005,late@example.org,shipped,",
    )
    looked_at(shop)
    heard = {name: new for name, one in people.items() if (new := one.received[before[name] :])}
    assert heard == {"cancelled": ["Su pedido 2004 ha sido cancelado."]}
    assert people["late"].presses(0) == "Su pedido 2005 ha sido enviado."
    with shop.store.reading() as tx:
        assert not any(tx.watches.of(one.chat) for one in people.values())


def test_a_business_notice_waits_until_telegram_allows_it(shop, load, bo):
    connection = shop.telegram.connect_business(OWNER)
    shop.telegram.say_business(connection, bo.id, ASKS)
    shop.settle()
    assert "24 hours" in bo.presses(BUTTON)
    shop.settle()
    shop.clock.advance(hours=25)
    load("1043,bo@example.org,shipped,LP48120937")
    looked_at(shop)
    assert SHIPPED not in bo.received
    shop.telegram.say_business(connection, bo.id, "hello")
    shop.settle()
    looked_at(shop)
    [notice] = [one for one in shop.telegram.messages(bo.id) if one["text"] == SHIPPED]
    assert notice["business_connection_id"] == connection


def test_the_bot_keeps_its_own_promise_to_say_when_it_ships(shop, model, load, bo):
    model.reply = 'It is being packed. I\'ll let you know when it ships!<desk>{"staff":"promised"}</desk>'
    hears(shop, bo, ASKS)
    offered = bo.last
    assert cases(shop) == []
    model.reply = "I'll let you know once it ships. We will get back to you about the invoice."
    hears(shop, bo, "and my invoice?")
    assert "/stop" in model.replies[-1].system
    with shop.store.reading() as tx:
        assert [one.text for one in tx.promises.owed(bo.chat)] == [
            "We will get back to you about the invoice."
        ]
    load("1043,bo@example.org,shipped,LP48120937")
    looked_at(shop)
    shop.telegram.press(bo.id, offered, BUTTON)
    shop.settle()
    assert bo.received[2:] == [SHIPPED]


def test_talk_of_an_unverified_order_is_not_taken_for_the_verified_one(shop, model, bo):
    hears(shop, bo, ASKS)
    model.reply = "I cannot find your order."
    hears(shop, bo, "and where is my order 2077?")
    assert bo.buttons == []
    model.reply = "I'll let you know when it ships."
    hears(shop, bo, "i placed it an hour ago")
    with shop.store.reading() as tx:
        assert (tx.watches.of(bo.chat), len(tx.promises.owed(bo.chat))) == ([], 1)


def test_a_tap_takes_over_a_promise_made_before_the_order_was_verified(shop, model, bo):
    model.reply = "I'll let you know when it ships."
    hears(shop, bo, "has order 1043 left?")
    assert [case.closed_at for case in cases(shop)] == [None]
    model.reply = "Thanks."
    hears(shop, bo, "bo@example.org")
    bo.presses(BUTTON)
    with shop.store.reading() as tx:
        assert (tx.promises.owed(bo.chat), tx.cases.current(bo.chat)) == ([], None)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("As soon as it ships, we'll let you know.", True),
        ("Ich melde mich, sobald das Paket versandt ist.", True),
        ("Le avisaré en cuanto se envíe.", True),
        ("Je vous préviendrai dès qu'elle sera expédiée.", True),
        ("Avisarei assim que for enviado.", True),
        ("Я сообщу, как только заказ отправят.", True),
        ("发货后我会通知您。", True),
        ("I'll ask the warehouse when it ships and get back to you.", False),
        ("I'll let you know when the lamp is back in stock.", False),
    ],
)
def test_a_promise_about_shipping_is_told_from_others(sentence, expected):
    assert has_cue("shipping_promise", sentence) is expected
