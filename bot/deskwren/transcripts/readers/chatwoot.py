"""Chatwoot: the API's messages and conversations, and its webhooks."""

from collections.abc import Iterator

from deskwren.transcripts.entries import Conversation, FileEntry, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline, records
from deskwren.transcripts.readers.common.labels import AGENT, BOT, CUSTOMER, DELETED, NOTE, Label
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "Chatwoot"

_SIGNS = frozenset(
    {"payload.message_type", "payload.meta.sender", "data.payload.meta.sender", "meta.contact"}
)
# The API gives the number, and a webhook the word.
_TYPES = {
    **dict.fromkeys(("0", "incoming"), CUSTOMER),
    **dict.fromkeys(("1", "outgoing"), AGENT),
    **dict.fromkeys(("2", "activity"), Label(left_out="activity")),
    **dict.fromkeys(("3", "template"), Label(left_out="template")),
}


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    return bool(keys & _SIGNS) or any(
        {f"{within}message_type", f"{within}private"} <= keys for within in ("", "messages.")
    )


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    times = JsonTimes(source, options, "created_at")
    # Pages of one conversation may follow each other, and the first may hold only the shop's side.
    contacts: dict[str, str] = {}
    for number, contact, _ in _threads(source):
        if number and contact:
            contacts.setdefault(number, contact)
    for number, named, messages in _threads(source):
        contact = contacts.get(number) or named or (number and f"conversation-{number}")
        conversation = Conversation(number or contact, "chatwoot", f"chatwoot:{contact}" if contact else None)
        yield Opened(conversation)
        for message in messages:
            sender = message.child("sender")
            label = _label(message)
            speaker = sender.text("name") or label.role or ""
            # Contacts, staff and bots are numbered apart.
            speaker_id = sender.text("id") and f"{'bot' if label is BOT else label.role}-{sender.text('id')}"
            text = message.text("content")
            yield label.entry(conversation, speaker, text, times.of(message), speaker_id, message.text("id"))


def _threads(source: InputFile) -> Iterator[tuple[str, str, list[Node]]]:
    """Runs of messages, each with the ids of its conversation and its contact where the file has them."""
    for record in records(source):
        page = record.child("data") or record
        items = page.children("payload") if "payload" in page else [page]
        for item in items:
            if "message_type" in item:
                # A webhook repeats its message within this conversation.
                about, messages = item.child("conversation"), [item]
            elif "messages" in item:
                about, messages = item, item.children("messages")
            elif "event" in item:
                continue
            else:
                raise item.error("this is neither a message nor a conversation: correct it, or remove it.")
            senders = (
                one.child("sender") for one in messages if _TYPES.get(one.word("message_type")) is CUSTOMER
            )
            contact = about.child("meta").child("sender") or _contact_of(page) or next(senders, None)
            yield (
                item.text("conversation_id") or about.text("id"),
                contact.text("id") if contact else "",
                messages,
            )


def _contact_of(page: Node) -> Node | None:
    contact = page.child("meta").child("contact")
    return next(iter(contact.children("payload")), contact)


def _label(message: Node) -> Label:
    label = _TYPES.get(message.word("message_type"))
    if label is None:
        raise message.error('"message_type" is not one that Chatwoot writes: correct it.')
    if message.word("private") not in ("false", "0", ""):
        return NOTE
    attributes = message.fields.get("content_attributes")
    attributes = attributes if isinstance(attributes, dict) else {}
    if attributes.get("deleted"):
        return DELETED
    sender = message.child("sender").word("type") or message.word("sender_type")
    automatic = "bot" in sender or "assistant" in sender or attributes.get("automation_rule_id")
    return BOT if label is AGENT and automatic else label
