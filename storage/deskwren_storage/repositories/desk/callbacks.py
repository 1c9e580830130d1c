"""Expiring tokens that stand for a button or a deep link."""

import json
import secrets
from dataclasses import dataclass

from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.repositories.queues.entries import Payload


@dataclass(frozen=True, slots=True)
class CallbackToken:
    token: str
    purpose: str
    chat: str
    payload: Payload


class CallbackTokens(Repository):
    @locks_chat
    def make(self, purpose: str, chat: str, payload: Payload, seconds: float) -> CallbackToken:
        callback = CallbackToken(secrets.token_urlsafe(16), purpose, chat, payload)
        self._sql.run(
            "INSERT INTO offers (token, purpose, chat, payload, expires_at) VALUES (?, ?, ?, ?, ?)",
            *(callback.token, purpose, chat, json.dumps(payload), self._in(seconds)),
        )
        return callback

    def get(self, token: str) -> CallbackToken | None:
        row = self._sql.row(
            "SELECT purpose, chat, payload FROM offers WHERE token = ? AND expires_at > ?", token, self._now
        )
        if row and self._lock(row[1]):
            return self.get(token)
        return CallbackToken(token, row[0], row[1], json.loads(row[2])) if row else None

    def revise(self, callback: CallbackToken, payload: Payload) -> None:
        self._sql.run("UPDATE offers SET payload = ? WHERE token = ?", json.dumps(payload), callback.token)

    def withdraw(self, callback: CallbackToken) -> None:
        self._sql.run("DELETE FROM offers WHERE token = ?", callback.token)

    @locks_chat
    def withdraw_alike(self, purpose: str, chat: str, payload: Payload) -> None:
        """Withdraw every token that stands for this."""
        self._sql.run(
            "DELETE FROM offers WHERE chat = ? AND purpose = ? AND payload = ?",
            *(chat, purpose, json.dumps(payload)),
        )

    @locks_chat
    def withdraw_all(self, purpose: str, chat: str) -> None:
        self._sql.run("DELETE FROM offers WHERE chat = ? AND purpose = ?", chat, purpose)

    def drop_expired(self) -> None:
        self._sql.run("DELETE FROM offers WHERE expires_at <= ?", self._now)
