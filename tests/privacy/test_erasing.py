"""`/forget`, `deskwren forget` and `Memory.clear`."""

import random
import re
import sqlite3
from contextlib import closing

import pytest

from deskwren import Memory
from deskwren_storage.records import Message, Role
from tests.privacy.traces import CHAT_TABLES, TABLES, everything, on_disk, rows, tables_of

GROUP = -100123
ERASED = "Done. I have erased our conversation and all that I knew about you."


@pytest.fixture(params=["/forget", "deskwren forget", "Memory.clear"])
def erase(request, cli):
    def erase(customer):
        if request.param == "/forget":
            customer.says("/forget")
            assert customer.presses("Erase") == ERASED
        elif request.param == "deskwren forget":
            cli("forget", customer.chat, "--yes")
        else:
            with Memory.open(chat=customer.chat) as memory:
                memory.clear()

    return erase


@pytest.fixture
def zelda(shop, model):
    """A customer with facts, a summary, an edit, a file, a case and a staff topic."""
    model.summary = "Zelda has a quokka."
    shop.telegram.forum(GROUP)
    zelda = shop.open(staff_group=GROUP, strategy="summary").customer(first_name="Zelda")
    first = zelda.writes("I'm Zelda Quartz, zelda@example.org, order 1042. Do you sell quokka food?")
    zelda.waits_for(1)
    shop.wait_until(lambda: zelda.summary)
    shop.telegram.edit(first, "I'm Zelda Quartz, zelda@example.org, order 1043")
    zelda.says(None, document=shop.telegram.file(b"%PDF", "quokka.pdf"))
    zelda.says("/memory")
    zelda.says("/human")
    shop.settle()
    shop.telegram.say_in_topic(900, GROUP, *shop.telegram.topics(GROUP), "/remind 2d feed the quokka")
    shop.settle()
    return zelda


def test_a_chat_is_erased_everywhere_and_no_other_is(shop, model, zelda, erase):
    model.summary = "Bo ordered."
    bo = shop.customer()
    bo.says("My order is 7788")
    assert {"facts", "terms", "revisions", "cases", "promises", "topics"} <= tables_of(shop.store, zelda.chat)
    erase(zelda)
    shop.settle()
    shop.wait_until(lambda: not tables_of(shop.store, zelda.chat))
    assert not re.search(rf"zelda|quokka|\b{zelda.chat}\b", everything(shop.store))
    assert shop.telegram.topics(GROUP) == {}
    assert bo.facts == {"7788"}


@pytest.mark.sqlite_only
def test_no_byte_of_its_text_stays_in_the_files(shop, database_url, zelda, erase):
    assert b"quokka" in on_disk(database_url)
    erase(zelda)
    assert not re.search(b"zelda|quokka", on_disk(database_url))


@pytest.mark.parametrize("table", CHAT_TABLES)
def test_erasing_knows_every_table_that_has_a_chat(store, table):
    required = dict(re.findall(r"^\s*(\w+) (\w+) (?:NOT NULL|PRIMARY KEY)(?! DEFAULT)", TABLES[table], re.M))
    values = ["42" if kind == "TEXT" else 1 for kind in required.values()]
    with store.writing() as tx:
        insert = f"INSERT INTO {table} ({', '.join(required)}) VALUES ({', '.join('?' * len(values))})"
        tx.chats._sql.run(insert, *values)
    assert tables_of(store, "42") == {table}
    with store.writing() as tx:
        assert tx.chats.has_traces("42") or table == "claims"
        tx.chats.erase("42")
    assert tables_of(store, "42") == set()


def interleave(store):
    """Rows that come and go in many chats move between pages, and leave copies that no delete reaches."""
    choose = random.Random(1)
    with store.writing() as tx:
        for _ in range(3000):
            number = choose.randrange(40)
            chat, word = str(number), "secret" if number % 2 else "kept"
            tx.chats.ensure(chat)
            stored = tx.messages.add(
                chat, Message(Role.CUSTOMER, f"{word} " * choose.randrange(1, 120), tx.now)
            )
            tx.terms.add(chat, [(stored.place, {word + "x" * choose.randrange(90): 1})])
    for number in range(1, 40, 2):
        with store.writing() as tx:
            tx.chats.erase(str(number))


@pytest.mark.sqlite_only
def test_no_byte_stays_of_chats_that_were_interleaved_with_many(store, database_url):
    interleave(store)
    with Memory.open(chat="1") as memory:
        memory.clear()
    assert b"secret" not in on_disk(database_url)
    assert b"kept" in on_disk(database_url)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("by", ["the night", "deskwren forget"])
def test_a_large_database_loses_its_last_scraps_later(shop, database_url, monkeypatch, cli, by):
    monkeypatch.setattr("deskwren_storage.engine.sqlite.QUICK_VACUUM_BYTES", 0)
    interleave(shop.store)
    assert shop.store.purge_deleted()
    assert b"secret" in on_disk(database_url)
    if by == "the night":
        now = shop.clock()
        shop.clock.advance(days=1, hours=4 - now.hour, minutes=-now.minute)
        shop.open().wait_until(lambda: not rows(shop.store, "SELECT 1 FROM state WHERE name = 'unscrubbed'"))
    else:
        cli("forget", "30", "--yes")
    assert b"secret" not in on_disk(database_url)


@pytest.mark.sqlite_only
def test_a_reader_in_the_way_is_named_and_the_worker_finishes_the_job(shop, database_url, cli):
    with Memory.open(chat="42") as memory:
        memory.add_message("customer", "quokka")
    with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM messages").fetchall()
        assert "the worker will clear it" in cli("forget", "42", "--yes").err
    assert b"quokka" in on_disk(database_url)
    shop.open().wait_until(lambda: b"quokka" not in on_disk(database_url))


def test_nothing_is_erased_without_the_confirming_tap(shop):
    ana, bo = shop.open().customer(), shop.customer()
    ana.says("My order is 1042")
    ana.says("/forget")
    question = ana.last
    shop.telegram.press(bo.id, question, "Erase")
    assert ana.presses("Cancel") == "Nothing was erased."
    shop.telegram.press(ana.id, question, "Erase")
    shop.settle()
    assert ana.facts == {"1042"}


def test_the_command_needs_a_yes_and_a_chat_that_exists(store, cli):
    with Memory.open(chat="-100123") as memory:
        memory.add_message("customer", "hello")
    assert "add --yes" in cli("forget", "-100123", fails=True).err
    assert "There is no chat 7" in cli("forget", "7", "--yes", fails=True).err
    assert cli("forget", "-100123", "--yes").out == "Chat -100123 is erased.\n"


def test_a_message_right_after_the_tap_is_answered_and_a_second_tap_spares_it(shop, model):
    ana = shop.open().customer()
    ana.says("I'm Zelda Quartz")
    ana.says("/forget")
    # The double hands out one batch only once this block has let go of its lock.
    with shop.telegram._changed:
        question = ana.last
        shop.telegram.press(ana.id, question, "Erase")
        ana.writes("A fresh start")
        shop.telegram.press(ana.id, question, "Erase")
    shop.settle()
    assert ana.received[2:] == [ERASED, "Reply 2."]
    assert ana.transcript == [("customer", "A fresh start"), ("agent", "Reply 2.")]
    assert "Zelda" not in model.replies[-1].text


def test_a_summary_under_way_does_not_bring_the_chat_back(shop, model, erase):
    model.summary = lambda call: "Zelda wrote." if "Zelda" in call.text else "Somebody wrote."
    ana = shop.open(strategy="summary").customer()
    with model.hold("memory-model") as gate:
        ana.says("I'm Zelda Quartz")
        gate.wait_arrived()
        erase(ana)
        ana.says("A fresh start")
    shop.wait_until(lambda: len(rows(shop.store, "SELECT 1 FROM usage WHERE purpose = 'summary'")) >= 2)
    assert "zelda" not in everything(shop.store)


@pytest.mark.parametrize("message", ["text", "voice"])
def test_a_turn_under_way_does_not_bring_the_chat_back(shop, model, cli, message):
    model.reply = model.transcript = "Zelda Quartz"
    ana = shop.open().customer()
    with model.hold() as gate:
        if message == "voice":
            ana.writes(None, voice=shop.telegram.file(b"OggS"))
        else:
            ana.writes("I'm Zelda Quartz")
        gate.wait_arrived()
        cli("forget", ana.chat, "--yes")
    shop.restart()
    assert (ana.received, tables_of(shop.store, ana.chat)) == ([], set())


def test_a_failing_send_under_way_does_not_bring_the_topic_back(shop, zelda, cli):
    with shop.telegram.hold("sendMessage", chat_id=zelda.id) as gate:
        shop.telegram.say_in_topic(900, GROUP, *shop.telegram.topics(GROUP), "Hello Zelda")
        gate.wait_arrived()
        shop.telegram.block(zelda.id)
        cli("forget", zelda.chat, "--yes")
    shop.restart().settle()
    assert (shop.telegram.topics(GROUP), tables_of(shop.store, zelda.chat)) == ({}, set())


def test_a_topic_that_is_being_made_is_deleted_too(shop, cli):
    shop.telegram.forum(GROUP)
    ana = shop.open(staff_group=GROUP).customer()
    with shop.telegram.hold("createForumTopic") as gate:
        ana.says("/human")
        gate.wait_arrived()
        cli("forget", ana.chat, "--yes")
    shop.restart().settle()
    assert shop.telegram.topics(GROUP) == {}


def test_neither_a_repeated_update_nor_an_edit_brings_a_message_back(shop, cli):
    ana = shop.customer()
    shop.telegram.restart_update_ids(70)
    message = ana.writes("I'm Zelda Quartz")
    shop.open().settle()
    cli("forget", ana.chat, "--yes")
    shop.telegram.restart_update_ids(70)
    shop.telegram.push({"message": message})
    shop.telegram.edit(message, "I'm Zelda Q.")
    shop.restart().settle()
    assert "zelda" not in everything(shop.store)


def test_its_updates_that_could_not_be_read_are_erased_too(shop, monkeypatch, erase):
    monkeypatch.setattr("deskwren.worker.steps.LONGEST_RETRY_SECONDS", 0.01)
    ana = shop.customer(55)
    shop.telegram.push({"message": {"chat": {"id": 55}, "text": "quokka"}})
    shop.telegram.push({"message": {"chat": {"id": 555}, "text": "wombat"}})
    shop.open().settle()
    assert "quokka" in everything(shop.store)
    erase(ana)
    assert "quokka" not in everything(shop.store)
    assert "wombat" in everything(shop.store)


def test_staff_are_told_of_a_topic_that_the_bot_may_not_delete(shop, zelda, cli):
    shop.telegram.forum(GROUP, can_delete_messages=False)
    assert "will delete its staff topic" in cli("forget", zelda.chat, "--yes").out
    shop.settle()
    assert "Please delete it yourself" in shop.telegram.texts(GROUP)[-1]
