"""Text together with the stretches of it that are formatted."""

import re
from dataclasses import dataclass
from io import StringIO

_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060\u2800\u3164\ufeff]")


def is_blank(text: str) -> bool:
    """Telegram counts invisible characters as blank too."""
    return _VISIBLE.search(text) is None


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    """Both count characters, not UTF-16 units."""
    fields: dict[str, str]
    """The entity's `type`, with its `url` or `language`."""


class Styled:
    """An append-only text buffer with formatting spans."""

    def __init__(self) -> None:
        self._text = StringIO()
        self.spans: list[Span] = []

    @property
    def text(self) -> str:
        return self._text.getvalue()

    @property
    def end(self) -> int:
        return self._text.tell()

    def write(self, text: str) -> None:
        self._text.write(text)

    def shows_since(self, start: int) -> bool:
        self._text.seek(start)
        return not is_blank(self._text.read())

    def style_from(self, start: int, kind: str, **fields: str) -> None:
        """Format all that was written since `start`."""
        if start < self.end:
            self.spans.append(Span(start, self.end, {"type": kind, **fields}))
