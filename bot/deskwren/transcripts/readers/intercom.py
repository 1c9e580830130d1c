"""Intercom's conversations, alone or in a list."""

from collections.abc import Iterator
from datetime import datetime

from deskwren.parsing.html import html_to_text
from deskwren.transcripts.entries import Conversation, FileEntry, Opened, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline, records
from deskwren.transcripts.readers.common.labels import AGENT, BOT, CUSTOMER, DELETED, NOTE, label_of
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "Intercom"

_SIGNS = frozenset(
    {"conversation_parts", "source.author", "conversations.source.author", "data.item.conversation_parts"}
)


def recognises(source: InputFile) -> bool:
    return bool(outline(source) & _SIGNS)


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    times = JsonTimes(source, options, "created_at")
    for record in records(source):
        if "conversations" in record:
            for one in record.children("conversations"):
                yield from _entries(one, times)
        else:
            yield from _entries(record.child("data").child("item") or record, times)


def _entries(node: Node, times: JsonTimes) -> Iterator[FileEntry]:
    if "source" not in node and "conversation_parts" not in node:
        raise node.error("this is not a conversation: correct it, or remove it.")
    opening, parts = node.child("source"), _listed(node, "conversation_parts")
    authors = [part.child("author") for part in (opening, *parts)]
    customers = [
        *_listed(node, "contacts"),
        *(one for one in authors if label_of(one.word("type")) is CUSTOMER),
    ]
    number = node.text("id")
    contact = next((one.text("id") for one in customers), "") or (number and f"conversation-{number}")
    chat = f"intercom:{contact}" if contact else None
    conversation = Conversation(number or node.place, "intercom", chat)
    yield Opened(conversation)
    if opening:
        # Its id comes from another series than those of the parts.
        yield _entry(opening, conversation, times.of(node), f"source-{opening.text('id') or number}")
    for part in parts:
        yield _entry(part, conversation, times.of(part), part.text("id"))


def _listed(node: Node, key: str) -> list[Node]:
    """The API wraps a list in an object, under the same key. Tools that export it often do not."""
    return (node.child(key) if isinstance(node.fields.get(key), dict) else node).children(key)


def _entry(part: Node, conversation: Conversation, at: datetime | None, message_id: str) -> FileEntry:
    author = part.child("author")
    label = label_of(author.word("type"))
    if "note" in part.word("part_type"):
        label = NOTE
    elif part.word("redacted") == "true":
        label = DELETED
    elif label is AGENT and (
        author.word("from_ai_agent") == "true" or part.word("delivered_as") == "automated"
    ):
        label = BOT
    texts = [] if label.left_out else [html_to_text(part.text(key)) for key in ("subject", "body")]
    text = "\n\n".join(filter(None, texts))
    return label.entry(conversation, author.word("type"), text, at, author.text("id"), message_id)
