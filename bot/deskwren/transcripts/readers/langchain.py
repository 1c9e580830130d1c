"""LangChain's `messages_to_dict`: a list of messages for each conversation."""

from collections.abc import Iterator

from deskwren.transcripts.entries import FileEntry, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline
from deskwren.transcripts.readers.common.labels import UNKNOWN, label_of
from deskwren.transcripts.readers.common.model_chats import LoggedMessage, chats_in, entries_of, turn_of
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "LangChain messages"


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    return {"type", "data.content"} <= keys or {"messages.type", "messages.data.content"} <= keys


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    return entries_of("langchain", chats_in(source, options, _turn))


def _turn(message: Node, times: JsonTimes) -> LoggedMessage:
    if not (kind := message.text("type").strip()) or "data" not in message:
        raise message.error('a message needs "type" and "data": correct it, or remove it.')
    data = message.child("data")
    role = kind.lower().removesuffix("chunk").removesuffix("message")
    if role == "chat":
        # Only here is the speaker free text, and so the one thing that tells two people apart.
        role = data.word("role")
        kind = kind if label_of(role) is not UNKNOWN else data.text("role") or kind
    return turn_of(data, kind, role, times.of(message) or times.of(data))
