"""Leases on chats, which keep one chat's work in order while chats run side by side."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain

from deskwren_storage.engine.database import Row, marks, values_of
from deskwren_storage.errors import ClaimLost
from deskwren_storage.repositories.base import CLOCK_SKEW_SECONDS, Repository
from deskwren_storage.repositories.queues.entries import (
    MAY_SEND,
    UNTRANSLATED,
    Entry,
    Inbox,
    Outbox,
    read_entry,
)

LEASE_SECONDS = 10
# A statement takes only so many values.
_MOST_AT_ONCE = 2000
_MOST_BURST_ENTRIES = 40


class Work(StrEnum):
    TURN = "turn"
    SEND = "send"
    SUMMARY = "summary"
    TRANSLATION = "translation"
    POLL = "poll"
    SYNC = "sync"


@dataclass(frozen=True, slots=True)
class Claim:
    work: Work
    chat: str
    token: str
    waiting: Sequence[Row] = field(default=(), compare=False, repr=False)

    @property
    def entries(self) -> list[Entry]:
        """For a turn or a send, the first entries that were waiting when the claim was taken."""
        return [read_entry(row) for row in self.waiting]


@dataclass(frozen=True, slots=True)
class Lease:
    """A claim with its current expiry."""

    claim: Claim
    expires_at: int


# A chat's first entry stands for the chat. Its own columns are tested again because another worker may
# settle or postpone it while this runs, and PostgreSQL then looks afresh at that row alone.
_QUEUED = (
    "{0} AS due WHERE state = 'waiting' AND due_at <= ? AND id IN"
    " (SELECT min(id) FROM {0} WHERE state = 'waiting' GROUP BY chat HAVING max(due_at) <= ?)"
)
_DUE = {
    Work.TURN: (_QUEUED.format("inbox"), "id"),
    Work.SEND: (f"{_QUEUED.format('outbox')} AND {MAY_SEND}", "id"),
    Work.SUMMARY: ("chats AS due WHERE summary_due_at <= ?", "summary_due_at"),
    Work.TRANSLATION: (
        f"outbox AS due WHERE {UNTRANSLATED} AND due_at <= ?"
        f" AND id IN (SELECT min(id) FROM outbox WHERE {UNTRANSLATED} GROUP BY chat)",
        "id",
    ),
}
_NEXT = {
    Work.TURN: "SELECT min(due_at) FROM inbox WHERE state = 'waiting' AND due_at > ?",
    Work.SEND: "SELECT min(due_at) FROM outbox WHERE state = 'waiting' AND due_at > ?",
    Work.SUMMARY: "SELECT min(summary_due_at) FROM chats WHERE summary_due_at > ?",
    Work.TRANSLATION: f"SELECT min(due_at) FROM outbox WHERE {UNTRANSLATED} AND due_at > ?",
}
_ENTRIES_READ = {Work.TURN: (Inbox, _MOST_BURST_ENTRIES), Work.SEND: (Outbox, 1)}
_THIS_CLAIM = "work = ? AND chat = ? AND token = ?"


def new_poll_claim() -> Claim:
    return Claim(Work.POLL, "", secrets.token_hex(8))


class Claims(Repository):
    def take(self, work: Work, limit: int) -> list[Claim]:
        """Claim the free chats on which such work has waited longest."""
        due, rank = _DUE[work]
        claimed = "EXISTS (SELECT 1 FROM claims WHERE work = ? AND claims.chat = due.chat{})"
        rows = self._sql.rows(
            f"SELECT chat, {claimed.format('')} FROM {due} AND NOT {claimed.format(' AND expires_at > ?')}"
            f" ORDER BY {rank} LIMIT ?{self._sql.skip_locked}",
            *(work.value, *[self._now] * due.count("?")),
            *(work.value, self._now, min(limit, _MOST_AT_ONCE)),
        )
        if lapsed := [chat for chat, has_claim in rows if has_claim]:
            self._delete_lapsed(work, lapsed)
        claims = self._lease(work, [chat for chat, _ in rows]) if rows else []
        if not claims or work not in _ENTRIES_READ:
            return claims
        queue, most = _ENTRIES_READ[work]
        waiting = queue(self._sql, self._now).waiting_in([claim.chat for claim in claims], most)
        return [replace(claim, waiting=waiting[claim.chat]) for claim in claims]

    def _delete_lapsed(self, work: Work, chats: Sequence[str]) -> None:
        """Except any whose holder is committing."""
        self._sql.run(
            "DELETE FROM claims WHERE work = ? AND chat IN (SELECT chat FROM claims"
            f" WHERE work = ? AND expires_at <= ? AND chat IN ({marks(chats)}){self._sql.skip_locked})",
            *(work.value, work.value, self._now, *chats),
        )

    def _lease(self, work: Work, chats: Sequence[str]) -> list[Claim]:
        """Claim the chats, except any that still has a claim or that another has just won."""
        claims = [Claim(work, chat, secrets.token_hex(8)) for chat in chats]
        rows = [(self._in(LEASE_SECONDS), *_key(claim)) for claim in claims]
        won = self._sql.rows(
            f"INSERT INTO claims (expires_at, work, chat, token) {values_of(rows)}"
            " ON CONFLICT DO NOTHING RETURNING chat",
            *chain.from_iterable(rows),
        )
        return [claim for claim in claims if (claim.chat,) in won]

    def seconds_to_next(self, work: Work) -> float | None:
        """How soon more of this work comes due, if any is waiting to."""
        due_at = self._sql.value(_NEXT[work], self._now)
        return None if due_at is None else float(due_at - self._now) / 1e6

    def hold(self, claim: Claim, seconds: float) -> bool:
        """Take or renew one claim, unless somebody else's still stands."""
        return bool(
            self._sql.run(
                "INSERT INTO claims (expires_at, work, chat, token) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (work, chat)"
                " DO UPDATE SET token = excluded.token, expires_at = excluded.expires_at"
                " WHERE claims.token = excluded.token OR claims.expires_at <= ?",
                *(self._in(seconds), *_key(claim), self._now),
            )
        )

    def renew(self, claims: Sequence[Claim], seconds: float = LEASE_SECONDS) -> None:
        """It passes over a claim that is being released. Waiting for that could deadlock."""
        if keys := [_key(claim) for claim in claims]:
            self._sql.run(
                "UPDATE claims SET expires_at = ? WHERE (work, chat) IN"
                f" (SELECT work, chat FROM claims WHERE {_any_of(keys)}{self._sql.unlocked_only_clause})",
                *(self._in(seconds), *chain.from_iterable(keys)),
            )

    def require(self, claim: Claim) -> None:
        """Raise `ClaimLost`, and so undo the transaction, unless the claim stands until the commit."""
        self._lock(claim.chat)
        if not self._sql.row(
            f"SELECT 1 FROM claims WHERE {_THIS_CLAIM}{self._sql.row_lock_clause}", *_key(claim)
        ):
            raise ClaimLost(claim.chat)

    def release(self, claims: Sequence[Claim]) -> None:
        if keys := [_key(claim) for claim in claims]:
            self._sql.run(f"DELETE FROM claims WHERE {_any_of(keys)}", *chain.from_iterable(keys))

    def future_leases(self) -> list[Lease]:
        """The leases that expire too far ahead to have been made on this clock, as after it went back."""
        rows = self._sql.rows(
            "SELECT work, chat, token, expires_at FROM claims WHERE expires_at > ?",
            self._in(LEASE_SECONDS + CLOCK_SKEW_SECONDS),
        )
        return [Lease(Claim(Work(work), chat, token), expires_at) for work, chat, token, expires_at in rows]

    def revoke(self, leases: Sequence[Lease]) -> None:
        """Delete these claims, except any that has been renewed since."""
        self._sql.run_many(
            f"DELETE FROM claims WHERE {_THIS_CLAIM} AND expires_at = ?",
            sorted((*_key(lease.claim), lease.expires_at) for lease in leases),
        )

    def drop_expired(self, older_than_seconds: float) -> None:
        self._sql.run("DELETE FROM claims WHERE expires_at < ?", self._in(-older_than_seconds))


def _any_of(keys: Sequence[tuple[str, str, str]]) -> str:
    return f"(work, chat, token) IN ({values_of(keys)})"


def _key(claim: Claim) -> tuple[str, str, str]:
    return claim.work.value, claim.chat, claim.token
