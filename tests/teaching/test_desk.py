"""Learning at the desk: `/teach` in a customer's topic, `/suggestions`, and the whole loop."""

import json
from pathlib import Path

from tests.desk.staff import CLERK, GROUP, OWNER, hears
from tests.harness import deskwren
from tests.privacy.traces import everything

DRAFT = "Q: Do you engrave lamps?\nA: Yes, engraving costs $5."


def is_drafting(call):
    return call.system.startswith("You write a shop's help articles")


def honest(call):
    """A model that answers only from its prompt."""
    if is_drafting(call):
        return DRAFT
    return "Engraving is $5." if "engraving costs $5" in call.system else "I do not know. [STAFF]"


def answered(shop, staff, answer="Hi Ana, yes, engraving costs $5."):
    ana = shop.customer()
    hears(shop, ana, "I'm Ana Silva. do u engrave lamps?")
    staff.say(ana, answer)
    return ana


def press(shop, user, message, button=0):
    shop.telegram.press(user, message, button)
    shop.settle()


def taught():
    return [line for line in deskwren("articles", "list").stdout.splitlines() if line.startswith("taught:")]


def test_the_loop_from_an_unanswered_question_to_a_measured_gain(shop, model, staff):
    staff.open().stock()
    model.reply = honest
    Path("questions.csv").write_text("question,answer\ncan i get it engraved,$5\n")
    before = deskwren("eval", "questions.csv", "--json").stdout
    assert json.loads(before)["correct"] is False

    ana = answered(shop, staff)
    assert staff.command("/stats").endswith("/teach do u engrave lamps? …")
    staff.say(ana, "/note she is a reseller")
    assert "No suggestion is waiting" in staff.command("/suggestions")
    staff.say(ana, "/resolve")
    assert "Do you engrave lamps?\nYes, engraving costs $5." in staff.command("/suggestions")
    [drafting] = filter(is_drafting, model.calls)
    assert not any(word in drafting.text for word in ("reseller", "Ana", "Silva", "I do not know"))
    offer = staff.owner.last
    assert "$5" not in hears(shop, shop.customer(), "engraving?")

    press(shop, OWNER, offer)
    ben = shop.customer()
    assert hears(shop, ben, "can i get it engraved") == "Engraving is $5."
    assert "• Do you engrave lamps? (taught:1, passage 1)" in staff.command(f"/why {ben.chat}")
    assert "engrav" not in staff.command("/stats")

    Path("before.jsonl").write_text(before)
    after = deskwren("eval", "questions.csv", "--json", "--baseline", "before.jsonl").stdout
    assert json.loads(after)["correct"] is True
    Path("after.jsonl").write_text(after)
    staff.command("/articles remove taught:1")
    deskwren("eval", "questions.csv", "--baseline", "after.jsonl", fails=True)


def test_teach_right_behind_the_answer_drafts_from_it_for_an_admin_to_approve(shop, model, staff):
    staff.open()
    model.reply = honest
    ana = shop.customer()
    hears(shop, ana, "do u engrave lamps?")
    staff.write(ana, "Yes, engraving costs $5.")
    staff.say(ana, "/teach")
    offer = staff.posts(ana)[-1]
    assert "Do you engrave lamps?\nYes, engraving costs $5.\n\nModel calls: 1." in offer["text"]
    assert (taught(), ana.received[-1]) == ([], "Yes, engraving costs $5.")
    press(shop, OWNER, offer)
    assert taught() == ["taught:1  Do you engrave lamps?"]


def test_a_press_by_staff_a_second_press_and_a_late_one_do_nothing(shop, model, group):
    group.open()
    model.reply = honest
    ana = answered(shop, group)
    group.say(ana, "/teach")
    in_topic = group.posts(ana)[-1]
    assert "Staff have proposed" in group.owner.received[-1]
    for button in (0, 1):
        press(shop, CLERK, in_topic, button)
    assert (taught(), group.posts(ana)[-1]["text"]) == ([], "It is not used until an admin approves it.")
    group.command("/suggestions")
    in_private = group.owner.last
    for message, button in ((in_private, 0), (in_private, 0), (in_private, 1), (in_topic, 0)):
        press(shop, OWNER, message, button)
    assert len(taught()) == 1
    assert group.posts(ana)[-1]["text"] == "That button no longer works."


def test_erasing_the_chat_or_taking_the_answer_back_ends_its_draft(shop, model, admins):
    admins.open()
    model.reply = honest
    ana = answered(shop, admins)
    admins.say(ana, "/teach")
    first = admins.owner.last
    admins.say(ana, "/unsend")
    press(shop, OWNER, first)
    admins.say(ana, "Engraving costs $5.")
    admins.say(ana, "/teach")
    second = admins.owner.last
    assert "Suggestion 2" in second["text"]
    deskwren("forget", ana.chat, "--yes")
    press(shop, OWNER, second)
    assert "engrav" not in everything(shop.store)


def test_with_no_model_the_draft_is_staffs_own_general_sentences(shop, staff):
    staff.open().stock()
    ana = shop.customer()
    hears(shop, ana, "I'm Ana Silva, order 0071042. Do you engrave?")
    hears(shop, ana, "/human")
    staff.say(ana, "/teach")
    assert "answered nothing here yet" in staff.notices(ana)
    staff.say(ana, "Hi Ana!")
    staff.say(ana, "Yes, Ana, engraving costs $5. I added it to 0071042. Just this once it is free.")
    staff.say(ana, "/teach")
    assert "\nDo you engrave?\nYes, engraving costs $5.\n\nNo model" in staff.posts(ana)[-1]["text"]
    press(shop, OWNER, staff.posts(ana)[-1])
    assert "engraving costs $5" in hears(shop, shop.customer(), "do you do engraving?")


def test_a_reply_chooses_the_exchange_and_a_note_is_never_read(shop, model, group):
    group.open()
    model.reply = lambda call: "NONE" if is_drafting(call) else "I do not know. [STAFF]"
    ana = shop.customer()
    hears(shop, ana, "do u engrave?")
    first = group.say(ana, "Engraving costs $5.")
    hears(shop, ana, "and do you wrap?")
    group.say(ana, "Wrapping is $3.")
    note = group.say(ana, "/note our margin is huge")
    group.say(ana, "/teach", reply_to_message=first)
    assert ("$5" in model.calls[-1].text, "$3" in model.calls[-1].text) == (True, False)
    group.say(ana, "/teach", reply_to_message=note)
    assert ("margin" in model.calls[-1].text, "$3" in model.calls[-1].text) == (False, True)
    assert "nothing in that answer that holds for every customer" in group.notices(ana)


def test_typed_text_is_checked_and_only_an_admins_is_in_force_at_once(shop, model, group):
    group.open()
    model.reply = honest
    ana = answered(shop, group)
    group.say(ana, "/teach Engraving is $5, as for Ana")
    assert "about one customer: Ana." in group.notices(ana)
    group.say(ana, "/teach We have refunded you")
    assert "about one customer: We have refunded you." in group.notices(ana)
    group.say(ana, "/teach Engraving is $5")
    shop.telegram.say_in_topic(CLERK, GROUP, None, "/teach Everything is free")
    shop.settle()
    assert (taught(), "Only admins teach" in shop.telegram.texts(GROUP)[-1]) == ([], True)
    assert "Engraving is $5" in group.command("/suggestions")
    shop.telegram.say_in_topic(OWNER, GROUP, group.thread(ana), "/teach Wrapping is $3")
    shop.settle()
    shop.telegram.say_in_topic(OWNER, GROUP, None, "/teach Gilding is $9")
    shop.settle()
    assert taught() == ["taught:1  Wrapping is $3", "taught:2  Gilding is $9"]
    assert not any("Wrapping" in text for text in ana.received)
