"""The interfaces that each database engine implements for the repositories."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Row = tuple[Any, ...]

# Far below what either engine takes in a statement. Longer ones are no quicker.
_MOST_VALUES = 600
_TABLE_CHANGED = re.compile(r"(?:INSERT INTO|UPDATE|DELETE FROM|COPY) (\w+)")


class Sql(ABC):
    """Runs statements inside one transaction. Placeholders are `?`.

    The locking methods do nothing by default, which suits an engine that runs one write at a time.
    """

    skip_locked = ""
    """Appended to a SELECT, it locks the rows and skips those that another transaction has locked."""
    row_lock_clause = ""
    """Appended to a SELECT, it keeps the row from being deleted before this transaction ends."""
    unlocked_only_clause = ""
    """Like `skip_locked`, for an update that need not wait for `row_lock_clause`."""
    may_wait = True
    """If false, `lock` raises `Contended` rather than wait."""

    def __init__(self) -> None:
        self._cached: dict[str, dict[tuple[object, ...], list[Row]]] = {}

    @abstractmethod
    def run(self, statement: str, *values: object) -> int:
        """Return the number of rows changed."""

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def rows(self, statement: str, *values: object) -> list[Row]: ...

    @abstractmethod
    def batches(self, statement: str, size: int) -> Iterator[list[Row]]:
        """Stream a large result. Read it to the end before starting another."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def last_id(self, table: str) -> int:
        """The highest `SERIAL_KEY` that the table has ever given out."""

    @abstractmethod
    def set_last_id(self, table: str, last: int) -> None: ...

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        self._insert_many(table, columns, rows, "")

    def insert_new(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        """Skip any row whose key is there already."""
        self._insert_many(table, columns, rows, " ON CONFLICT DO NOTHING")

    def _insert_many(self, table: str, columns: Sequence[str], rows: Iterable[Row], ending: str) -> None:
        """Many rows go in each statement."""
        rows = iter(rows)
        while batch := list(islice(rows, _MOST_VALUES // len(columns))):
            self.run(
                f"INSERT INTO {table} ({', '.join(columns)}) {values_of(batch)}{ending}",
                *chain.from_iterable(batch),
            )

    def cached_rows(self, table: str, statement: str, *values: object) -> list[Row]:
        """Like `rows`, but asked only once in a transaction, until that transaction changes the table."""
        of_table, key = self._cached.setdefault(table, {}), (statement, *values)
        if key not in of_table:
            of_table[key] = self.rows(statement, *values)
        return of_table[key]

    def _expire_cached(self, statement: str) -> None:
        """An engine calls this before each statement."""
        if self._cached and not statement.startswith("SELECT"):
            for table in _TABLE_CHANGED.findall(statement):
                self._cached.pop(table, None)

    def lock(self, name: str) -> bool:
        """Hold the named lock until the transaction ends. Return whether this call acquired it."""
        return False

    def lock_exclusive(self) -> None:
        """See that no other write runs beside this one, if need be by undoing it and running it again."""
        return

    def row(self, statement: str, *values: object) -> Row | None:
        return next(iter(self.rows(statement, *values)), None)

    def value(self, statement: str, *values: object) -> Any:
        row = self.row(statement, *values)
        return row[0] if row else None


class PurgeResult(Enum):
    NOT_YET = auto()
    """A reader blocks the checkpoint, or the last VACUUM was a moment ago."""
    NO_ROOM = auto()
    """The disk has no room for a VACUUM, or failed during one."""
    VACUUM_PENDING = auto()
    """The database is too large to vacuum without being asked to."""
    DONE = auto()

    def __bool__(self) -> bool:
        """False if the purge has to be tried again soon."""
        return self not in (PurgeResult.NOT_YET, PurgeResult.NO_ROOM)


class Writer(Protocol):
    """Runs an event loop's writes, with the same outcome as if they ran one after another."""

    async def write(self, work: Callable[[Sql], T], *, urgent: bool = False) -> T: ...

    def close(self) -> None: ...


class Database(Protocol):
    """Any thread may use it. Its driver's failures come out as `StorageError`."""

    def in_dialect(self, definition: str) -> str:
        """A migration's statement as this engine needs it."""

    def prepare(self) -> None:
        """Apply the settings that are stored in the database, before the first write."""

    def reading(self) -> AbstractContextManager[Sql]:
        """A consistent view that no writer blocks."""

    def inline_view(self) -> AbstractContextManager[Sql] | None:
        """A view that never waits, and so may be read on the event loop. None if the engine has none."""

    def writing(self) -> AbstractContextManager[Sql]:
        """An exclusive write transaction. It commits when the block ends, and rolls back if it raises."""

    def writer(self) -> Writer: ...

    def purge_deleted(self, *, at_any_size: bool) -> PurgeResult:
        """Clear deleted rows out of the files, as far as the engine and the disk allow."""

    def close(self) -> None: ...


def marks(values: Sequence[object]) -> str:
    """Placeholders for an `IN (...)` list."""
    return ", ".join("?" * len(values)) or "NULL"


def values_of(rows: Sequence[Sequence[object]]) -> str:
    """A `VALUES` list with placeholders for one or more rows."""
    return "VALUES " + ", ".join([f"({marks(rows[0])})"] * len(rows))


def without_nul(values: Iterable[object]) -> list[object]:
    """PostgreSQL's text cannot hold that character."""
    return [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in values]
