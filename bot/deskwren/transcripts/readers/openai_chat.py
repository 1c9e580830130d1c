"""OpenAI's chat format: a conversation on each line, or a bare list of messages."""

from collections.abc import Iterator

from deskwren.transcripts.entries import Entry, ReadOptions
from deskwren.transcripts.files.source import Source
from deskwren.transcripts.readers.common.json_records import Node, outline
from deskwren.transcripts.readers.common.model_chats import Turn, chats_in, entries_of, turn_of
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "OpenAI chat"


def recognises(source: Source) -> bool:
    keys = outline(source)
    return {"messages.role", "messages.content"} <= keys or {"role", "content"} <= keys


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    return entries_of("openai", chats_in(source, options, _turn))


def _turn(message: Node, times: JsonTimes) -> Turn:
    role = message.word("role") or ("tool" if "call" in message.word("type") else "")
    if not role:
        raise message.error('there is neither "messages" nor "role": correct it, or remove it.')
    return turn_of(message, role, role, times.of(message))
