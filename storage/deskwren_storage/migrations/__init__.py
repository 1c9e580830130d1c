"""Numbered migrations: each `NNNN_name.sql` here is applied once, in order."""

import re
from importlib.resources import files

from deskwren_storage.database import Database, Sql
from deskwren_storage.errors import SchemaTooNew

_SCRIPTS = {int(file.name[:4]): file for file in files(__name__).iterdir() if file.name.endswith(".sql")}
SCHEMA_VERSION = max(_SCRIPTS)


def migrate(database: Database) -> None:
    with database.reading() as sql:
        found = _version(database, sql)
    # Even a current schema may lack these settings: a restored backup does.
    database.prepare()
    if found == SCHEMA_VERSION:
        return
    # The version is read again under the write lock, as another process may be starting too.
    with database.writing() as sql:
        sql.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL)")
        found = _version(database, sql)
        for version in sorted(number for number in _SCRIPTS if number > found):
            script = _SCRIPTS[version]
            for statement in _statements(script.read_text(encoding="utf-8")):
                sql.run(statement.replace("SERIAL_KEY", database.serial_key))
            sql.run("INSERT INTO migrations (version, name) VALUES (?, ?)", version, script.name)


def _version(database: Database, sql: Sql) -> int:
    if not database.has_table(sql, "migrations"):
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
