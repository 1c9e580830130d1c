"""Choices that are open to someone for a while: buttons and deep links."""

import json
import secrets
from dataclasses import dataclass

from deskwren_storage.queues import Payload
from deskwren_storage.repository import Repository, locks_chat


@dataclass(frozen=True, slots=True)
class Offer:
    token: str
    purpose: str
    chat: str
    payload: Payload


class Offers(Repository):
    @locks_chat
    def make(self, purpose: str, chat: str, payload: Payload, seconds: float) -> Offer:
        offer = Offer(secrets.token_urlsafe(16), purpose, chat, payload)
        self._sql.run(
            "INSERT INTO offers (token, purpose, chat, payload, expires_at) VALUES (?, ?, ?, ?, ?)",
            *(offer.token, purpose, chat, json.dumps(payload), self._in(seconds)),
        )
        return offer

    def get(self, token: str) -> Offer | None:
        row = self._sql.row(
            "SELECT purpose, chat, payload FROM offers WHERE token = ? AND expires_at > ?", token, self._now
        )
        if row and self._lock(row[1]):
            return self.get(token)
        return Offer(token, row[0], row[1], json.loads(row[2])) if row else None

    def revise(self, offer: Offer, payload: Payload) -> None:
        self._sql.run("UPDATE offers SET payload = ? WHERE token = ?", json.dumps(payload), offer.token)

    def withdraw(self, offer: Offer) -> None:
        self._sql.run("DELETE FROM offers WHERE token = ?", offer.token)

    @locks_chat
    def withdraw_all(self, purpose: str, chat: str) -> None:
        self._sql.run("DELETE FROM offers WHERE chat = ? AND purpose = ?", chat, purpose)

    def drop_expired(self) -> None:
        self._sql.run("DELETE FROM offers WHERE expires_at <= ?", self._now)
