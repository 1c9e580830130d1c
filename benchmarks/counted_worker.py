"""`deskwren run`, which also prints a line for each SQL statement."""

import os
import sys

from tests.statements import statements_reported

PREFIX = "SQL: "


def _print(statement: str) -> None:
    # One write for each line, since several threads run statements.
    os.write(sys.stdout.fileno(), f"{PREFIX}{' '.join(statement.split())}\n".encode(errors="replace"))


if __name__ == "__main__":
    from deskwren.cli import main

    sys.argv[1:] = ["run"]
    with statements_reported(_print):
        main()
