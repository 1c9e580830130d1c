"""People whom the shop ignores. A ban is the shop's state, not the chat's, so erasing the chat keeps it."""

from dataclasses import replace

from deskwren.desk.handoff import Desk
from deskwren.text.sanitize import digest
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction


def is_banned(tx: Transaction, chat: str) -> bool:
    return tx.state.get(SHOP, _marker(chat)) is not None


def ban(desk: Desk, tx: Transaction, chat: str) -> None:
    """Also drop all that would bring the chat up again: waiting messages, reminders and the case."""
    tx.state.set(SHOP, _marker(chat), "yes")
    tx.chats.drop_pending(chat)
    if case := tx.cases.current(chat):
        desk.close(tx, replace(case, resolved=True))


def unban(tx: Transaction, chat: str) -> bool:
    """Return whether there was a ban."""
    return tx.state.unset(SHOP, _marker(chat))


def _marker(chat: str) -> str:
    return f"banned:{digest(chat)}"
