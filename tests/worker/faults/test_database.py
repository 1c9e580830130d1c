"""A database that cannot be written, and writes that share a commit."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from deskwren_storage.errors import ClaimLost


@pytest.fixture
def rival(database_url, store, monkeypatch):
    """Another program's connection, for which the worker does not wait long."""
    monkeypatch.setattr("deskwren_storage.engine.sqlite.BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"), timeout=20)) as db:
        yield db


def wait_for_more_polls(shop):
    polls = len(shop.telegram.attempts("getUpdates"))
    shop.wait_until(lambda: len(shop.telegram.attempts("getUpdates")) >= polls + 2)


@pytest.mark.sqlite_only
def test_a_locked_database_stops_the_offset_and_drops_nothing(shop, echo, rival, logged):
    ana = shop.open().customer()
    ana.says("one")
    shop.settle()
    rival.execute("BEGIN IMMEDIATE")
    ana.writes("two")
    ana.writes("three")
    wait_for_more_polls(shop)
    assert len(shop.telegram.unconfirmed) == 2
    assert logged("is locked by another program")
    rival.rollback()
    shop.settle()
    assert ana.received == ["About one", "About two", "About three"]


@pytest.mark.sqlite_only
def test_a_reply_whose_sending_cannot_yet_be_recorded_is_not_repeated(shop, echo, rival, logged):
    ana = shop.open().customer()
    with shop.telegram.hold("sendMessage") as gate:
        ana.writes("one")
        gate.wait_arrived()
        rival.execute("BEGIN IMMEDIATE")
    ana.waits_for(1)
    ana.writes("two")
    wait_for_more_polls(shop)
    rival.rollback()
    shop.settle()
    assert ana.received == ["About one", "About two"]


@pytest.mark.sqlite_only
def test_a_full_disk_stops_the_offset_and_drops_nothing(shop, model, monkeypatch, logged):
    connections, connect = [], sqlite3.connect

    def connect_to_full_disk(*arguments, **options):
        connections.append(db := connect(*arguments, **options))
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(sqlite3, "connect", connect_to_full_disk)
    ana, long = shop.customer(), "ёлка " * 500 + "end"
    ana.writes(long)
    shop.open().wait_until(lambda: logged("disk is full"))
    wait_for_more_polls(shop)
    assert len(shop.telegram.unconfirmed) == 1
    for db in connections:
        db.execute("PRAGMA max_page_count = 1000000")
    shop.settle()
    assert ana.transcript == [("customer", long), ("agent", "Reply 1.")]
    assert ana.received == ["Reply 1."]


@pytest.mark.parametrize("fault", [ValueError, ClaimLost])
def test_one_failing_write_is_undone_and_harms_no_other_in_its_commit(store, fault):
    def add(number, tx):
        tx.outbox.add("chat", {"number": number})
        if number == 2:
            raise fault
        return number

    async def write_together():
        writes = (store.write(partial(add, number)) for number in range(5))
        return await asyncio.gather(*writes, return_exceptions=True)

    outcomes = asyncio.run(write_together())
    assert isinstance(outcomes.pop(2), fault)
    assert outcomes == [0, 1, 3, 4]
    with store.reading() as tx:
        assert sorted(entry.payload["number"] for entry in tx.outbox.waiting("chat", 9)) == [0, 1, 3, 4]


def test_a_write_that_is_cancelled_while_it_waits_leaves_the_others_alone(store):
    async def write_together():
        writes = [
            asyncio.create_task(store.write(lambda tx, chat=chat: tx.chats.ensure(chat))) for chat in "abc"
        ]
        await asyncio.sleep(0)
        writes[1].cancel()
        await asyncio.wait(writes)

    asyncio.run(write_together())
    with store.reading() as tx:
        # On PostgreSQL the cancelled write has already begun, and may commit.
        assert set(tx.chats.ids()) - {"b"} == {"a", "c"}
