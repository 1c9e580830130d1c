"""Orders and articles, as they reach the prompt and the no-model answer."""

import pytest

from tests.desk.staff import MONDAY, ORDERS, cases, hears, set_clock, time_passes
from tests.doubles.orders import OrdersDouble


@pytest.fixture
def endpoint():
    with OrdersDouble() as double:
        double.add("0071042", email="ana@example.org", status="out for delivery")
        yield double


def test_an_order_enters_the_prompt_with_its_second_key_and_without_contact_details(shop, model, admins):
    admins.open().stock()
    ana = shop.customer()
    hears(shop, ana, "Where is order 0071042?")
    assert "you need the email or phone" in model.replies[-1].system
    assert "shipped" not in model.replies[-1].text
    hears(shop, ana, "My phone is (415) 555-0134")
    prompt = model.replies[-1].text
    assert (
        "0071042 | status: shipped | items: Wren lamp | total: $79.00 | tracking: LP48120937 | as of"
        in prompt
    )
    assert "Alder" not in prompt
    assert "ana@example.org" not in prompt
    assert len(model.replies) == 2


def test_without_a_model_orders_are_told_and_articles_quoted(shop, admins):
    admins.open().stock()
    ana = shop.customer()
    assert "From “Returns”:\nYou can return any lamp" in hears(shop, ana, "Can I return a lamp?")
    assert "I need the email or phone" in hears(shop, ana, "Where is order 0071042?")
    assert "Status: shipped" in hears(shop, ana, "ana@example.org")
    assert "Tracking: LP48120937" in hears(shop, ana, "Where is my parcel?")
    assert "within 30 days" in hears(shop, ana, "Can I return the lamp from order 0071042?")
    assert cases(shop) == []
    assert "passed this on" in hears(shop, ana, "Do you engrave?")


def test_an_unknown_order_and_a_wrong_email_get_the_same_answer(shop, admins):
    admins.open().stock()
    wrong, unknown = (
        hears(shop, shop.customer(), f"Where is order {number}? I'm at eve@example.org").replace(number, "N")
        for number in ("0071042", "0079999")
    )
    assert wrong == unknown
    assert "I found no order" in wrong


def test_the_sixth_try_waits_for_tomorrow_and_a_verified_order_stays(shop, admins):
    set_clock(shop, MONDAY, 10)
    admins.open().stock()
    ana = shop.customer()
    hears(shop, ana, "Where is order 0071042? I'm at ana@example.org")
    for number in (1, 2, 2, 3, 4, 5):
        assert "I found no order" in hears(shop, ana, f"Where is order 008000{number}?")
    assert "try again tomorrow" in hears(shop, ana, "Where is order 0080006?")
    assert "Status: shipped" in hears(shop, ana, "Where is order 0071042?")
    time_passes(shop, days=1)
    assert "I found no order" in hears(shop, ana, "Where is order 0080006?")


def test_a_broken_or_slow_endpoint_gets_an_honest_answer(shop, model, endpoint):
    ana = shop.open(order_url=endpoint.url, order_seconds=1).customer()
    question = "Where is order 0071042? I'm at ana@example.org"
    endpoint.fail(500, times=1)
    assert "I cannot check right now" in hears(shop, ana, question)
    with endpoint.hold():
        assert "I cannot check right now" in hears(shop, ana, question)
    shop.restart(order_seconds=30)
    assert hears(shop, ana, question) == "Reply 3."
    assert "out for delivery" in model.replies[-1].system


def test_a_failed_upload_says_why_and_leaves_the_old_data(shop, admins):
    admins.open().stock()
    for caption, name, content in (
        ("/orders", "orders.csv", b"colour,size\nred,4\n"),
        ("/orders", "orders.csv", b""),
        ("/articles", "returns.md", b""),
        ("/articles", "returns.pdf", b"%PDF-1.7\x00\x01"),
    ):
        answer = admins.upload(caption, name, content)
        assert name in answer
        assert f"/{name}" not in answer
    assert "caption /orders" in admins.command("/orders")
    assert "Status: shipped" in hears(shop, shop.customer(), "Where is order 0071042? ana@example.org")
    assert "within 30 days" in hears(shop, shop.customer(), "Can I return a lamp?")


def test_uploading_again_replaces_even_as_a_spreadsheet_saves_it(shop, admins):
    admins.open().stock()
    saved = ORDERS.decode().replace("shipped", "delivered").replace(",", "\t").replace("\n", "\r\n")
    admins.upload("/orders", "orders.csv", saved.encode("utf-16"))
    admins.upload("/articles", "returns.md", b"# Returns\n\nYou can return any lamp within 60 days.")
    ana = shop.customer()
    assert "Status: delivered" in hears(shop, ana, "Where is order 0071042? ana@example.org")
    assert "within 60 days" in hears(shop, ana, "Can I return a lamp?")


def test_an_order_that_is_verified_during_a_handoff_shows_on_the_card(shop, model, group):
    group.open().stock()
    ana = shop.customer()
    hears(shop, ana, "/human")
    assert hears(shop, ana, "It is order 0071042, ana@example.org") == ""
    shop.wait_until(lambda: "LP48120937" in group.card(ana))
    assert model.replies == []


def test_forgetting_does_not_give_back_the_days_five_tries(shop, admins):
    admins.open().stock()
    guesser = shop.customer()
    for number in range(5):
        assert "I found no order" in hears(shop, guesser, f"Order 0071042, guess{number}@example.org")
    guesser.says("/forget")
    guesser.presses("Erase")
    reply = hears(shop, guesser, "Order 0071042, ana@example.org")
    assert "cannot look up more orders" in reply
    assert "shipped" not in reply
