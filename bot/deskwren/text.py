"""Making text safe to store, and breaking it where a reader would."""

import re
from collections.abc import Callable

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BREAKS = (re.compile(r"\n\s*\n"), re.compile(r"[.!?…]\s+|[。！？\n]"), re.compile(r"\s+|[，、；]"))


def storable(text: str) -> str:
    """Drop NUL and replace lone surrogates, which databases and HTTP clients refuse."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def one_line(text: str) -> str:
    return " ".join(text.split())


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
    return text[:fits]


def pieces(text: str, limit: int, size: Callable[[str], int] = len) -> list[str]:
    """Split into parts that each fit, and that join to the whole."""
    parts = []
    while text:
        parts.append(head(text, limit, size) or text[0])
        text = text[len(parts[-1]) :]
    return parts


def printable(text: str) -> str:
    """Disarm control characters, with which a customer could drive a staff member's terminal."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
