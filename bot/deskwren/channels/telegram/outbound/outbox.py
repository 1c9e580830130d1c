"""The operations that wait in the outbox, and how they are queued.

An operation is stored as JSON: its `op`, and each field that is not at its default. Entries outlive an
upgrade, so neither an `op` nor a field may be renamed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any, ClassVar, get_args

from deskwren.channels.telegram.content import files_in
from deskwren.telemetry.logs import TURN
from deskwren.text.splitting import pieces, utf16_length
from deskwren.turn.burst import Button, PhoneButton
from deskwren_storage.repositories.base import STAFF_SIDE
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.queues.entries import Payload, Priority
from deskwren_storage.store import Transaction

MESSAGE_LIMIT = 4096
CAPTION_LIMIT = 1024
# In private, each post to staff is headed by the customer's name.
STAFF_LIMIT = MESSAGE_LIMIT - 130

Keyboard = Sequence[Sequence[tuple[str, str]]]
"""Rows of buttons, each with its label and its callback data."""


@dataclass(frozen=True, kw_only=True)
class _Operation:
    op: ClassVar[str]
    route: str | None = None
    """A `business.Route`, if it goes through a Business connection."""
    thread_id: int | None = None
    turn: str | None = None
    """The turn that queued it, for the logs."""

    def payload(self) -> Payload:
        changed = (one.name for one in fields(self) if getattr(self, one.name) != one.default)
        return {"op": self.op} | {name: getattr(self, name) for name in changed}


@dataclass(frozen=True)
class _Message(_Operation):
    text: str = ""
    _: KW_ONLY
    entities: Sequence[Payload] | None = None
    fallback: str | None = None
    """Sent in place of `text` if Telegram refuses the entities."""
    plain: bool = False
    """Whether link previews are off."""
    from_staff: bool = False
    said: str = ""
    """Added to the transcript as staff's words once the message is delivered."""
    author: str = ""
    """The name of the member of staff who wrote it."""
    origin: str = ""
    """The staff message that this is a part of, or the receipt for."""
    part: str = ""
    """Its name among that message's parts, such as `text0`."""
    private: bool | str = False
    """Whether it answers a private note. In an admin's own chat, this is the chat that the note is about."""
    about: Sequence[str] | None = None
    """In an answer to an admin, the chats that it shows. Erasing one of them deletes the entry."""
    to_translate: str = ""
    """Words to translate first. A customer gets the translation in place of `text`, and staff below it."""
    receipt: str = ""
    """Told to staff once the message is delivered."""
    after_scrub: bool = False
    """Whether deleted rows must be purged from the database's files before it is sent."""

    @property
    def unformatted(self) -> str:
        return self.fallback or self.text


@dataclass(frozen=True, kw_only=True)
class Text(_Message):
    op = "text"
    keyboard: Keyboard = ()
    phone_button: str = ""
    """The label of a button, below the typing field, that shares the customer's own phone."""


@dataclass(frozen=True, kw_only=True)
class Media(_Message):
    """A file that Telegram already has. `text` is its caption."""

    op = "media"
    kind: str
    file_id: str


@dataclass(frozen=True)
class Card(_Operation):
    """Post the chat's case card to staff, or bring it up to date."""

    op = "card"


@dataclass(frozen=True)
class Export(_Operation):
    """The customer's data as a file. It is made when sent, so the outbox holds no copy of the chat."""

    op = "export"
    text: str


@dataclass(frozen=True)
class RemoveButtons(_Operation):
    op = "remove_buttons"
    message_id: int


@dataclass(frozen=True)
class DeleteTopic(_Operation):
    op = "delete_topic"
    thread_id: int = field()  # `field()` drops the inherited default.


@dataclass(frozen=True)
class Correction(_Operation):
    """Make the customer's copy of a staff message consist of these parts. With none, it is deleted."""

    op = "correction"
    origin: str
    parts: Sequence[Payload] = ()

    def by_part(self) -> dict[str, Text | Media]:
        parts = (one for one in map(read_op, self.parts) if isinstance(one, Text | Media))
        return {one.part: replace(one, route=self.route, thread_id=self.thread_id) for one in parts}


OutboxOp = Text | Media | Correction | Card | Export | RemoveButtons | DeleteTopic
_TYPES: dict[str, type[OutboxOp]] = {kind.op: kind for kind in get_args(OutboxOp)}


def read_op(payload: Payload) -> OutboxOp:
    """Unknown fields are ignored: during an upgrade, a newer worker may have written them."""
    kind = _TYPES[payload["op"]]
    return kind(**{one.name: payload[one.name] for one in fields(kind) if one.name in payload})


def queue(
    tx: Transaction, chat: str, parts: Iterable[OutboxOp], priority: Priority | None = None, **shared: Any
) -> None:
    """Each part gets its own entry, so that a retry repeats none that has arrived.

    `shared` are fields to set on every part. Posts to staff about a chat are `LIVE` by default.
    """
    given = {name: value for name, value in shared.items() if value}
    if priority is None and chat.startswith(STAFF_SIDE) and chat != STAFF_SIDE:
        priority = Priority.LIVE
    for part in parts:
        payload = replace(part, turn=TURN.get(), **given).payload()
        if priority is None:
            tx.outbox.add(chat, payload)
        else:
            tx.outbox.add_for_staff(chat, payload, priority)
        if any("to_translate" in one for one in (payload, *payload.get("parts", ()))):
            tx.outbox.hold_last_for_translation(chat)


def as_text(text: str, keyboard: Keyboard = (), limit: int = MESSAGE_LIMIT) -> list[Text]:
    parts = [Text(piece) for piece in pieces(text, limit, utf16_length) if piece.strip()]
    if parts and keyboard:
        parts[-1] = replace(parts[-1], keyboard=keyboard)
    return parts


def with_buttons(parts: Sequence[Text], offered: Sequence[Button | PhoneButton]) -> list[Text]:
    """Put the buttons under the last part. A message has room for one kind, and inline ones come first."""
    inline = [one for one in offered if isinstance(one, Button)]
    keyboard = [row for one in inline for row in buttons(one.callback, {one.choice: one.label})]
    phone = offered[0].label if offered and not inline else ""
    lasts = [replace(last, keyboard=keyboard or (), phone_button=phone) for last in parts[-1:]]
    apart = [one for one in offered if inline and isinstance(one, PhoneButton) and one.own_message]
    return [*parts[:-1], *lasts, *(Text(one.own_message, phone_button=one.label) for one in apart)]


def with_translation(parts: Sequence[Text], words: str) -> list[Text]:
    """Posts for staff, the last of which is to show a translation of the words, if there are any."""
    *earlier, last = parts or [Text()]
    return [*earlier, replace(last, to_translate=words)] if words else list(parts)


def as_media(message: Payload) -> list[Media]:
    """The operations that send a received message's files again."""
    return [Media(kind=kind, file_id=file["file_id"]) for kind, file in files_in(message)]


def buttons(callback: CallbackToken, labels: Mapping[str, str], *, stacked: bool = False) -> Keyboard:
    """A button for each choice. `labels` maps each choice to its label."""
    row = [(label, f"{callback.token}:{choice}") for choice, label in labels.items()]
    return [[button] for button in row] if stacked else [row]
