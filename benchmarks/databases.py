"""Scratch databases, so that a benchmark starts empty and touches nobody's data."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

from deskwren_storage.engine.database import Database
from deskwren_storage.store import Store

_SQLITE = "sqlite:///"


def add_database_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--database-url",
        type=_absolute_url,
        help="scratch databases are made beside this one, and dropped afterwards (default: SQLite)",
    )
    parser.add_argument("--workers", type=int, default=1, help="processes of `deskwren run`")


def _absolute_url(url: str) -> str:
    """Make a SQLite path absolute, because benchmarks change the working directory."""
    return f"{_SQLITE}{Path(url.removeprefix(_SQLITE)).resolve()}" if url.startswith(_SQLITE) else url


@contextmanager
def scratch_database(beside: str | None) -> Iterator[str]:
    if beside is None or beside.startswith(_SQLITE):
        with TemporaryDirectory(dir=beside and Path(beside.removeprefix(_SQLITE)).parent) as folder:
            yield f"{_SQLITE}{folder}/desk.db"
        return

    import psycopg

    name, parts = f"deskwren_bench_{uuid4().hex[:12]}", urlsplit(beside)
    with psycopg.connect(beside, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}{'?' if parts.query else ''}{parts.query}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def database_of(store: Store) -> Database:
    """Raw SQL access, for bulk copies and counts that the repositories do not offer."""
    return store._database
