import json

import pytest

from deskwren.memory.facts.display import fact_lines
from deskwren.memory.recorder import Recorder
from deskwren.memory.service import current_facts
from deskwren.transcripts.export import export_chat
from deskwren.transcripts.link import link_chats
from deskwren_storage.slices import Slices
from tests.desk.staff import hears

SET = [
    "Name: Ana (set by staff)",
    "Email: ana@example.org (set by staff)",
    "Detail (shoe size): 38 (set by staff)",
]


def known(shop, chat):
    with shop.store.reading() as tx:
        return fact_lines(current_facts(tx, chat), "en")


@pytest.fixture
def ana(shop, group):
    group.open()
    ana = shop.customer(first_name="Ana")
    ana.first_message = ana.writes("I'm Ana Silva, my email is ana@exmaple.org, order 55120")
    shop.settle()
    hears(shop, ana, "/human")
    for command in ("name Ana", "Email: ana@example.org", "detail shoe size: 38", "remove #55120"):
        group.write(ana, f"/fact {command}")
    shop.settle()
    return ana


def test_staffs_facts_are_marked_wherever_they_are_shown(shop, model, group, ana):
    assert "\n".join(SET) in group.card(ana)
    memory = hears(shop, ana, "/memory")
    assert all(line in memory for line in SET)
    group.say(ana, "/resolve")
    hears(shop, ana, "Where will you write?")
    assert "email: ana@example.org (set by staff)" in model.replies[-1].system


def test_the_customer_can_still_change_one(shop, ana):
    hears(shop, ana, "My new email is silva@example.org")
    assert known(shop, ana.chat) == [SET[0], "Email: silva@example.org", SET[2]]


def test_they_survive_an_edit_a_rebuild_and_a_link(shop, telegram, ana):
    telegram.edit(ana.first_message, "I'm Ana Silva, email ana@old.example")
    shop.settle()
    assert "ana@old.example" in str(ana.transcript)
    assert known(shop, ana.chat) == SET
    with shop.store.writing() as tx:
        Recorder().rebuild_in_slices(Slices(tx), ana.chat)
    assert known(shop, ana.chat) == SET
    with shop.store.writing() as tx:
        link_chats(tx, Recorder(), ana.chat, "777")
    assert known(shop, "777") == SET


def test_they_survive_an_export_that_is_imported_twice(shop, group, ana):
    with shop.store.reading() as tx:
        exported = export_chat(tx, ana.chat) | {"chat": "777"}
    assert [one["value"] for one in exported["facts"] if one.get("by") == "staff"] == [
        "Ana",
        "ana@example.org",
        "38",
    ]
    for _ in range(2):
        group.upload("/import_transcript", "chats.jsonl", json.dumps(exported).encode())
        if group.owner.buttons:
            group.owner.presses(group.owner.buttons[0])
        shop.settle()
    assert known(shop, "777") == SET
    with shop.store.reading() as tx:
        assert export_chat(tx, "777")["staff_facts"] == exported["staff_facts"]


def test_a_bad_command_gets_one_sentence_and_changes_nothing(shop, group, ana):
    received = ana.received
    for command, answer in {
        "/fact colour red": "one of the kinds name, order, email, phone, detail",
        "/fact email": "Write /fact KIND VALUE",
        "/fact email tomorrow": "cannot be stored under “Email”",
        "/fact remove 99999": "has no fact “99999”",
    }.items():
        group.say(ana, command)
        assert answer in group.posts(ana)[-1]["text"]
    group.say(ana, "/fact detail card 4111 1111 1111 1111")
    assert "4111 1111" not in str(known(shop, ana.chat))
    assert ana.received == received
