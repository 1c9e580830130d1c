"""The SQLite engine, on sqlite-utils."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import sqlite_utils

from deskwren_storage.engine.database import PurgeResult, Row, Sql, Writer
from deskwren_storage.engine.group_commit import GroupCommit
from deskwren_storage.errors import StorageError

# The first version with RETURNING.
OLDEST_VERSION = (3, 35)
BUSY_SECONDS = 10
QUICK_VACUUM_BYTES = 100 * 2**20
_UNTHROTTLED_VACUUM_BYTES = 10 * 2**20
# After a VACUUM, the next one waits this many times as long as it took.
_VACUUM_REST_FACTOR = 20
_FAILED_VACUUM_REST_SECONDS = 30
# A quota gives an I/O error, and a disk with no free inode cannot open the temporary file.
_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_CHECKPOINT_WAIT_MILLISECONDS = 500
# A statement with a list of values has a text for each length, and those would push the others out.
_CACHED_STATEMENTS = 512

_UNWRITABLE = "cannot be written: give this user write access to it and its folder, or change DATABASE_URL"
_DAMAGED = "is damaged or is not a SQLite file: restore it from a backup, or change DATABASE_URL"
_CAUSES = {
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: see that DATABASE_URL names a file in a writable folder",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "cannot grow because its disk is full: free some space",
    sqlite3.SQLITE_IOERR: "cannot be read or written: check its disk for faults and free space",
    sqlite3.SQLITE_BUSY: "is locked by another program: close that program or wait for it to finish",
    sqlite3.SQLITE_ERROR: "is not laid out as deskwren expects ({error}): give deskwren a file of its own",
}


def require_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_VERSION:
        needed = ".".join(map(str, OLDEST_VERSION))
        raise StorageError(
            f"deskwren needs SQLite {needed} or later, but this Python has {sqlite3.sqlite_version}: "
            "upgrade the system's SQLite, or install deskwren with a Python that has a newer one."
        )


class _Connection(Sql):
    def __init__(self, target: Path | str) -> None:
        super().__init__()
        connection = sqlite3.connect(
            target, timeout=BUSY_SECONDS, check_same_thread=False, cached_statements=_CACHED_STATEMENTS
        )
        self.db = sqlite_utils.Database(connection, execute_plugins=False)
        self.in_use = threading.Lock()
        try:
            # Telegram forgets an update once we confirm it, so a commit must survive a power cut.
            self.run("PRAGMA synchronous = FULL")
            self.run("PRAGMA secure_delete = ON")
        except sqlite3.Error:
            self.db.close()
            raise

    def begin(self, statement: str) -> None:
        self._cached.clear()
        self.run(statement)

    def run(self, statement: str, *values: object) -> int:
        self._expire_cached(statement)
        return self.db.execute(statement, values).rowcount

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        for row in rows:
            self.run(statement, *row)

    def rows(self, statement: str, *values: object) -> list[Row]:
        self._expire_cached(statement)
        return self.db.execute(statement, values).fetchall()

    def batches(self, statement: str, size: int) -> Iterator[list[Row]]:
        cursor = self.db.execute(statement)
        while batch := cursor.fetchmany(size):
            yield batch

    def has_table(self, name: str) -> bool:
        return name in self.db.table_names()

    def last_id(self, table: str) -> int:
        return self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0

    def set_last_id(self, table: str, last: int) -> None:
        self.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self.insert("sqlite_sequence", ("name", "seq"), [(table, last)])


class SqliteDatabase:
    """Writes, reads and inline reads each have a connection, so that none waits for another kind."""

    def __init__(self, path: Path | None, *, spills: bool = False) -> None:
        """With no path, the database lives in memory. If it `spills`, that is into a file with no name."""
        require_version()
        self.path = path
        self._next_vacuum = 0.0
        self._no_room_until = 0.0
        if path:
            _restrict_to_owner(path)
        with self._explained():
            self._writer = _Connection(path or ("" if spills else ":memory:"))
            self._reader = _Connection(path) if path else self._writer
            self._inline_reader = _Connection(path) if path else None

    def in_dialect(self, definition: str) -> str:
        return definition.replace("SERIAL_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT")

    def prepare(self) -> None:
        # SQLite does not wait for the lock that this switch needs when two processes start together.
        deadline = time.monotonic() + BUSY_SECONDS
        with self._explained():
            while True:
                try:
                    return self._writer.db.enable_wal()
                except sqlite3.OperationalError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)

    def reading(self) -> AbstractContextManager[Sql]:
        return self._transaction(self._reader, "BEGIN")

    def inline_view(self) -> AbstractContextManager[Sql] | None:
        return self._transaction(self._inline_reader, "BEGIN") if self._inline_reader else None

    def writing(self) -> AbstractContextManager[Sql]:
        # A deferred transaction that reads first fails at once if another process writes meanwhile.
        return self._transaction(self._writer, "BEGIN IMMEDIATE")

    def tables(self) -> list[sqlite_utils.db.Table]:
        """For looking at a database that no other thread is using."""
        return self._reader.db.tables

    def writer(self) -> Writer:
        return GroupCommit(self)

    def purge_deleted(self, *, at_any_size: bool) -> PurgeResult:
        with self._writer.in_use, self._explained():
            started = time.monotonic()
            try:
                return self._vacuum(at_any_size=at_any_size)
            except sqlite3.Error as error:
                if _code(error) not in _DISK_FAULTS:
                    raise
            # Give back the room that the attempt took, and leave the disk to other writes for a while.
            with suppress(sqlite3.Error):
                self._truncate_wal()
            rest = max(_FAILED_VACUUM_REST_SECONDS, _VACUUM_REST_FACTOR * (time.monotonic() - started))
            self._no_room_until = time.monotonic() + rest
            return PurgeResult.NO_ROOM

    def _vacuum(self, *, at_any_size: bool) -> PurgeResult:
        writer = self._writer
        # Old pages stay in the log until it is emptied, which a reader prevents.
        if not self._truncate_wal():
            return PurgeResult.NOT_YET
        size = writer.value("PRAGMA page_count") * writer.value("PRAGMA page_size")
        if size > QUICK_VACUUM_BYTES and not at_any_size:
            return PurgeResult.VACUUM_PENDING
        started = time.monotonic()
        if started < self._no_room_until or not self._has_room(size):
            return PurgeResult.NO_ROOM
        if started < self._next_vacuum and not at_any_size:
            return PurgeResult.NOT_YET
        # secure_delete zeroes a row, but not the copies left in pages that it was once moved out of.
        writer.db.vacuum()
        # One customer who erases their chat over and over must not stall everyone else's replies.
        if size > _UNTHROTTLED_VACUUM_BYTES:
            self._next_vacuum = started + _VACUUM_REST_FACTOR * (time.monotonic() - started)
        return PurgeResult.DONE if self._truncate_wal() else PurgeResult.NOT_YET

    def _has_room(self, size: int) -> bool:
        """VACUUM puts a whole copy in the log. Its second, temporary copy may be on another disk."""
        return self.path is None or shutil.disk_usage(self.path.resolve().parent).free >= size

    def _truncate_wal(self) -> bool:
        self._writer.run(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MILLISECONDS}")
        try:
            return not self._writer.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self._writer.run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def close(self) -> None:
        for connection in filter(None, (self._inline_reader, self._reader, self._writer)):
            with connection.in_use:
                connection.db.close()

    @contextmanager
    def _transaction(self, connection: _Connection, begin: str) -> Iterator[Sql]:
        with connection.in_use, self._explained():
            connection.begin(begin)
            try:
                yield connection
                connection.db.commit()
            finally:
                connection.db.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cause = _CAUSES.get(_code(error))
            if cause is None:
                raise
            raise StorageError(f"The database {self.path} {cause.format(error=error)}.") from error


def _restrict_to_owner(path: Path) -> None:
    """SQLite gives its log files the permissions of the main one. Any failure is reported on opening."""
    # Opening a file that this process has open already would drop SQLite's locks on it, hence `exist_ok`.
    with suppress(OSError):
        path.touch(mode=0o600, exist_ok=False)
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(OSError):
            if file.is_file() and (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
