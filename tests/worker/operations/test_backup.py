import asyncio
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from deskwren.config.settings import Settings
from deskwren.worker.backups import Backups, backup_jobs
from deskwren_storage.errors import StorageError
from deskwren_storage.maintenance.backup import back_up
from deskwren_storage.store import Store
from tests.harness import deskwren

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def database(database_url, store):
    return Path(database_url.removeprefix("sqlite:///"))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "back ups [1]"


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def test_copies_made_under_load_are_whole_and_a_restored_shop_remembers(database, shop, folder, tmp_path):
    worker = shop.spawn()
    ana, ben = shop.customer(), shop.customer()
    ana.says("My order is 1042")
    shop.settle()
    copies = [folder / f"{number}.db" for number in range(4)]
    for copy in copies:
        for number in range(5):
            ben.writes(f"Hello {number}")
        back_up(database, copy)
    assert "checked" in deskwren("backup", folder / "copy.db").stdout
    ana.says("My other order is 7788")
    shop.settle()
    worker.kill()

    assert names(folder) == sorted(["copy.db", *(copy.name for copy in copies)])
    assert (folder / "copy.db").stat().st_mode & 0o777 == 0o600
    for copy in copies:
        with closing(sqlite3.connect(copy)) as db:
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
            assert db.execute("SELECT count(*) FROM messages WHERE chat = ?", [ana.chat]).fetchone() == (2,)

    (tmp_path / "before").mkdir()
    for file in tmp_path.glob(f"{database.name}*"):
        file.rename(tmp_path / "before" / file.name)
    shutil.copy(folder / "copy.db", database)
    shop.spawn()
    reply = ana.says("What was my order number?")
    assert "1042" in reply
    assert "7788" not in reply


def test_a_copy_holds_what_is_committed_and_waits_for_no_writer(database, store):
    with store.writing() as tx:
        tx.outbox.add("1", {})
    with store.writing() as tx:
        tx.outbox.add("2", {})
        back_up(database, Path("copy.db"))
    with closing(sqlite3.connect("copy.db")) as db:
        assert db.execute("SELECT chat FROM outbox").fetchall() == [("1",)]


def test_a_file_is_replaced_only_when_asked(database, tmp_path):
    target = tmp_path / "copy.db"
    target.write_text("precious")
    assert "--overwrite" in deskwren("backup", target, fails=True).stderr
    assert target.read_text() == "precious"
    deskwren("backup", target, "--overwrite")
    assert target.read_bytes().startswith(b"SQLite")


def test_a_folder_gets_a_dated_file(database, folder):
    deskwren("backup", f"{folder}/")
    [name] = names(folder)
    assert name.startswith("desk-manual-20")


@pytest.mark.parametrize("name", ["desk.db", "desk.db-wal", "desk.db-journal", "soft.db", "hard.db"])
def test_the_live_database_is_never_written_over(database, name):
    Path("soft.db").symlink_to(database)
    Path("hard.db").hardlink_to(database)
    with pytest.raises(StorageError, match="live database"):
        back_up(database, Path(name), overwrite=True)


def test_a_copy_is_not_put_beside_a_stale_log(database):
    Path("copy.db-wal").write_text("stale")
    with pytest.raises(StorageError, match="log of another database"):
        back_up(database, Path("copy.db"))


@pytest.mark.parametrize(
    ("url", "said"),
    [("sqlite:///none.db", "no database at none.db"), ("postgres://u:hunter22@db/shop", "pg_dump")],
)
def test_with_nothing_to_copy_nothing_is_made(url, said, tmp_path):
    [line] = deskwren("backup", "copy.db", fails=True, DATABASE_URL=url).stderr.splitlines()
    assert said in line
    assert "hunter22" not in line
    assert names(tmp_path) == []


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_failed_backup_leaves_the_last_one(content, folder):
    Path("bad.db").write_bytes(content)
    folder.mkdir()
    (folder / "copy.db").write_text("the last one")
    with pytest.raises(StorageError, match=r"bad\.db"):
        back_up(Path("bad.db"), folder / "copy.db", overwrite=True)
    assert [file.read_text() for file in folder.iterdir()] == ["the last one"]


def look(database, clock, folder, workers=1):
    """Start workers afresh, and let each see whether a backup is due."""

    async def one():
        with Store.open(f"sqlite:///{database}", clock) as store:
            await Backups(
                store, database, folder, timedelta(hours=24), keep=2, alert=lambda tx, cause: None
            ).make_if_due()

    async def all_at_once():
        await asyncio.gather(*(one() for _ in range(workers)))

    asyncio.run(all_at_once())


def test_the_schedule_outlasts_restarts_runs_once_and_keeps_the_newest(database, clock, folder, caplog):
    caplog.set_level("INFO", "deskwren")
    look(database, clock, folder, workers=3)
    [first] = names(folder)
    assert [record.levelname for record in caplog.records] == ["INFO"]
    clock.advance(hours=23)
    look(database, clock, folder)
    assert names(folder) == [first]

    others = {"desk-mine.db", "desk-29990101T000000Z.db"}
    for name in (*others, f".{first}.abc.partial"):
        (folder / name).touch()
    for hours in (1, 24):
        clock.advance(hours=hours)
        look(database, clock, folder)
    assert others < set(names(folder))
    assert len(names(folder)) == 4
    assert first not in names(folder)


def test_a_failure_is_logged_and_tried_again(database, clock, folder, caplog):
    folder.touch()
    look(database, clock, folder)
    look(database, clock, folder)
    [said] = caplog.messages
    assert "cannot be written" in said
    folder.unlink()
    clock.advance(minutes=16)
    look(database, clock, folder)
    assert len(names(folder)) == 1


def test_the_worker_keeps_the_schedule(database, shop, folder):
    shop.open(backup_dir=folder)
    shop.wait_until(lambda: list(folder.glob("desk-*.db")))


def test_admins_hear_of_a_failed_backup(database, shop, folder):
    folder.touch()
    [alert] = shop.open(backup_dir=folder, admins="900").customer(900).waits_for(1)
    assert alert.startswith("The scheduled backup failed")


def test_a_schedule_on_postgresql_points_to_pg_dump(store, folder, caplog):
    assert backup_jobs(Settings(database_url="postgresql://db/shop", backup_dir=folder), store, print) == []
    assert "pg_dump" in caplog.text
