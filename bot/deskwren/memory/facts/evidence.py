"""Whether the customer really wrote a value, and the words around it."""

import re
import unicodedata

from deskwren.language.cues import ALNUM

_QUOTE_CHARACTERS = 200
_WORD = re.compile(ALNUM)
_JOINED = re.compile(rf"[-_.@+]{ALNUM}")

# The bracketed text that stands in a message for a photo, a file or a masked card.
_PLACEHOLDER = re.compile(
    r"\[(?:photo|video|voice|audio|sticker|animation|document|file|location|venue|poll|card ending)"
    r"\b[^\[\]\n]{0,300}+\]"
)
CONTACT_NAME = re.compile(r"\[contact: ([^\W\d_][^\[\]\n\0]{0,128}?), phone ")


def _folded(text: str) -> str:
    """Lower case, full-width forms made plain, and the same length, so that positions stay the same."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFKC", character).lower()[:1] for character in text)


def locate(value: str, text: str) -> slice | None:
    """Where the value stands whole: 104 is not in 1042, nor Ann in Anna, nor a@b.co in a@b.co.uk."""
    words, folded = _folded(value).split(), _folded(text)
    if not words or words[0] not in folded:
        return None
    for match in re.finditer(r"\s+".join(map(re.escape, words)), folded):
        before, after = folded[max(match.start() - 2, 0) : match.start()][::-1], folded[match.end() :][:2]
        if not (_continues(match[0][0], before) or _continues(match[0][-1], after)):
            return slice(*match.span())
    return None


def _continues(edge: str, beyond: str) -> bool:
    return bool(_WORD.match(edge) and (_WORD.match(beyond) or _JOINED.match(beyond)))


def quote_around(found: slice, text: str) -> str:
    margin = max(_QUOTE_CHARACTERS - (found.stop - found.start), 0) // 2
    return (
        text if len(text) <= _QUOTE_CHARACTERS else text[max(found.start - margin, 0) : found.stop + margin]
    )


def blanked(text: str) -> str:
    """The text with spaces for its placeholders, whose names and numbers are not the customer's words."""
    return _PLACEHOLDER.sub(lambda match: " " * len(match[0]), text)
