"""The conversations that the benchmarks play, and which facts they expect a prompt to show."""

import json

import pytest

from benchmarks.conversations import SOURCES, TURNS, Label, load, standing_in

CHAT = {
    "messages": [
        {"role": "agent", "text": "Welcome."},
        {"role": "customer", "text": "Order 5521 is late."},
        {"role": "customer", "text": "Write to old@example.org, no, new@example.org"},
        {"role": "agent", "text": "Noted."},
        {"role": "customer", "text": "And order 7730."},
        {"role": "agent", "text": "Noted too."},
        {"role": "customer", "text": "Bye."},
    ],
    "gold": {"order": ["5521", "7730"], "email": ["new@example.org", "old@example.org"]},
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "facts").mkdir()
    for name in SOURCES.values():
        (tmp_path / name).write_text(f"{json.dumps(CHAT)}\n" * (TURNS // 2))
    return tmp_path


def test_runs_of_messages_are_paired_into_turns(folder):
    turns = load(folder, 1)[0].turns
    assert [turn.agent for turn in turns] == ["Noted.", "Noted too."] * (TURNS // 2)
    assert turns[0].customer.splitlines() == [message["text"] for message in CHAT["messages"][1:3]]


def test_every_earlier_order_and_only_the_latest_email_are_expected(folder):
    conversation = load(folder, 1)[0]
    assert conversation.facts_before(0) == []
    assert {label.value for label in conversation.facts_before(1)} == {"5521", "new@example.org"}
    assert {label.value for label in conversation.facts_before(9)} == {"5521", "7730", "new@example.org"}


def test_a_phone_is_shown_however_it_is_punctuated():
    phone, order = Label("phone", "+1 (202) 555-0147"), Label("order", "#W5521")
    assert standing_in("phone: 2025550147, order: w5522", [phone, order]) == (phone,)


def test_a_name_inside_an_address_is_not_shown():
    name = Label("name", "Ana Ruiz")
    assert standing_in("ana.ruiz@example.org", [name]) == ()
    assert standing_in("I am ANA  RUIZ.", [name]) == (name,)


def test_too_little_data_is_refused(folder):
    with pytest.raises(SystemExit, match="ask for fewer"):
        load(folder, 2)
    with pytest.raises(SystemExit, match="give the folder"):
        load(folder / "elsewhere", 1)
