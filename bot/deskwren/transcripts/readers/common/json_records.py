"""JSON as it is handed over: one document, an array or one on each line, pretty-printed or not."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TextIO

from deskwren.transcripts.errors import MAX_DOCUMENT_BYTES, MAX_NESTING, TranscriptError, in_megabytes
from deskwren.transcripts.files.source import Source

_CHUNK_CHARACTERS = 256 * 1024
_NEXT = re.compile(r"[^\s\ufeff]")
_TOKEN = re.compile(r'"([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"?(\s*:)?|[{}]')
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key.strip().lower(): value for key, value in pairs}, strict=False
)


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


def outline(source: Source) -> frozenset[str]:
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


def records(source: Source) -> Iterator[Node]:
    """Each outermost object, or item of an outermost array. Only one is held at a time."""
    with source.text() as stream:
        cursor = _Cursor(source.name, stream)
        arrays = 0
        while cursor.peek():
            if not cursor.take("["):
                yield cursor.node()
                cursor.take(",")
                continue
            arrays += 1
            while not cursor.take("]"):
                # In an array of arrays, as in a file of them, each inner one stands for itself.
                if cursor.take("["):
                    arrays += 1
                    while not cursor.take("]"):
                        yield cursor.node(arrays)
                        cursor.end_item()
                else:
                    yield cursor.node(arrays)
                cursor.end_item()


def values_under(source: Source, *keys: str) -> Iterator[str]:
    """Every string that one of the keys holds, at any depth."""
    for record in records(source):
        for level in _levels(record.fields):
            objects = (one for one in level if isinstance(one, dict))
            yield from (one[key] for one in objects for key in keys if isinstance(one.get(key), str))


def _levels(value: object) -> Iterator[list[Any]]:
    level: list[Any] = [value]
    while level:
        yield level
        level = [
            child
            for one in level
            for child in (one.values() if isinstance(one, dict) else one)
            if isinstance(child, dict | list)
        ]


class _Cursor:
    def __init__(self, file: str, stream: TextIO) -> None:
        self._file, self._stream = file, stream
        self._text, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while not (found := _NEXT.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._more():
                return ""
        self._move(found.start())
        return found[0]

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._at += 1
        return found

    def end_item(self) -> None:
        if not self.take(",") and self.peek() != "]":
            raise self._broken("expecting ',' or ']'" if self.peek() else "it ends too soon")

    def node(self, array: int = 0) -> Node:
        if self.peek() != "{":
            raise self._broken("expecting an object" if self.peek() else "it ends too soon")
        value, end = self._decode()
        brackets = self._text.count("{", self._at, end) + self._text.count("[", self._at, end)
        if brackets > MAX_NESTING and any(islice(_levels(value), MAX_NESTING, None)):
            raise self._too_deep()
        node = Node(value, self._file, f"line {self._line}", array)
        self._move(end)
        return node

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self._too_deep() from None
            except json.JSONDecodeError as error:
                # What has been read so far may end within a string, a number or a word such as `false`.
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if cut and len(self._text) - self._at >= MAX_DOCUMENT_BYTES:
                    limit = in_megabytes(MAX_DOCUMENT_BYTES)
                    raise self._error(f"one object is over the limit of {limit}: export in parts.") from None
                if not (cut and self._more()):
                    self._move(error.pos)
                    cause = re.sub(r"(?: starting)? at$", "", error.msg).lower()
                    raise self._broken(cause if self.peek() else "it ends too soon") from None
            except ValueError:
                raise self._broken("a number is too long") from None

    def _more(self) -> bool:
        held = len(self._text) - self._at
        # Doubling keeps the repeated tries at one large object linear in its size.
        if more := self._stream.read(max(_CHUNK_CHARACTERS, min(held, MAX_DOCUMENT_BYTES - held))):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _too_deep(self) -> TranscriptError:
        return self._error(f"the JSON is nested over the limit of {MAX_NESTING} levels: export it again.")

    def _broken(self, cause: str) -> TranscriptError:
        return self._error(f"the JSON is broken ({cause}): correct it, or export it again.")

    def _error(self, cause: str) -> TranscriptError:
        return TranscriptError(self._file, cause, f"line {self._line}")
