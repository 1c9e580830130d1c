"""`deskwren copy-db`, from and to the database that the run is on."""

import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest

from deskwren import Memory
from deskwren_storage.engine.urls import connect
from deskwren_storage.errors import StorageError
from deskwren_storage.maintenance.copy import BATCH_ROWS, copy_shop, shop_tables
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store
from tests.harness import deskwren

FILE = "sqlite:///shop.db"
AWKWARD = "Tab\there, \\N, a 'quote'? 100% $1\r\n\\.\n订单 😀"


def seed(url):
    for chat in ("-100123", "a b'c"):
        with Memory.open(url, chat=chat) as memory:
            memory.save_context({"input": "I'm Maria Chen, order 2023ABCD is late"}, {"output": AWKWARD})


def fill_every_table(url):
    Store.open(url).close()
    with closing(connect(url)) as database, database.writing() as sql:
        for table in shop_tables():
            # Both engines read this as a number or as text, whichever the column holds.
            sql.insert(table.name, table.columns, [(str(2**40),) * len(table.columns)])
            if table.has_serial_key:
                sql.set_last_id(table.name, 2**40)


def contents(url):
    with closing(connect(url)) as database, database.reading() as sql:
        return {
            table.name: (
                sorted((row for batch in table.read(sql) for row in batch), key=repr),
                table.has_serial_key and sql.last_id(table.name),
            )
            for table in shop_tables()
        }


def copy(source, target, on_table=lambda _: None):
    with closing(connect(source)) as old, closing(connect(target)) as new:
        return copy_shop(old, new, on_table)


def test_a_shop_goes_there_and_back_unchanged(database_url):
    seed(FILE)
    exported = deskwren("export", DATABASE_URL=FILE).stdout
    assert "chats: 2, messages: 4" in deskwren("copy-db", FILE, database_url).stdout
    assert deskwren("export").stdout == exported
    deskwren("copy-db", database_url, "sqlite:///back.db")
    assert contents("sqlite:///back.db") == contents(FILE)


def test_every_table_is_copied(database_url):
    fill_every_table(FILE)
    copied = copy(FILE, database_url)
    assert {"messages", "inbox", "orders", "article_terms"} <= copied.keys()
    assert set(copied.values()) == {1}
    assert contents(database_url) == contents(FILE)


def test_the_ids_of_erased_messages_are_not_given_out_again(database_url):
    seed(FILE)
    with Memory.open(FILE, chat="a b'c") as memory:
        memory.clear()
    copy(FILE, database_url)
    copy(database_url, "sqlite:///back.db")
    for url in (database_url, "sqlite:///back.db"):
        with Store.open(url) as store, store.writing() as tx:
            assert tx.messages.add("new", Message(Role.CUSTOMER, "Hello")).id == 5


def test_what_is_written_during_the_copy_is_wholly_left_out(database_url):
    seed(database_url)
    before = contents(database_url)

    def write_meanwhile(table):
        if table == "messages":
            with Memory.open(database_url, chat="late") as memory:
                memory.add_message("customer", "My order is 77310042")

    copy(database_url, FILE, write_meanwhile)
    assert {name: rows for name, (rows, _) in contents(FILE).items()} == {
        name: rows for name, (rows, _) in before.items()
    }


def test_a_target_that_holds_data_is_refused_and_left_alone(store, database_url):
    seed(FILE)
    with store.writing() as tx:
        tx.inbox.add("ana", {}, "1")
    before = contents(database_url)
    assert "already holds data" in deskwren("copy-db", FILE, database_url, fails=True).stderr
    assert contents(database_url) == before


@pytest.mark.parametrize(
    "spoil", [lambda rows: rows[1:], lambda rows: [(*row[:4], "changed", *row[5:]) for row in rows]]
)
def test_a_copy_that_differs_is_not_kept_and_can_be_made_again(database_url, monkeypatch, spoil):
    seed(FILE)
    with closing(connect(database_url)) as database, database.reading() as sql:
        session = type(sql)
    insert = session.insert

    def faulty(self, table, columns, rows):
        insert(self, table, columns, spoil(rows) if table == "messages" else rows)

    with monkeypatch.context() as patched:
        patched.setattr(session, "insert", faulty)
        with pytest.raises(StorageError, match="messages differs"):
            copy(FILE, database_url)
    with closing(connect(database_url)) as database, database.reading() as sql:
        assert not sql.has_table("chats")
    assert copy(FILE, database_url)["messages"] == 4


def test_a_large_table_is_never_held_whole(store, database_url):
    rows, text = 20 * BATCH_ROWS, "x" * 2000
    with closing(connect(database_url)) as database, database.writing() as sql:
        sql.insert("misses", ("chat", "at", "question"), (("ana", at, text) for at in range(rows)))
    tracemalloc.start()
    try:
        assert copy(database_url, FILE)["misses"] == rows
        assert tracemalloc.get_traced_memory()[1] < rows * len(text) / 3
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("source", "target", "said"),
    [
        ("sqlite:///missing.db", "sqlite:///new.db", "no database at missing.db"),
        ("sqlite:///empty.db", "sqlite:///new.db", "holds no shop"),
        ("shop.db", "sqlite:///new.db", "FROM is not a database's address"),
        (FILE, "sqlite:///:memory:", "TO is not a database's address"),
        (FILE, "sqlite:///no/folder.db", "see that TO names a file"),
        (FILE, FILE, "already holds data"),
    ],
)
def test_a_mistaken_argument_is_named_and_leaves_no_file(source, target, said):
    seed(FILE)
    Path("empty.db").touch()
    assert said in deskwren("copy-db", source, target, fails=True).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["empty.db", "shop.db"]
