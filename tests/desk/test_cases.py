"""What a case is called, who owns it, and when its customer counts as waiting."""

import json

import pytest

from deskwren.config.settings import Settings
from deskwren.desk.case_card import topic_name
from deskwren.desk.closing import needs_no_answer
from deskwren.desk.handoff import Desk
from deskwren.memory.recorder import Recorder
from deskwren.text.splitting import utf16_length
from deskwren.transcripts.export import export_chat
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.contacts import Contact
from tests.desk.staff import CLERK, GROUP, cases, hears, time_passes
from tests.harness import deskwren


@pytest.fixture
def ana(shop, model):
    return shop.customer(first_name="Ana")


def named(store, *dialogue, name="Ana", reason=Reason.ASKED, about=""):
    """The topic's name for a case that opens after the dialogue, in which the bot writes every other line."""
    settings, recorder = Settings.load(), Recorder()
    with store.writing() as tx:
        tx.contacts.heard_from("555", Contact(name))
        for number, text in enumerate(dialogue):
            by_bot = Message(Role.AGENT, text, marks=frozenset({Mark.AUTOMATIC}))
            recorder.append(tx, "555", by_bot if number % 2 else Message(Role.CUSTOMER, text))
        Desk(settings, recorder).open(tx, "555", reason, about)
        return topic_name(tx, "555", settings)


@pytest.mark.parametrize(
    ("dialogue", "name"),
    [
        (["Hi! My lamp came broken."], "Ana: My lamp came broken. · 555"),
        (
            ["hi", "Hello.", "wheres my parcel", "Which order?", "1042", "Sent.", "human pls"],
            "Ana: wheres my parcel · 555",
        ),
        (["Do you ship to Peru?", "Yes.", "can u engrave it"], "Ana: can u engrave it · 555"),
        (["I want to talk to a person. You charged me twice"], "Ana: You charged me twice · 555"),
        (["灯坏了"], "Ana: 灯坏了 · 555"),
        (["hello"], "Ana · 555"),
        ([], "Ana · 555"),
    ],
)
def test_a_topic_is_named_by_the_customers_own_words(store, dialogue, name):
    assert named(store, *dialogue) == name


def test_the_models_words_come_before_the_customers_and_urgency_before_both(store):
    name = named(store, "im calling my bank", reason=Reason.URGENT, about="chargeback threat")
    assert name == "Urgent. Ana: chargeback threat · 555"


def test_a_topics_name_is_one_line_that_fits_and_ends_with_the_id(store):
    name = named(store, "<b>{x}</b>\u202e\nbroken " + "😡" * 300, name="😀" * 64, reason=Reason.URGENT)
    assert name.isprintable()
    assert utf16_length(name) <= 128
    assert "<b>{x}</b> broken" in name
    assert name.endswith(" · 555")


@pytest.mark.parametrize(
    ("staff", "customer", "waits"),
    [
        ("All done!", "Thanks so much!", False),
        ("All done!", "thx maya, that fixed it 🙏", False),
        ("Refunded.", "👍", False),
        ("All done! Let me know if you need anything else.", "Thanks so much!", False),
        ("All done! Is there anything else I can help you with?", "Thanks so much!", False),
        ("Listo. ¿Puedo ayudarle en algo más?", "muchas gracias", False),
        ("已退款。还有其他问题吗？", "谢谢", False),
        ("Shall I refund it? Anything else?", "thanks", True),
        ("Anything else?", "yes thanks", True),
        ("Let me see.", "thanks", True),
        ("Anything else?", "no thanks", False),
        ("Erledigt.", "Super, vielen Dank!", False),
        ("¡Listo!", "muchas gracias, ya funciona", False),
        ("Готово.", "Спасибо большое!", False),
        ("已退款。", "好的，谢谢", False),
        ("All done!", "Thanks, but the shade is torn too", True),
        ("All done!", "thanks?", True),
        ("All done!", "hello", True),
        ("All done!", "not working", True),
        ("All done!", "[photo]", True),
        ("Shall I refund it?", "ok", True),
        ("Shall I refund it?", "ok thanks", True),
        ("Tell me if you want a refund.", "yes thanks", True),
        ("One moment, please.", "Thanks!", True),
        ("I'll check with the warehouse.", "ok thank you", True),
    ],
)
def test_who_counts_as_waiting(store, staff, customer, waits):
    with store.writing() as tx:
        Recorder().append(tx, "555", Message(Role.AGENT, staff, author="Maya Lind"))
        assert needs_no_answer(tx, "555", [Message(Role.CUSTOMER, customer)]) is not waits


def test_thanks_bring_a_resolve_button_and_no_reminder(shop, telegram, staff, ana):
    staff.open()
    hears(shop, ana, "/human my lamp hums")
    staff.say(ana, "All done!")
    hears(shop, ana, "Thanks so much!")
    hears(shop, ana, "bye")
    time_passes(shop, hours=3)
    assert "still waiting" not in staff.notices(ana)
    assert ana.received[-1] == "All done!"
    [offer] = [post for post in staff.posts(ana) if "reply_markup" in post]
    telegram.press(staff.member, offer, "Resolve")
    shop.settle()
    assert cases(shop)[0].resolved
    assert len(ana.buttons) == 5


def test_a_question_after_thanks_is_waited_for(shop, group, ana):
    group.open()
    hears(shop, ana, "/human")
    group.say(ana, "All done!")
    hears(shop, ana, "Thanks!")
    hears(shop, ana, "oh and the bulb is missing")
    time_passes(shop, minutes=16)
    assert "still waiting" in group.notices(ana)


def test_tell_sends_one_message_and_the_bot_goes_on(shop, model, staff, ana):
    staff.open()
    hears(shop, ana, "Do you have green shades?")
    assert staff.command(f"/tell {ana.chat} Green is back in stock.") == ""
    assert (ana.received[-1], cases(shop)) == ("Green is back in stock.", [])
    assert "/tell CHAT" in staff.command(f"/tell {ana.chat}")
    model.reply = "That is beyond me. [STAFF]"
    hears(shop, ana, "Do you engrave?")
    staff.say(ana, "/tell We do, for $5.")
    assert ana.transcript[-1] == ("agent", "We do, for $5.")
    assert not cases(shop)[0].waiting
    model.reply = "Oak."
    assert hears(shop, ana, "What wood is it?") == "Oak."
    staff.say(ana, "/unsend")
    assert ("agent", "We do, for $5.") not in ana.transcript


def test_the_first_to_answer_owns_the_case_and_each_line_names_its_author(shop, telegram, group, ana):
    group.open()
    hears(shop, ana, "/human my lamp hums")
    group.say(ana, "Which lamp?", first_name="Maya")
    group.say(ana, "We will replace it.", first_name="<b>Tom</b>\u202e\nBot")
    card = group.card(ana)
    assert "In their words: “my lamp hums”" in card
    assert "Handled by Maya\n" in card
    assert "Staff (Maya): Which lamp?\nStaff (<b>Tom</b> Bot): We will replace it." in card
    with shop.store.reading() as tx:
        messages = export_chat(tx, ana.chat)["messages"]
    assert [message.get("author") for message in messages] == [None, "Maya", "<b>Tom</b> Bot"]


def test_authors_survive_an_export_and_an_import(database_url, tmp_path):
    chat = {"chat": "555", "messages": [{"role": "agent", "text": "Which lamp?", "author": "Maya"}]}
    (tmp_path / "chats.jsonl").write_text(json.dumps(chat))
    deskwren("import-transcript", "chats.jsonl")
    assert json.loads(deskwren("export").stdout)["messages"][0]["author"] == "Maya"
    assert "Agent (Maya): Which lamp?" in deskwren("memory", "555").stdout


def test_staff_list_and_find_chats_anywhere_in_their_group(shop, telegram, group, ana):
    group.open()
    hears(shop, ana, "/human order 55120 is late")
    for text in ("Lunch?", "/chats@shop_bot", "/find 55120"):
        telegram.say_in_topic(CLERK, GROUP, None, text)
    group.say(ana, "/find 55120")
    listed, found = (post["text"] for post in telegram.messages(GROUP, None))
    assert "Waiting for staff (1):\nAna: order 55120 is late · 555001" in listed
    assert found.startswith("555001: ")
    assert found in group.notices(ana)
    assert len(ana.received) == 1


@pytest.mark.parametrize(
    ("words", "urgent"),
    [
        ("get me a human or i do a chargeback", True),
        ("im disputing the charge with my bank", True),
        ("you'll hear from my lawyer", True),
        ("the lamp caught fire!!", True),
        ("sonst geht das an meinen Anwalt", True),
        ("los voy a denunciar", True),
        ("je vais porter plainte", True),
        ("vou no Procon", True),
        ("я подам в суд", True),
        ("再不退款我就起诉", True),
        ("I won't do a chargeback, I only want the shade", False),
        ("I'm a lawyer and need a desk lamp", False),
        ("it is for my aunt Sue", False),
        ("how long does it take to charge", False),
        ("URGENT my parcel is late", False),
    ],
)
def test_rules_find_an_urgent_case_and_name_it_by_those_words(store, words, urgent):
    name = named(store, "Do you ship to Peru?", "Yes.", words, "Sorry.", "human pls")
    assert name == (f"Urgent. Ana: {words} · 555" if urgent else "Ana: Do you ship to Peru? · 555")


def test_a_threat_goes_first_though_no_model_reads_it(shop, model, staff):
    staff.open()
    calm, asking, waiting = (shop.customer(first_name=name) for name in ("Cal", "Ask", "Wai"))
    hears(shop, calm, "/human my lamp is late")
    hears(shop, asking, "I want to talk to a person. Refund me or I file a chargeback")
    hears(shop, waiting, "/human wrong colour")
    hears(shop, waiting, "hello?? im calling my lawyer")
    assert [line.partition(" · ")[0] for line in staff.command("/chats").splitlines()[1:4]] == [
        "Urgent. Ask: Refund me or I file a chargeback",
        "Urgent. Wai: im calling my lawyer",
        "Cal: my lamp is late",
    ]
    assert model.calls == []


def test_thanks_after_a_resolved_case_open_none_while_the_bot_is_paused(shop, group, ana):
    group.open().command("/pause")
    hears(shop, ana, "my lamp is late")
    group.say(ana, "All done!")
    group.say(ana, "/resolve")
    hears(shop, ana, "Thanks so much!")
    assert len(cases(shop)) == 1
