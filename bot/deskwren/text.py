"""Making text safe to store, and breaking it where a reader would."""

import hashlib
import re
import unicodedata
from collections.abc import Callable

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_BIDI_CONTROL = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
QUOTE_MARK = "> "
_BREAKS = (
    re.compile(r"\n\s*\n"),
    # The dot of a list item's number ends no sentence.
    re.compile(r"""(?<!^\d)(?<!^\d\d)[.!?…]["'”’»)]?\s+|[。！？]+[”’」』）]?|\n""", re.MULTILINE),
    re.compile(r"\s+|[，、；]"),
)
_JOINER = "\u200d"
_SKIN_TONE_OR_TAG = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def storable(text: str) -> str:
    """Drop NUL and replace lone surrogates, which databases and HTTP clients refuse."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def one_line(text: str) -> str:
    return " ".join(text.split())


def without_bidi(text: str) -> str:
    """Drop the invisible characters that reorder what is shown. Arabic and Hebrew do not need them."""
    return _BIDI_CONTROL.sub("", text)


def quoted(text: str) -> str:
    """Mark each line after the first, so that none can pass for somebody else's."""
    return f"\n{QUOTE_MARK}".join(map(one_line, text.splitlines()))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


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


def printable(text: str) -> str:
    """Disarm control characters, with which a customer could drive a staff member's terminal."""
    return _CONTROL.sub("\ufffd", without_bidi(text).replace("\r\n", "\n"))
