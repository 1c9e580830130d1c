"""Saved replies, drafts to an instruction, and looking an order up."""

import pytest

from tests.desk.staff import hears
from tests.doubles.orders import OrdersDouble


@pytest.fixture
def ana(shop):
    return shop.customer(first_name="Ana")


def answer_to(staff, customer, command):
    """What staff are told of a command that sends the customer nothing."""
    received = customer.received
    staff.say(customer, command)
    assert customer.received == received
    return [post for post in staff.posts(customer) if post["from"].get("is_bot")][-1]["text"]


def test_a_saved_reply_is_filled_sent_and_remembered(shop, staff, ana):
    staff.open()
    hears(shop, ana, "/human I'm Ana Silva, order 55120 is late")
    answer_to(staff, ana, "/save Late Sorry, {first_name}!\nOrder {Order} for {name} is on its way.")
    shop.restart()
    staff.say(ana, "/say late")
    sent = "Sorry, Ana!\nOrder 55120 for Ana Silva is on its way."
    assert ana.received[-1] == sent
    assert sent in str(ana.transcript).replace("\\n", "\n")
    assert f"Sent to the customer: {sent}" in staff.notices(ana)


def test_saved_replies_are_listed_replaced_and_deleted(shop, group, ana):
    group.open()
    hears(shop, ana, "/human")
    assert "such as /save thanks Thank you, {name}" in answer_to(group, ana, "/say")
    assert "such as /save thanks" in answer_to(group, ana, "/save hours")
    group.command("/save hours We open at 9.")
    assert "It replaces: We open at 9." in answer_to(group, ana, "/save hours We open at 10.")
    assert answer_to(group, ana, "/say").endswith("\nhours: We open at 10.")
    assert "Nothing was sent" in group.command("/say hours")
    assert "is deleted" in answer_to(group, ana, "/unsave hours")
    assert answer_to(group, ana, "/say hours") == "There is no saved reply “hours”: /say alone lists them."


def test_a_reply_with_a_missing_value_is_not_sent_until_staff_set_it(shop, group, ana):
    group.open().command("/save late Order {order} is late.")
    hears(shop, ana, "/human")
    assert "needs the customer's order" in answer_to(group, ana, "/say late")
    group.say(ana, "/fact order 55120")
    group.say(ana, "/say late")
    assert ana.received[-1] == "Order 55120 is late."


def test_saved_replies_and_names_stay_text(shop, group):
    eve = shop.customer(first_name="{order} *Eve*")
    group.open().command("/save odd <b>{name}</b> {0.__class__} %s _x_ '; --")
    hears(shop, eve, "/human order 55120")
    group.say(eve, "/say odd")
    assert eve.received[-1] == "<b>{order} *Eve*</b> {0.__class__} %s _x_ '; --"


def test_a_customer_has_none_of_these_commands(shop, model, group, ana):
    group.open().stock()
    for command in ("/save hi Hello", "/order 0071042", "/fact colour red", "/say hi"):
        assert hears(shop, ana, command).startswith("Reply")
    assert "LP48120937" not in str([call.text for call in model.calls])
    assert "To save a reply" in group.command("/say")


def test_a_draft_follows_the_instruction_and_may_state_its_figures(shop, model, staff, ana):
    staff.open()
    hears(shop, ana, "/human my lamp came cracked")
    model.reply = "We have refunded $17.35, and code SORRY15 takes 15% off for 45 days."
    assert "no draft" in answer_to(staff, ana, "/draft")
    shown = answer_to(staff, ana, "/draft we refunded $17.35, give her SORRY15, 15% off, good for 45 days")
    assert model.reply in shown
    assert "Their instruction: we refunded $17.35" in model.replies[-1].system
    assert "17.35" not in str(ana.transcript)
    assert "no draft" in answer_to(staff, ana, "/draft offer her $5")
    assert "1000 characters" in answer_to(staff, ana, "/draft " + "be kind " * 200)


def test_an_order_is_shown_to_staff_alone_and_opens_nothing(shop, model, staff, ana):
    staff.open().stock()
    hears(shop, ana, "/human where is order 0071042")
    shown = answer_to(staff, ana, "/order #0071042")
    assert "LP48120937" in shown
    assert "has not shown that the order is theirs" in shown
    assert "There is no order 999" in answer_to(staff, ana, "/order 999")
    assert "such as /order 1042" in answer_to(staff, ana, "/order")
    assert "LP48120937" not in staff.card(ana)
    staff.say(ana, "/resolve")
    hears(shop, ana, "So where is order 0071042?")
    assert "LP48120937" not in model.replies[-1].text
    assert "Heron lamp" in staff.command("/order 0071043")


def test_an_order_comes_from_the_endpoint_and_an_outage_is_not_called_no_order(shop, admins):
    with OrdersDouble() as endpoint:
        endpoint.add("1042", email="ana@example.org", tracking="LP48120937")
        admins.open(order_url=endpoint.url)
        assert "LP48120937" in admins.command("/order 1042")
        endpoint.fail()
        assert admins.command("/order 1042").startswith("The order system is not answering")


def test_saving_a_reply_points_out_a_placeholder_that_will_not_be_filled_in(shop, admins):
    admins.open()
    assert admins.command("/save late Sorry {name}") == "Saved: send it with /say late"
    said = admins.command("/save lost Sorry {name}, {order number} is lost")
    assert "“{order number}” as it stands. Only {name}, {first_name} and {order}" in said


def test_a_fact_is_removed_as_it_was_set_or_as_the_card_shows_it(shop, admins):
    admins.open()
    ana = shop.customer()
    hears(shop, ana, "/human order 55120, ana@example.org")
    admins.say(ana, "/fact detail shoe size: 38")
    for typed in ("email ana@example.org", "Detail (shoe size): 38 (set by staff)", "phone 55120"):
        admins.say(ana, f"/fact remove {typed}")
    assert ana.facts == {"55120"}
