"""Reading Telegram's updates. They stay plain JSON, so that a field we do not use cannot fail one."""

import re
from dataclasses import dataclass

from deskwren.text import storable
from deskwren_storage.contacts import Contact
from deskwren_storage.queues import Payload

# Telegram's own command entity stops at a hyphen, so the raw text is matched.
_COMMAND = re.compile(r"/([a-z][\w-]*)(?:@(\w+))?(?:\s+(.*))?", re.ASCII | re.DOTALL | re.IGNORECASE)
_CONTENT = {"photo", "voice", "audio", "video", "video_note", "animation", "document", "sticker"}
_CONTENT |= {"contact", "location", "poll", "dice", "story"}


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    """In lower case, with underscores for hyphens."""
    bot: str | None
    argument: str


@dataclass(frozen=True, slots=True)
class Press:
    """A tap on one of the buttons of an offer."""

    query_id: str
    token: str
    choice: str


@dataclass(frozen=True, slots=True)
class Incoming:
    message: Payload
    """With a press, the bot's own message that bears the button."""
    sender: Payload
    press: Press | None = None

    @property
    def chat_id(self) -> int:
        return int(self.message["chat"]["id"])

    @property
    def message_id(self) -> int:
        return int(self.message["message_id"])

    @property
    def sender_id(self) -> int | None:
        return self.sender.get("id")

    @property
    def by_bot(self) -> bool:
        """An anonymous administrator is labelled a bot too, but writes in the group's own name."""
        return (
            bool(self.sender.get("is_bot")) and self.message.get("sender_chat", {}).get("id") != self.chat_id
        )

    @property
    def contact(self) -> Contact:
        name = f"{self.sender.get('first_name', '')} {self.sender.get('last_name', '')}"
        return Contact(storable(name).strip(), self.sender.get("language_code"))

    @property
    def text(self) -> str:
        return text_of(self.message)

    @property
    def has_content(self) -> bool:
        """False for Telegram's own notices, such as that a message was pinned."""
        return bool(self.text) or not _CONTENT.isdisjoint(self.message)

    @property
    def replied_to(self) -> Payload:
        return self.message.get("reply_to_message") or {}

    @property
    def command(self) -> Command | None:
        match = None if self.press else _COMMAND.fullmatch(self.text.strip())
        return Command(match[1].lower().replace("-", "_"), match[2], match[3] or "") if match else None


def text_of(message: Payload) -> str:
    return storable(message.get("text") or message.get("caption") or "")


def read_update(update: Payload) -> Incoming:
    if query := update.get("callback_query"):
        token, _, choice = storable(query.get("data", "")).partition(":")
        return Incoming(query["message"], query["from"], Press(query["id"], token, choice))
    message = update["message"]
    return Incoming(message, message.get("from", {}))
