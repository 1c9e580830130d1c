"""Erasing a chat when the disk has room for small writes, but not for rewriting the database."""

import shutil
import sqlite3

import pytest
import sqlite_utils

from deskwren import Memory
from deskwren_storage.engine.database import PurgeResult
from tests.privacy.traces import rows

pytestmark = pytest.mark.sqlite_only


class Disk:
    def __init__(self):
        self.full = True
        self.rewrites = 0


@pytest.fixture(params=["seen beforehand", sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE])
def disk(request, monkeypatch):
    """A quota or a full temporary folder shows only when the rewrite fails."""
    disk, usage, vacuum = Disk(), shutil.disk_usage, sqlite_utils.Database.vacuum

    def disk_usage(path):
        return usage(path)._replace(free=50_000) if disk.full else usage(path)

    def vacuum_or_fail(db):
        disk.rewrites += 1
        if disk.full:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = request.param
            raise error
        vacuum(db)

    if request.param == "seen beforehand":
        monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    monkeypatch.setattr(sqlite_utils.Database, "vacuum", vacuum_or_fail)
    return disk


def awaits_rewrite(store):
    return bool(rows(store, "SELECT 1 FROM state WHERE name = 'unscrubbed'"))


def test_the_customer_is_told_and_the_rewrite_waits_for_room(shop, disk, logged):
    ana = shop.open().customer()
    ana.says("My order is 1042")
    ana.says("/forget")
    assert ana.presses("Erase").startswith("Done.")
    assert ana.transcript == []
    assert ana.says("/start").startswith("Hello")
    shop.restart().wait_until(lambda: logged("free twice its size"))
    assert awaits_rewrite(shop.store)
    disk.full = False
    shop.restart().wait_until(lambda: not awaits_rewrite(shop.store))


def test_a_rewrite_that_has_no_room_is_not_tried_over_and_over(store, disk):
    with store.writing() as tx:
        tx.chats.erase("42")
    assert {store.purge_deleted(at_any_size=True) for _ in range(5)} == {PurgeResult.NO_ROOM}
    assert disk.rewrites <= 1


def test_the_command_says_which_part_is_done(store, disk, cli):
    with Memory.open(chat="42") as memory:
        memory.add_message("customer", "quokka")
    printed = cli("forget", "42", "--yes")
    assert printed.out == "Chat 42 is erased.\n"
    assert "Its rows are gone, but the disk has no room to rewrite" in printed.err
    assert rows(store, "SELECT 1 FROM messages") == []


def test_the_library_clears_a_chat(store, disk):
    with Memory.open(chat="42") as memory:
        memory.add_message("customer", "quokka")
        memory.clear()
    assert rows(store, "SELECT 1 FROM messages") == []
    assert awaits_rewrite(store)
