import os
from pathlib import Path
from typing import Annotated

import typer

from deskwren.cli.opening import load_settings
from deskwren.text import printable
from deskwren_storage.backup import back_up, database_file
from deskwren_storage.store import system_clock


def backup(
    path: Annotated[str, typer.Argument(help="The file to write, or a folder to get a dated one.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Make a checked copy of the SQLite database, even while a worker runs."""
    database = database_file(load_settings().database_url)
    target = Path(path)
    # Unlike Path's method, this leaves a path that cannot be looked at to be explained below.
    if path.endswith(("/", os.sep)) or os.path.isdir(target):  # noqa: PTH112
        # Not named like a scheduled backup, so that the schedule never removes it.
        target /= f"{database.stem}-manual-{system_clock():%Y%m%dT%H%M%SZ}.db"
    back_up(database, target, overwrite=overwrite)
    print(printable(f"Backed up {database} to {target}: {target.stat().st_size:,} bytes, checked."))
