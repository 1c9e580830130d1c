"""Every field of the Bot API's Message: what a person sends is read, or they are told.

The names in message_fields.json are those of Bot API 10.1 (see tests/doubles/botapi.py).
"""

import json
from pathlib import Path

import pytest

from tests.desk.staff import Group, hears
from tests.doubles.chats import rich
from tests.doubles.entities import text_link
from tests.privacy.traces import CARD, MASK, everything, leaks

URL = "https://shop.example/lamp?id=7"
PLACE = {"latitude": 52.5, "longitude": 13.4}
TASKS = [{"id": 1, "text": "Mug", "completion_date": 1}, {"id": 2, "text": "Plate"}]

READ = {
    "text": ("Hello", "Hello"),
    "rich_message": (rich({"type": "heading", "text": "Late"}, "QP-552019"), "Late\nQP-552019"),
    "contact": ({"first_name": "Bo", "phone_number": "+15550100"}, "[contact: Bo, phone +15550100]"),
    "location": (PLACE, "[location: 52.5, 13.4]"),
    "venue": (
        {"location": PLACE, "title": "Depot", "address": "1 Elm"},
        "[location: Depot 1 Elm 52.5, 13.4]",
    ),
    "checklist": ({"title": "Missing", "tasks": TASKS}, "[checklist] Missing\n☑ Mug\n- Plate"),
    "checklist_tasks_added": ({"tasks": TASKS[1:]}, "[checklist] - Plate"),
    "poll": ({"question": "Which?", "options": [{"text": "Red"}]}, "[poll] Which?\n- Red"),
    "poll_option_added": ({"option_text": "Blue"}, "[poll option] Blue"),
    "dice": ({"emoji": "🎲", "value": 4}, "[dice 🎲 4]"),
    "game": ({"title": "Darts", "description": "Play"}, "[game: Darts, Play]"),
    "invoice": ({"title": "Lamp", "description": "Red"}, "[invoice: Lamp, Red]"),
}
FILES = ["animation", "audio", "document", "photo", "sticker", "video", "video_note", "voice"]
UNREAD = [
    "live_photo",
    "paid_media",
    "story",
    "giveaway",
    "giveaway_winners",
    "passport_data",
    "web_app_data",
]
FIELDS = json.loads(Path(__file__).with_name("message_fields.json").read_text(encoding="utf-8"))


def test_every_field_has_one_place():
    assert len(FIELDS["all"]) == len(set(FIELDS["all"]))
    assert sorted([*READ, *FILES, *UNREAD, *FIELDS["notices"], *FIELDS["details"]]) == sorted(FIELDS["all"])


def test_a_customers_message_is_read_or_answered_politely(shop, telegram, ana):
    for kind, (value, words) in READ.items():
        telegram.say(ana.id, value if kind == "text" else None, **{kind: value} if kind != "text" else {})
        shop.settle()
        assert ana.transcript[-2][1] == words
        assert ana.received[-1].startswith("Reply")
    for kind in FILES:
        file = telegram.file(b"data")
        assert hears(shop, ana, None, **{kind: [file] if kind == "photo" else file}), kind
    for kind in [*UNREAD, "hologram"]:
        assert "cannot open" in hears(shop, ana, None, **{kind: {"id": 1}}), kind
    assert "cannot open" in hears(shop, ana, None)


def test_only_service_notices_are_skipped(shop, telegram, model):
    group = Group(shop).open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    before = len(group.posts(ana))
    for kind in FIELDS["notices"]:
        ana.writes(None, **{kind: {}})
        group.write(ana, None, **{kind: {}})
    shop.settle()
    assert (len(ana.received), len(group.posts(ana)), ana.transcript) == (1, before, [])


def test_a_staff_message_is_delivered_or_staff_are_told(shop, telegram):
    group = Group(shop).open()
    ana = shop.customer()
    hears(shop, ana, "/human")
    sent = {kind: value for kind, (value, _) in READ.items() if kind != "text"}
    sent |= {kind: [telegram.file(b"x")] if kind == "photo" else telegram.file(b"x") for kind in FILES}
    for kind, value in (sent | {kind: {"id": 1} for kind in [*UNREAD, "hologram"]}).items():
        delivered, told = len(telegram.messages(ana.id)), group.notices(ana).count("not delivered")
        group.say(ana, None, **{kind: value})
        delivered, told = (
            len(telegram.messages(ana.id)) - delivered,
            group.notices(ana).count("not delivered") - told,
        )
        assert delivered + told == 1, kind
        assert delivered or kind not in ("rich_message", *FILES)


def test_all_that_a_business_owner_sends_is_remembered(shop, telegram, ana, owner):
    connection = telegram.connect_business(owner.id)
    telegram.say_business(connection, ana.id, None, by_owner=True, rich_message=rich("It left today"))
    telegram.say_business(connection, ana.id, None, by_owner=True, hologram={})
    shop.settle()
    assert ana.transcript == [("agent", "It left today"), ("agent", "[unsupported message]")]


def test_a_rich_message_can_be_edited_quoted_and_hold_pictures(shop, telegram, model, ana, owner):
    photos = [{"type": "photo", "photo": [telegram.file(b"\xff\xd8\xff")]} for _ in range(2)]
    message = telegram.say_rich(ana.id, "Write to ana@exmaple.org", {"type": "collage", "blocks": photos})
    shop.settle()
    assert len(telegram.downloads) == 2
    telegram.push({"edited_message": message | {"rich_message": rich("Write to ana@example.org")}})
    quoted = {"message_id": 77, "rich_message": rich("Lamps are half price")}
    hears(shop, ana, "Is this true?", reply_to_message=quoted)
    assert ana.facts == {"ana@example.org"}
    assert "Lamps are half price" in model.replies[-1].system
    hears(shop, ana, "/human")
    assert sum("photo" in post for post in telegram.messages(owner.id)) == 2


def test_model_memory_and_staff_get_a_hidden_address(shop, model, ana, owner):
    text = "👍 Do you have this one in red?"
    ana.says(text, entities=[text_link(text, "this one", URL)])
    expected = f"👍 Do you have this one ({URL}) in red?"
    assert ana.transcript[0][1] == model.replies[0].dialogue[-1][1] == expected
    hears(shop, ana, "/human")
    assert expected in owner.received[0]
    hears(shop, ana, "Or this?", link_preview_options={"url": URL})
    assert f"Or this? ({URL})" in owner.received[-1]


@pytest.mark.parametrize("form", ["runs", "label", "address", "beside"])
def test_a_card_in_formatting_never_reaches_the_inbox(shop, store, telegram, model, ana, form):
    with model.hold() as gate:
        if form == "runs":
            telegram.say_rich(ana.id, ["Charge ", {"type": "bold", "text": CARD[:14]}, CARD[14:]])
        else:
            text = "Charge this" if form == "address" else f"Charge {CARD}"
            url = f"{URL}&card={CARD.replace(' ', '')}" if form == "address" else URL
            ana.writes(text, entities=[text_link(text, CARD[:7] if form == "label" else "Charge", url)])
        gate.wait_arrived()
        assert not leaks(everything(store))
    shop.settle()
    assert MASK in ana.transcript[0][1]
    assert form == "runs" or URL in ana.transcript[0][1]


@pytest.mark.parametrize("across", [True, False], ids=["row", "column"])
def test_a_card_split_over_table_cells_never_reaches_the_inbox(shop, store, telegram, model, ana, across):
    cells = [{"text": text} for text in ("Visa", *CARD.split())]
    with model.hold() as gate:
        telegram.say_rich(ana.id, {"type": "table", "cells": [cells] if across else [[one] for one in cells]})
        gate.wait_arrived()
        with store.reading() as tx:
            [entry] = tx.inbox.waiting(ana.chat)
        assert CARD.split()[1] not in json.dumps(entry.payload["message"]["rich_message"]).replace(MASK, "")
    shop.settle()
    assert ana.transcript[0][1] == (f"Visa | {MASK}" if across else f"Visa\n{MASK}")


def test_an_unknown_command_with_text_is_a_message(shop, ana):
    assert ana.says("/track order QP-552019") == "Reply 1."
    assert ana.facts == {"QP-552019"}
    assert "don't know that command" in ana.says("/track")


@pytest.mark.parametrize("name", ["orders", "pause", "note"])
def test_a_customers_text_after_the_name_of_a_staff_command_is_a_message(shop, ana, name):
    assert ana.says(f"/{name} my order QP-552019 has not arrived") == "Reply 1."
    assert ana.facts == {"QP-552019"}
    assert ana.says("Hello?") == "Reply 2."
