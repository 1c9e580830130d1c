"""Putting messages into the outbox."""

from collections.abc import Mapping, Sequence

from deskwren.telemetry.logs import TURN
from deskwren.text.splitting import pieces, utf16_length
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.store import Transaction

MESSAGE_LIMIT = 4096
CAPTION_LIMIT = 1024

Keyboard = Sequence[Sequence[tuple[str, str]]]
"""Rows of buttons, each with its label and its callback data."""


def buttons(callback: CallbackToken, labels: Mapping[str, str], *, stacked: bool = False) -> Keyboard:
    """A button for each of an offer's choices."""
    row = [(label, f"{callback.token}:{choice}") for choice, label in labels.items()]
    return [[button] for button in row] if stacked else [row]


def as_text(text: str, keyboard: Keyboard = (), limit: int = MESSAGE_LIMIT) -> list[Payload]:
    parts: list[Payload] = [
        {"op": "text", "text": piece} for piece in pieces(text, limit, utf16_length) if piece.strip()
    ]
    if parts and keyboard:
        parts[-1]["keyboard"] = keyboard
    return parts


def queue(tx: Transaction, chat: str, parts: Sequence[Payload], **shared: object) -> None:
    """Each part gets its own entry, so that a retry repeats none that has arrived."""
    shared["turn"] = TURN.get()
    for part in parts:
        tx.outbox.add(chat, part | {name: value for name, value in shared.items() if value})
