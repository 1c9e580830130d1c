"""Opening hours, and what becomes of a case as time passes."""

import pytest

from tests.desk.staff import FRIDAY, MONDAY, SATURDAY, WEEKDAYS, cases, hears, set_clock, time_passes


@pytest.fixture
def ana(shop, model):
    return shop.customer(first_name="Ana")


def test_out_of_hours_the_bot_says_when_staff_are_back_and_the_case_waits_for_them(shop, staff, ana):
    set_clock(shop, SATURDAY, 12)
    staff.open(hours=WEEKDAYS, timezone="Asia/Tokyo")
    assert hears(shop, ana, "/human").endswith("at 9:00 AM, our local time.")
    assert "back on Mon" in ana.received[-1]
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."
    time_passes(shop, hours=35)
    assert "still waiting" not in staff.notices(ana)
    time_passes(shop, hours=1, minutes=16)
    assert "still waiting" in staff.notices(ana)


def test_a_case_that_nobody_picks_up_is_raised_three_times_and_then_closes(shop, staff, ana):
    set_clock(shop, MONDAY, 10)
    staff.open(hours=WEEKDAYS)
    assert "back on" not in hears(shop, ana, "/human")
    assert hears(shop, ana, "Hello?") == ""
    time_passes(shop, minutes=16)
    assert "I am here to help" in ana.received[-1]
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."
    for hours in (1, 2, 22):
        time_passes(shop, hours=hours)
    assert staff.notices(ana).count("still waiting") == 3
    assert "Closed as idle" in staff.card(ana)
    assert len(ana.received) == 3


def test_a_case_that_staff_forget_to_resolve_goes_back_to_the_bot(shop, group, ana):
    group.open()
    hears(shop, ana, "/human")
    group.say(ana, "Done.")
    time_passes(shop, hours=25)
    assert "still waiting" not in group.notices(ana)
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."


def test_the_bot_returns_when_staff_stop_answering_and_the_chat_is_still_waiting(shop, group, ana):
    group.open()
    hears(shop, ana, "/human")
    group.say(ana, "Done.")
    time_passes(shop, hours=23, minutes=55)
    assert hears(shop, ana, "It broke again") == ""
    for minutes in (16, 31, 61):
        assert ana.received[-1] == "Done."
        time_passes(shop, minutes=minutes)
    assert "have not been able to answer" in ana.received[-1]
    assert "Waiting for staff (1)" in group.command("/chats")


def test_a_customer_whose_staff_have_gone_home_is_not_left_in_silence(shop, group, ana):
    set_clock(shop, FRIDAY, 16, 50)
    group.open(hours=WEEKDAYS)
    hears(shop, ana, "/human")
    group.say(ana, "Which lamp is it?")
    time_passes(shop, minutes=30)
    assert hears(shop, ana, "The tall one") == ""
    assert "happy to help" not in hears(shop, ana, "/human")
    time_passes(shop, minutes=16)
    assert "I am here to help. Our staff are back on Mon" in ana.received[-1]
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."
    time_passes(shop, hours=64)
    assert group.notices(ana).count("still waiting") == 2
    assert cases(shop)[0].waiting


@pytest.mark.parametrize("message", ["/human", "Or paint?"])
def test_a_new_need_gives_an_old_case_its_full_time(shop, model, group, ana, message):
    group.open()
    model.reply = "That is beyond me. [STAFF]"
    hears(shop, ana, "Do you engrave?")
    for minutes in (16, 31, 61, 22 * 60):
        time_passes(shop, minutes=minutes)
    hears(shop, ana, message)
    time_passes(shop, minutes=16)
    assert group.notices(ana).count("still waiting") == 4
    assert cases(shop)[0].waiting
