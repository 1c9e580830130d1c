"""Which orders and contacts each chat has proven, and which pairs it has tried without a match."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from deskwren_storage.engine.database import marks
from deskwren_storage.repositories.base import Repository, locks_chat
from deskwren_storage.repositories.knowledge.orders import Details, OrderRecord
from deskwren_storage.timestamps import moment, stamp

# A day has up to 25 hours where the clocks change.
_TRY_SECONDS = 25 * 3600


@dataclass(frozen=True, slots=True)
class Verification:
    pair: str
    fetched: OrderRecord | None = None
    """The endpoint's latest answer."""
    proof: str = ""
    """The kind of contact in the pair, where that was recorded."""


@dataclass(frozen=True, slots=True)
class ProvenContact:
    contact: str
    """Its keyed hash."""
    proof: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Try:
    at: datetime
    certain: bool


def try_hash(chat: str, pair: str) -> str:
    """Differs from chat to chat, so that a try cannot be matched with an order or with another chat's."""
    return sha256(f"{chat}\0{pair}".encode()).hexdigest()[:32]


def _chat_hash(chat: str) -> str:
    return try_hash(chat, "")


def _fetched(key: str, pair: str, at: int | None, progress: str, *fields: str | None) -> OrderRecord | None:
    """`tracking` is NULL when the endpoint's reply had no such field."""
    if not at:
        return None
    details = Details._make(field or "" for field in fields)
    return OrderRecord(key, details, frozenset([pair]), moment(at), fields[-1] is not None, progress)


class OrderChecks(Repository):
    @locks_chat
    def verified(self, chat: str) -> dict[str, Verification]:
        """By the order's key."""
        rows = self._sql.rows(
            "SELECT key, pair, proof, fetched_at, progress, number, status, items, total, tracking"
            " FROM verified_orders WHERE chat = ?",
            chat,
        )
        return {
            key: Verification(pair, _fetched(key, pair, *rest), proof) for key, pair, proof, *rest in rows
        }

    @locks_chat
    def verify(self, chat: str, key: str, verification: Verification) -> None:
        fetched = verification.fetched
        tracking = fetched.details.tracking if fetched and fetched.reports_tracking else None
        self.withdraw(chat, key)
        self._sql.run(
            "INSERT INTO verified_orders"
            " (chat, key, pair, proof, progress, number, status, items, total, tracking, fetched_at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(chat, key, verification.pair, verification.proof, fetched.progress if fetched else ""),
            *((*fetched.details[:-1], tracking, stamp(fetched.at)) if fetched else [None] * 6),
        )

    @locks_chat
    def withdraw(self, chat: str, key: str) -> None:
        self._sql.run("DELETE FROM verified_orders WHERE chat = ? AND key = ?", chat, key)

    @locks_chat
    def proven(self, chat: str) -> list[ProvenContact]:
        statement = "SELECT contact, proof, at FROM proven_contacts WHERE chat = ? ORDER BY proof, contact"
        return [
            ProvenContact(contact, proof, moment(at))
            for contact, proof, at in self._sql.rows(statement, chat)
        ]

    @locks_chat
    def withdraw_proof(self, chat: str, proof: str) -> None:
        self._sql.run("DELETE FROM proven_contacts WHERE chat = ? AND proof = ?", chat, proof)

    @locks_chat
    def add_proven(self, chat: str, proven: Iterable[ProvenContact]) -> None:
        """Each takes the place of an earlier proof of its contact."""
        self._sql.run_many(
            "INSERT INTO proven_contacts (chat, contact, proof, at) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (chat, contact) DO UPDATE SET proof = excluded.proof, at = excluded.at",
            ((chat, one.contact, one.proof, stamp(one.at)) for one in proven),
        )

    def imported(self, messages: Sequence[int]) -> set[int]:
        """Those of the messages that an import brought."""
        statement = f"SELECT id FROM messages WHERE id IN ({marks(messages)}) AND part IS NOT NULL"
        return {message for (message,) in self._sql.rows(statement, *messages)} if messages else set()

    @locks_chat
    def tries(self, chat: str) -> dict[str, Try]:
        """By `try_hash`."""
        rows = self._sql.rows(
            "SELECT pair_hash, at, certain FROM order_tries WHERE chat_hash = ?", _chat_hash(chat)
        )
        return {pair_hash: Try(moment(at), bool(certain)) for pair_hash, at, certain in rows}

    @locks_chat
    def add_tries(self, chat: str, pairs: Iterable[str], *, certain: bool) -> None:
        self._sql.run_many(
            "INSERT INTO order_tries (chat_hash, pair_hash, at, certain) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (chat_hash, pair_hash) DO UPDATE SET at = excluded.at, certain = excluded.certain"
            " WHERE order_tries.certain = 0",
            ((_chat_hash(chat), try_hash(chat, pair), self._now, int(certain)) for pair in pairs),
        )

    def drop_old(self) -> None:
        self._sql.run("DELETE FROM order_tries WHERE at < ?", self._in(-_TRY_SECONDS))
