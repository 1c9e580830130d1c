import subprocess
import sys
from contextlib import ExitStack

import pytest

from deskwren_storage import migrations
from deskwren_storage.errors import SchemaTooNew, StorageError
from deskwren_storage.store import Store

STARTER = """
import sys
from deskwren_storage.store import Store
print(flush=True)
sys.stdin.read()
with Store.open(sys.argv[1]) as store, store.writing() as tx:
    tx.chats.ensure(sys.argv[2])
"""


def chats(url):
    with Store.open(url) as store, store.reading() as tx:
        return tx.chats.ids()


def test_migrations_are_numbered_from_one_without_a_gap():
    assert sorted(migrations._SCRIPTS) == list(range(1, migrations.SCHEMA_VERSION + 1))


@pytest.mark.parametrize("version", range(1, migrations.SCHEMA_VERSION))
def test_every_earlier_schema_is_upgraded_with_its_data(database_url, monkeypatch, version):
    with monkeypatch.context() as earlier:
        earlier.setattr(migrations, "SCHEMA_VERSION", version)
        with Store.open(database_url) as store, store.writing() as tx:
            tx.chats.ensure("ana")
    with Store.open(database_url) as store, store.writing() as tx:
        assert tx.chats.ids() == ["ana"]
        tx.chats.erase("ana")


def test_a_newer_schema_is_refused(store, database_url, monkeypatch):
    monkeypatch.setattr(migrations, "SCHEMA_VERSION", migrations.SCHEMA_VERSION - 1)
    with pytest.raises(SchemaTooNew, match="upgrade deskwren"):
        Store.open(database_url)


def test_a_migration_that_fails_halfway_leaves_no_trace(store, database_url, monkeypatch, tmp_path):
    script, version = tmp_path / "next.sql", migrations.SCHEMA_VERSION + 1
    monkeypatch.setitem(migrations._SCRIPTS, version, script)
    monkeypatch.setattr(migrations, "SCHEMA_VERSION", version)
    script.write_text("CREATE TABLE extra (id INTEGER); DELETE FROM missing;")
    with pytest.raises(StorageError):
        Store.open(database_url)
    script.write_text("CREATE TABLE extra (id INTEGER); INSERT INTO chats (chat) VALUES ('migrated');")
    assert chats(database_url) == ["migrated"]


def test_two_processes_can_start_at_once_on_an_empty_database(database_url):
    with ExitStack() as stack:
        command, pipe = [sys.executable, "-c", STARTER, database_url], subprocess.PIPE
        both = [
            stack.enter_context(subprocess.Popen([*command, name], stdin=pipe, stdout=pipe)) for name in "ab"
        ]
        for process in both:
            process.stdout.readline()
        for process in both:
            process.stdin.close()
        assert [process.wait(60) for process in both] == [0, 0]
    assert chats(database_url) == ["a", "b"]
