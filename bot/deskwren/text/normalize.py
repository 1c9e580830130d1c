"""The spellings in which text that people type in many ways is compared."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]+")
# Normalising sorts each run of combining marks, in quadratic time; pieces of this size keep it linear.
_PIECE = re.compile(r".{1,256}", re.DOTALL)


def caseless(text: str) -> str:
    """Ordinary widths and no case, with accents kept. Stored keys of facts depend on it."""
    return unicodedata.normalize("NFKC", text).casefold()


def lower_case(text: str) -> str:
    """Ordinary widths, lower case and a plain apostrophe: the spelling that cue words meet by default."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def fold(text: str) -> str:
    """Like `caseless`, and with no accents or invisible characters. Stored search terms depend on it."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_piece, _PIECE.findall(text)))


def _fold_piece(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
    # Russian's short i is a letter of its own, by which the stemmer knows endings.
    plain = _ACCENTS.sub("", apart.replace("и\u0306", "й")).replace("’", "'").replace("œ", "oe")
    return unicodedata.normalize("NFC", plain)
