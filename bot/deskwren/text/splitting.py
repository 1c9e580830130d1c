"""Measuring text, and cutting it where a reader would."""

import re
import unicodedata
from collections.abc import Callable

_BREAKS = (
    re.compile(r"\n\s*\n"),
    # The dot of a list item's number ends no sentence.
    re.compile(r"""(?<!^\d)(?<!^\d\d)[.!?…]["'”’»)]?\s+|[。！？]+[”’」』）]?|\n""", re.MULTILINE),
    re.compile(r"\s+|[，、；]"),
)
_JOINER = "\u200d"
_SKIN_TONE_OR_TAG = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def head(text: str, limit: int, size: Callable[[str], int] = len) -> str:
    """The longest start of the text that fits, ending after a paragraph, sentence or word if it can."""
    if size(text) <= limit:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        fits, too_long = (middle, too_long) if size(text[:middle]) <= limit else (fits, middle)
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, fits // 2, fits)]:
            return text[: ends[-1]]
    return text[: _symbol_start(text, fits) or fits]


def _symbol_start(text: str, position: int) -> int:
    """Where the symbol at `position` begins: an emoji or an accented letter can be several characters."""
    while position and (
        _JOINER in text[position - 1 : position + 1]
        or unicodedata.category(text[position]).startswith("M")
        or _SKIN_TONE_OR_TAG.match(text, position)
    ):
        position -= 1
    if text[position] in _FLAG_LETTERS:
        position -= (position - len(text[:position].rstrip(_FLAG_LETTERS))) % 2
    return position


def pieces(text: str, limit: int, size: Callable[[str], int] = len) -> list[str]:
    """Split into parts that each fit, and that join to the whole."""
    parts = []
    start = 0
    while start < len(text):
        # Measuring all the rest for each part would take quadratic time.
        reach = max(limit, 0) + 1
        while start + reach < len(text) and size(text[start : start + reach]) <= limit:
            reach *= 2
        parts.append(head(text[start : start + reach], limit, size) or text[start])
        start += len(parts[-1])
    return parts
