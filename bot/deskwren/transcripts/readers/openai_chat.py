"""OpenAI's chat format: a conversation on each line, or a bare list of messages."""

from collections.abc import Iterator

from deskwren.transcripts.entries import FileEntry, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline
from deskwren.transcripts.readers.common.model_chats import LoggedMessage, chats_in, entries_of, turn_of
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "OpenAI chat"


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    return {"messages.role", "messages.content"} <= keys or {"role", "content"} <= keys


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    return entries_of("openai", chats_in(source, options, _turn))


def _turn(message: Node, times: JsonTimes) -> LoggedMessage:
    role = message.word("role") or ("tool" if "call" in message.word("type") else "")
    if not role:
        raise message.error('there is neither "messages" nor "role": correct it, or remove it.')
    return turn_of(message, role, role, times.of(message))
