"""One spelling for text that people type in many ways."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]+")
# Normalising sorts each run of combining marks, in quadratic time; pieces of this size keep it linear.
_PIECE = re.compile(r".{1,256}", re.DOTALL)


def fold(text: str) -> str:
    """Lower case, ordinary widths, a plain apostrophe, and no accents or invisible characters."""
    if text.isascii():
        return text.lower()
    return "".join(map(_fold_piece, _PIECE.findall(text)))


def _fold_piece(text: str) -> str:
    apart = unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()
    # Russian's short i is a letter of its own, by which the stemmer knows endings.
    plain = _ACCENTS.sub("", apart.replace("и\u0306", "й")).replace("’", "'").replace("œ", "oe")
    return unicodedata.normalize("NFC", plain)
