"""Who gets a chat's data, and for how long it is kept."""

import asyncio
import json
import stat
from datetime import timedelta

import pytest

from deskwren import Memory
from deskwren.worker.cleanup import delete_expired, erase_idle
from deskwren_storage.store import Store
from tests.privacy.traces import everything, rows, tables_of

GROUP = -100123


def test_a_customer_gets_their_own_data_as_a_file_without_staffs_notes(shop):
    shop.telegram.forum(GROUP)
    ana, bo = shop.open(staff_group=GROUP).customer(), shop.customer()
    bo.says("My order is 7788")
    ana.says("My order is 1042, 谢谢")
    ana.says("/human")
    shop.settle()
    shop.telegram.say_in_topic(900, GROUP, *shop.telegram.topics(GROUP), "/note a quokka")
    shop.settle()
    ana.writes(f"/export {bo.chat}")
    shop.settle()
    text = shop.telegram.content(ana.last["document"]).decode()
    data = json.loads(text)
    assert data["chat"] == ana.chat
    assert [(one["role"], one["text"]) for one in data["messages"]] == ana.transcript
    assert [fact["value"] for fact in data["facts"]] == ["1042"]
    assert "quokka" not in text


def test_a_stranger_has_nothing_to_export(shop):
    assert shop.open().customer().says("/export") == "I know nothing about you yet."


def test_retention_erases_idle_chats_with_their_topics_and_no_others(shop):
    shop.telegram.forum(GROUP)
    idle, active = shop.open(staff_group=GROUP).customer(), shop.customer()
    active.says("My order is 7788")
    idle.says("/human I'm Zelda Quartz")
    shop.settle()
    [thread] = (thread for thread, name in shop.telegram.topics(GROUP).items() if idle.chat in name)
    shop.telegram.say_in_topic(900, GROUP, thread, "/resolve")
    shop.settle()
    shop.clock.advance(days=31)
    shop.restart()
    active.says("Any news?")
    assert idle.transcript
    shop.restart(retention_days=30).wait_until(lambda: thread not in shop.telegram.topics(GROUP))
    assert tables_of(shop.store, idle.chat) == set()
    assert active.facts == {"7788"}


def test_retention_counts_from_the_end_of_a_case_and_spares_an_open_one(shop):
    shop.telegram.forum(GROUP)
    ana = shop.open(staff_group=GROUP).customer()
    ana.says("/human My order is 1042")
    shop.settle()
    with shop.store.reading() as tx:
        assert tx.chats.idle(tx.now + timedelta(days=1)) == []
    before_the_end = shop.clock()
    shop.clock.advance(seconds=1)
    with shop.store.writing() as tx:
        tx.chats._sql.run("UPDATE messages SET at = 1")
        tx.chats._sql.run("UPDATE contacts SET heard_at = 1")
        tx.chats._sql.run("UPDATE cases SET closed_at = ?", round(tx.now.timestamp() * 1e6))
        assert tx.chats.idle(before_the_end) == []
        assert tx.chats.idle(tx.now + timedelta(days=1)) == [ana.chat]


def test_retention_counts_from_the_import_of_old_messages(store, clock, cli, tmp_path):
    message = {"role": "customer", "text": "quokka", "at": "2020-01-01T10:00:00+00:00"}
    (tmp_path / "old.jsonl").write_text(json.dumps({"chat": "42", "messages": [message]}))
    cli("import-transcript", "old.jsonl")
    for days, kept in ((29, True), (2, False)):
        clock.advance(days=days)
        asyncio.run(erase_idle(store, 30))
        assert ("quokka" in everything(store)) is kept


def test_settled_rows_hold_no_text_and_expire_before_those_set_aside(store, clock):
    with store.writing() as tx:
        for queue in (tx.inbox, tx.outbox):
            for word in ("quokka", "wombat", "numbat"):
                queue.add("42", {"text": word}, word[0])
            settled, failed, _ = queue.waiting("42", 3)
            queue.settle([settled])
            queue.dead_letter(failed)
    assert "quokka" not in everything(store)
    for days, left in ((1, ["done", "aside", "waiting"]), (2, ["aside", "waiting"]), (12, ["waiting"])):
        clock.advance(days=days)
        with store.writing() as tx:
            delete_expired(tx)
        for table in ("inbox", "outbox"):
            assert [state for (state,) in rows(store, f"SELECT state FROM {table} ORDER BY id")] == left


def test_the_worker_expires_settled_rows_and_limit_counters(shop):
    shop.open(pacing=True).customer().says("Hello")
    shop.settle()
    counts = [f"SELECT 1 FROM {table}" for table in ("inbox", "outbox", "traffic", "pace")]
    assert all(rows(shop.store, count) for count in counts)
    shop.clock.advance(days=3)
    shop.restart().wait_until(lambda: not any(rows(shop.store, count) for count in counts))


def modes(folder):
    return {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.glob("own.db*")}


@pytest.mark.sqlite_only
def test_the_database_and_its_logs_are_the_owners_alone_even_if_they_were_not(tmp_path):
    private = dict.fromkeys(["own.db", "own.db-wal", "own.db-shm"], 0o600)
    with Memory.open("sqlite:///own.db", chat="42") as memory:
        memory.add_message("customer", "hello")
        memory.clear()
        assert modes(tmp_path) == private
        for name in private:
            (tmp_path / name).chmod(0o664)
        with Store.open("sqlite:///own.db"):
            assert modes(tmp_path) == private
