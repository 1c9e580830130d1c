"""Walking through a JSON document of any size while holding one small value of it at a time."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

import ijson

from deskwren.transcripts.errors import MAX_NESTING, MAX_RECORD_BYTES, in_megabytes

_ENDS = ("end_map", "end_array")
_STARTS = ("start_map", "start_array")
# Half of a surrogate pair, as a cut emoji leaves it, would stop the parser. The rest is matched to be kept.
_ESCAPE = re.compile(r"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w")


class BrokenJson(Exception):
    """The message is the cause. Whoever walks the document knows the place."""


class JsonStream:
    """A cursor. It stands on one value, which must be taken, skipped or entered before it moves on."""

    def __init__(self, text: TextIO) -> None:
        self._feed = _Feed(text)
        self._events = self._parse()
        self._kind, self._value = next(self._events)

    def keys(self) -> Iterator[str]:
        """Enter an object, and stand on the value of each key in turn."""
        self._expect("start_map", "an object")
        for kind, key in self._events:
            if kind == "end_map":
                return
            self._feed.renew()
            self._kind, self._value = next(self._events)
            yield key

    def items(self) -> Iterator[int]:
        """Enter a list, and stand on each item in turn. They are numbered from 1."""
        self._expect("start_array", "a list")
        for number, (kind, value) in enumerate(self._events, 1):
            if kind == "end_array":
                return
            self._kind, self._value = kind, value
            self._feed.renew()
            yield number

    def take(self) -> Any:
        return self._build(self._kind, self._value, 1)

    def skip(self) -> None:
        depth = int(self._kind in _STARTS)
        while depth:
            kind, _ = next(self._events)
            depth += (kind in _STARTS) - (kind in _ENDS)
            _check_nesting(depth)
            self._feed.renew()

    def finish(self) -> None:
        """Make sure that nothing follows the document."""
        next(self._events, None)

    def _build(self, kind: str, value: Any, depth: int) -> Any:
        if kind not in _STARTS:
            return value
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
            fields[key[1]] = self._build(kind, value, depth + 1) if kind in _STARTS else value
        return fields

    def _expect(self, kind: str, described: str) -> None:
        if self._kind != kind:
            raise BrokenJson(f"{described} was expected here: export the file again.")

    def _parse(self) -> Iterator[tuple[str, Any]]:
        try:
            yield from ijson.basic_parse(self._feed)
        except ijson.JSONError:
            # The parser's own message quotes the file, and so perhaps a customer.
            fault = "ends too early" if self._feed.ended else "is not valid"
            raise BrokenJson(f"the JSON {fault}: export or copy the file again.") from None


def _check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise BrokenJson(f"the JSON is nested over the limit of {MAX_NESTING} levels: export it again.")


class _Feed:
    """Gives the parser UTF-8, and stops it before a single endless value can fill the memory."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._spent = 0
        self.ended = False

    def renew(self) -> None:
        self._spent = 0

    def read(self, size: int) -> bytes:
        if self._spent > MAX_RECORD_BYTES:
            raise BrokenJson(f"one entry is over the limit of {in_megabytes(MAX_RECORD_BYTES)}: remove it.")
        text = self._text.read(size)
        # An escape must not be cut in two, or half of a pair would be taken for a lone one.
        while "\\" in text[-6:] and len(text) < MAX_RECORD_BYTES and (more := self._text.read(1024)):
            text += more
        data = _ESCAPE.sub(r"\1", text).encode()
        self._spent += len(data)
        self.ended = size > 0 and not data
        return data
