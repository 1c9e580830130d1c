"""An edit of a staff message, or /unsend, reaches the customer's chat and memory."""

import time

import pytest

from tests.desk.staff import OWNER, hears, time_passes


def waiting_customer(shop, staff):
    staff.open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    return ana


def edit(shop, message, text):
    edited = shop.telegram.edit(message, text)
    shop.settle()
    return edited


def has(shop, customer):
    """What staff's messages now read in the customer's chat, which must be what memory holds."""
    shown = shop.telegram.visible(customer.id)[1:]
    remembered = [
        text.removeprefix("[photo]").strip() for role, text in customer.transcript if role == "agent"
    ]
    assert remembered[len(remembered) - len(shown) :] == [text.strip() for text in shown]
    assert len(remembered) - len(shown) <= 1
    return shown


def test_an_edit_and_then_unsend(shop, staff):
    ana = waiting_customer(shop, staff)
    price = staff.say(ana, "It is $420.00")
    staff.say(ana, "Shall I send it?")
    staff.say(ana, "Wrong chat")
    price = edit(shop, price, "It is $42.00")
    assert has(shop, ana) == ["It is $42.00", "Shall I send it?", "Wrong chat"]
    assert "420" not in staff.card(ana)
    staff.say(ana, "/unsend", reply_to_message=price)
    staff.say(ana, "/unsend")
    edit(shop, price, "It is $4.20")
    assert has(shop, ana) == ["Shall I send it?"]
    assert ana.transcript == [("agent", "Shall I send it?")]
    assert staff.notices(ana).count("Taken back") == 2
    assert "from memory.\n> Wrong chat" in staff.notices(ana)
    staff.say(ana, "/unsend", reply_to_message=price)
    assert "no message from staff to take back" in staff.notices(ana)
    assert has(shop, ana) == ["Shall I send it?"]


def test_a_caption_that_grows_past_the_limit_and_shrinks_again(shop, telegram, group):
    ana = waiting_customer(shop, group)
    photo = group.say(ana, None, caption="The red one", photo=[telegram.file(b"picture")])
    for caption, shown in [
        ("The blue one", ["The blue one"]),
        ("b" * 1500, ["", "b" * 1500]),
        ("Blue", ["Blue"]),
    ]:
        edit(shop, photo, caption)
        assert has(shop, ana) == shown


def test_a_message_in_parts(shop, group):
    ana = waiting_customer(shop, group)
    long = group.say(ana, "🙂" * 2048 + "$420")
    edit(shop, long, "🙂" * 2048 + "$42")
    assert has(shop, ana) == ["🙂" * 2048, "$42"]
    group.say(ana, "/unsend")
    assert has(shop, ana) == ana.transcript == []


def test_what_still_waits_never_arrives_in_its_first_wording(shop, telegram, group):
    ana = waiting_customer(shop, group)
    with telegram.hold("sendMessage", chat_id=ana.id) as gate:
        under_way = group.write(ana, "Helo")
        gate.wait_arrived()
        telegram.edit(under_way, "Hello")
        telegram.edit(group.write(ana, "It is $420.00"), "It is $42.00")
        group.write(ana, "Wrong chat")
        group.write(ana, "/unsend")

        def all_queued():
            with shop.store.reading() as tx:
                return len(tx.outbox.waiting(ana.chat, 9)) == 6

        shop.wait_until(all_queued)
    shop.settle()
    assert ana.received[1:] == ["Helo", "It is $42.00"]
    assert has(shop, ana) == ["Hello", "It is $42.00"]


def test_retry_does_not_deliver_what_was_taken_back(shop, telegram, group):
    ana = waiting_customer(shop, group)
    telegram.block(ana.id)
    group.say(ana, "Refund approved")
    group.say(ana, "/unsend")
    telegram.unblock(ana.id)
    group.command("/retry")
    assert has(shop, ana) == []


def test_a_summary_loses_the_old_wording(shop, group):
    ana = waiting_customer(shop, group)
    price = group.say(ana, "It is $420.00")
    with shop.store.writing() as tx:
        last = tx.messages.last(ana.chat, 1)[0]
        tx.summaries.advance(ana.chat, tx.summaries.get(ana.chat), "Quoted $420.00.", last.place)
    assert "420" in ana.summary
    edit(shop, price, "It is $42.00")
    assert "420" not in ana.summary


def test_notes_and_commands_stay_private_through_edits(shop, group):
    ana = waiting_customer(shop, group)
    edit(shop, group.say(ana, "/note rude"), "very rude")
    edit(shop, group.say(ana, "Hello"), "/note rude")
    for mistyped in (" /unsned", "\\unsend", "／ban", "//note rude", "＼note rude"):
        group.say(ana, mistyped)
    assert has(shop, ana) == ["Hello"]
    assert group.notices(ana).count("earlier wording") == 1
    assert group.notices(ana).count("Nothing was sent") == 5


def test_a_message_sent_with_tell_is_edited_too(shop, group):
    ana = waiting_customer(shop, group)
    edit(shop, group.say(ana, "/tell It is $420.00"), "/tell It is $42.00")
    assert has(shop, ana) == ["It is $42.00"]


def test_after_48_hours_staff_are_told_and_memory_keeps_what_the_customer_has(shop, telegram, group):
    ana = waiting_customer(shop, group)
    group.say(ana, "It is $420.00")
    telegram.seconds = lambda: time.time() + 49 * 3600
    group.say(ana, "/unsend")
    assert "could not be taken back" in group.notices(ana)
    assert has(shop, ana) == ["It is $420.00"]


@pytest.mark.parametrize("can_delete", [True, False])
def test_over_a_business_connection(shop, telegram, group, can_delete):
    group.open()
    ana, connection = shop.customer(), telegram.connect_business(OWNER, can_delete=can_delete)
    telegram.say_business(connection, ana.id, "/human")
    shop.settle()
    price = group.say(ana, "It is $420.00")
    edit(shop, price, "It is $42.00")
    telegram.close_business_window(ana.id)
    edit(shop, price, "It is $4.20")
    assert "refused the edit" in group.notices(ana)
    assert has(shop, ana) == ["It is $42.00"]
    group.say(ana, "/unsend")
    assert has(shop, ana) == ([] if can_delete else ["It is $42.00"])
    assert ("could not be taken back" in group.notices(ana)) != can_delete


def test_a_saved_reply_is_corrected_by_editing_the_command(shop, staff):
    ana = waiting_customer(shop, staff)
    staff.command("/save late It is late.")
    staff.command("/save lost It is lost.")
    command = staff.say(ana, "/say lost")
    for wording, shown in [
        ("/say late", "It is late."),
        ("/say lte", "It is late."),
        ("/note rude", "It is late."),
        ("/tell It is a day late.", "It is a day late."),
    ]:
        edit(shop, command, wording)
        assert has(shop, ana) == [shown]
    assert "no saved reply “lte”" in staff.notices(ana)
    assert staff.notices(ana).count("earlier wording") == 2


def test_staff_learn_that_mending_a_mistyped_command_runs_nothing(shop, staff):
    ana = waiting_customer(shop, staff)
    mended = edit(shop, staff.say(ana, "/tel Hello"), "/tell Hello")
    edit(shop, mended, "/tell Hello")
    edit(shop, staff.say(ana, "/ntoe rude"), "/note rude")
    assert has(shop, ana) == []
    assert staff.notices(ana).count("does not run it") == 1


def test_what_an_admin_tells_a_named_chat_can_be_mended_and_goes_to_no_other(shop, staff):
    ana, bo = waiting_customer(shop, staff), shop.customer()
    hears(shop, bo, "/human")
    command = staff.owner.writes(f"/tell {ana.chat} It is $420.00")
    edit(shop, command, f"/tell {ana.chat} It is $42.00")
    edit(shop, command, "/tell 555999 It is $4.20")
    staff.say(ana, f"/tell {bo.chat} Your refund is $9.00")
    assert (has(shop, ana), has(shop, bo)) == (["It is $42.00"], [])
    staff.command("/unsend", reply_to_message=command)
    staff.say(ana, f"/tell {ana.chat} Sorry")
    assert has(shop, ana) == ["Sorry"]


def test_unsend_in_reply_to_a_receipt_takes_back_that_message(shop, staff):
    ana = waiting_customer(shop, staff)
    staff.command("/save lost It is lost.")
    staff.say(ana, "/say lost")
    staff.say(ana, "I found it")
    [receipt] = [post for post in staff.posts(ana) if "Sent to the customer" in post["text"]]
    staff.say(ana, "/unsend", reply_to_message=receipt)
    assert has(shop, ana) == ["I found it"]


@pytest.mark.parametrize(("earlier", "waits"), [([], True), (["It is on its way."], False)])
def test_a_customer_whose_only_answer_is_taken_back_waits_again(shop, group, earlier, waits):
    ana = waiting_customer(shop, group)
    for text in (*earlier, "Wrong chat", "/unsend"):
        group.say(ana, text)
    time_passes(shop, minutes=16)
    assert ("still waiting" in group.notices(ana)) is waits


@pytest.mark.parametrize("wrong", ["$420.00", "$420", "420,00 EUR"])
def test_a_mended_amount_leaves_the_bots_replies_that_repeated_it(shop, model, group, wrong):
    ana = waiting_customer(shop, group)
    price = group.say(ana, f"It is {wrong}")
    group.say(ana, "/resolve")
    model.reply = f"My colleague said {wrong}."
    assert hears(shop, ana, "how much was it again") == model.reply
    edit(shop, price, "It is $42.00")
    assert "420" not in str(ana.transcript)


def test_a_business_owners_own_edit_leaves_no_old_wording(shop, telegram, group):
    group.open()
    ana, connection = shop.customer(), telegram.connect_business(OWNER)
    telegram.say_business(connection, ana.id, "/human")
    price = telegram.say_business(connection, ana.id, "It is $420.00", by_owner=True)
    shop.settle()
    edit(shop, price, "It is $42.00")
    assert "$42.00" in group.card(ana)
    assert "420" not in group.card(ana)


def test_staff_learn_that_a_note_edited_into_a_message_is_not_sent(shop, staff):
    ana = waiting_customer(shop, staff)
    note = edit(shop, staff.say(ana, "/note It is lost"), "/note It is late")
    assert "does not run it" not in staff.notices(ana)
    edit(shop, note, "/tell It is late")
    edit(shop, staff.say(ana, "/note Sorry"), "Sorry")
    assert has(shop, ana) == []
    assert staff.notices(ana).count("does not run it") == 2


def test_whoever_edits_a_command_in_private_is_told_that_it_did_not_run(shop, model, admins):
    admins.open()
    ana = shop.customer()
    hears(shop, ana, "Hello")
    for person, typed, mended in (
        (admins.owner, "/save late Sorry", "/save late So sorry"),
        (admins.owner, "/tell 1 Hello", f"/tell {ana.chat} Hello"),
        (admins.owner, "/puase", "/pause"),
        (ana, "/forgt", "/forget"),
        (ana, "/humn", "/human"),
    ):
        edit(shop, person.writes(typed), mended)
        assert "does not run it" in person.received[-1]
    assert "late: Sorry" in admins.command("/say")
    assert hears(shop, ana, "Are you there?") == "Reply 2."


def test_an_edit_of_a_request_for_a_person_reaches_memory_and_staff(shop, staff):
    staff.open()
    ana = shop.customer()
    asked = ana.writes("/human write to ana@exmaple.org")
    shop.settle()
    edit(shop, edit(shop, asked, "/human write to ana@example.org"), "/human write to ana@example.org")
    assert ana.facts == {"ana@example.org"}
    assert staff.notices(ana).count("It now reads: write to ana@example.org") == 1
    assert len(ana.received) == 1


def test_an_edit_after_a_business_chats_24_hours_is_refused_in_plain_words(shop, telegram, group):
    group.open()
    ana = shop.customer()
    telegram.say_business(telegram.connect_business(OWNER), ana.id, "/human")
    shop.settle()
    price = group.say(ana, "It is $420.00")
    time_passes(shop, hours=25)
    edit(shop, price, "It is $42.00")
    assert "earlier wording (a Business chat can only be answered for 24 hours" in group.notices(ana)
