"""Counters behind the limits on what a chat may send us, and on how fast we may send."""

from dataclasses import dataclass
from hashlib import sha256

from deskwren_storage.repositories.base import CLOCK_SKEW_SECONDS, Repository, locks_chat

_MINUTE = 60_000_000


@dataclass(frozen=True, slots=True)
class Rate:
    key: str
    every_seconds: float
    burst: int


def _hashed(text: str) -> str:
    return sha256(f"limit\0{text}".encode()).hexdigest()[:24]


class Limits(Repository):
    @locks_chat
    def count_messages(self, chat: str, messages: int) -> None:
        self._sql.run(
            "INSERT INTO traffic (who, minute, messages) VALUES (?, ?, ?)"
            " ON CONFLICT (who, minute) DO UPDATE SET messages = traffic.messages + excluded.messages",
            *(_hashed(chat), self._now // _MINUTE, messages),
        )

    @locks_chat
    def messages_in_last_hour(self, chat: str) -> int:
        counted = "SELECT sum(messages) FROM traffic WHERE who = ? AND minute BETWEEN ? AND ?"
        return int(self._sql.value(counted, _hashed(chat), *self._last_hour()) or 0)

    def _last_hour(self) -> tuple[int, int]:
        """Its first and last minutes. Any later minute was counted before the clock went back."""
        return self._now // _MINUTE - 59, self._in(CLOCK_SKEW_SECONDS) // _MINUTE

    def reserve(self, rate: Rate, patience_seconds: float) -> float:
        """Seconds until a send fits the rate. The slot is reserved only if within `patience_seconds`."""
        key, step = _hashed(rate.key), round(rate.every_seconds * 1e6)
        self._sql.lock(key)
        used_until = max(self._sql.value("SELECT used_until FROM pace WHERE key = ?", key) or 0, self._now)
        if used_until > self._in(patience_seconds + CLOCK_SKEW_SECONDS) + rate.burst * step:
            # No slot is reserved so far ahead, so the clock has gone back. Allow one send now, but no burst.
            used_until = self._now + (rate.burst - 1) * step
        start = max(used_until - (rate.burst - 1) * step, self._now)
        if start <= self._in(patience_seconds):
            self._sql.run(
                "INSERT INTO pace (key, used_until) VALUES (?, ?)"
                " ON CONFLICT (key) DO UPDATE SET used_until = excluded.used_until",
                *(key, used_until + step),
            )
        return (start - self._now) / 1e6

    def drop_old(self) -> None:
        self._sql.run("DELETE FROM traffic WHERE minute NOT BETWEEN ? AND ?", *self._last_hour())
        self._sql.run("DELETE FROM pace WHERE used_until < ?", self._now)
