"""Telegram Business: which accounts the bot may answer for, and for how long."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from telegram import Bot
from telegram.error import BadRequest

from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Store, Transaction

WINDOW = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Connection:
    owner: int
    can_reply: bool


@dataclass(frozen=True, slots=True)
class Route:
    """The Business connection through which a customer last wrote, and when."""

    connection: str
    heard_at: datetime

    def __str__(self) -> str:
        return f"{self.heard_at.timestamp():.0f} {self.connection}"

    @classmethod
    def parse(cls, text: str) -> Self:
        seconds, _, connection = text.partition(" ")
        return cls(connection, datetime.fromtimestamp(int(seconds), UTC))

    def is_open(self, now: datetime) -> bool:
        return now - self.heard_at < WINDOW


def remember(tx: Transaction, described: Payload) -> Connection:
    can_reply = described.get("rights", {}).get("can_reply") and described.get("is_enabled")
    connection = Connection(described["user"]["id"], bool(can_reply))
    tx.state.set(SHOP, f"business:{described['id']}", json.dumps(asdict(connection)))
    return connection


def known(tx: Transaction, connection_id: str) -> Connection | None:
    saved = tx.state.get(SHOP, f"business:{connection_id}")
    return Connection(**json.loads(saved)) if saved else None


async def look_up(bot: Bot, store: Store, connection_id: str) -> Connection | None:
    """Ask Telegram about a connection that is not stored, such as one older than the database."""
    if connection := await store.read(lambda tx: known(tx, connection_id)):
        return connection
    try:
        described = (await bot.get_business_connection(connection_id)).to_dict()
    except BadRequest:
        return None
    return await store.write(lambda tx: remember(tx, described))
