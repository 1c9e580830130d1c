"""Pairs of `input` and `output`, as they are given to `save_context`."""

from collections.abc import Iterator

from deskwren.transcripts.entries import Conversation, FileEntry, LeftOut, ReadOptions
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_records import Node, outline, records
from deskwren.transcripts.readers.common.labels import AGENT, CUSTOMER
from deskwren.transcripts.readers.common.model_chats import TIME_KEYS, identity_of
from deskwren.transcripts.readers.common.times import JsonTimes

NAME = "input and output pairs"
ORDER = 60

_SIDES = (("input", CUSTOMER), ("output", AGENT))


def recognises(source: InputFile) -> bool:
    keys = outline(source)
    return {"input", "output"} <= keys or {"inputs", "outputs"} <= keys


def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]:
    times = JsonTimes(source, options, *TIME_KEYS)
    for pair in records(source):
        identity = identity_of(pair)
        conversation = Conversation(identity, "pairs", f"pairs:{identity}" if identity else None)
        sides = [(side, key, label) for side, label in _SIDES for key in (side, f"{side}s") if key in pair]
        if not sides:
            raise pair.error('there is neither "input" nor "output": correct it, or remove it.')
        if pair.fields.get("instruction") or pair.fields.get("system"):
            yield LeftOut(conversation, "system prompt")
        for side, key, label in sides:
            yield label.entry(conversation, side, _text(pair, key), times.of(pair))


def _text(pair: Node, key: str) -> str:
    """`save_context` takes each side as an object with one field, and some logs keep it so."""
    value = pair.fields[key]
    if isinstance(value, dict) and len(value) == 1:
        return pair.child(key).text(next(iter(value)))
    return pair.text(key)
