"""Numbered migrations: each `NNNN_name.sql` here is applied once, in order."""

import re
from importlib.resources import files

from deskwren_storage.engine.database import Database, Sql
from deskwren_storage.errors import SchemaTooNew

_SCRIPTS = {int(file.name[:4]): file for file in files(__name__).iterdir() if file.name.endswith(".sql")}
SCHEMA_VERSION = max(_SCRIPTS)


def migrate(database: Database) -> None:
    with database.reading() as sql:
        found = _version(sql)
    # Even a current schema may lack these settings: a restored backup does.
    database.prepare()
    if found == SCHEMA_VERSION:
        return
    with database.writing() as sql:
        apply_missing(database, sql)


def apply_missing(database: Database, sql: Sql) -> None:
    """The version is read under the write lock, as another process may be starting too."""
    sql.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL)")
    for version in range(_version(sql) + 1, SCHEMA_VERSION + 1):
        script = _SCRIPTS[version]
        for statement in _statements(script.read_text(encoding="utf-8")):
            sql.run(database.in_dialect(statement))
        sql.run("INSERT INTO migrations (version, name) VALUES (?, ?)", version, script.name)


def _version(sql: Sql) -> int:
    if not sql.has_table("migrations"):
        return 0
    found: int = sql.value("SELECT max(version) FROM migrations") or 0
    if found > SCHEMA_VERSION:
        raise SchemaTooNew(
            f"The database is at schema {found}, but this deskwren knows only {SCHEMA_VERSION}: "
            "upgrade deskwren (the database was not changed)."
        )
    return found


def _statements(script: str) -> list[str]:
    return [statement for statement in re.sub(r"--.*", "", script).split(";") if statement.strip()]
