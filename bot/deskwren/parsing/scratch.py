"""A temporary database, in which a large file's rows are sorted and grouped outside memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from deskwren.errors import DeskwrenError


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """It spills to a file with no name, so that even a killed process leaves nothing behind."""
    with closing(sqlite3.connect("")) as db:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            yield db
        except sqlite3.OperationalError as error:
            raise DeskwrenError(
                f"The temporary folder cannot hold this import ({error}): free some space, or set TMPDIR."
            ) from error
