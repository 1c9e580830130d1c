"""The inbox and the outbox: durable queues that keep each chat's order."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any, ClassVar

from deskwren_storage.engine.database import Row, marks
from deskwren_storage.repositories.base import CLOCK_SKEW_SECONDS, Repository, locks_chat
from deskwren_storage.timestamps import moment, stamp

Payload = dict[str, Any]

_BLANK = "state = 'done', chat = '', payload = ''"
_ENTRY = "id, payload, attempts, created_at"
_FUTURE_WAIT = "state = 'waiting' AND wait_started_at > ?"
UNTRANSLATED = "state = 'waiting' AND untranslated = 1"
_NOT_BEHIND_A_TRANSLATION = (
    f"NOT EXISTS (SELECT 1 FROM outbox AS held WHERE {UNTRANSLATED}"
    " AND held.chat = outbox.chat AND held.id <= outbox.id)"
)
# Staff's posts share one rate limit, so only one queue of them may send: the one with the most pressing
# entry. It keeps its place while it waits for the limit, and gives way while it waits after a failure
# or for a translation.
_STAFF_POSTS = "FROM outbox WHERE state = 'waiting' AND priority IS NOT NULL"
MAY_SEND = (
    f"untranslated = 0 AND (priority IS NULL OR chat = (SELECT chat {_STAFF_POSTS}"
    f" AND {_NOT_BEHIND_A_TRANSLATION}"
    f" AND chat NOT IN (SELECT chat {_STAFF_POSTS} AND failed = 1 AND due_at > ?)"
    " ORDER BY priority, id LIMIT 1))"
)


class Priority(IntEnum):
    """The order in which posts go to staff. The numbers are stored."""

    LIVE = 0
    """Part of a conversation that staff are in, or an answer to their command."""
    URGENT = 1
    NEW_CARD = 2
    NOTICE = 3
    """About a case that nobody has taken yet."""
    CARD_EDIT = 4


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    payload: Payload
    attempts: int
    created_at: datetime


def read_entry(row: Row) -> Entry:
    entry_id, payload, attempts, created_at = row
    return Entry(entry_id, json.loads(payload), attempts, moment(created_at))


def _stored(payload: Payload) -> str:
    # ASCII escapes let NUL and lone surrogates through both engines.
    return json.dumps(payload, separators=(",", ":"))


class Queue(Repository):
    table: ClassVar[str]

    @locks_chat
    def add(
        self,
        chat: str,
        payload: Payload,
        source: str | None = None,
        *,
        quiet_seconds: float = 0,
        longest_seconds: float = 0,
    ) -> bool:
        """Return False, and add nothing, if an entry with this source has been here.

        The chat becomes due after `quiet_seconds`, or once its first entry has waited `longest_seconds`.
        """
        due_at = self._in(quiet_seconds)
        if quiet_seconds and (first := self.waiting(chat)):
            due_at = min(due_at, stamp(first[0].created_at + timedelta(seconds=longest_seconds)))
        return bool(
            self._sql.run(
                f"INSERT INTO {self.table} (source, chat, payload, created_at, wait_started_at, due_at)"
                " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                *(source, chat, _stored(payload), self._now, self._now, due_at),
            )
        )

    @locks_chat
    def waiting(self, chat: str, limit: int = 1) -> list[Entry]:
        rows = self._sql.rows(
            f"SELECT {_ENTRY} FROM {self.table} WHERE chat = ? AND state = 'waiting' ORDER BY id LIMIT ?",
            *(chat, limit),
        )
        return [read_entry(row) for row in rows]

    def waiting_in(self, chats: Sequence[str], limit: int) -> dict[str, list[Row]]:
        """The rows of each chat's first entries, for `read_entry`. The caller holds these chats' claims."""
        places = (
            "SELECT id, row_number() OVER (PARTITION BY chat ORDER BY id) AS place"
            f" FROM {self.table} WHERE state = 'waiting' AND chat IN ({marks(chats)})"
        )
        rows = self._sql.rows(
            f"SELECT chat, {_ENTRY} FROM {self.table}"
            f" WHERE id IN (SELECT id FROM ({places}) AS places WHERE place <= ?) ORDER BY id",
            *(*chats, limit),
        )
        found: dict[str, list[Row]] = {chat: [] for chat in chats}
        for row in rows:
            found[row[0]].append(row[1:])
        return found

    def count_waiting(self) -> int:
        return int(self._sql.value(f"SELECT count(*) FROM {self.table} WHERE state = 'waiting'"))

    def count_dead_letters(self) -> int:
        return int(self._sql.value(f"SELECT count(*) FROM {self.table} WHERE state = 'aside'"))

    def oldest_seconds(self) -> float:
        oldest = self._sql.value(f"SELECT min(created_at) FROM {self.table} WHERE state = 'waiting'")
        return 0 if oldest is None else max(0, self._now - int(oldest)) / 1e6

    def head(self) -> int | None:
        """The id of the entry that has waited longest, whatever it waits for."""
        # Grouping by chat makes both engines use the index of waiting entries and skip the settled ones.
        heads = f"SELECT min(id) AS head FROM {self.table} WHERE state = 'waiting' GROUP BY chat"
        entry: int | None = self._sql.value(f"SELECT min(head) FROM ({heads}) AS heads")
        return entry

    def settle(self, entries: Sequence[Entry]) -> None:
        """Blank the entries, and keep each one's `source` for deduplication."""
        ids = [entry.id for entry in entries]
        self._sql.run(
            f"UPDATE {self.table} SET {_BLANK} WHERE id IN ({marks(ids)})",
            *ids,
        )

    def postpone(self, entry: Entry, seconds: float, *, failed: bool = True) -> None:
        """Try again later. The chat's later entries wait behind this one."""
        self._sql.run(
            f"UPDATE {self.table} SET attempts = attempts + ?, wait_started_at = ?, due_at = ? WHERE id = ?",
            *(int(failed), self._now, self._in(seconds), entry.id),
        )

    def has_future_waits(self) -> bool:
        found = f"SELECT 1 FROM {self.table} WHERE {_FUTURE_WAIT} LIMIT 1"
        return self._sql.row(found, self._in(CLOCK_SKEW_SECONDS)) is not None

    def restart_future_waits(self) -> None:
        """After the clock has gone back, restart from now each wait that seems to start in the future."""
        self._sql.run(
            f"UPDATE {self.table} SET due_at = due_at - wait_started_at + ?, wait_started_at = ?"
            f" WHERE {_FUTURE_WAIT}",
            *(self._now, self._now, self._in(CLOCK_SKEW_SECONDS)),
        )

    def dead_letter(self, entry: Entry) -> bool:
        """Keep an entry that cannot succeed, out of the way of the rest. False if it no longer waits."""
        aside = f"UPDATE {self.table} SET state = 'aside' WHERE id = ? AND state = 'waiting'"
        return bool(self._sql.run(aside, entry.id))

    def dead_letters(self) -> list[tuple[int, str, datetime]]:
        rows = self._sql.rows(
            f"SELECT id, chat, created_at FROM {self.table} WHERE state = 'aside' ORDER BY id"
        )
        return [(number, chat, moment(at)) for number, chat, at in rows]

    @locks_chat
    def dead_letters_of(self, chat: str) -> list[Entry]:
        rows = self._sql.rows(f"SELECT {_ENTRY} FROM {self.table} WHERE chat = ? AND state = 'aside'", chat)
        return [read_entry(row) for row in rows]

    def retry_dead_letters(self) -> int:
        return self._sql.run(
            f"UPDATE {self.table} SET state = 'waiting', attempts = 0, wait_started_at = ?, due_at = ?"
            " WHERE state = 'aside'",
            *(self._now, self._now),
        )

    @locks_chat
    def erase(self, chat: str, through: int) -> None:
        """The rows stay, blank, so that an update which Telegram repeats is still known as seen."""
        for state in ("waiting", "aside"):
            self._sql.run(
                f"UPDATE {self.table} SET {_BLANK} WHERE chat = ? AND state = '{state}' AND id <= ?",
                chat,
                through,
            )

    def drop_old(self, *, settled_seconds: float, dead_letter_seconds: float) -> None:
        for state, seconds in (("done", settled_seconds), ("aside", dead_letter_seconds)):
            self._sql.run(
                f"DELETE FROM {self.table} WHERE state = ? AND created_at < ?", state, self._in(-seconds)
            )


class Inbox(Queue):
    table = "inbox"

    @locks_chat
    def referring_to(self, queue_key: str, chat: str) -> list[Entry]:
        """The unsettled entries of a queue that have this chat's id anywhere in them."""
        found = []
        for state in ("waiting", "aside"):
            found += self._sql.rows(
                f"SELECT {_ENTRY} FROM inbox WHERE chat = ? AND state = '{state}'", queue_key
            )
        its_id = re.compile(rf'"id":"?{re.escape(chat)}[",}}]')
        return [read_entry(row) for row in found if its_id.search(row[1])]


class Outbox(Queue):
    table = "outbox"

    @locks_chat
    def add_for_staff(self, chat: str, payload: Payload, priority: Priority) -> None:
        """The chat's earlier entries still go before it."""
        self._sql.run(
            "INSERT INTO outbox (chat, payload, priority, created_at, wait_started_at, due_at)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(chat, _stored(payload), priority.value, self._now, self._now, self._now),
        )

    @locks_chat
    def hold_last_for_translation(self, chat: str) -> None:
        self._sql.run(
            "UPDATE outbox SET untranslated = 1"
            " WHERE id = (SELECT max(id) FROM outbox WHERE chat = ? AND state = 'waiting')",
            chat,
        )

    @locks_chat
    def first_untranslated(self, chat: str) -> Entry | None:
        row = self._sql.row(
            f"SELECT {_ENTRY} FROM outbox WHERE chat = ? AND {UNTRANSLATED} ORDER BY id LIMIT 1", chat
        )
        return read_entry(row) if row else None

    def has_untranslated(self) -> bool:
        return self._sql.row(f"SELECT 1 FROM outbox WHERE {UNTRANSLATED} LIMIT 1") is not None

    def translated(self, entry: Entry, payload: Payload) -> None:
        """Give the entry its final payload, and let it be sent."""
        self._sql.run(
            "UPDATE outbox SET payload = ?, untranslated = 0 WHERE id = ?", _stored(payload), entry.id
        )

    @locks_chat
    def promote(self, chat: str, old: Priority, new: Priority) -> None:
        self._sql.run(
            "UPDATE outbox SET priority = ? WHERE chat = ? AND state = 'waiting' AND priority = ?",
            *(new.value, chat, old.value),
        )

    def merge(self, entries: Sequence[Entry], payload: Payload) -> None:
        """Replace two or more entries with one, in the place of the first, as pressing as any of them."""
        ids = [entry.id for entry in entries]
        self._sql.run(
            "UPDATE outbox SET payload = ?,"
            f" priority = (SELECT min(priority) FROM outbox WHERE id IN ({marks(ids)})) WHERE id = ?",
            *(_stored(payload), *ids, ids[0]),
        )
        self.settle(entries[1:])

    def postpone(self, entry: Entry, seconds: float, *, failed: bool = True) -> None:
        super().postpone(entry, seconds, failed=failed)
        self._sql.run("UPDATE outbox SET failed = ? WHERE id = ?", int(failed), entry.id)

    def head(self) -> int | None:
        """Leaves out posts to staff that only wait for more pressing ones, which can take many minutes."""
        heads = (
            f"SELECT min(id) AS head FROM outbox WHERE state = 'waiting' AND (failed = 1 OR {MAY_SEND})"
            " GROUP BY chat"
        )
        entry: int | None = self._sql.value(f"SELECT min(head) FROM ({heads}) AS heads", self._now)
        return entry
