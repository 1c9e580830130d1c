"""Whether the customer really wrote a value, and the words around it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from deskwren.language.cues import ALNUM
from deskwren.text.sanitize import one_line, without_bidi

_QUOTE_CHARACTERS = 200
_WORD = re.compile(ALNUM)
_JOINED = re.compile(rf"[-_.@+]{ALNUM}")
# In a script without spaces, only a run of digits or of katakana shows where a word ends.
_UNSPACED_WORD = re.compile(r"\d\d|[\u30a1-\u30fa\u30fc]{2}")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f]")
_REACH = 6

# The bracketed text that stands in a message for a photo, a file or a masked card.
_PLACEHOLDER = re.compile(
    r"\[(?:photo|video|voice|audio|sticker|animation|document|file|location|venue|poll|card ending)"
    r"\b[^\[\]\n]{0,300}+\]"
)
CONTACT_NAME = re.compile(r"\[contact: ([^\W\d_][^\[\]\n\0]{0,128}?), phone ")


@lru_cache(maxsize=8192)
def _folded_character(character: str) -> str:
    if unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    return unicodedata.normalize("NFKD", {"İ": "i", "’": "'"}.get(character, character)).casefold()


def _folded(text: str) -> str:
    """No case, no full-width forms, no invisible characters, and each accent apart from its letter."""
    return text.lower() if text.isascii() else "".join(map(_folded_character, text))


def visible(value: str) -> str:
    """On one line, without the invisible characters that no spelling needs."""
    return one_line(_INVISIBLE.sub("", without_bidi(value)))


def locate(value: str, text: str) -> slice | None:
    """Where the value stands whole: 104 is not in 1042, nor Ann in Anna, nor a@b.co in a@b.co.uk.

    A comma between its words may be missing, since a model adds commas to an address that was typed in lines.
    """
    words, folded = _folded(value).split(), _folded(text)
    if not words or words[0].removesuffix(",") not in folded:
        return None
    # Where each character of the text starts once it is folded.
    starts: Sequence[int] = range(len(text) + 1)
    if not text.isascii():
        starts = list(accumulate(map(len, map(_folded_character, text)), initial=0))
    leading = (re.escape(word) + ("?" if word[1:].endswith(",") else "") for word in words[:-1])
    for match in re.finditer(r"\s+".join([*leading, re.escape(words[-1])]), folded):
        first, last = bisect_right(starts, match.start()) - 1, bisect_left(starts, match.end())
        if (starts[first], starts[last]) == match.span() and _is_whole(folded, *match.span()):
            return slice(first, last)
    return None


def _is_whole(folded: str, start: int, end: int) -> bool:
    before, after = folded[max(start - _REACH, 0) : start], folded[end : end + _REACH]
    if _is_mark(folded[start]) or (after and _is_mark(after[0])):
        return False
    # The size M is not in "I'm".
    if end - start == 1 and before.endswith("'") and _WORD.match(before[-2:]):
        return False
    last = _without_marks(folded[start:end])[-1]
    return not (
        _continues(folded[start], _without_marks(before)[::-1]) or _continues(last, _without_marks(after))
    )


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def _without_marks(text: str) -> str:
    return text if text.isascii() else "".join(one for one in text if not _is_mark(one))


def _continues(edge: str, beyond: str) -> bool:
    if _UNSPACED_WORD.fullmatch(edge + beyond[:1]):
        return True
    return bool(_WORD.match(edge) and (_WORD.match(beyond) or _JOINED.match(beyond)))


def quote_around(found: slice, text: str) -> str:
    margin = max(_QUOTE_CHARACTERS - (found.stop - found.start), 0) // 2
    return (
        text if len(text) <= _QUOTE_CHARACTERS else text[max(found.start - margin, 0) : found.stop + margin]
    )


def blanked(text: str) -> str:
    """The text with spaces for its placeholders, whose names and numbers are not the customer's words."""
    return _PLACEHOLDER.sub(lambda match: " " * len(match[0]), text)
