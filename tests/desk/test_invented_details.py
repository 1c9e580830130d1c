"""The check as part of a turn. Its rules are tested in tests/turn/test_grounding.py."""

import pytest

from deskwren.memory.recorder import Recorder
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.repositories.desk.cases import Reason
from tests.desk.staff import cases, hears

INVENTIONS = {
    "5512099": "That is order {}.",
    "ZX99887766": "Its tracking number is {}.",
    "help@lamps.example": "Write to {}.",
    "+1 415 555 0199": "Call {}.",
    "https://lamps.example/track": "See {} for more.",
    "$17.35": "That costs {}.",
}


def test_an_invention_of_any_kind_is_asked_about_once_more(shop, model, group):
    group.open()
    ana = shop.customer()
    for detail, frame in INVENTIONS.items():
        answers = [frame.format(detail), "Let us see."]
        model.reply = lambda call, answers=answers: answers.pop(0)
        assert hears(shop, ana, "What now?") == "Let us see."
        assert f"stand in no source: {detail}" in model.replies[-1].system
    assert cases(shop) == []


def test_a_second_invention_gets_a_safe_answer_and_a_flag(shop, model, staff):
    staff.open()
    ana = shop.customer()
    model.reply = lambda call: f"That costs $1{call.number}.35."
    assert hears(shop, ana, "How much?").startswith("I cannot confirm those details")
    assert len(model.replies) == 2
    assert ".35" not in str(ana.transcript)
    assert [(case.reason, case.silent) for case in cases(shop)] == [(Reason.UNSOURCED, False)]
    assert "could not back up" in staff.card(ana)


def test_with_no_staff_the_safe_answer_promises_nobody(shop, model):
    model.reply = "That costs $17.35."
    answer = hears(shop, shop.open().customer(), "How much?")
    assert "cannot confirm" in answer
    assert "No staff can be reached" in answer


def test_each_source_backs_a_reply_at_the_first_call(shop, model, group, tmp_path):
    persona = tmp_path / "persona.txt"
    persona.write_text("You sell lamps. Our phone is +1 415 555 0100.")
    group.open(persona=persona, strategy="window", window_turns=1).stock()
    ana = shop.customer()
    hears(shop, ana, "/human I paid $20.15 for a cable")
    group.say(ana, "See https://lamps.example/cables")
    group.say(ana, "/resolve")
    exchanges = {
        "How can I call you?": "On +1 415 555 0100.",
        "Order 0071042, ana@example.org": "Order 0071042 of ana@example.org travels as LP48120937.",
        "Can I return a lamp?": "Yes, a return label costs $6.50.",
        "Say that again": "It is $6.50.",
        "And all together?": "All together that is $105.65.",
        "That link again?": "It is https://lamps.example/cables",
    }
    for question, model.reply in exchanges.items():
        assert hears(shop, ana, question) == model.reply
    assert len(model.replies) == len(exchanges)


def test_another_chats_order_and_an_article_that_is_not_shown_are_no_source(shop, model, group):
    group.open(knowledge_tokens=0).stock()
    hears(shop, shop.customer(), "Order 0071042, ana@example.org")
    for model.reply in ("It travels as LP48120937.", "A bulb is $6.50."):
        assert "cannot confirm" in hears(shop, shop.customer(), "What now?")


def test_the_summary_is_no_source(shop, model):
    ana = shop.open(strategy="summary").customer()
    model.summary = model_says = "A refund of $17.35 is due."
    hears(shop, ana, "My lamp hums")
    shop.wait_until(lambda: ana.summary)
    model.reply = model_says
    assert "cannot confirm" in hears(shop, ana, "What now?")
    assert model_says in model.replies[-2].system


@pytest.mark.parametrize(("marks", "passes"), [({Mark.AUTOMATIC}, False), (set(), True)])
def test_an_earlier_reply_is_a_source_only_if_staff_wrote_it(shop, store, model, marks, passes):
    ana = shop.open().customer()
    hears(shop, ana, "My lamp hums")
    model.reply = "A refund of $17.35 is due."
    with store.writing() as tx:
        Recorder().append(tx, ana.chat, Message(Role.AGENT, model.reply, marks=frozenset(marks)))
    assert (hears(shop, ana, "What now?") == model.reply) == passes
    assert model.reply in model.replies[-1].text
