"""Walking through JSON of any size while holding one value of it at a time."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, TextIO

import ijson

from deskwren.transcripts.errors import MAX_NESTING, in_megabytes

_CHUNK_CHARACTERS = 64 * 1024
_ENDS = ("end_map", "end_array")
_STARTS = ("start_map", "start_array")
# Half of a surrogate pair, as a cut emoji leaves it, would stop the parser. A whole pair is kept.
_SURROGATE = re.compile(r"(\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w")
_CONTROL = re.compile(r"[\0-\x1f]")
_NOT_A_NUMBER = re.compile(r"NaN|-?Infinity")
# The parser fails uncleanly on an integer of thousands of digits, so it is given a syntax error instead.
_ENDLESS_NUMBER = re.compile(r"[0-9]{1000}")
_LAST_COMMA = re.compile(r",(?=\s*+[\]}])")
_MAY_BE_CUT = re.compile(r"(?:\\.{0,5}|[NaInfity}-]|,\s*)\Z")
_CUT = "\0"
# Spelled in capitals, unlike the escape that other programs write, so that it can be counted as a line.
_ESCAPED_LINE_END = "\\u000A"


class BrokenJson(Exception):
    """The message is the cause. Whoever walks the document knows the place."""


class JsonStream:
    """A cursor. It stands on one value, which must be taken, skipped or entered before it moves on.

    `max_bytes` limits a value that is taken. With `by_line`, the text may hold any number of documents and
    the slips that scripts leave in them, and `line` tells where the cursor is. That is slower.
    """

    def __init__(self, text: TextIO, max_bytes: int, *, by_line: bool = False) -> None:
        self._feed = _Feed(text, max_bytes, by_line)
        self._events = self._parse(by_line)
        self.kind = ""
        """The parser's event for the value, such as `start_map` or `string`."""
        self._value: Any = None

    @property
    def line(self) -> int:
        return self._feed.line

    def documents(self) -> Iterator[None]:
        """Stand on each outermost value in turn."""
        for event in self._events:
            self.kind, self._value = event
            self._feed.between_documents = False
            yield
            self._feed.between_documents = True
            self._feed.renew()

    def keys(self) -> Iterator[str]:
        """Enter an object, and stand on the value of each key in turn."""
        self.expect("start_map", "an object")
        for kind, key in self._events:
            if kind == "end_map":
                return
            self._feed.renew()
            self.kind, self._value = next(self._events)
            yield key

    def items(self) -> Iterator[int]:
        """Enter a list, and stand on each item in turn. They are numbered from 1."""
        self.expect("start_array", "a list")
        for number, (kind, value) in enumerate(self._events, 1):
            if kind == "end_array":
                return
            self.kind, self._value = kind, value
            self._feed.renew()
            yield number

    def take(self) -> Any:
        """The whole value, with its keys trimmed and in lower case."""
        return self._build(self.kind, self._value, 1)

    def skip(self) -> None:
        depth = int(self.kind in _STARTS)
        while depth:
            kind, _ = next(self._events)
            depth += (kind in _STARTS) - (kind in _ENDS)
            _check_nesting(depth)
            self._feed.renew()

    def expect(self, kind: str, described: str) -> None:
        if self.kind != kind:
            raise BrokenJson(f"{described} was expected here: correct the file, or export it again.")

    def _build(self, kind: str, value: Any, depth: int) -> Any:
        if kind not in _STARTS:
            return float(value) if isinstance(value, Decimal) else value
        _check_nesting(depth)
        events = self._events
        if kind == "start_array":
            items = []
            while (event := next(events))[0] != "end_array":
                items.append(self._build(*event, depth + 1))
            return items
        fields = {}
        while (key := next(events))[0] != "end_map":
            kind, value = next(events)
            fields[key[1].strip().lower()] = (
                value if kind == "string" else self._build(kind, value, depth + 1)
            )
        return fields

    def _parse(self, several: bool) -> Iterator[tuple[str, Any]]:
        try:
            yield from ijson.basic_parse(self._feed, multiple_values=several)
        except ijson.JSONError:
            # The parser's own message quotes the file, and so perhaps a customer.
            fault = "ends too early" if self._feed.ended else "is not valid"
            raise BrokenJson(f"the JSON {fault}: export or copy the file again.") from None


def _check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise BrokenJson(f"the JSON is nested over the limit of {MAX_NESTING} levels: export it again.")


class _Feed:
    """Gives the parser strict JSON in UTF-8, and stops it before one endless value can fill the memory.

    The parser reads only when it has no events left, so a text that is fed by lines tells each event's line.
    """

    def __init__(self, text: TextIO, max_bytes: int, by_line: bool) -> None:
        self._text, self._max_bytes, self._by_line = text, max_bytes, by_line
        self._pieces: Iterator[str] = iter(())
        self._in_string = False
        self._spent = 0
        self.line = self._next_line = 1
        self.between_documents = True
        self.ended = False

    def renew(self) -> None:
        self._spent = 0

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        if self._spent > self._max_bytes:
            limit = in_megabytes(self._max_bytes)
            raise BrokenJson(f"one entry is over the limit of {limit}: remove it, or export in parts.")
        while not (piece := next(self._pieces, "")):
            if not (chunk := self._chunk()):
                self.ended = True
                return b""
            self._pieces = filter(None, self._strict(chunk).split(_CUT))
        if self._by_line:
            self.line = self._next_line
            self._next_line += piece.count("\n") + piece.count(_ESCAPED_LINE_END)
            if self.between_documents and piece[0] == ",":
                piece = f" {piece[1:]}"
        data = piece.encode()
        self._spent += len(data)
        return data

    def _chunk(self) -> str:
        # The parser goes over an unfinished string again at each read, so reads double while it lasts.
        longer = min(self._spent, self._max_bytes - self._spent) if self._in_string else 0
        text = self._text.read(max(_CHUNK_CHARACTERS, longer))
        # What `_strict` rewrites must not be cut in two.
        while (
            _MAY_BE_CUT.search(text[-16:]) and len(text) < self._max_bytes and (more := self._text.read(1024))
        ):
            text += more
        return text

    def _strict(self, text: str) -> str:
        """Rewrite what scripts and editors leave in JSON, and mark where the text is cut into pieces."""
        # With escaped backslashes respelled, each backslash that is left starts an escape.
        text = _SURROGATE.sub(r"\1", text.replace("\\\\", "\\u005c"))
        if not self._by_line:
            return text
        parts = text.replace('\\"', "\\u0022").split('"')
        first = int(self._in_string)
        for start, rewrite in ((first, _outside_strings), (1 - first, _inside_strings)):
            if start < len(parts):
                parts[start::2] = rewrite('"'.join(parts[start::2])).split('"')
        self._in_string ^= len(parts) % 2 == 0
        return '"'.join(parts)


def _outside_strings(text: str) -> str:
    # Files that were joined end to end keep their byte order marks.
    text = _LAST_COMMA.sub("", _NOT_A_NUMBER.sub("null", text.replace("\ufeff", " ")))
    text = _ENDLESS_NUMBER.sub("?", text)
    return text.replace("\n", f"\n{_CUT}").replace("},", f"}}{_CUT},").replace("],", f"]{_CUT},")


def _inside_strings(text: str) -> str:
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04X}", text)
