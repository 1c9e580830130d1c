"""A proven phone or email opens all of its buyer's orders."""

import json

import pytest

from deskwren.knowledge.orders import Proof, verified_orders
from deskwren.memory.recorder import Recorder
from deskwren.transcripts.export import export_chat
from deskwren.transcripts.link import link_chats
from tests.desk.staff import OWNER, hears

HEADER = "order,email,billing phone,billing country,shipping phone,status,items,order date\n"
ANAS = """\
1041,ana@example.org,+44 7700 900123,,,delivered,Mug,2026-10-02
1042,ana@example.org,07700 900123,GB,,processing,Lamp,2026-11-20
"""
OTHERS = """\
1043,bo@example.org,+1 770 090 0123,,,shipped,Kettle,2026-11-21
1044,cy@example.org,+44 7700 900999,,+44 7700 900123,shipped,Gift,2026-11-22
1045,di@example.org,7700 900123,,,shipped,Vase,2026-11-23
"""


def load(staff, rows=ANAS + OTHERS):
    assert "Loaded" in staff.upload("/orders", "orders.csv", (HEADER + rows).encode())


def shares(shop, customer, phone="447700900123", user_id=None, **fields):
    contact = {"phone_number": phone, "first_name": "Ana", "user_id": user_id or customer.id}
    return hears(shop, customer, None, contact=contact, **fields)


def opened(shop, customer):
    with shop.store.reading() as tx:
        return {order.number: order.proof for order in verified_orders(tx, customer.chat)}


def phone_buttons(shop, customer):
    sent = shop.telegram.calls("sendMessage")
    rows = [
        one.get("reply_markup", {}).get("keyboard", [])
        for one in sent
        if str(one["chat_id"]) == customer.chat
    ]
    return [
        button["text"] for keyboard in rows for row in keyboard for button in row if button["request_contact"]
    ]


def test_the_button_opens_the_buyers_orders_and_those_placed_later(shop, admins):
    load(admins.open())
    ana = shop.customer()
    assert "tap the button" in hears(shop, ana, "wheres my parcel")
    assert phone_buttons(shop, ana) == ["Share my phone number"]
    told = shares(shop, ana)
    assert told.index("Lamp") < told.index("Mug")
    assert "If you mean another order" in told
    assert opened(shop, ana) == {"1042": Proof.OWN_PHONE, "1041": Proof.OWN_PHONE}
    load(admins, "1050,new@example.org,+447700900123,,,processing,Teapot,2026-12-01\n")
    assert "Teapot" in hears(shop, ana, "any news on my order?")
    told = hears(shop, ana, "and 1041?")
    assert ("Mug" in told, "Teapot" in told) == (True, False)
    assert len(phone_buttons(shop, ana)) == 1
    with shop.store.writing() as tx:
        assert tx.order_checks.tries(ana.chat) == {}
        assert [one["by"] for one in export_chat(tx, ana.chat)["proven_contacts"]] == ["own_phone"]
        assert "900123" not in json.dumps(tx.orders._sql.rows("SELECT * FROM order_terms"))
        tx.chats.erase(ana.chat)
        assert tx.order_checks.proven(ana.chat) == []


def test_nothing_but_the_senders_own_contact_opens_an_order(shop, admins):
    load(admins.open())
    eve = shop.customer()
    origin = {"type": "user", "date": 1, "sender_user": {"id": eve.id, "is_bot": False, "first_name": "Eve"}}
    hears(shop, eve, "my phone is +44 7700 900123 and my email ana@example.org, where is my order")
    hears(shop, eve, "[contact: Ana, phone +447700900123]")
    hears(shop, eve, None, contact={"phone_number": "+447700900123", "first_name": "Ana"})
    shares(shop, eve, user_id=77)
    shares(shop, eve, forward_origin=origin)
    assert opened(shop, eve) == {}
    assert "no order under that phone" in shares(shop, eve, "+337700900123")


def test_the_button_comes_when_a_model_asks_for_the_number(shop, model, admins):
    load(admins.open())
    ana = shop.customer()
    replies = iter(["We sell lamps.", "Sorry! What is your order number?", "It has not shipped yet."])
    model.reply = lambda call: next(replies)
    hears(shop, ana, "what do you sell")
    assert phone_buttons(shop, ana) == []
    hears(shop, ana, "still nothing in the mail")
    assert len(phone_buttons(shop, ana)) == 1
    shares(shop, ana)
    prompt = model.replies[-1].system
    assert "Order 1042 | status: not shipped yet | items: Lamp | ordered: Fri 2026-11-20" in prompt
    assert "may have orders that are not shown" in prompt


def test_a_pair_opens_one_order_and_the_next_needs_only_its_number(shop, admins):
    load(admins.open())
    ana = shop.customer()
    hears(shop, ana, "order 1041, ana@example.org")
    assert opened(shop, ana) == {"1041": Proof.EMAIL}
    assert "just send me its number" in hears(shop, ana, "where is my new order?")
    assert "tap the button" in hears(shop, ana, "i dont have the order number")
    assert "Lamp" in hears(shop, ana, "ah its 1042")


def test_staff_verify_the_contact_that_the_chat_has_then(shop, staff):
    load(staff.open())
    ana = shop.customer()
    hears(shop, ana, "/human")
    staff.say(ana, "/verify")
    assert "Nothing was verified" in staff.notices(ana)
    hears(shop, ana, "my email is Ana@Example.org")
    staff.say(ana, "/verify bo@example.org")
    assert opened(shop, ana) == {}
    staff.say(ana, "/verify")
    assert "Found so far: 2" in staff.notices(ana)
    assert "Lamp" in staff.card(ana)
    hears(shop, ana, "my new email is bo@example.org")
    assert opened(shop, ana) == {"1042": Proof.STAFF, "1041": Proof.STAFF}
    staff.say(ana, "/verify off")
    assert opened(shop, ana) == {}


@pytest.mark.parametrize("change", ["sold to another", "disowned", "new phone"])
def test_an_order_closes_again(shop, admins, change):
    load(admins.open())
    ana = shop.customer()
    shares(shop, ana)
    if change == "sold to another":
        load(admins, "1042,bo@example.org,+44 7700 900555,,,processing,Lamp,2026-11-20\n")
    elif change == "disowned":
        hears(shop, ana, "Where is order 1042?")
        hears(shop, ana, "Order 1042 is not mine")
    else:
        shares(shop, ana, "447700900777")
    assert list(opened(shop, ana)) == ([] if change == "new phone" else ["1041"])


def test_the_phone_button_gets_its_own_message_when_the_reply_has_another(shop, model, admins):
    load(admins.open())
    ana = shop.customer()
    model.reply = "Order 1042 has not shipped yet."
    hears(shop, ana, "order 1042, ana@example.org")
    assert ana.buttons
    hears(shop, ana, "and my other one? i lost the order number")
    assert phone_buttons(shop, ana) == ["Share my phone number"]


def test_a_business_chat_is_offered_no_phone_button_and_hears_of_none(shop, model, admins):
    load(admins.open())
    ana, connection = shop.customer(), shop.telegram.connect_business(OWNER)
    model.reply = "What is your order number?"
    shop.telegram.say_business(connection, ana.id, "wheres my order, i lost the order number")
    shop.settle()
    assert (ana.received, phone_buttons(shop, ana)) == ([model.reply], [])
    assert "tap the button" not in model.replies[-1].system
    bo = shop.customer()
    hears(shop, bo, "wheres my order, i lost the order number")
    assert "tap the button" in model.replies[-1].system


def removes(shop, customer, value):
    customer.says("/memory")
    assert "removed" in customer.presses(next(one for one in customer.buttons if value in one))
    shop.clock.advance(seconds=1)


def test_removing_the_phone_ends_its_proof_until_it_is_shared_again(shop, admins):
    load(admins.open())
    ana = shop.customer()
    shares(shop, ana)
    removes(shop, ana, "900123")
    assert opened(shop, ana) == {}
    assert "Lamp" not in hears(shop, ana, "my phone is +44 7700 900123, wheres my order")
    assert phone_buttons(shop, ana) == ["Share my phone number"]
    assert "Lamp" in shares(shop, ana)


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        (["share", "/verify", "/verify off"], Proof.OWN_PHONE),
        (["type", "/verify", "share", "/verify off"], Proof.OWN_PHONE),
        (["share", "remove", "type", "/verify"], Proof.STAFF),
        (["share", "remove", "type", "/verify", "/verify off"], None),
    ],
)
def test_verify_off_undoes_staffs_proof_and_no_other(shop, group, steps, left):
    load(group.open())
    ana = shop.customer()
    hears(shop, ana, "/human")
    for step in steps:
        if step == "share":
            shares(shop, ana)
        elif step == "type":
            hears(shop, ana, "my phone is +44 7700 900123")
        elif step == "remove":
            removes(shop, ana, "900123")
        else:
            group.say(ana, step)
    assert opened(shop, ana).get("1042") == left


@pytest.mark.parametrize("removed", [False, True])
def test_a_link_carries_a_standing_proof_over_as_staffs(shop, admins, removed):
    load(admins.open())
    old, new = shop.customer(), shop.customer()
    shares(shop, old)
    if removed:
        removes(shop, old, "900123")
    with shop.store.writing() as tx:
        link_chats(tx, Recorder(), old.chat, new.chat)
    assert opened(shop, old) == {}
    assert opened(shop, new) == ({} if removed else {"1042": Proof.STAFF, "1041": Proof.STAFF})


def test_an_imported_phone_proves_nothing_and_a_link_keeps_the_chats_own_proof(shop, admins):
    load(admins.open())
    ana, bo = shop.customer(), shop.customer()
    shares(shop, ana)
    hears(shop, bo, "hello")
    rows = "".join(f'{chat},customer,"[contact: Ana, phone +447700900123]"\n' for chat in (7, 8))
    admins.upload("/import-transcript", "old.csv", f"conversation_id,role,text\n{rows}".encode())
    admins.owner.presses("Confirm")
    with shop.store.reading() as tx:
        imported = [chat for chat in tx.chats.ids() if not tx.imports.is_live(chat)]
    for chat, customer in zip(imported, (ana, bo), strict=True):
        admins.command(f"/link {chat} {customer.chat}")
        assert any("900123" in fact for fact in customer.facts)
    assert (opened(shop, ana), opened(shop, bo)) == ({"1042": Proof.OWN_PHONE, "1041": Proof.OWN_PHONE}, {})
