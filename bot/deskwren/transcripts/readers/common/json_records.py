"""JSON as it is handed over: one document, an array or one on each line, pretty-printed or not."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from typing import Any

from deskwren.transcripts.errors import MAX_DOCUMENT_BYTES, TranscriptError
from deskwren.transcripts.files.source import InputFile
from deskwren.transcripts.readers.common.json_stream import BrokenJson, JsonStream

_TOKEN = re.compile(r'"([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"?(\s*:)?|[{}]')


@dataclass(frozen=True, slots=True)
class Node:
    """A JSON object, with keys in lower case, that knows its place. An absent or null field is empty."""

    fields: dict[str, Any]
    file: str
    place: str
    array: int = 0
    """Which of the file's outermost arrays it is an item of, if any."""

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def __bool__(self) -> bool:
        return bool(self.fields)

    def error(self, cause: str) -> TranscriptError:
        return TranscriptError(self.file, cause, self.place)

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if isinstance(value, dict | list):
            raise self.error(f'"{key}" is not text: correct it, or export again.')
        # Ids that went through a data frame come back as decimals.
        if isinstance(value, float) and value.is_integer():
            return str(int(value))
        return "" if value is None else str(value)

    def word(self, key: str) -> str:
        """A field that is one of a set of words. A boolean is `true` or `false`."""
        return self.text(key).strip().lower()

    def child(self, key: str) -> "Node":
        value = self.fields.get(key)
        return self._node(value or {}, key)

    def children(self, key: str) -> list["Node"]:
        items = self.fields.get(key) or []
        if not isinstance(items, list):
            raise self.error(f'"{key}" is not a list: correct it, or export again.')
        return [self._node(item, f"{key} {number}") for number, item in enumerate(items, 1)]

    def _node(self, value: object, name: str) -> "Node":
        if not isinstance(value, dict):
            raise self.error(f"{name} is not a JSON object: correct it, or export again.")
        return Node(value, self.file, f"{self.place}, {name}")


def outline(source: InputFile) -> frozenset[str]:
    """The paths of the keys near the start, such as `messages.role`, even in a file that is broken."""
    return _outline(source.head)


@lru_cache(maxsize=1)
def _outline(head: str) -> frozenset[str]:
    if not re.match(r'[\s\[\],]*\{\s*["}]', head):
        return frozenset()
    paths = set()
    keys: list[str] = []
    for token in islice(_TOKEN.finditer(head), 20_000):
        if token[0] == "{":
            keys.append("")
        elif token[0] == "}":
            del keys[-1:]
        elif token[2] and 0 < len(keys) <= 4:
            keys[-1] = token[1][:50].strip().lower()
            paths.add(".".join(keys))
    return frozenset(paths)


def records(source: InputFile) -> Iterator[Node]:
    """Each outermost object, or item of an outermost array. Only one is held at a time."""
    with source.text() as text:
        stream = JsonStream(text, MAX_DOCUMENT_BYTES, by_line=True)
        arrays = count(1)

        def nodes(array: int, depth: int) -> Iterator[Node]:
            # In an array of arrays, as in a file of them, each inner one stands for itself.
            if stream.kind == "start_array" and depth < 2:
                array = next(arrays)
                for _ in stream.items():
                    yield from nodes(array, depth + 1)
            else:
                stream.expect("start_map", "an object")
                place = f"line {stream.line}"
                yield Node(stream.take(), source.name, place, array)

        try:
            for _ in stream.documents():
                yield from nodes(0, 0)
        except BrokenJson as broken:
            raise TranscriptError(source.name, str(broken), f"line {stream.line}") from None


def values_under(source: InputFile, *keys: str) -> Iterator[str]:
    """Every string that one of the keys holds, at any depth."""
    for record in records(source):
        pending = deque[object]([record.fields])
        while pending:
            value = pending.popleft()
            if isinstance(value, dict):
                yield from (value[key] for key in keys if isinstance(value.get(key), str))
                pending.extend(value.values())
            elif isinstance(value, list):
                pending.extend(value)
