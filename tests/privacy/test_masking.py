"""A card's number reaches no table, model or member of staff, whichever way it comes in."""

import pytest

from deskwren import Memory
from tests.privacy.traces import CARD, DIGITS, MASK, everything, leaks, on_disk

GROUP = -100123


def test_a_card_is_masked_in_the_inbox_before_its_turn(shop, model, caplog):
    ana = shop.open().customer()
    with model.hold() as gate:
        ana.writes("Hello")
        gate.wait_arrived()
        ana.writes(f"Charge {CARD}, expiry 12/29")
        shop.wait_until(lambda: not shop.telegram.unconfirmed)
        assert MASK in everything(shop.store)
        assert not leaks(everything(shop.store))
    shop.settle()
    assert ana.transcript[2] == ("customer", f"Charge {MASK}, expiry 12/29")
    assert not leaks(everything(shop.store), model.calls, caplog.text)


@pytest.mark.sqlite_only
def test_a_card_never_reaches_the_files(shop, database_url):
    shop.open().customer().says(f"Charge {CARD} or {DIGITS}")
    assert MASK.encode() in on_disk(database_url)
    assert not leaks(on_disk(database_url))


def test_a_card_is_masked_in_an_update_that_is_set_aside(shop, monkeypatch):
    monkeypatch.setattr("deskwren.worker.steps.LONGEST_RETRY_SECONDS", 0.01)
    shop.telegram.push({"message": {"text": f"My card is {CARD}"}})
    shop.open().settle()
    assert MASK in everything(shop.store)
    assert not leaks(everything(shop.store))


def test_a_card_is_masked_in_speech(shop, model):
    model.transcript = f"My card is {CARD}."
    ana = shop.open().customer()
    ana.says(None, voice=shop.telegram.file(b"OggS"))
    assert ana.transcript[0] == ("customer", f"My card is {MASK}.")
    assert not leaks(everything(shop.store), model.calls, ana.received)


def test_a_card_is_masked_in_an_edit(shop, model):
    ana = shop.open().customer()
    message = ana.writes("I will pay by card")
    shop.settle()
    shop.telegram.edit(message, f"I will pay by card {CARD}")
    ana.says("Got it?")
    assert ana.transcript[0] == ("customer", f"I will pay by card {MASK}")
    assert not leaks(everything(shop.store), model.calls)


@pytest.mark.parametrize("place", ["caption", "file name", "quote", "reply", "command"])
def test_a_card_is_masked_wherever_a_message_carries_it(shop, model, place):
    ana, file = shop.open().customer(), shop.telegram.file
    text, fields = {
        "caption": (None, {"photo": [file(b"\xff\xd8\xff")], "caption": f"Paid with {CARD}"}),
        "file name": (None, {"document": file(b"%PDF", f"visa {CARD}.pdf"), "caption": "See this"}),
        "quote": ("This one", {"quote": {"text": CARD, "position": 0}}),
        "reply": ("This one", {"reply_to_message": {"message_id": 90, "text": CARD}}),
        "command": (f"/human refund my card {CARD}", {}),
    }[place]
    ana.says(text, **fields)
    assert MASK.strip("[]") in str([ana.transcript, model.calls])
    assert not leaks(everything(shop.store), model.calls)


def test_a_card_is_masked_for_staff_and_from_staff(shop):
    shop.telegram.forum(GROUP)
    ana = shop.open(staff_group=GROUP).customer()
    ana.says("/human")
    ana.writes(f"Refund {CARD}")
    shop.settle()
    shop.telegram.say_in_topic(900, GROUP, *shop.telegram.topics(GROUP), f"Is your card {CARD}?")
    shop.settle()
    assert ana.received[-1] == f"Is your card {MASK}?"
    assert any(f"Refund {MASK}" in text for text in shop.telegram.texts(GROUP))
    assert not leaks(everything(shop.store), shop.telegram.texts(GROUP))


def test_a_card_that_the_model_read_off_a_photo_is_neither_stored_nor_sent(shop, model):
    model.reply = f"I see the card {CARD}."
    ana = shop.open().customer()
    ana.says(None, photo=[shop.telegram.file(b"\xff\xd8\xff")], caption="Is this right?")
    assert model.calls[0].images
    assert not leaks(everything(shop.store), ana.received)


def test_a_card_is_masked_in_the_library(store, model):
    with Memory.open(chat="42") as memory:
        memory.save_context({"input": f"Use {CARD}"}, {"output": f"Charging the card {DIGITS}."})
        memory.add_message("customer", f"My card was {CARD}", at="2024-01-01T10:00:00+00:00")
        assert memory.load_memory_variables({})["history"].count(MASK) == 3
    assert not leaks(everything(store))


def test_a_card_is_masked_in_the_terminal(store, model, cli):
    printed = cli("chat", "--show-prompt", lines=[f"Use {CARD}"])
    assert MASK in model.calls[0].text
    assert not leaks(everything(store), model.calls, printed)


@pytest.mark.parametrize(
    "texts",
    [[f"My order number is {DIGITS}"], [f"Ring +{DIGITS}"], ["My order number is", DIGITS]],
    ids=["cue", "plus", "cue in a message that still waits"],
)
def test_a_number_that_is_said_to_be_something_else_is_left_alone(shop, texts):
    ana = shop.customer()
    for text in texts:
        ana.writes(text)
    shop.open(burst_seconds=0.01).settle()
    assert [text for role, text in ana.transcript if role == "customer"] == texts


def test_the_answer_to_a_question_is_left_alone_from_then_on(shop, model):
    model.reply = "What is your order number?"
    ana = shop.open().customer()
    ana.says("It is late")
    model.reply = "Thank you."
    for text in (DIGITS, "ok", "ok", "ok", "ok", f"So, {DIGITS}?"):
        ana.says(text)
    assert ana.facts == {DIGITS}
    assert ana.transcript[-2] == ("customer", f"So, {DIGITS}?")


def test_a_number_that_fits_the_shops_pattern_is_left_alone(shop):
    ana = shop.open(order_pattern=r"45\d{14}").customer()
    ana.says(DIGITS)
    assert ana.transcript[0] == ("customer", DIGITS)


def test_a_loaded_orders_number_is_left_alone(shop, cli, tmp_path):
    (tmp_path / "orders.csv").write_text(f"order,email,status\n{DIGITS},ana@example.org,sent\n")
    cli("orders", "load", "orders.csv")
    ana = shop.open().customer()
    ana.says(CARD)
    assert ana.transcript[0] == ("customer", CARD)
