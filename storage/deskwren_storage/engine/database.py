"""The seam between the repositories and a database engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Row = tuple[Any, ...]


class Sql(ABC):
    """Runs statements inside one transaction. Placeholders are `?`.

    The ways of locking do nothing here, which suits an engine that runs one write at a time.
    """

    skip_locked = ""
    """Ends a SELECT that takes its rows for this transaction, passing over those that another has."""
    row_lock_clause = ""
    """Ends a SELECT whose row nobody may delete before this transaction ends."""

    @abstractmethod
    def run(self, statement: str, *values: object) -> int:
        """Return the number of rows changed."""

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def rows(self, statement: str, *values: object) -> list[Row]: ...

    @abstractmethod
    def batches(self, statement: str, size: int) -> Iterator[list[Row]]:
        """For more rows than memory holds. Read one statement's to the end before beginning another's."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def last_id(self, table: str) -> int:
        """The highest `SERIAL_KEY` that the table has ever given out."""

    @abstractmethod
    def set_last_id(self, table: str, last: int) -> None: ...

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        self.run_many(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks(columns)})", rows)

    def lock(self, name: str) -> bool:
        """Wait for other writes with this lock, and keep it to the end. False if there was no need."""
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
    """A reader is in the way, or the last rewrite was a moment ago."""
    NO_ROOM = auto()
    """The disk has no room for the rewrite, or has failed it."""
    VACUUM_PENDING = auto()
    """The database is too large to rewrite without being asked to."""
    DONE = auto()

    def __bool__(self) -> bool:
        """False if scrubbing has to be tried again soon."""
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
        """Make the settings that last, before the first write."""

    def reading(self) -> AbstractContextManager[Sql]:
        """A consistent view that no writer blocks."""

    def inline_view(self) -> AbstractContextManager[Sql] | None:
        """A view that opens with no waiting at all, if the engine has such a thing."""

    def writing(self) -> AbstractContextManager[Sql]:
        """The only write under way. It is on disk when the block ends, or leaves no trace if it raises."""

    def writer(self) -> Writer: ...

    def purge_deleted(self, *, at_any_size: bool) -> PurgeResult:
        """Clear deleted rows out of the files, as far as the engine and the disk allow."""

    def close(self) -> None: ...


def marks(values: Sequence[object]) -> str:
    """Placeholders for an `IN (...)` list."""
    return ", ".join("?" * len(values)) or "NULL"


def without_nul(values: Iterable[object]) -> list[object]:
    """PostgreSQL's text cannot hold that character."""
    return [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in values]
