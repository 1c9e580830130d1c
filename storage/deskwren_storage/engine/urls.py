"""Choosing the engine from a `DATABASE_URL`."""

import os
from pathlib import Path

from deskwren_storage.engine.database import Database
from deskwren_storage.engine.sqlite import SqliteDatabase
from deskwren_storage.errors import StorageError

_SQLITE = "sqlite:///"


def is_postgres(url: str) -> bool:
    return url.startswith(("postgres://", "postgresql://"))


def sqlite_file(url: str) -> Path | None:
    """The file that the address names, if it names one."""
    path = url.removeprefix(_SQLITE)
    # Unlike Path's method, this leaves an unknown ~user as it is, to be reported as a bad path.
    return None if path in (url, "", ":memory:") else Path(os.path.expanduser(path))  # noqa: PTH111


def connect(url: str) -> Database:
    if is_postgres(url):
        # A shop on SQLite is spared the time and memory that loading the driver takes.
        from deskwren_storage.engine.postgres import PostgresDatabase

        return PostgresDatabase(url)
    if url == _SQLITE or not url.startswith(_SQLITE):
        # The URL may hold a password, so it is not repeated.
        raise StorageError(
            "DATABASE_URL is not a database's address: write sqlite:///deskwren.db, "
            "sqlite:////absolute/path.db or postgresql://user:password@host/database."
        )
    return SqliteDatabase(sqlite_file(url))
