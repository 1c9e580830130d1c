"""Leases on chats, which keep one chat's work in order while chats run side by side."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from deskwren_storage.errors import ClaimLost
from deskwren_storage.repository import Repository

LEASE_SECONDS = 10


class Work(StrEnum):
    TURN = "turn"
    SEND = "send"
    SUMMARY = "summary"
    POLL = "poll"


@dataclass(frozen=True, slots=True)
class Claim:
    work: Work
    chat: str
    token: str


_QUEUED = "SELECT chat, min(id) AS rank FROM {} WHERE state = 'waiting' GROUP BY chat HAVING max(due_at) <= ?"
_DUE = {
    Work.TURN: _QUEUED.format("inbox"),
    Work.SEND: _QUEUED.format("outbox"),
    Work.SUMMARY: "SELECT chat, summary_due_at AS rank FROM chats WHERE summary_due_at <= ?",
}
_NEXT = {
    Work.TURN: "SELECT min(due_at) FROM inbox WHERE state = 'waiting' AND due_at > ?",
    Work.SEND: "SELECT min(due_at) FROM outbox WHERE state = 'waiting' AND due_at > ?",
    Work.SUMMARY: "SELECT min(summary_due_at) FROM chats WHERE summary_due_at > ?",
}
_THIS_CLAIM = "work = ? AND chat = ? AND token = ?"


def new_poll_claim() -> Claim:
    return Claim(Work.POLL, "", secrets.token_hex(8))


class Claims(Repository):
    def take(self, work: Work, limit: int) -> list[Claim]:
        """Claim the free chats on which such work has waited longest."""
        rows = self._sql.rows(
            f"SELECT chat FROM ({_DUE[work]}) AS due WHERE NOT EXISTS"
            " (SELECT 1 FROM claims WHERE work = ? AND claims.chat = due.chat AND expires_at > ?)"
            " ORDER BY rank LIMIT ?",
            *(self._now, work.value, self._now, limit),
        )
        claims = [Claim(work, chat, secrets.token_hex(8)) for (chat,) in rows]
        self._sql.run_many(
            "INSERT INTO claims (expires_at, work, chat, token) VALUES (?, ?, ?, ?) ON CONFLICT (work, chat)"
            " DO UPDATE SET token = excluded.token, expires_at = excluded.expires_at",
            [(self._in(LEASE_SECONDS), *_key(claim)) for claim in claims],
        )
        return claims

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

    def renew(self, claims: Sequence[Claim]) -> None:
        self._sql.run_many(
            f"UPDATE claims SET expires_at = ? WHERE {_THIS_CLAIM}",
            [(self._in(LEASE_SECONDS), *_key(claim)) for claim in claims],
        )

    def require(self, claim: Claim) -> None:
        """Raise `ClaimLost`, and so undo the transaction, unless the claim still stands."""
        if self._sql.row(f"SELECT 1 FROM claims WHERE {_THIS_CLAIM}", *_key(claim)) is None:
            raise ClaimLost(claim.chat)

    def release(self, claims: Sequence[Claim]) -> None:
        self._sql.run_many(f"DELETE FROM claims WHERE {_THIS_CLAIM}", map(_key, claims))

    def drop_expired(self, older_than_seconds: float) -> None:
        self._sql.run("DELETE FROM claims WHERE expires_at < ?", self._in(-older_than_seconds))


def _key(claim: Claim) -> tuple[str, str, str]:
    return claim.work.value, claim.chat, claim.token
