"""The chat that `deskwren chat --demo` starts from."""

from datetime import timedelta

from deskwren.memory.recorder import Recorder
from deskwren.memory.turns import as_lines
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store

_LAST_WEEK = (
    (Role.CUSTOMER, "Hi, I'm Maria Chen. The desk lamp in order 2023ABCD arrived with a cracked shade."),
    (Role.AGENT, "I'm sorry, Maria. We will send a new shade. Where should the confirmation go?"),
    (Role.CUSTOMER, "To maria.chen@example.com, please."),
    (Role.AGENT, "Done. You can keep the cracked one."),
)
_SUGGESTIONS = (
    "What was my order number?",
    "Whose order is that?",
    "My new email is maria@example.org",
    "/memory",
)


def seed_demo(store: Store, chat: str) -> str:
    """Store the demo's chat, and return the introduction to it."""
    with store.writing() as tx:
        start = tx.now - timedelta(days=7)
        stored = [
            Recorder().insert(tx, chat, Message(role, text, start + timedelta(minutes=minute)))
            for minute, (role, text) in enumerate(_LAST_WEEK)
        ]
    suggestions = "\n".join(f"  {line}" for line in _SUGGESTIONS)
    opening = "You are Maria, and nothing here is kept. Last week's chat:"
    return f"{opening}\n\n{as_lines(stored)}\n\nTry:\n{suggestions}\n"
