"""Commands that back the database up and copy it to another."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from deskwren.cli.common import STDERR, load_settings
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import printable
from deskwren_storage.engine.database import Database
from deskwren_storage.engine.urls import connect, is_postgres, sqlite_file
from deskwren_storage.errors import StorageError
from deskwren_storage.maintenance.backup import back_up, database_file
from deskwren_storage.maintenance.copy import copy_shop
from deskwren_storage.store import system_clock


def backup(
    path: Annotated[str, typer.Argument(help="The file to write, or a folder to get a dated one.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Make a checked copy of the SQLite database, even while a worker runs."""
    database = database_file(load_settings().database_url)
    target = Path(path)
    # Unlike Path.is_dir, this does not raise for a path that cannot be read. `back_up` explains that.
    if path.endswith(("/", os.sep)) or os.path.isdir(target):  # noqa: PTH112
        # Not named like a scheduled backup, so that the schedule never removes it.
        target /= f"{database.stem}-manual-{system_clock():%Y%m%dT%H%M%SZ}.db"
    back_up(database, target, overwrite=overwrite)
    print(printable(f"Backed up {database} to {target}: {target.stat().st_size:,} bytes, checked."))


def copy_db(
    source: Annotated[str, typer.Argument(metavar="FROM", help="The shop's database, as in DATABASE_URL.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="An empty database, in the same form.")],
) -> None:
    """Copy a shop between SQLite and PostgreSQL, either way, and verify the copy. Stop the workers first."""
    if (file := sqlite_file(source)) and not file.exists():
        raise DeskwrenError(f"There is no database at {file}: check FROM, which comes before TO.")
    with (
        _opened(source, "FROM") as old,
        _removed_on_failure(sqlite_file(target)),
        _opened(target, "TO") as new,
        STDERR.status("Copying") as status,
    ):
        rows = copy_shop(old, new, lambda table: status.update(f"Copying {table}"))
    print(
        f"Copied and verified {sum(rows.values()):,} rows (chats: {rows['chats']:,}, "
        f"messages: {rows['messages']:,}). Now set DATABASE_URL to the new database."
    )


def _opened(url: str, argument: str) -> closing[Database]:
    if not (is_postgres(url) or sqlite_file(url)):
        raise DeskwrenError(
            f"{argument} is not a database's address: "
            "write sqlite:///deskwren.db or postgresql://user:password@host/database."
        )
    try:
        return closing(connect(url))
    except StorageError as error:
        raise DeskwrenError(str(error).replace("DATABASE_URL", argument)) from None


@contextmanager
def _removed_on_failure(file: Path | None) -> Iterator[None]:
    """An empty file left in the copy's place could be mistaken for a finished copy."""
    is_new = file is not None and not file.exists()
    try:
        yield
    except BaseException:
        for suffix in ("", "-wal", "-shm") if is_new else ():
            with suppress(OSError):
                Path(f"{file}{suffix}").unlink()
        raise
