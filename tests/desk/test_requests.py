"""Requests to cancel, redirect or return an order."""

import json

import pytest

from deskwren.transcripts.export import export_chat
from deskwren.turn.grounding.actions import claims_in
from deskwren.turn.metadata import split_reply
from deskwren_prompts import LANGUAGES, translate
from tests.desk.staff import cases, hears, time_passes

OPENS = "order 0071043, bo@example.org. "


def reports(kind, detail="", order="0071043", words="I will pass this to our team.", **more):
    block = {"request": {"kind": kind, "order": order, "detail": detail}} | more
    return f"{words}<desk>{json.dumps(block)}</desk>"


def to_decide(staff, customer):
    return [post for post in staff.posts(customer) if post.get("reply_markup")]


def decides(staff, post, label):
    staff.telegram.press(staff.member, post, label)
    staff.shop.settle()


def test_a_request_goes_from_one_tap_to_staffs_word(shop, model, staff):
    staff.open().stock()
    bo = shop.customer()
    model.reply = reports("cancel", "ordered **twice** [x](y)", staff="promised")
    line = "Cancel order 0071043: “ordered **twice** [x](y)”"
    assert line in hears(shop, bo, OPENS + "pls cancel, ordered it twice")
    assert bo.buttons == ["Confirm"]
    question = bo.last
    shop.telegram.press(shop.customer().id, question, "Confirm")
    shop.settle()
    assert cases(shop) == []

    for _ in range(2):
        shop.telegram.press(bo.id, question, "Confirm")
    shop.settle()
    assert len(bo.received) == 2
    [post] = to_decide(staff, bo)
    assert all(part in post["text"] for part in (line, "Heron lamp", "number with its email"))
    assert line in staff.card(bo)

    shop.telegram.press(bo.id, post, "Done")
    shop.restart()
    decides(staff, post, "Done")
    decides(staff, post, "Decline")
    assert bo.received[2:] == ["We have cancelled order 0071043."]
    assert [case.resolved for case in cases(shop)] == [True]
    model.reply = "Yes, your order has been cancelled."
    assert hears(shop, bo, "so its gone?") == model.reply

    with shop.store.writing() as tx:
        assert [one["state"] for one in export_chat(tx, bo.chat)["order_requests"]] == ["done"]
        tx.chats.erase(bo.chat)
        assert tx.requests.of(bo.chat) == []


def test_a_second_request_does_not_double_the_first(shop, model, group):
    group.open().stock()
    bo = shop.customer()
    model.reply = reports("return", "too big")
    hears(shop, bo, OPENS + "i want to send it back")
    older = bo.last
    hears(shop, bo, "send it back I said")
    bo.presses("Confirm")
    shop.telegram.press(bo.id, older, "Confirm")
    shop.settle()
    model.reply = reports("return", "does not fit")
    assert "already have that request" in hears(shop, bo, "did you get my return??")
    assert bo.buttons == []
    [post] = to_decide(group, bo)
    decides(group, post, "Decline")
    assert bo.received[-1] == "We are sorry, but we cannot accept a return of order 0071043."
    assert [case.closed_at for case in cases(shop)] == [None]


def test_an_address_is_the_customers_own_and_a_new_one_replaces_it(shop, model, group):
    group.open().stock()
    bo = shop.customer()
    for invented in ("12 Elm St, Leeds", "112 Elm Street, Leeds", ""):
        model.reply = reports("address", invented)
        assert "write the whole new address" in hears(shop, bo, OPENS + "moved!! 112 elm st\nleeds")
        assert bo.buttons == []
    model.reply = reports("address", "112 Elm St., Leeds")
    assert "“112 elm st, leeds”" in hears(shop, bo, "i just did")
    bo.presses("Confirm")
    model.reply = reports("address", "121 Elm St Leeds")
    hears(shop, bo, "oops 121 Elm St Leeds")
    bo.presses("Confirm")
    shop.settle()
    old, new = to_decide(group, bo)
    assert "in place of the earlier one" in new["text"]
    before = len(bo.received)
    decides(group, old, "Done")
    assert len(bo.received) == before
    decides(group, new, "Done")
    assert bo.received[before:] == ["We have changed the address of order 0071043, as you asked."]


def test_nothing_reaches_staff_for_anothers_order_or_after_a_late_tap(shop, model, group):
    group.open().stock()
    bo = shop.customer()
    model.reply = reports("cancel", order="0071042", words="I see.")
    assert "I need the order's number" in hears(shop, bo, OPENS + "cancel my neighbour's")
    assert bo.buttons == []
    model.reply = reports("cancel", order="#0071043", words="")
    assert hears(shop, bo, "mine then").startswith(
        "This is what I will ask our staff:\nCancel order 0071043\n"
    )
    time_passes(shop, hours=25)
    shop.telegram.press(bo.id, bo.last, "Confirm")
    shop.settle()
    assert (len(bo.received), cases(shop)) == (2, [])


def test_with_no_staff_nothing_is_promised(shop, model):
    shop.open()
    bo = shop.customer()
    model.reply = reports("cancel", words="I see.", staff="needed")
    assert hears(shop, bo, OPENS + "cancel it") == f"I see.\n\n{translate('en', 'request_no_staff')}"
    assert bo.buttons == []


@pytest.mark.parametrize("value", ["cancel", ["cancel"], {"kind": "refund"}, {"kind": ["cancel"]}, None])
def test_a_request_of_another_shape_is_ignored(value):
    assert split_reply(f"Hi<desk>{json.dumps({'request': value})}</desk>")[1].request is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_decision_bears_out_what_was_done_and_nothing_else(language):
    def actions(key):
        return {claim.action for claim in claims_in(translate(language, key, number="1043"), by_staff=True)}

    assert actions("request_cancel_done") == {"cancelled"}
    assert actions("request_address_done") == {"changed"}
    assert not actions("request_return_done")
    assert not any(actions(f"request_{kind}_declined") for kind in ("cancel", "address", "return"))


def test_a_customer_with_several_orders_is_asked_only_which(shop, model, group):
    group.open().upload(
        "/orders", "more.csv", b"order,email,status\n2001,bo@example.org,\n2002,bo@example.org,"
    )
    bo = shop.customer()
    hears(shop, bo, "orders 2001 and 2002, bo@example.org")
    model.reply = reports("cancel", order="", words="", staff="needed")
    assert hears(shop, bo, "cancel it pls") == "Which order do you mean? Please send me its number."
    assert (bo.buttons, cases(shop)) == ([], [])


def test_a_tap_after_the_order_was_cancelled_troubles_no_staff(shop, model, group):
    group.open().stock()
    bo = shop.customer()
    model.reply = reports("cancel")
    hears(shop, bo, OPENS + "cancel it")
    group.upload("/orders", "new.csv", b"order,email,status\n0071043,bo@example.org,cancelled")
    assert bo.presses("Confirm") == "Your order 0071043 has been cancelled."
    assert cases(shop) == []
