from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from deskwren.memory.recorder import Recorder
from deskwren_storage.engine.urls import connect
from deskwren_storage.records import Kind, Message, Role
from deskwren_storage.repositories.memory.facts import Removal
from tests.harness import deskwren

pytestmark = pytest.mark.usefixtures("loaded")

CHAT = """\
Customer: Hi!
Agent: Hello.
Customer: I'm Ana Silva.
Customer: Do you sell lamps?
Agent: We do, in walnut.
Customer: Where is order 1042? My email is ana@example.org
Agent: On its way.
Customer: Sorry, my email is ana.silva@example.net now
Agent: Noted.
Customer: thanks
"""


@pytest.fixture
def imported():
    Path("ana.txt").write_text(CHAT)
    deskwren("import-transcript", "ana.txt", "--chat", "501")


def test_each_question_has_only_the_memory_of_its_time(model, imported, evaluate):
    lines = evaluate("--from-chats", 10)
    assert [(one["turns"], one["original_reply"], one["correct"]) for one in lines] == [
        (["I'm Ana Silva.\nDo you sell lamps?"], "We do, in walnut.", None),
        (["Where is order 1042? My email is ana@example.org"], "On its way.", None),
        (["Sorry, my email is ana.silva@example.net now"], "Noted.", None),
    ]
    first, second, third = model.replies
    assert [word for word in ("walnut", "1042", "ana@", "ana.silva") if word in first.text] == []
    assert all(word in second.system for word in ("Ana Silva", "ana@example.org", "LP48120937"))
    assert "walnut" in second.text
    assert "ana.silva" not in second.text
    assert "On its way" not in second.text
    assert "Reply" not in "".join(text for _, text in third.dialogue)


def test_the_latest_questions_are_taken_and_can_be_a_baseline(model, imported, evaluate):
    deskwren("chat", "--chat", "502", stdin="Do you ship?\n[photo]")
    lines = evaluate("--from-chats", 2)
    assert [one["id"].partition("/")[0] for one in lines] == ["502", "501"]
    assert "ana.silva" in lines[1]["turns"][0]
    Path("before.jsonl").write_text(deskwren("eval", "--from-chats", 2, "--json").stdout)
    model.reply = "What is your order number?"
    out = deskwren("eval", "--from-chats", 2, "--baseline", "before.jsonl", fails=True).stdout
    assert "1 worse" in out
    assert "re-asks order" in out


def test_a_later_summary_is_not_used_and_a_removed_fact_stays_removed(model, store, evaluate):
    with store.writing() as tx:
        for minute, text in enumerate(["My phone is +1 415 555 0123", *(f"Question {n}?" for n in range(8))]):
            at = tx.now - timedelta(minutes=60 - minute)
            Recorder().insert(tx, "501", Message(Role.CUSTOMER, text + " Tell me more." * 10, at))
            last = Recorder().insert(tx, "501", Message(Role.AGENT, "Well. " * 30, at))
        tx.summaries.advance("501", tx.summaries.get("501"), "What came later.", last.place)
        [phone] = tx.facts.all("501")
        tx.facts.remove("501", Removal(Kind.PHONE, phone.key, tx.now))
    model.summary = "Made for the replay."
    lines = evaluate("--from-chats", 2, DESKWREN_BUFFER_TOKENS="200")
    assert all("Made for the replay." in call.system for call in model.replies)
    assert not any("What came later" in call.text for call in model.calls)
    assert not any("555" in call.system for call in model.replies)
    assert "Question 6" not in model.summaries[0].text
    assert sum("Question 0" in call.text for call in model.summaries) == 1
    assert sum(one["calls"] for one in lines) == len(model.calls)


def test_a_chat_from_before_mentions_were_stored_is_read_again(model, imported, database_url, evaluate):
    with closing(connect(database_url)) as database, database.writing() as sql:
        sql.run("DELETE FROM mentions")
        sql.run("UPDATE chats SET mentions_missing = 1")
    evaluate("--from-chats", 2)
    assert "Ana Silva" in model.replies[0].system
