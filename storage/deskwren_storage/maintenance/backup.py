"""Copying a SQLite database while it is in use."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import sqlite_utils

from deskwren_storage.engine.sqlite import BUSY_SECONDS, require_version
from deskwren_storage.engine.urls import sqlite_file
from deskwren_storage.errors import StorageError

UNFINISHED = ".partial"
_LOGS = ("-wal", "-shm", "-journal")


def database_file(url: str) -> Path:
    """The file that a `DATABASE_URL` names."""
    if url.startswith("postgres"):
        raise StorageError(
            "deskwren backs up only SQLite: for PostgreSQL, run "
            'pg_dump --format=custom --file=deskwren.dump "$DATABASE_URL".'
        )
    if (path := sqlite_file(url)) is None:
        raise StorageError("DATABASE_URL names no SQLite file to back up: write it as sqlite:///deskwren.db.")
    return path


def back_up(database: Path, target: Path, *, overwrite: bool = False) -> None:
    """Write a checked copy that only its owner can read. Until it is whole, `target` is left as it was."""
    require_version()
    try:
        if not database.is_file():
            raise StorageError(
                f"There is no database at {database}: check DATABASE_URL and the current folder."
            )
        _check_target(database, target, overwrite)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(UNFINISHED, f".{target.name}.", target.parent)
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                _copy(database, draft)
                os.fsync(file.fileno())
            draft.replace(target)
            _sync_folder(target.parent)
        finally:
            draft.unlink(missing_ok=True)
            Path(f"{draft}-journal").unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"The backup {target} cannot be written ({error.strerror}): choose a writable folder with room."
        ) from error
    except sqlite3.Error as error:
        raise StorageError(
            f"The database {database} cannot be copied ({error}): "
            f"check that it is a sound SQLite file, and that {target.parent} has room."
        ) from error


def _check_target(database: Path, target: Path, overwrite: bool) -> None:
    live = {Path(os.path.realpath(f"{database.resolve()}{suffix}")) for suffix in ("", *_LOGS)}
    if Path(os.path.realpath(target)) in live or (target.exists() and target.samefile(database)):
        raise StorageError(f"{target} is part of the live database: give the backup another name.")
    if target.exists() and not target.is_file():
        raise StorageError(f"{target} is not an ordinary file: give the backup another name.")
    if target.exists() and not overwrite:
        raise StorageError(f"{target} exists: give the backup another name, or add --overwrite.")
    # SQLite would replay such a log into the copy as soon as that was opened.
    for log in (Path(f"{target}-wal"), Path(f"{target}-journal")):
        if log.exists():
            raise StorageError(f"{log} is the log of another database: give the backup another name.")


def _copy(database: Path, draft: Path) -> None:
    with closing(_open(database)) as source:
        if "messages" not in source.table_names():
            raise StorageError(f"{database} is not a deskwren database: check DATABASE_URL.")
        # One snapshot, which holds up no writer. Unlike a copy of pages, it has no remains of erased chats.
        source.execute("VACUUM INTO ?", (str(draft.absolute()),))
    with closing(_open(draft)) as copy:
        if copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise StorageError(
                f"The copy of {database} is damaged and was not kept: check both disks for faults."
            )


def _open(file: Path) -> sqlite_utils.Database:
    connection = sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True, timeout=BUSY_SECONDS)
    return sqlite_utils.Database(connection, execute_plugins=False)


def _sync_folder(folder: Path) -> None:
    """Make the new name outlast a power cut, on systems that can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
