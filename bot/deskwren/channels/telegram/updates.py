"""Reading Telegram's updates. They stay plain JSON, so that a field we do not use cannot fail one."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from deskwren.channels.telegram.content import NOTICES, text_of
from deskwren.text.phones import digits_of
from deskwren.text.sanitize import storable
from deskwren_storage.repositories.queues.entries import Payload

# Telegram's own command entity stops at a hyphen, so the raw text is matched.
_COMMAND = re.compile(r"/([a-z][\w-]*)(?:@(\w+))?(?:\s+(.*))?", re.ASCII | re.DOTALL | re.IGNORECASE)
_MESSAGE_KINDS = ("message", "edited_message", "business_message", "edited_business_message")

UPDATE_KINDS = [*_MESSAGE_KINDS, "callback_query", "business_connection", "deleted_business_messages"]
MALFORMED = (LookupError, TypeError, ValueError, AttributeError)
"""What reading an update raises when a field that we need is missing or of another type."""


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    """In lower case, with underscores for hyphens."""
    bot: str | None
    argument: str


@dataclass(frozen=True, slots=True)
class ButtonPress:
    """A tap on an inline button."""

    query_id: str
    token: str
    choice: str


@dataclass(frozen=True, slots=True)
class Incoming:
    kind: str
    message: Payload
    """For a button press, the bot's message that has the button. A deletion has only a chat and ids."""
    sender: Payload
    press: ButtonPress | None = None
    received_by: int | None = None
    """The bot's id. The shop may have changed bots while the update waited."""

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
    def sender_name(self) -> str:
        return storable(f"{self.sender.get('first_name', '')} {self.sender.get('last_name', '')}").strip()

    @property
    def author(self) -> str:
        """Whoever writes as the group or as a channel is known only by a signature or by its title."""
        if chat := self.message.get("sender_chat") if not self.press else None:
            return storable(self.message.get("author_signature") or chat.get("title", ""))
        return self.sender_name

    @property
    def language_hint(self) -> str | None:
        return storable(self.sender.get("language_code") or "") or None

    @property
    def by_bot(self) -> bool:
        """Whoever writes as the group or as a channel is labelled a bot too, but is a person."""
        return bool(self.sender.get("is_bot")) and "sender_chat" not in self.message

    @property
    def sent_at(self) -> datetime | None:
        date = self.message.get("date")
        return datetime.fromtimestamp(date, UTC) if date else None

    @property
    def album(self) -> str | None:
        return self.message.get("media_group_id")

    @property
    def thread_id(self) -> int | None:
        """Its topic, in a private chat with the bot that has topics."""
        direct = self.message["chat"].get("type") == "private" and not self.connection
        return self.message.get("message_thread_id") if direct else None

    @property
    def connection(self) -> str | None:
        """The Business connection through which it came."""
        return self.message.get("business_connection_id")

    @property
    def by_owner(self) -> bool:
        """Whether the owner of a Business account wrote it, to the customer whose id the chat has."""
        return bool(self.connection and not self.press and self.sender) and self.sender_id != self.chat_id

    @property
    def is_edit(self) -> bool:
        return self.kind.startswith("edited_")

    @property
    def is_deletion(self) -> bool:
        return self.kind == "deleted_business_messages"

    @property
    def forwarded(self) -> bool:
        """Whether it is someone else's message, or someone else's contact."""
        if "contact" in self.message:
            return bool(self.message["contact"].get("user_id") != self.sender_id)
        origin = self.message.get("forward_origin")
        return bool(origin and origin.get("sender_user", {}).get("id") != self.sender_id)

    @property
    def own_phone(self) -> str:
        """The phone of the sender's account, if this message shares it. Only then has it the sender's id."""
        contact = self.message.get("contact")
        if (
            not contact
            or self.forwarded
            or self.message.keys() & {"forward_origin", "forward_date", "via_bot"}
        ):
            return ""
        # An account's number is international, but some apps leave out its plus.
        return f"+{digits_of(contact.get('phone_number', ''))}"

    @property
    def text(self) -> str:
        return text_of(self.message)

    @property
    def has_content(self) -> bool:
        """False for Telegram's own notices, such as that a message was pinned."""
        return not self.is_deletion and (bool(self.text) or NOTICES.isdisjoint(self.message))

    @property
    def replied_to(self) -> Payload:
        # In a topic, a message that replies to nothing points at the notice of the topic's creation.
        message: Payload = self.message.get("reply_to_message") or {}
        return {} if "forum_topic_created" in message else message

    @property
    def command(self) -> Command | None:
        match = None if self.press or self.forwarded else _COMMAND.fullmatch(self.text.strip())
        return Command(match[1].lower().replace("-", "_"), match[2], match[3] or "") if match else None

    @property
    def is_rewording(self) -> bool:
        """Whether it edits text. A caption must not replace a transcription, and live locations are edits."""
        return self.is_edit and self.message.keys().isdisjoint({"voice", "audio", "location"})

    @property
    def is_dialogue(self) -> bool:
        """Whether it is something said, rather than a command, a tap or a notice."""
        return self.has_content and not self.press and not self.command

    def source(self, bot_id: int, message_id: int | None = None) -> str:
        """Message ids are counted separately in the direct chat and in each Business chat."""
        counter = self.connection or self.received_by or bot_id
        return f"telegram:{counter}:{self.message_id if message_id is None else message_id}"


def read_update(update: Payload) -> Incoming | None:
    """None for a kind of update that the bot ignores."""
    if (query := update.get("callback_query")) and "message" in query:
        token, _, choice = storable(query.get("data", "")).partition(":")
        return Incoming(
            "callback_query", query["message"], query["from"], ButtonPress(query["id"], token, choice)
        )
    kind = next((kind for kind in (*_MESSAGE_KINDS, "deleted_business_messages") if kind in update), None)
    if kind is None:
        return None
    return Incoming(kind, update[kind], update[kind].get("from", {}), received_by=update.get("received_by"))
