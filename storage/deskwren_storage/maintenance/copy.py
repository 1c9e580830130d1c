"""Copying a whole shop from one database into another, on either engine."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b

from deskwren_storage.engine.database import Database, Row, Sql, without_nul
from deskwren_storage.engine.sqlite import SqliteDatabase
from deskwren_storage.errors import StorageError
from deskwren_storage.migrations import apply_missing, migrate

BATCH_ROWS = 500


@dataclass(frozen=True, slots=True)
class CopiedTable:
    name: str
    columns: tuple[str, ...]
    has_serial_key: bool

    def read(self, sql: Sql) -> Iterator[list[Row]]:
        return sql.batches(f"SELECT {', '.join(self.columns)} FROM {self.name}", BATCH_ROWS)


@dataclass(slots=True)
class _Checksum:
    """A count and a checksum that do not depend on the order of the rows, so neither side has to sort."""

    rows: int = 0
    checksum: int = 0

    def add(self, batch: Iterable[Row]) -> None:
        for row in batch:
            self.rows += 1
            self.checksum += int.from_bytes(blake2b(repr(without_nul(row)).encode(), digest_size=16).digest())


def shop_tables() -> list[CopiedTable]:
    """The tables that the migrations make, and so none of another program's in the same database."""
    with closing(SqliteDatabase(None)) as blank:
        migrate(blank)
        return [
            CopiedTable(table.name, tuple(table.columns_dict), "AUTOINCREMENT" in table.schema)
            for table in sorted(blank.tables(), key=lambda table: table.name)
            if table.name not in ("migrations", "sqlite_sequence")
        ]


def copy_shop(source: Database, target: Database, on_table: Callable[[str], None]) -> dict[str, int]:
    """Copy one snapshot in one transaction, which commits once it is verified. Return the row counts."""
    with source.reading() as old:
        if not old.has_table("migrations"):
            raise StorageError("The database to copy from holds no shop: check FROM, which comes before TO.")
    migrate(source)
    tables, copied = shop_tables(), {}
    target.prepare()
    with target.writing() as new, source.reading() as old:
        apply_missing(target, new)
        for table in tables:
            if new.row(f"SELECT 1 FROM {table.name} LIMIT 1"):
                raise StorageError(
                    f"The database to copy into already holds data (in {table.name}): give an empty one."
                )
        for table in tables:
            on_table(table.name)
            copied[table.name] = _copy_rows(table, old, new)
            # The highest ids may have been erased, and must still never be given out again.
            if table.has_serial_key and (last := old.last_id(table.name)):
                new.set_last_id(table.name, last)
    return copied


def _copy_rows(table: CopiedTable, old: Sql, new: Sql) -> int:
    sent, arrived = _Checksum(), _Checksum()
    for batch in table.read(old):
        new.insert(table.name, table.columns, batch)
        sent.add(batch)
    for batch in table.read(new):
        arrived.add(batch)
    if arrived != sent:
        raise StorageError(
            f"The copy of {table.name} differs from the original, so nothing was kept: "
            "check both databases for damage."
        )
    return sent.rows
