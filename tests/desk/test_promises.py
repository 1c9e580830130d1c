from datetime import timedelta

import pytest

from deskwren.desk.times import read_delay
from deskwren_storage.repositories.desk.cases import Reason
from tests.desk.staff import cases, hears, time_passes


def test_the_bots_promise_opens_a_case_and_comes_back_after_a_restart(shop, model, staff):
    staff.open()
    ana = shop.customer()
    model.reply = "I am fetching a colleague for you."
    hears(shop, ana, "My lamp hums")
    assert ana.received == [model.reply]
    assert [case.reason for case in cases(shop)] == [Reason.PROMISED]
    assert model.reply in staff.card(ana).partition("Owed")[2].partition("Last messages")[0]

    hears(shop, ana, "It still hums")
    shop.restart()
    time_passes(shop, hours=4, minutes=1)
    assert staff.notices(ana).count(f"Due now: {model.reply}") == 1
    staff.say(ana, "Here I am.")
    assert "Owed" not in staff.card(ana)


def test_no_promise_is_lost_behind_an_earlier_one(shop, model, group):
    group.open()
    ana = shop.customer()
    hum, refund = "We will look into the hum.", "We will get back to you about the refund."
    for model.reply in (hum, refund):
        hears(shop, ana, "Well?")
    time_passes(shop, hours=25)
    assert f"Due now: {hum}" in group.notices(ana)
    hears(shop, ana, "Well?")
    time_passes(shop, hours=5)
    assert group.notices(ana).count(f"Due now: {refund}") == 2
    assert group.card(ana).partition("Last messages")[0].count(refund) == 1


def test_an_offer_of_help_is_no_promise(shop, model, group):
    group.open()
    model.reply = "Would you like me to ask a colleague?"
    hears(shop, shop.customer(), "My lamp hums")
    assert cases(shop) == []


def test_a_reminder_outlives_its_case_and_a_restart(shop, staff):
    staff.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    staff.say(ana, "/remind refund")
    assert "such as /remind 2d refund" in staff.notices(ana)
    staff.say(ana, "/remind 2d refund {shade}")
    assert "refund {shade}" in staff.card(ana)
    staff.say(ana, "/resolve")
    heard = ana.received

    shop.restart()
    time_passes(shop, hours=47)
    assert "Due now" not in staff.notices(ana)
    time_passes(shop, hours=2)
    assert staff.notices(ana).count("Due now: refund {shade}") == 1
    assert cases(shop)[-1].waiting
    staff.say(ana, "/resolve")
    assert "Owed" not in staff.card(ana)
    assert ana.received == heard


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("2d refund", 48),
        ("in 3 hours refund", 3),
        ("1,5H refund", 1.5),
        ("30min\nrefund", 0.5),
        ("1w: refund", 168),
    ],
)
def test_delays_as_staff_write_them(text, hours):
    assert read_delay(text) == (timedelta(hours=hours), "refund")


@pytest.mark.parametrize("text", ["", "2d", "refund", "2 months refund", "-1d refund", "9999w refund"])
def test_what_is_no_delay(text):
    assert read_delay(text) is None
