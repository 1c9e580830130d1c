"""Looking for what a database still holds, without trusting deskwren's own list of tables."""

import re
import subprocess
from importlib.resources import files
from pathlib import Path

CARD = "4539 1488 0343 6467"
DIGITS = CARD.replace(" ", "")
MASK = "[card ending 6467]"

_SCHEMA = "\n".join(
    re.sub(r"--.*", "", file.read_text(encoding="utf-8"))
    for file in files("deskwren_storage.migrations").iterdir()
    if file.name.endswith(".sql")
)
TABLES = dict(re.findall(r"CREATE TABLE (\w+) \((.*?)\n\)", _SCHEMA, re.DOTALL))
CHAT_TABLES = sorted(table for table, columns in TABLES.items() if re.search(r"^\s*chat ", columns, re.M))


def leaks(*places):
    return re.search(r"1488\W?0343", str(places)) is not None


def rows(store, statement, *values):
    with store.reading() as tx:
        return tx.chats._sql.rows(statement, *values)


def tables_of(store, chat):
    """The tables that have a row of this chat, or of its staff side."""
    query = "SELECT 1 FROM {} WHERE chat IN (?, ?)"
    return {table for table in CHAT_TABLES if rows(store, query.format(table), chat, f"@staff/{chat}")}


def everything(store):
    """Every row of every table, as one text in lower case."""
    return str([rows(store, f"SELECT * FROM {table}") for table in TABLES]).lower()


def on_disk(database_url):
    """The bytes of a SQLite database and its log. A child reads them, as closing a file drops our locks."""
    path = Path(database_url.removeprefix("sqlite:///"))
    found = [file for file in (path, Path(f"{path}-wal")) if file.exists()]
    return subprocess.run(["cat", *found], capture_output=True, check=True).stdout.lower()
