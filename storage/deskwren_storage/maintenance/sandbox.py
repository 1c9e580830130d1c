"""A throwaway copy of a shop without its chats, in which turns can run and leave nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskwren_storage.engine.database import Database, Sql
from deskwren_storage.engine.sqlite import SqliteDatabase
from deskwren_storage.engine.urls import connect
from deskwren_storage.maintenance.copy import CopiedTable, shop_tables
from deskwren_storage.migrations import migrate
from deskwren_storage.records import END, START, Position
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Store

# These name no chat, but grow with the chats, and no answer comes from them.
_ACTIVITY = ("usage", "order_tries", "traffic", "pace", "imports")
_QUEUES = ("inbox", "outbox", "claims")
# What a chat's memory is made of, each with the columns that give a row's place in the chat.
_PLACED = {
    "messages": "at, id",
    "terms": "at, message",
    "mentions": "at, message",
    "proven_contacts": "at, 0",
}


class Sandbox:
    """The real database is only read. A table with no `chat` column is taken to be the shop's."""

    def __init__(self, real: Database, copy: Database) -> None:
        self._real, self._copy = real, copy
        self._tables = {table.name: table for table in shop_tables() if table.name not in _QUEUES}
        self.real = Store(real)
        self.store = Store(copy)

    def copy_shop(self) -> None:
        with self._real.reading() as old, self._copy.writing() as new:
            for table in self._tables.values():
                if "chat" not in table.columns and table.name not in _ACTIVITY:
                    for batch in table.read(old):
                        new.insert(table.name, table.columns, batch)
                    if table.has_serial_key:
                        new.set_last_id(table.name, old.last_id(table.name))
            # An owner may well pause the bot in order to try it.
            _copy_rows(self._tables["state"], old, new, "chat = ? AND name <> 'paused'", SHOP)

    def copy_chat(self, chat: str) -> None:
        with self._real.reading() as old, self._copy.writing() as new:
            for table in self._tables.values():
                if "chat" in table.columns:
                    _copy_rows(table, old, new, "chat = ?", chat)

    def copy_chat_before(self, chat: str, place: Position) -> None:
        """Copy the memory that the chat had just before that place. A value removed since stays removed."""
        with self._real.reading() as old, self._copy.writing() as new:
            for name, columns in _PLACED.items():
                _copy_rows(self._tables[name], old, new, f"chat = ? AND ({columns}) < (?, ?)", chat, *place)
            _copy_rows(self._tables["retractions"], old, new, "chat = ? AND cause = 'removed'", chat)
            for name in ("chats", "contacts"):
                _copy_rows(self._tables[name], old, new, "chat = ?", chat)
            new.run("UPDATE chats SET summary_due_at = NULL, summary_failures = 0")
        with self.store.writing() as tx:
            tx.summaries.invalidate(chat, place)
            mentions = tx.facts.mentions.between(chat, START, END)
            keys = ((one.kind, key) for one in mentions for key in (one.key, one.disowns))
            tx.facts.mentions.derive_facts(chat, keys)

    def clear(self) -> None:
        """Delete every chat of the copy, and what their turns have used."""
        with self._copy.writing() as sql:
            for table in self._tables.values():
                if "chat" in table.columns:
                    sql.run(f"DELETE FROM {table.name} WHERE chat <> ?", SHOP)
            for name in (*_ACTIVITY, *_QUEUES):
                sql.run(f"DELETE FROM {name}")


@contextmanager
def open_sandbox(url: str) -> Iterator[Sandbox]:
    """The copy is a SQLite file with no name, so even a killed process leaves nothing behind."""
    real, copy = connect(url), SqliteDatabase(None, spills=True)
    sandbox = Sandbox(real, copy)
    with sandbox.real, sandbox.store:
        migrate(real)
        migrate(copy)
        sandbox.copy_shop()
        yield sandbox


def _copy_rows(table: CopiedTable, old: Sql, new: Sql, where: str, *values: object) -> None:
    rows = old.rows(f"SELECT {', '.join(table.columns)} FROM {table.name} WHERE {where}", *values)
    new.insert(table.name, table.columns, rows)
