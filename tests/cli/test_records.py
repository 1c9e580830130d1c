"""`deskwren memory` and `deskwren export`."""

import json
from datetime import datetime

import pytest

from deskwren import Memory


@pytest.fixture
def chats(database_url, model):
    model.summary = "Ana waits for a lamp."
    with Memory.open(chat="-100123", strategy="summary") as ana:
        ana.save_context({"input": "I'm Ana Silva, order 1042, ana@exmaple.org"}, {"output": "Thanks."})
        ana.load_memory_variables({})
        ana.add_message("customer", "Sorry, ana@example.org\x1b[2J")
    with Memory.open(chat="a b'c") as li:
        li.add_message("customer", "我叫李明\n你好")


def test_memory_shows_one_chats_summary_facts_and_recent_turns(cli, chats):
    out = cli("memory", "-100123").out
    assert "Ana waits for a lamp." in out
    assert "order: 1042 (Order of Ana Silva" in out
    assert "ana@exmaple.org (not current)" in out
    assert "Customer: Sorry, ana@example.org" in out
    assert "\x1b" not in out
    assert "李明" not in out


def test_export_holds_the_summary_the_facts_and_even_summarised_messages(cli, chats):
    chat = json.loads(cli("export", "-100123").out)
    assert (chat["chat"], chat["summary"]) == ("-100123", "Ana waits for a lamp.")
    assert {(fact["kind"], fact["value"], fact["current"]) for fact in chat["facts"]} == {
        ("name", "Ana Silva", True),
        ("order", "1042", True),
        ("email", "ana@exmaple.org", False),
        ("email", "ana@example.org", True),
    }
    assert all(fact["value"] in fact["quote"] for fact in chat["facts"])
    assert [message["role"] for message in chat["messages"]] == ["customer", "agent", "customer"]
    assert all(datetime.fromisoformat(message["at"]).tzinfo for message in chat["messages"])


def test_export_writes_a_line_for_each_chat(cli, chats):
    ana, li = map(json.loads, cli("export").out.splitlines())
    assert (ana["chat"], li["chat"]) == ("-100123", "a b'c")
    assert li["messages"][0]["text"] == "我叫李明\n你好"


def test_an_empty_database_exports_nothing(cli, database_url):
    assert cli("export").out == ""


@pytest.mark.parametrize("command", ["memory", "export"])
def test_an_unknown_chat_is_an_error(cli, database_url, command):
    out, err = cli(command, "777", fails=True)
    assert out == ""
    assert "no chat 777" in err
