"""The PostgreSQL engine.

Write transactions act as if they ran one after another, as they do on SQLite. Those of `writing` really do:
they hold the shop's lock exclusively. Those of `alongside` share it, and lock each chat that they touch.
Every lock and setting ends with its transaction, so a pooler may stand between us and the server.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from itertools import count
from typing import Any
from zlib import crc32

import psycopg
from psycopg.adapt import Buffer, Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from deskwren_storage.engine.database import PurgeResult, Row, Sql, Writer, without_nul
from deskwren_storage.engine.parallel_commit import ParallelCommit
from deskwren_storage.engine.postgres_errors import explained
from deskwren_storage.errors import Contended, StorageError

WAIT_SECONDS = 5
# Each thread needs a connection, and small hosted plans allow twenty in all.
THREADS = 6
# The address may override these. They bound the wait for a server that has stopped responding.
_CONNECTION_DEFAULTS = {
    "application_name": "deskwren",
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
}

# Locks belong to a whole database, so the schema's name keeps two shops in one database apart.
_SHOP = "hashtext(current_schema())"
# `statement_timeout` counts from the next statement, so `lock_timeout` limits the wait for the shop's lock.
_LIMITS = (
    "SELECT set_config('statement_timeout', '{0}s', true), set_config('lock_timeout', '{0}s', true),"
    " set_config('idle_in_transaction_session_timeout', '{1}s', true)"
)
_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED"
_BEGIN_READING = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_LIMITS.format(60, 0)}"
_BEGIN_ALONE = f"{_WRITE}; {_LIMITS.format(300, 60)}, pg_advisory_xact_lock({_SHOP}, 0)"
# A worker that freezes in a transaction must lose its locks in about the time that it loses its leases.
_BEGIN_ALONGSIDE = f"{_WRITE}; {_LIMITS.format(30, 8)}, pg_advisory_xact_lock_shared({_SHOP}, 0)"


class _Sum(Loader):
    """A sum of integers is an integer, as on SQLite, and not a Decimal."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return float(digits) if b"." in digits else int(digits)


@lru_cache(256)
def _numbered(statement: str) -> str:
    numbers = count(1)
    return re.sub(
        r"'[^']*'|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], statement
    )


class _Session(Sql):
    skip_locked = " FOR UPDATE SKIP LOCKED"
    row_lock_clause = " FOR KEY SHARE"
    unlocked_only_clause = " FOR NO KEY UPDATE SKIP LOCKED"

    def __init__(self, connection: psycopg.Connection[Row], *, shared: bool) -> None:
        super().__init__()
        self._cursor = psycopg.RawCursor(connection)
        self._shared = shared
        self._locked: set[str] = set()

    def run(self, statement: str, *values: object) -> int:
        self._expire_cached(statement)
        return self._cursor.execute(_numbered(statement), without_nul(values)).rowcount

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        # The rows may come from a generator that runs statements itself.
        if ready := [without_nul(row) for row in rows]:
            self._expire_cached(statement)
            self._cursor.executemany(_numbered(statement), ready)

    def rows(self, statement: str, *values: object) -> list[Row]:
        self._expire_cached(statement)
        return self._cursor.execute(_numbered(statement), without_nul(values)).fetchall()

    def batches(self, statement: str, size: int) -> Iterator[list[Row]]:
        self.run(f"DECLARE batches NO SCROLL CURSOR FOR {statement}")
        while batch := self.rows(f"FETCH {size} FROM batches"):
            yield batch
        self.run("CLOSE batches")

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN"
        self._expire_cached(statement)
        with self._cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(without_nul(row))

    def has_table(self, name: str) -> bool:
        found = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
        return self.row(found, name) is not None

    def last_id(self, table: str) -> int:
        return self.value("SELECT pg_sequence_last_value(pg_get_serial_sequence(?, 'id'))", table) or 0

    def set_last_id(self, table: str, last: int) -> None:
        self.run("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, last)

    def lock(self, name: str) -> bool:
        if not self._shared or name in self._locked:
            return False
        # Never 0, which is the shop's. Two names with one key only wait for each other.
        key = crc32(name.encode(errors="replace")) >> 1 or 1
        if self.may_wait:
            self.run(f"SELECT pg_advisory_xact_lock({_SHOP}, {key})")
        elif not self.value(f"SELECT pg_try_advisory_xact_lock({_SHOP}, {key})"):
            raise Contended
        self._locked.add(name)
        return True

    def lock_exclusive(self) -> None:
        # Waiting here for the shop's lock would deadlock with whoever waits for one of our chats.
        if self._shared:
            raise Contended


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        # The driver would log every attempt to reconnect, and quote the address.
        logging.getLogger("psycopg").setLevel(logging.CRITICAL)
        with explained():
            options: dict[str, Any] = _CONNECTION_DEFAULTS | conninfo_to_dict(url)
            options |= {"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8"}
            # The pool would keep trying in silence, and hide why it cannot connect.
            with psycopg.connect(**options) as first:
                encoding = first.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StorageError(
                f"The PostgreSQL database is encoded in {encoding}, which cannot hold every language: "
                "create one with ENCODING 'UTF8'."
            )
        self._pool: ConnectionPool[psycopg.Connection[Row]] = ConnectionPool(
            kwargs=options,
            configure=lambda connection: connection.adapters.register_loader("numeric", _Sum),
            min_size=1,
            max_size=THREADS,
            timeout=WAIT_SECONDS,
            # The pauses between attempts double. Giving up early lets the next transaction start afresh.
            reconnect_timeout=2,
            open=True,
        )

    def in_dialect(self, definition: str) -> str:
        # SQLite's integers have 64 bits, and it orders text by its bytes.
        definition = re.sub(r"\bINTEGER\b", "BIGINT", definition)
        definition = re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', definition)
        return definition.replace("SERIAL_KEY", "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY")

    def prepare(self) -> None:
        """There is nothing to set: the server's owner configures it."""

    def reading(self) -> AbstractContextManager[Sql]:
        return self._transaction(_BEGIN_READING)

    def inline_view(self) -> None:
        """There is none, because every read waits for the network."""

    def writing(self) -> AbstractContextManager[Sql]:
        return self._transaction(_BEGIN_ALONE)

    def alongside(self) -> AbstractContextManager[Sql]:
        """Like `writing`, but beside the writes to other chats. It may raise `Contended`."""
        return self._transaction(_BEGIN_ALONGSIDE, shared=True)

    def writer(self) -> Writer:
        return ParallelCommit(self.alongside, self.writing, THREADS)

    def purge_deleted(self, *, at_any_size: bool) -> PurgeResult:
        """The rows are deleted. The files are the server's, which vacuums them in its own time."""
        return PurgeResult.DONE

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _transaction(self, begin: str, *, shared: bool = False) -> Iterator[Sql]:
        with explained(can_rerun=shared):
            connection = self._begin(begin)
            try:
                yield _Session(connection, shared=shared)
                connection.commit()
            finally:
                self._release(connection)

    def _begin(self, begin: str) -> psycopg.Connection[Row]:
        """After a restart of the server, each connection in the pool turns out dead on its first use."""
        spare = THREADS
        while True:
            connection = self._pool.getconn()
            try:
                connection.execute(begin)
            except BaseException:
                dead = connection.broken
                self._release(connection)
                if not (dead and spare):
                    raise
                spare -= 1
            else:
                return connection

    def _release(self, connection: psycopg.Connection[Row]) -> None:
        with suppress(psycopg.Error):
            connection.rollback()
        self._pool.putconn(connection)
