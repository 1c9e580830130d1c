"""Making text safe to store, show and quote."""

import hashlib
import re

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_BIDI_CONTROL = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
QUOTE_MARK = "> "


def storable(text: str) -> str:
    """Drop NUL and replace lone surrogates, which databases and HTTP clients refuse."""
    if not text.isascii() and _SURROGATE.search(text):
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


def as_record(text: str) -> str:
    """Text for a prompt, with each line started and marked, so that none can pass for an instruction."""
    return "".join(f"\n{QUOTE_MARK}{line}" for line in text.splitlines())


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def printable(text: str) -> str:
    """Replace control characters, which a staff member's terminal would run as commands."""
    return _CONTROL.sub("\ufffd", without_bidi(text).replace("\r\n", "\n"))
