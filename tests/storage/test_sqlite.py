"""What is true of SQLite alone."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from deskwren import Memory
from deskwren_storage.engine import sqlite
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store
from tests.harness import deskwren

URL = "sqlite:///shop.db"


def test_a_new_database_is_in_wal_mode():
    with Store.open(URL), closing(sqlite3.connect("shop.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_another_programs_write_lock_allows_reading_and_is_named_on_writing(monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.01)
    Store.open(URL).close()
    with closing(sqlite3.connect("shop.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with Store.open(URL) as store:
            with store.reading() as tx:
                assert tx.chats.ids() == []
            with pytest.raises(StorageError, match="locked by another program"), store.writing():
                pass


def test_another_programs_tables_are_left_alone():
    with closing(sqlite3.connect("shop.db")) as db:
        db.execute("CREATE TABLE messages (body TEXT)")
        with pytest.raises(StorageError, match="a file of its own"):
            Store.open(URL)
        assert db.execute("SELECT name FROM sqlite_master").fetchall() == [("messages",)]


def test_a_restored_backup_returns_to_wal_mode():
    with Store.open(URL), closing(sqlite3.connect("shop.db")) as db:
        db.execute("VACUUM INTO 'backup.db'")
    with Store.open("sqlite:///backup.db"), closing(sqlite3.connect("backup.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_home_that_does_not_exist_names_the_setting():
    with pytest.raises(StorageError, match="DATABASE_URL"):
        Store.open("sqlite:///~no-such-user/shop.db")


@pytest.mark.sqlite_only
def test_a_store_closes_though_its_loop_stopped_in_the_middle_of_a_write(database_url):
    async def begin_a_write(store):
        asyncio.get_running_loop().pending = asyncio.create_task(store.write(lambda tx: tx.chats.ensure("1")))
        await asyncio.sleep(0)

    with asyncio.Runner() as runner, Store.open(database_url) as store:
        runner.run(begin_a_write(store))
    with Store.open(database_url) as store, store.writing() as tx:
        assert tx.chats.ids() == []


@pytest.fixture
def old_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    return "deskwren needs SQLite 3.35 or later, but this Python has 3.34.1"


@pytest.mark.parametrize("command", ["doctor", "stats", "chat", "retry", "export 42", "backup copy.db"])
def test_a_command_names_the_sqlite_that_is_needed_and_makes_nothing(old_sqlite, tmp_path, command):
    done = deskwren(*command.split(), fails=True)
    assert old_sqlite in " ".join((done.stdout + done.stderr).split())
    assert list(tmp_path.iterdir()) == []


def test_the_library_names_the_sqlite_that_is_needed(old_sqlite):
    with pytest.raises(StorageError, match=old_sqlite):
        Memory.open(chat="42")
