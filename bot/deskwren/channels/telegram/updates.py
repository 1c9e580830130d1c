"""Reading Telegram's updates."""

import re
from dataclasses import dataclass

from deskwren_storage.queues import Payload

UPDATE_KINDS = ["message"]

# Telegram's own command entity stops at a hyphen, so the raw text is matched.
_COMMAND = re.compile(r"/([a-z][\w-]*)(?:@(\w+))?(?:\s+(.*))?", re.ASCII | re.DOTALL | re.IGNORECASE)
_CONTENT = {"photo", "voice", "audio", "video", "video_note", "animation", "document", "sticker"}
_CONTENT |= {"contact", "location", "poll", "dice", "story"}


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    bot: str | None
    argument: str


@dataclass(frozen=True, slots=True)
class Incoming:
    message_id: int
    text: str
    has_content: bool
    """False for Telegram's own notices, such as that a message was pinned."""
    language_hint: str | None

    @property
    def command(self) -> Command | None:
        match = _COMMAND.fullmatch(self.text.strip())
        return Command(match[1].lower(), match[2], match[3] or "") if match else None


def chat_of(update: Payload) -> str | None:
    """The private chat that an update belongs to. Nothing is kept of any other."""
    match update:
        case {"message": {"chat": {"type": "private", "id": int(chat_id)}}}:
            return str(chat_id)
    return None


def read_message(update: Payload) -> Incoming:
    message = update["message"]
    text = message.get("text") or message.get("caption") or ""
    return Incoming(
        message_id=message["message_id"],
        text=text,
        has_content=bool(text) or not _CONTENT.isdisjoint(message),
        language_hint=message.get("from", {}).get("language_code"),
    )
