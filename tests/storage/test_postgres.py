"""What is true of PostgreSQL alone."""

import secrets
from contextlib import closing

import psycopg
import pytest

from deskwren import Memory
from deskwren_storage.engine import postgres
from deskwren_storage.engine.urls import connect
from deskwren_storage.errors import StorageError, ValueRefused
from deskwren_storage.maintenance.copy import shop_tables
from deskwren_storage.store import Store
from tests.harness import Shop, deskwren
from tests.harness.postgres import SERVER, VARIABLE, Cluster, server_programs
from tests.harness.workers import shorten_leases


@pytest.fixture(scope="module")
def cluster():
    """A server that these tests may stop."""
    if not (SERVER and server_programs()):
        pytest.skip(f"needs {VARIABLE}, and initdb")
    with Cluster() as own:
        yield own


def refusal(url):
    with pytest.raises(StorageError) as refused:
        Store.open(url)
    assert "\n" not in str(refused.value)
    assert refused.value.__cause__ is None
    return str(refused.value)


def test_both_schemes_open_the_same_shop(postgres_url):
    rest = postgres_url.partition("://")[2]
    with Memory.open(f"postgres://{rest}", chat="ana") as memory:
        memory.add_message("customer", "My order is 2023ABCD")
    assert "2023ABCD" in deskwren("memory", "ana", DATABASE_URL=f"postgresql://{rest}").stdout


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("{password}", "hunter2", "check the user and password"),
        ("{password}", "hunter2%zz", "percent-encoded"),
        ("/postgres", "/hunter2", "create it with createdb"),
        ("/postgres", "/postgres?hunter2", "percent-encoded"),
        ("/postgres", "/postgres?sslmode=require", "TLS"),
        ("{port}", "hunter2", "percent-encoded"),
    ],
)
def test_a_bad_address_gets_its_remedy_and_is_not_repeated(cluster, right, wrong, said):
    before, _, after = cluster.url.rpartition(right.format(**vars(cluster)))
    sentence = refusal(before + wrong + after)
    assert said in sentence
    assert "hunter2" not in sentence
    assert cluster.password not in sentence


def test_a_database_that_cannot_hold_every_language_is_refused(cluster):
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    assert "UTF8" in refusal(cluster.url.removesuffix("postgres") + "latin")


def test_a_user_who_may_not_create_tables_is_told_so(cluster):
    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE guest LOGIN PASSWORD '{cluster.password}'")
        admin.execute("CREATE DATABASE guarded")
    url = cluster.url.removesuffix("postgres") + "guarded"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "grant it CREATE" in refusal(url.replace("//deskwren", "//guest"))


def test_another_programs_tables_are_left_alone(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as other:
        other.execute("CREATE TABLE messages (body TEXT)")
        assert "a database of its own" in refusal(postgres_url)
        tables = other.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        assert tables.fetchall() == [("messages",)]


def test_a_value_that_cannot_be_stored_is_not_taken_for_an_outage(postgres_url):
    too_long_to_index = secrets.token_hex(4000)
    with Store.open(postgres_url) as store, pytest.raises(ValueRefused) as refused, store.writing() as tx:
        tx.chats.ensure(too_long_to_index)
    assert too_long_to_index[:16] not in str(refused.value)


def test_statements_behave_as_on_sqlite(database_url):
    with Store.open(database_url) as store, store.writing() as tx:
        tx.inbox.settle([])
        assert tx.callbacks.get("a\0b") is None
        for question in ("a", "B", "é", "A"):
            tx.misses.add("ana", question)
    with closing(connect(database_url)) as database, database.reading() as sql:
        assert sql.rows("SELECT question FROM misses ORDER BY question") == [("A",), ("B",), ("a",), ("é",)]
        assert sql.row("SELECT '?%', count(*) FROM misses WHERE chat = ?", "ana") == ("?%", 4)
        assert type(sql.value("SELECT sum(id) FROM misses")) is int


def test_erasure_leaves_no_row_with_the_customers_words(postgres_url):
    def traces():
        with closing(connect(postgres_url)) as database, database.reading() as sql:
            return {one.name for one in shop_tables() if "quill" in str(list(one.read(sql))).lower()}

    with Memory.open(postgres_url, chat="ana") as memory:
        memory.add_message("customer", "My name is Ana Quillfeather, at quillfeather@example.org")
        assert {"messages", "facts", "terms"} <= traces()
        memory.clear()
    assert traces() == set()


def test_a_store_says_when_its_server_is_down_and_then_recovers(cluster, monkeypatch):
    monkeypatch.setattr(postgres, "WAIT_SECONDS", 3)
    with Store.open(cluster.url) as store:
        with store.writing() as tx:
            tx.chats.ensure("kept")

        def crash_halfway():
            with store.writing() as tx:
                tx.chats.ensure("undone")
                cluster.stop()

        try:
            with pytest.raises(StorageError, match="closed the connection"):
                crash_halfway()
            with pytest.raises(StorageError, match="see that its server is running"), store.reading():
                pass
            assert "cannot be reached" in refusal(cluster.url)
        finally:
            cluster.start()
        with store.reading() as tx:
            assert tx.chats.exists("kept")
            assert not tx.chats.exists("undone")


def test_a_restart_between_transactions_goes_unnoticed(cluster):
    with Store.open(cluster.url) as store:
        with store.reading(), store.reading(), store.writing() as tx:
            tx.chats.ensure("ana")
        cluster.stop()
        cluster.start()
        with store.reading() as tx:
            assert tx.chats.exists("ana")


def test_a_worker_answers_everything_after_its_server_crashes(
    cluster, telegram, model, clock, tmp_path, monkeypatch
):
    shorten_leases(monkeypatch)
    model.reply = lambda call: f"About {call.dialogue[-1][1]}"
    with Store.open(cluster.url) as store, Shop(telegram, store, clock, tmp_path, forks=True) as shop:
        ana = shop.customer()
        with model.hold() as gate:
            worker = shop.spawn(DATABASE_URL=cluster.url)
            ana.writes("one")
            gate.wait_arrived()
            cluster.stop()
        try:
            ana.writes("two")
            shop.wait_until(lambda: "The PostgreSQL database" in worker.log)
        finally:
            cluster.start()
        assert ana.waits_for(2) == ["About one", "About two"]
        assert [text for _, text in ana.transcript] == ["one", "About one", "two", "About two"]
        assert cluster.password not in worker.log
