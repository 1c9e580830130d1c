"""Outbox operations and their stored JSON, which must not change between releases."""

import json
from typing import get_args

import pytest

from deskwren.channels.telegram.outbound.outbox import (
    Card,
    Correction,
    DeleteTopic,
    Export,
    Media,
    OutboxOp,
    RemoveButtons,
    Text,
    read_op,
)
from deskwren_storage.repositories.base import STAFF_SIDE
from tests.desk.staff import hears

BOLD = [{"type": "bold", "offset": 0, "length": 2}]
ROUTE = "1740000000 connection-1"

RELEASED = [
    ({"op": "text", "text": "Hi"}, Text("Hi")),
    ({"op": "text", "text": "Hi", "entities": []}, Text("Hi", entities=[])),
    (
        {"op": "text", "text": "Hi", "entities": BOLD, "fallback": "~~Hi~~", "route": ROUTE, "turn": "7"},
        Text("Hi", entities=BOLD, fallback="~~Hi~~", route=ROUTE, turn="7"),
    ),
    (
        {"op": "text", "text": "Send?", "keyboard": [[["Yes", "a1:yes"]]], "plain": True},
        Text("Send?", keyboard=[[["Yes", "a1:yes"]]], plain=True),
    ),
    ({"op": "text", "text": "Gone", "after_scrub": True}, Text("Gone", after_scrub=True)),
    ({"op": "text", "text": "Hi", "thread_id": 4}, Text("Hi", thread_id=4)),
    ({"op": "media", "kind": "voice", "file_id": "f"}, Media(kind="voice", file_id="f")),
    (
        {"op": "media", "kind": "photo", "file_id": "f", "text": "Hi", "entities": BOLD, "from_staff": True},
        Media("Hi", kind="photo", file_id="f", entities=BOLD, from_staff=True),
    ),
    ({"op": "card"}, Card()),
    ({"op": "export", "text": "Your data", "route": ROUTE}, Export("Your data", route=ROUTE)),
    ({"op": "remove_buttons", "message_id": 12}, RemoveButtons(12)),
    ({"op": "delete_topic", "thread_id": 4}, DeleteTopic(4)),
]
ADDED_SINCE = [
    ({"op": "correction", "origin": "9:4:17"}, Correction("9:4:17")),
    (
        {"op": "text", "text": "Hi", "origin": "9:4:17", "part": "text0"},
        Text("Hi", origin="9:4:17", part="text0"),
    ),
    ({"op": "text", "text": "Hi", "said": "Hi"}, Text("Hi", said="Hi")),
    ({"op": "text", "text": "Noted", "private": True}, Text("Noted", private=True)),
    ({"op": "text", "text": "Noted", "private": "5", "about": []}, Text("Noted", private="5", about=[])),
]


@pytest.mark.parametrize(("payload", "op"), RELEASED + ADDED_SINCE)
def test_an_operation_is_read_from_its_json_and_writes_the_same(payload, op):
    assert read_op(payload) == op
    assert json.loads(json.dumps(op.payload())) == payload


def test_every_type_has_an_example():
    assert {type(op) for _, op in RELEASED + ADDED_SINCE} == set(get_args(OutboxOp))


def test_a_field_from_a_newer_worker_is_ignored():
    assert read_op({"op": "text", "text": "Hi", "silent": True}) == Text("Hi")


def test_entries_that_the_release_left_waiting_are_sent(shop, telegram):
    ana, admin = shop.open(admins="900").customer(), shop.customer(900)
    hears(shop, ana, "/human")
    file_id = telegram.file(b"data")["file_id"]
    with shop.store.writing() as tx:
        for payload in (
            {"op": "text", "text": "Hi there", "entities": BOLD, "from_staff": True},
            {"op": "media", "kind": "document", "file_id": file_id, "text": "", "entities": []},
            {"op": "export", "text": "Your data"},
        ):
            tx.outbox.add(ana.chat, payload)
        tx.outbox.add(STAFF_SIDE + ana.chat, {"op": "text", "text": "Still waiting", "plain": True})
    shop.settle()
    text, file, export = telegram.messages(ana.id)[1:]
    assert (text["text"], text["entities"]) == ("Hi there", BOLD)
    assert file["document"]["file_id"] == file_id
    assert "caption" not in file
    assert (export["caption"], export["document"]["file_name"]) == ("Your data", "my-data.json")
    assert admin.received[-1].endswith("Still waiting")
