"""The seam between the repositories and a database engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Any, Protocol

Row = tuple[Any, ...]


class Sql(ABC):
    """Runs statements inside one transaction. Placeholders are `?`."""

    @abstractmethod
    def run(self, statement: str, *values: object) -> int:
        """Return the number of rows changed."""

    @abstractmethod
    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def rows(self, statement: str, *values: object) -> list[Row]: ...

    def row(self, statement: str, *values: object) -> Row | None:
        return next(iter(self.rows(statement, *values)), None)

    def value(self, statement: str, *values: object) -> Any:
        row = self.row(statement, *values)
        return row[0] if row else None


class Scrubbed(Enum):
    NOT_YET = auto()
    """A reader is in the way."""
    BUT_FOR_SCRAPS = auto()
    """The database is too large to rewrite without being asked to."""
    WHOLLY = auto()


class Database(Protocol):
    """Any thread may use it. Its driver's failures come out as `StorageError`."""

    serial_key: str

    def prepare(self) -> None:
        """Make the settings that last, before the first write."""

    def has_table(self, sql: Sql, name: str) -> bool: ...

    def reading(self) -> AbstractContextManager[Sql]:
        """A consistent view that no writer blocks."""

    def writing(self) -> AbstractContextManager[Sql]:
        """A transaction that is on disk when the block ends, or leaves no trace if it raises."""

    def scrub(self, *, at_any_size: bool) -> Scrubbed:
        """Clear deleted rows out of the files, as far as the engine can."""

    def close(self) -> None: ...


def marks(values: Sequence[object]) -> str:
    """Placeholders for an `IN (...)` list."""
    return ", ".join("?" * len(values))
