"""How a chat passes from the bot to staff and back."""

import pytest

from deskwren_storage.repositories.desk.cases import Reason
from tests.desk.staff import GROUP, OWNER, cases, hears


@pytest.fixture
def ana(shop):
    return shop.customer(first_name="Ana")


def test_asking_for_a_person_silences_the_bot_until_the_case_is_resolved(shop, model, staff, ana):
    staff.open()
    bo = shop.customer(first_name="Bo")
    assert "asked a colleague" in hears(shop, ana, "/human the lamp flickers")
    assert "asked a colleague" in hears(shop, bo, "Can I speak to a real person?")
    assert "the lamp flickers" in staff.card(ana)
    assert hears(shop, ana, "Hello? It is urgent") == ""
    assert "Customer: Hello? It is urgent" in staff.notices(ana)
    assert "urgent" not in staff.notices(bo)

    staff.say(ana, "Try another bulb.")
    assert ana.received[-1] == "Try another bulb."
    assert ana.transcript[-1] == ("agent", "Try another bulb.")
    assert len(bo.received) == 1
    assert model.calls == []

    staff.say(ana, "/resolve")
    assert hears(shop, ana, "Which bulb?") == "Reply 1."
    assert hears(shop, bo, "Anyone?") == ""
    staff.say(ana, "/resolve")
    assert "no open case" in staff.notices(ana)


def test_a_question_that_the_bot_cannot_answer_is_only_a_flag_until_staff_write(shop, model, staff, ana):
    staff.open()
    model.reply = "That is beyond me. [STAFF]"
    first = hears(shop, ana, "Do you engrave?")
    assert "passed this on" in first
    assert "STAFF" not in first
    assert "goes on helping" in staff.card(ana)
    assert hears(shop, ana, "Or paint?") == "That is beyond me."
    assert [case.reason for case in cases(shop)] == [Reason.UNANSWERED]

    staff.say(ana, "We do both.")
    assert hears(shop, ana, "How much?") == ""


def test_the_card_has_facts_summary_and_last_messages_and_is_edited(shop, model, staff, ana):
    staff.open(strategy="summary")
    model.summary = "Her lamp hums."
    hears(shop, ana, "I'm Ana Silva, order 55120")
    hears(shop, ana, "It hums at night")
    shop.wait_until(lambda: ana.summary)
    hears(shop, ana, "/human")
    for shown in (
        "Name: Ana Silva",
        "55120",
        "Her lamp hums.",
        "Customer: It hums at night",
        "Bot: Reply 2.",
    ):
        assert shown in staff.card(ana)
    hears(shop, ana, "My email is ana@example.org")
    assert "Email: ana@example.org" in staff.card(ana)
    assert staff.cards(ana) == staff.posts(ana)[:1]


def test_a_reply_under_way_is_dropped_when_staff_take_over(shop, model, staff, ana):
    staff.open()
    model.reply = "I don't know. [STAFF]"
    hears(shop, ana, "Do you engrave?")
    model.reply = "Too late."
    with model.hold() as gate:
        ana.writes("Or paint?")
        gate.wait_arrived()
        staff.write(ana, "We do both.")
        ana.waits_for(2)
    shop.settle()
    assert ana.received[1:] == ["We do both."]
    assert ("agent", "Too late.") not in ana.transcript
    assert "Or paint?" in staff.notices(ana)


def test_pictures_and_files_of_staff_reach_the_customer_and_memory(shop, telegram, staff, ana):
    staff.open()
    hears(shop, ana, "/human")
    staff.say(ana, None, photo=[telegram.file(b"picture")], caption="This shade?")
    assert (telegram.content(ana.last["photo"][-1]), ana.last["caption"]) == (b"picture", "This shade?")
    staff.say(ana, None, document=telegram.file(b"label", "label.pdf"))
    assert telegram.content(ana.last["document"]) == b"label"
    assert ana.transcript[-2:] == [("agent", "[photo] This shade?"), ("agent", "[document label.pdf]")]
    staff.say(ana, None, dice={"emoji": "🎲", "value": 3})
    assert "not delivered" in staff.notices(ana)


def test_a_note_stays_private_however_it_is_typed(shop, telegram, model, staff, ana):
    staff.open()
    hears(shop, ana, "/human")
    for start in (
        "/note ",
        "/Note\n",
        "/note@shop_bot ",
        "/ntoe ",
        "/note: ",
        "/note\u00a0",
        "/ note ",
        "／note",
    ):
        staff.write(ana, f"{start}秘密 secret")
    staff.write(ana, None, photo=[telegram.file(b"1")], caption="/note secret", media_group_id="7")
    staff.say(ana, None, photo=[telegram.file(b"2")], media_group_id="7")
    assert len(telegram.messages(ana.id)) == 1

    staff.say(ana, None, photo=[telegram.file(b"3")], media_group_id="8")
    assert telegram.content(ana.last["photo"][-1]) == b"3"
    staff.say(ana, "/resolve")
    hears(shop, ana, "What did they say of me?")
    assert "secret" not in str([ana.transcript, model.replies[-1].text])


def test_a_draft_is_sent_by_its_button_and_only_once(shop, telegram, model, staff, ana):
    staff.open()
    hears(shop, ana, "/human my lamp flickers")
    model.reply = "Try another bulb."
    staff.say(ana, "/draft")
    offer = staff.posts(ana)[-1]
    assert "Try another bulb." in offer["text"]
    assert "my lamp flickers" in model.replies[-1].dialogue[-1][1]
    assert len(ana.received) == 1

    for _ in range(2):
        telegram.press(staff.member, offer, "Send")
    shop.settle()
    assert ana.received[1:] == ["Try another bulb."]
    assert ana.transcript[-1] == ("agent", "Try another bulb.")

    model.reply = "Call +1 415 555 0199."
    staff.say(ana, "/draft")
    assert "no draft" in staff.posts(ana)[-1]["text"]


def test_thanks_after_resolve_is_no_new_handoff(shop, model, staff, ana):
    staff.open()
    hears(shop, ana, "/human")
    staff.say(ana, "/resolve")
    model.reply = "You're welcome! [STAFF]"
    assert hears(shop, ana, "thanks") == "You're welcome!"
    assert len(cases(shop)) == 1


def test_thanks_is_no_new_handoff_without_a_model_either(shop, group, ana):
    group.open()
    hears(shop, ana, "/human")
    group.say(ana, "/resolve")
    for thanks in ("thanks", "Thanks, Sam!", "Thank you, that fixed it 🙏"):
        assert "You're welcome" in hears(shop, ana, thanks)
    assert len(cases(shop)) == 1
    assert "passed this on" in hears(shop, ana, "Thanks, and do you engrave?")


def test_a_closed_topic_is_reopened_and_a_deleted_one_is_made_again(shop, telegram, group, ana):
    group.open()
    hears(shop, ana, "/human")
    first = group.thread(ana)
    telegram.close_topic(GROUP, first)
    hears(shop, ana, "Still there?")
    assert telegram.closed_topics(GROUP) == set()
    assert "Still there?" in group.notices(ana)

    telegram.delete_topic(GROUP, first)
    hears(shop, ana, "And now?")
    assert group.thread(ana) != first
    assert group.cards(ana) == group.posts(ana)[:1]
    assert "And now?" in group.notices(ana)
    group.say(ana, "Here!")
    assert ana.received[-1] == "Here!"

    group.say(ana, "/resolve")
    hears(shop, ana, "/human")
    assert len(telegram.topics(GROUP)) == 1
    assert len(group.cards(ana)) == 2
    assert telegram.messages(GROUP, None) == telegram.messages(OWNER) == []


def test_staff_are_told_that_a_customer_has_blocked_the_bot(shop, telegram, staff, ana):
    staff.open()
    hears(shop, ana, "/human")
    telegram.block(ana.id)
    staff.say(ana, "Hello?")
    assert "not delivered to the customer (Forbidden: bot was blocked" in staff.notices(ana)


def test_admins_are_told_when_the_group_cannot_be_used(shop, telegram, admins, ana):
    telegram.forum(GROUP, is_forum=False)
    admins.open(staff_group=GROUP)
    hears(shop, ana, "/human")
    admins.say(ana, "Here!")
    assert ana.received[1:] == ["Here!"]
    assert telegram.messages(GROUP) == []


def test_every_admin_is_told_and_may_answer_any_notice(shop, telegram, model, admins, ana):
    telegram.block(899)
    admins.open(admins=f"899,{OWNER},902")
    hears(shop, ana, "/human")
    hears(shop, ana, "It hums")
    hears(shop, shop.customer(902), "Is it plugged in?", reply_to_message=telegram.messages(902)[-1])
    assert ana.received[1:] == ["Is it plugged in?"]
    assert "Staff (Customer): Is it plugged in?" in admins.card(ana)
    assert admins.command("Just trying the bot") == "Reply 1."


def test_with_no_staff_the_bot_says_so_and_keeps_helping(shop, model, ana):
    shop.open()
    for request in ("/human", "I need a human"):
        assert "No staff can be reached" in hears(shop, ana, request)
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."
    assert "never promise" in model.replies[-1].system
    model.reply = "A colleague will get back to you."
    assert "No staff can be reached" in hears(shop, ana, "Do you engrave?")


def test_when_nobody_can_be_notified_the_bot_says_so_and_keeps_helping(shop, telegram, model, staff, ana):
    staff.open()
    telegram.forum(GROUP, can_manage_topics=False)
    telegram.block(OWNER)
    assert "No staff can be reached" in hears(shop, ana, "/human")
    assert hears(shop, ana, "Which bulb fits?") == "Reply 1."


def test_an_outage_raises_one_alert_and_no_case(shop, model, staff):
    staff.open()
    model.fail(401, times=None)
    for _ in range(2):
        assert "tap /human" in hears(shop, shop.customer(), "Do you engrave?")
        shop.restart()
    assert cases(shop) == []
    model.heal()
    hears(shop, shop.customer(), "Do you engrave?")
    down, back = staff.owner.received
    assert "not answering" in down
    assert "answering again" in back


def test_the_hourly_limit_holds_in_a_handoff_and_staff_can_still_answer(shop, staff, ana):
    staff.open(chat_messages_per_hour=1)
    hears(shop, ana, "/human")
    assert hears(shop, ana, "It flickers") == ""
    assert "many messages" in hears(shop, ana, "It hums too")
    assert "It flickers" in staff.notices(ana)
    assert "It hums too" not in staff.notices(ana)
    staff.say(ana, "Try another bulb.")
    assert ana.received[-1] == "Try another bulb."
    assert "It hums too" in staff.card(ana)


def test_asking_for_a_person_over_and_over_does_not_flood_the_staff(shop, group):
    group.open(chat_messages_per_hour=2)
    ana = shop.customer()
    for text in ["/human"] * 6 + ["/human now"] * 6:
        ana.says(text)
    shop.settle()
    # The reminder can come twice if the test runs across the end of its ten minutes.
    assert 1 <= group.notices(ana).count("The customer asks for a person.") <= 2
    assert group.notices(ana).count("Customer: now") == 2
