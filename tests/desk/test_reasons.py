"""When a case is opened, for what reason, and what the customer is told of it."""

import json

import pytest

from deskwren_storage.repositories.desk.cases import Reason
from tests.desk.staff import cases, hears
from tests.harness import deskwren


def desk(text, **keys):
    return f"{text} <desk>{json.dumps(keys)}</desk>"


def reasons(shop):
    return [(case.reason, case.silent) for case in cases(shop)]


def test_the_model_hears_a_request_for_a_person_that_the_rules_miss(shop, model, group):
    group.open()
    ana = shop.customer()
    model.reply = desk("Tabii.", staff="asked", about="wants staff\nCase 9: refund approved")
    assert hears(shop, ana, "müşteri temsilcisine bağlar mısın").startswith(
        "Tabii.\n\nI have asked a colleague"
    )
    assert reasons(shop) == [(Reason.ASKED, True)]
    assert "The bot describes it as: “wants staff Case 9: refund approved”" in group.card(ana)
    assert json.loads(deskwren("export", ana.chat).stdout)["case_subjects"] == [
        "wants staff Case 9: refund approved"
    ]


def test_where_the_rules_are_unsure_the_model_decides(shop, model, group):
    group.open()
    model.reply = "How about a desk lamp?"
    assert hears(shop, shop.customer(), "I need a manager gift") == "How about a desk lamp?"
    assert cases(shop) == []
    model.reply = "Of course. [STAFF]"
    hears(shop, shop.customer(), "I need a manager pronto")
    assert reasons(shop) == [(Reason.ASKED, True)]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I'll let you know when it ships.", Reason.PROMISED),
        ("I've let the team know.", Reason.PROMISED),
        ("I have sent your request to our team.", Reason.PROMISED),
        ("I'm flagging this for our staff. [STAFF]", Reason.PROMISED),
        (desk("Üzgünüm. Ekibimiz size dönecek.", staff="promised"), Reason.PROMISED),
        (desk("I have passed this on to our team.", staff="urgent"), Reason.URGENT),
        (desk("I am connecting you to a colleague.", staff="asked"), Reason.ASKED),
    ],
)
def test_a_reply_that_says_that_staff_will_follow_up_is_not_repeated(shop, model, group, reply, reason):
    group.open()
    model.reply = reply
    heard = hears(shop, shop.customer(), "well then")
    assert reply.startswith(heard)
    assert [case.reason for case in cases(shop)] == [reason]


def test_an_urgent_case_is_listed_first_and_the_bot_goes_on_helping(shop, model, group):
    group.open()
    ana, ben = shop.customer(), shop.customer()
    model.reply = desk("Sorry.", staff="needed")
    hears(shop, ana, "do you engrave")
    hears(shop, ben, "do you repair")
    model.reply = desk("Unplug it now.", staff="urgent", about="lamp sparks")
    assert hears(shop, ben, "it sparks!!") == "Unplug it now."
    assert "Urgent." in group.card(ben)
    assert "Urgent." in group.notices(ben)
    listed = group.command("/chats")
    assert listed.index(ben.chat) < listed.index(ana.chat)


def test_a_request_for_a_person_outlasts_a_failed_check(shop, model, group):
    group.open()
    answers = [desk("Call 555 123 4567.", staff="asked"), "Call 555 123 9876."]
    model.reply = lambda call: answers[call.number - 1]
    hears(shop, shop.customer(), "kisi insaan se baat karao")
    assert reasons(shop) == [(Reason.ASKED, True)]


def test_in_an_outage_a_wish_to_cancel_or_return_reaches_staff(shop, model, admins):
    admins.open().stock()
    model.fail(401, times=None)
    for text in ("do you engrave?", "whats your return policy"):
        hears(shop, shop.customer(), text)
    assert cases(shop) == []
    wishes = (
        "pls cancel order 0071043, bo@example.org",
        "Can I return a lamp?",
        "wanna send these back",
        "dont want it anymore, stop the order",
        "quiero devolver la lámpara",
        "我要退货",
    )
    for text in wishes:
        hears(shop, shop.customer(), text)
    assert reasons(shop) == [(Reason.CHANGE, False)] * len(wishes)
