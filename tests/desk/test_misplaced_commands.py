"""A command in the wrong place does what was meant, or says where it works."""

import pytest

from tests.desk.staff import CLERK, GROUP, OWNER, cases, hears
from tests.privacy.traces import everything


def in_general(shop, user, text):
    before = len(shop.telegram.messages(GROUP))
    shop.telegram.say_in_topic(user, GROUP, None, text)
    shop.settle()
    return "\n".join(post["text"] for post in shop.telegram.messages(GROUP)[before:])


def test_outside_a_customers_topic_a_command_says_where_it_works(shop, model, group):
    group.open()
    ana = shop.customer()
    hears(shop, ana, "Hello")
    for command in ("/resolve", "/why", "/help", f"/tell {ana.chat} Hello"):
        assert "In a customer's topic" in in_general(shop, CLERK, command)
    for command in ("/pause", "/stats", "/articles remove taught:1"):
        assert "in a private chat" in in_general(shop, OWNER, command)
    assert in_general(shop, CLERK, "/lunch") == in_general(shop, CLERK, "/stats@other_bot") == ""
    assert hears(shop, ana, "Are you there?") == "Reply 2."
    hears(shop, ana, "/human")
    group.say(ana, "/suggestions")
    assert "in a private chat" in group.notices(ana)


def test_an_admins_mistyped_command_is_not_answered_by_the_model(shop, model, admins):
    admins.open()
    for command in ("/tech We close at five", "/tel 555001 Hello"):
        assert "don't know that command" in admins.command(command)
    assert admins.command("/shipping to Norway?") == "Reply 1."


def test_in_reply_to_a_card_a_command_never_acts_on_the_admins_own_chat(shop, model, admins):
    admins.open()
    ana = shop.customer()
    model.reply = "I do not know. [STAFF]"
    hears(shop, ana, "Where is order 55120?")
    card = {"reply_to_message": admins.cards(ana)[-1]}
    assert "Order: 55120" in admins.command("/memory", **card)
    assert ana.chat in admins.command("/take", **card)
    assert cases(shop)[0].silent
    for command in ("/forget", "/export"):
        assert "deskwren forget CHAT" in admins.command(command, **card)
        assert "deskwren forget CHAT" in admins.command(f"{command} {ana.chat}")
    assert "Erase our whole conversation" in admins.command("/forget")


def test_staff_learn_that_words_after_resolve_were_not_sent(shop, staff):
    staff.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    staff.say(ana, "/resolve Your refund is on its way")
    assert cases(shop)[0].resolved
    assert "were not sent to the customer" in staff.notices(ana)


@pytest.mark.parametrize("command", ["/note", "/ntoe"])
def test_a_command_in_the_owners_own_account_is_not_remembered_and_they_are_warned(shop, admins, command):
    admins.open()
    ana, connection = shop.customer(), shop.telegram.connect_business(OWNER)
    shop.telegram.say_business(connection, ana.id, "Hello")
    shop.settle()
    shop.telegram.say_business(connection, ana.id, f"{command} a scoundrel", by_owner=True)
    shop.settle()
    [warning] = admins.owner.received
    assert ana.chat in warning
    assert "the customer can read it" in warning
    assert "scoundrel" not in everything(shop.store)


def test_why_never_explains_another_chat_than_the_one_named(shop, model, staff):
    staff.open()
    ana, bo = shop.customer(), shop.customer()
    hears(shop, bo, "Do you sell mugs?")
    hears(shop, ana, "/human")
    staff.say(ana, f"/why {bo.chat}")
    assert ("in a private chat" if staff.id == GROUP else "Do you sell mugs?") in staff.notices(ana)
    assert ("mugs" in staff.notices(ana)) == (staff.id != GROUP)


def test_why_may_go_on_as_a_question(shop, model, admins):
    admins.open()
    admins.command("Do you sell mugs?")
    first = admins.owner.last
    admins.command("And lamps?")
    assert "Customer: Do you sell mugs?" in admins.command("/why did you say this", reply_to_message=first)


def test_whoever_edits_a_command_in_general_is_told_that_it_did_not_run(shop, telegram, group):
    group.open()
    for user, command in ((OWNER, "/teach Wrapping is $3"), (CLERK, "/save wrap It is $3")):
        telegram.edit(telegram.say_in_topic(user, GROUP, None, command), command.replace("3", "4"))
        shop.settle()
        assert "does not run it" in telegram.messages(GROUP)[-1]["text"]
    assert "$4" not in group.command("/articles list") + group.command("/say")
