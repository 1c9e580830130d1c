"""An edit changes what is remembered, and only staff keep the earlier wording."""

import re

import pytest

from deskwren import Memory


def edited(shop, customer, before, after):
    message = customer.writes(before)
    shop.settle()
    shop.telegram.edit(message, after)
    shop.settle()


def test_an_edit_updates_the_transcript_the_facts_and_the_index(shop, ana, database_url):
    edited(shop, ana, "My lantern, order 1042", "My kettle, order 1043")
    assert ana.transcript == [("customer", "My kettle, order 1043"), ("agent", "Reply 1.")]
    assert ana.facts == {"1043"}
    assert ana.received == ["Reply 1."]
    with Memory.open(database_url, chat=ana.chat) as memory:
        assert memory.recall("kettle")[0].text == "My kettle, order 1043"
        assert not any("lantern" in message.text for message in memory.recall("lantern"))


@pytest.mark.parametrize(
    ("before", "after", "echo", "old"),
    [
        ("My order is 1042", "My order is 1043", "Order **1042** is noted.", "1042"),
        ("Use ana@exmaple.org", "Use ana@example.org", "I will use ANA@exmaple.org.", "exmaple"),
        ("My name is Joan Ruiz", "My name is Juan Ruiz", "Hello, Joan!", "Joan"),
        ("My phone is +44 7400 123456", "My phone is +44 7400 654321", "Noted: +447400123456.", "123456"),
        ("Send it to zip 30318", "Send it to zip 30319", "It goes to 30318.", "30318"),
    ],
    ids=["order", "email", "first name", "phone", "no fact"],
)
def test_the_old_value_leaves_the_prompt_where_the_bot_echoed_it(shop, ana, model, before, after, echo, old):
    model.reply = echo
    edited(shop, ana, before, after)
    assert old in ana.received[0]
    model.reply = "Yes."
    ana.says("Have you got that?")
    assert after in model.replies[-1].text
    assert old not in model.replies[-1].text


def test_an_echo_stays_while_the_customer_still_says_that_value_elsewhere(shop, ana, model):
    model.reply = "It goes to 30318."
    ana.says("I live in zip 30318")
    edited(shop, ana, "Send it to 30318 today", "Send it today")
    assert [text for role, text in ana.transcript if role == "agent"] == ["It goes to 30318."] * 2


def test_the_old_value_leaves_the_summary(shop, model):
    model.summary = lambda call: "The orders are " + " ".join(re.findall(r"104\d", call.text)) + "."
    ana = shop.open(strategy="summary").customer()
    message = ana.writes("My order is 1042")
    shop.wait_until(lambda: "1042" in ana.summary)
    shop.telegram.edit(message, "My order is 1043")
    shop.wait_until(lambda: "1043" in ana.summary)
    ana.says("Any news?")
    assert "1042" not in model.replies[-1].text


def test_an_edit_within_a_burst_is_answered_as_edited(shop, model, telegram):
    ana = shop.customer()
    telegram.edit(ana.writes("My order is 1042"), "My order is 1043")
    shop.open(burst_seconds=0.1).settle()
    assert ana.received == ["Reply 1."]
    assert model.replies[0].dialogue == [("user", "My order is 1043")]
    assert "1042" not in model.replies[0].text


def test_an_edit_of_an_old_email_does_not_displace_a_newer_one(shop, ana, telegram):
    first = ana.writes("My email is ana@exmaple.org")
    ana.writes("My new email is ruiz@example.com")
    telegram.edit(first, "My email is ana@example.org")
    shop.settle()
    assert ana.facts == {"ruiz@example.com"}


def test_only_staff_see_the_earlier_wording(shop, ana, owner):
    edited(shop, ana, "My order is 1042", "My order is 1043")
    assert "1042" not in ana.says("/memory")
    ana.says("/human")
    assert "Was: My order is 1042" in owner.waits_for(1)[0]


def test_staff_with_an_open_case_are_told_of_an_edit(shop, ana, owner):
    ana.says("/human")
    edited(shop, ana, "My order is 1042", "My order is 1043")
    assert owner.received[-1].endswith("It now reads: My order is 1043")


def test_a_caption_can_be_edited(shop, ana, telegram):
    message = ana.writes(None, photo=[telegram.file(b"\xff\xd8\xff")], caption="Order 1042")
    telegram.edit(message, "Order 1043")
    shop.settle()
    assert ana.transcript[0] == ("customer", "[photo] Order 1043")
    assert ana.facts == {"1043"}


def test_an_edit_of_a_message_that_was_never_seen_changes_nothing(shop, ana, telegram):
    telegram.edit(ana.writes("Hello") | {"message_id": 77}, "My order is 1042")
    shop.settle()
    assert ana.transcript == [("customer", "Hello"), ("agent", "Reply 1.")]


def test_a_word_that_is_spelt_like_the_old_name_stays(shop, ana, model):
    model.reply = "Hello Will, it will come in 3 boxes."
    edited(shop, ana, "My name is Will Ruiz, 3 lamps", "My name is Bill Ruiz, 2 lamps")
    assert ana.transcript[1] == ("agent", "Hello [withdrawn], it will come in 3 boxes.")


def test_a_card_number_that_comes_by_an_edit_is_masked(shop, ana):
    edited(shop, ana, "I paid by card", "I paid by card 4242 4242 4242 4242")
    assert ana.transcript[0] == ("customer", "I paid by card [card ending 4242]")
