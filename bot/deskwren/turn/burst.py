"""What a channel hands to a turn, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from deskwren_prompts import translate
from deskwren_storage.records import Message
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.desk.contacts import Contact
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.repositories.usage import Usage
from deskwren_storage.store import Transaction

VOICE_MINUTES = 5
PICTURE_MEGABYTES = 10
PDF_MEGABYTES = 10


class Apology(StrEnum):
    """Why part of a burst could not be read."""

    CANNOT_HEAR = "cannot_hear"
    CANNOT_SEE = "cannot_see"
    CANNOT_OPEN = "cannot_open"
    VOICE_TOO_LONG = "voice_too_long"
    PICTURE_TOO_LARGE = "picture_too_large"
    PDF_SCANNED = "pdf_scanned"
    PDF_UNREADABLE = "pdf_unreadable"
    PDF_LOCKED = "pdf_locked"
    PDF_TOO_LARGE = "pdf_too_large"

    def in_language(self, language: str) -> str:
        megabytes = PDF_MEGABYTES if self is Apology.PDF_TOO_LARGE else PICTURE_MEGABYTES
        return translate(language, self, minutes=VOICE_MINUTES, megabytes=megabytes)


@dataclass(frozen=True, slots=True)
class CustomerDocument:
    name: str
    text: str
    """Its cards are not masked yet."""
    whole: bool = True


@dataclass(frozen=True, slots=True)
class Burst:
    """One or more messages that a customer sent in a row."""

    chat: str
    messages: Sequence[Message]
    contact: Contact = field(default_factory=Contact)
    edits: Sequence[tuple[str, str]] = ()
    """The source and new text of each message, of this burst or an earlier one, that was edited meanwhile."""
    pointed_at: Sequence[str] = ()
    """What the messages reply to or quote. Like the pictures, it is for this turn only."""
    pictures: Sequence[bytes] = ()
    files: Mapping[str | None, Sequence[Payload]] = field(default_factory=dict)
    """By its message's source, what the channel needs in order to show staff the originals."""
    apologies: Sequence[Apology] = ()
    usages: Sequence[Usage] = ()
    """What it cost to transcribe."""
    wordless: bool = False
    """Whether its messages are only placeholders, such as [photo]."""
    trial: bool = False
    """Whether the owner is trying the bot in the terminal. That is left out of the desk's figures."""
    answerable: bool = True
    """False when the channel has no way to reply."""
    documents: Sequence[CustomerDocument] = ()
    """The PDFs that could be read, for this turn only."""
    unopened_file: bool = False
    """Whether it has a file that only a person can open."""
    own_phone: str = ""
    """A phone that it shares, and that the channel shows to be the sender's own. It has its country code."""
    has_phone_button: bool = False
    """Whether the channel can show a `PhoneButton` in this chat."""

    @property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)

    @property
    def own_words(self) -> str:
        return "\n".join(message.text for message in self.messages if message.by_customer)


@dataclass(frozen=True, slots=True)
class Button:
    """A tap reaches the handler of the callback's purpose, with the choice."""

    label: str
    callback: CallbackToken
    choice: str


@dataclass(frozen=True, slots=True)
class PhoneButton:
    """A tap sends the phone of the customer's own account, as a message."""

    label: str
    own_message: str = ""
    """The text to send it with, if the reply has other buttons and so no room. With none it is left out."""


@dataclass(frozen=True, slots=True)
class Reply:
    markdown: str = ""
    """What the model wrote."""
    plain: str = ""
    """Our own words, which follow it. They may quote a customer, so they are never read as markup."""
    buttons: Sequence[Button | PhoneButton] = ()
    """Shown under it, where the channel has buttons."""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.markdown, self.plain]))


class Delivery(Protocol):
    """A channel's part in a turn's transactions."""

    def check(self, tx: Transaction) -> None:
        """Raise if this turn may no longer write to its chat."""

    def finish(self, tx: Transaction, reply: Reply) -> None:
        """Mark the burst as answered, and queue the reply if there is one."""
