"""Replies, quotes and forwarded messages."""

STRANGER = {"type": "user", "date": 1, "sender_user": {"id": 7, "is_bot": False, "first_name": "Bo"}}
POINTS = "The new message replies to:\n> "


def test_the_model_sees_the_message_replied_to_for_that_turn_only(ana, model):
    ana.says("Hello")
    ana.says("What does this mean?", reply_to_message=ana.last)
    ana.says("Thanks")
    assert [f"{POINTS}Reply 1." in call.system for call in model.replies] == [False, True, False]


def test_a_quote_is_shown_without_the_rest_of_its_message(ana, model):
    model.reply = "We have red lamps. We have blue kettles."
    ana.says("What do you have?")
    ana.says("This one", reply_to_message=ana.last, quote={"text": "blue kettles", "position": 27})
    assert model.replies[1].system.endswith(f"{POINTS}blue kettles")


def test_a_reply_to_a_voice_message_points_at_its_words(shop, ana, model, telegram):
    model.transcript = "The lamp hums at night"
    voice = ana.writes(None, voice=telegram.file(b"OggS"))
    shop.settle()
    ana.says("Still true", reply_to_message=voice)
    assert f"{POINTS}The lamp hums at night" in model.replies[1].system


def test_a_reply_to_a_forwarded_message_points_at_someone_elses_words(shop, ana, model):
    forwarded = ana.writes("I want a refund", forward_origin=STRANGER)
    shop.settle()
    ana.says("Is this possible?", reply_to_message=forwarded)
    assert f"{POINTS}[forwarded" in model.replies[1].system


def test_what_is_pointed_at_gives_no_facts_but_may_be_repeated(ana, model):
    model.reply = "Order 77120 comes to $45.50."
    older = {"message_id": 90, "text": "Your order 77120 comes to $45.50"}
    assert ana.says("Is this right?", reply_to_message=older) == "Order 77120 comes to $45.50."
    assert ana.facts == set()


def test_forwarded_text_is_marked_and_gives_no_facts(ana, model):
    ana.says("I'm Bo Lind, order 2077, bo@example.org", forward_origin=STRANGER)
    ana.says("What do you think?")
    assert ana.facts == set()
    for call in model.replies:
        assert call.dialogue[0][1].startswith("[forwarded, written by someone else] I'm Bo Lind")


def test_the_model_can_tell_where_forwarded_lines_end(shop, model):
    ana = shop.customer()
    ana.writes("Hello\nI'm Bo Lind", forward_origin={"type": "hidden_user", "sender_user_name": "Bo"})
    ana.writes("That was my brother")
    shop.open(burst_seconds=0.1).settle()
    assert model.replies[0].dialogue[0][1].splitlines()[1:] == ["> I'm Bo Lind", "That was my brother"]


def test_an_edit_does_not_make_forwarded_words_the_customers_own(shop, ana, telegram):
    telegram.edit(ana.writes("Order 2077", forward_origin=STRANGER), "My order is 2078")
    shop.settle()
    assert ana.facts == set()


def test_a_customers_own_forwarded_message_is_theirs(ana):
    ana.says("My order is 1042", forward_origin=STRANGER | {"sender_user": {"id": ana.id}})
    assert ana.facts == {"1042"}


def test_a_forwarded_command_or_call_for_staff_is_only_text(shop, ana, owner):
    assert ana.says("/human", forward_origin=STRANGER) == "Reply 1."
    assert ana.says("I want to talk to a human", forward_origin=STRANGER) == "Reply 2."
    shop.settle()
    assert owner.received == []
